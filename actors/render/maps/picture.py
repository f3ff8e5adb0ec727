"""A chart as a PNG, with coordinates, a scale, north and markers."""

import io
import itertools
import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from actors.game import GameData
from actors.render.maps import shading
from actors.render.maps.characters import GLYPHS
from actors.render.maps.charts import Chart
from actors.render.maps.markers import Marker, Role
from actors.render.maps.tiles import Tile
from actors.world.terrain import Terrain

_PAPER, _INK, _BLACK = (26, 28, 33), (225, 228, 232), (0, 0, 0)
_ROLES = MappingProxyType(
    {
        Role.MOB: (255, 236, 150),
        Role.NPC: (150, 255, 170),
        Role.HOSTILE: (255, 50, 50),
        Role.PLAYER: (70, 225, 255),
        Role.TARGET: (255, 90, 255),
        Role.US: (255, 255, 255),
    }
)
_KEYED_TILES = (
    *((Tile.BLOCKED, shading.ROCK), (Tile.DROP, shading.DROP), (Tile.LAVA, shading.LAVA)),
    *((Tile.HAZARD, shading.HAZARD), (Tile.UNLOADED, shading.UNLOADED)),
    *((Tile.UNKNOWN, shading.UNKNOWN), (Tile.OUTSIDE, shading.OUTSIDE)),
)
_LINE, _MARGIN, _LEAST_WIDTH = 16, 10, 280
_HEIGHTS_APART = 40
_SPACINGS = (1, 2, 5, 10, 20, 50, 100, 200)

Rgb = tuple[int, int, int]


def picture(
    game: GameData,
    terrain: Terrain,
    chart: Chart,
    markers: Sequence[Marker],
    scale: int,
    heights: bool,
) -> bytes:
    ground = Image.fromarray(shading.shaded(game, terrain, chart, scale))
    markers = [marker for marker in markers if chart.place_of(marker.position.cell)]
    sheet = _Sheet(chart, scale, _key(game, chart, markers))
    sheet.image.paste(ground, (sheet.left, sheet.top))
    sheet.draw_axes()
    sheet.draw_footer()
    if heights:
        sheet.draw_heights()
    for role in _ROLES:
        for marker in markers:
            if marker.role is role:
                sheet.draw_marker(marker)
    png = io.BytesIO()
    sheet.image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _key(game: GameData, chart: Chart, markers: Sequence[Marker]) -> dict[str, Rgb]:
    present, roles = np.unique(chart.tiles), {marker.role for marker in markers}
    key = {str(role): _ROLES[role] for role in reversed(_ROLES) if role in roles}
    key |= {GLYPHS[tile][1]: colour for tile, colour in _KEYED_TILES if tile in present}
    return key | shading.ores_on(game, chart)


class _Sheet:
    def __init__(self, chart: Chart, scale: int, key: Mapping[str, Rgb]) -> None:
        self._chart, self._scale, self._side = chart, scale, len(chart.tiles) * scale
        self._font = ImageFont.load_default(12)
        widest = max(self._font.getlength(f"z {z}") for z in (chart.low.z, chart.high.z))
        self.left, self.top = math.ceil(widest) + _MARGIN, _LINE + _MARGIN
        self._width = max(self.left + self._side + 2 * _MARGIN, _LEAST_WIDTH)
        self._key = self._laid_out(key)
        last_line = max((below for _, below, _, _ in self._key), default=_LINE)
        height = self.top + self._side + last_line + _LINE
        self.image = Image.new("RGB", (self._width, height), _PAPER)
        self._pen = ImageDraw.Draw(self.image)

    def _laid_out(self, entries: Mapping[str, Rgb]) -> list[tuple[int, int, str, Rgb]]:
        """The key: for each entry its place below the map, its words and its colour."""
        key, x, y = [], _MARGIN, 2 * _LINE + 4
        for words, colour in entries.items():
            width = math.ceil(self._font.getlength(words)) + 24
            if x + width > self._width:
                x, y = _MARGIN, y + _LINE
            key.append((x, y, words, colour))
            x += width
        return key

    def _write(self, x: float, y: float, words: str, anchor: str = "lm") -> None:
        self._pen.text((x, y), words, _INK, self._font, anchor)

    def draw_axes(self) -> None:
        low, high = self._chart.low, self._chart.high
        widest = max(self._font.getlength(f"x {x}") for x in (low.x, high.x))
        spacing = next(s for s in _SPACINGS if s * self._scale >= widest + 2 * _MARGIN)
        for x in range(low.x + -low.x % spacing, high.x + 1, spacing):
            at = self.left + (x - low.x) * self._scale
            self._pen.line((at, self.top - 4, at, self.top - 1), _INK)
            self._write(min(at, self._width - widest / 2), self.top - 12, f"x {x}", "mm")
        for z in range(low.z + -low.z % spacing, high.z + 1, spacing):
            at = self.top + (z - low.z) * self._scale
            self._pen.line((self.left - 4, at, self.left - 1, at), _INK)
            self._write(self.left - 6, at, f"z {z}", "rm")

    def draw_heights(self) -> None:
        """The ground's y beside a dot, at round coordinates."""
        chart, scale, pen = self._chart, self._scale, self._pen
        spacing = next(s for s in _SPACINGS if s * scale >= _HEIGHTS_APART)
        rows, columns = (
            range(-first % spacing, len(chart.tiles) - _LINE // scale, spacing)
            for first in (chart.low.z, chart.low.x)
        )
        for row, column in itertools.product(rows, columns):
            if not np.isnan(height := chart.ground[row, column]):
                x, y = self.left + (column + 0.5) * scale, self.top + (row + 0.5) * scale
                pen.circle((x, y), 2, _INK, _BLACK)
                words = f"{height:.0f}"
                pen.text((x + 3, y), words, _INK, self._font, stroke_width=1, stroke_fill=_BLACK)

    def draw_footer(self) -> None:
        chart, pen, bottom = self._chart, self._pen, self.top + self._side
        y = bottom + _LINE + 2
        pen.polygon([(16, y - 8), (21, y + 7), (16, y + 3), (11, y + 7)], _INK)
        self._write(24, y, "N")
        blocks = max(s for s in _SPACINGS if s * self._scale <= max(self._side / 4, 50))
        end = 46 + blocks * self._scale
        pen.line([(46, y - 3), (46, y + 3), (end, y + 3), (end, y - 3)], _INK, 2)
        self._write(end + 6, y, f"{blocks} blocks")
        title = chart.mode if chart.layer is None else f"{chart.mode} at y {chart.layer}"
        self._write(self._width - _MARGIN, y, title, "rm")
        for x, below, words, colour in self._key:
            pen.rectangle((x, bottom + below - 4, x + 9, bottom + below + 5), colour, _INK)
            self._write(x + 14, bottom + below, words)

    def draw_marker(self, marker: Marker) -> None:
        x = self.left + (marker.position.x - self._chart.low.x) * self._scale
        y = self.top + (marker.position.z - self._chart.low.z) * self._scale
        pen, colour, size = self._pen, _ROLES[marker.role], max(4, self._scale * 0.6)
        if marker.role is Role.US:
            ahead_x, ahead_y = (
                -math.sin(math.radians(marker.yaw)),
                math.cos(math.radians(marker.yaw)),
            )
            corners = [
                (x + size * (a * ahead_x - b * ahead_y), y + size * (a * ahead_y + b * ahead_x))
                for a, b in ((2.4, 0), (-1.5, 1.6), (-0.7, 0), (-1.5, -1.6))
            ]
            pen.line([*corners, *corners[:2]], _BLACK, 3, "curve")
            pen.polygon(corners, colour)
        elif marker.role is Role.TARGET:
            for ink, width in ((_BLACK, 5), (colour, 3)):
                pen.line((x - size - 2, y - size - 2, x + size + 2, y + size + 2), ink, width)
                pen.line((x - size - 2, y + size + 2, x + size + 2, y - size - 2), ink, width)
        else:
            pen.circle((x, y), size, colour, _BLACK)
        if marker.role is Role.PLAYER:
            name = marker.name[:16].encode("ascii", "replace").decode().replace("\n", " ")
            pen.text(
                (x, y - size - 2),
                name,
                colour,
                self._font,
                "md",
                stroke_width=2,
                stroke_fill=_BLACK,
            )
