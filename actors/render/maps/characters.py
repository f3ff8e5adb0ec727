"""A chart as characters."""

from collections.abc import Sequence
from types import MappingProxyType

import attrs
import numpy as np

from actors.render.maps.charts import Chart, Mode
from actors.render.maps.markers import Marker, Role
from actors.render.maps.tiles import Tile

GLYPHS = MappingProxyType(
    {
        Tile.LEVEL: ("·", "standable"),
        Tile.STEP_UP: ("↑", "higher floor"),
        Tile.LOWER: ("↓", "lower floor"),
        Tile.BLOCKED: ("#", "blocked"),
        Tile.DROP: ("v", "drop"),
        Tile.SOIL: ("·", "grass or soil"),
        Tile.SAND: (":", "sand or gravel"),
        Tile.ROCK: ("^", "rock"),
        Tile.SNOW: ("s", "snow or ice"),
        Tile.TREE: ("T", "tree"),
        Tile.CROP: ("f", "crops"),
        Tile.PATH: ("=", "path"),
        Tile.BUILT: ("B", "built"),
        Tile.WATER: ("~", "water"),
        Tile.LAVA: ("≈", "lava"),
        Tile.HAZARD: ("!", "harmful"),
        Tile.ORE: ("*", "ore"),
        Tile.UNLOADED: ("?", "not loaded"),
        Tile.UNKNOWN: ("%", "unknown block"),
        Tile.OUTSIDE: ("-", "out of the world"),
    }
)
_SHARED_WORDS = MappingProxyType({"·": "standable floor or soil"})
"""A character has one meaning in every legend, so one that two tiles share names both."""
_MARKS = MappingProxyType(
    {
        Role.MOB: ("m", "mob"),
        Role.NPC: ("N", "NPC"),
        Role.HOSTILE: ("H", "hostile"),
        Role.PLAYER: ("P", "player"),
        Role.TARGET: ("X", "target"),
        Role.US: ("@", "you"),
    }
)
"""Later ones are drawn over earlier ones."""
_NEVER_HIDDEN = (Tile.ORE, Tile.UNKNOWN, Tile.UNLOADED, Tile.HAZARD, Tile.LAVA)
"""One of these takes its whole character, the last first. Otherwise the commonest tile does."""


@attrs.frozen
class Glyphs:
    rows: list[str]
    """From north to south, each from west to east."""
    legend: dict[str, str]
    """Of the characters that occur."""


def glyphs(chart: Chart, markers: Sequence[Marker], step: int) -> Glyphs:
    """One character for every `step` x `step` blocks."""
    side = -(-len(chart.tiles) // step)
    index = np.arange(len(chart.tiles)) // step
    counts = np.zeros((side, side, len(Tile) + 1))
    np.add.at(counts, (index[:, None], index, chart.tiles), 1)
    # A tie must not hide a wall or a pit from a walker, nor a tunnel from a caver.
    counts[..., [Tile.BLOCKED, Tile.DROP]] *= 0.3 if chart.mode is Mode.CAVE else 1.1
    chosen = counts.argmax(axis=2)
    for tile in _NEVER_HIDDEN:
        chosen[counts[..., tile] > 0] = tile
    grid = [[GLYPHS[tile] for tile in row] for row in chosen.tolist()]
    for role, mark in _MARKS.items():
        for marker in markers:
            if marker.role is role and (place := chart.place_of(marker.position.cell)):
                grid[place[0] // step][place[1] // step] = mark
    used = {entry for row in grid for entry in row}
    entries = (entry for entry in (*GLYPHS.values(), *_MARKS.values()) if entry in used)
    return Glyphs(
        ["".join(glyph for glyph, _ in row) for row in grid],
        {glyph: _SHARED_WORDS.get(glyph, words) for glyph, words in entries},
    )
