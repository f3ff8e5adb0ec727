"""A style's models, packed into the kernel's flat arrays as they are first needed."""

import itertools
import threading
from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import Face, GameData
from actors.game.geometry import FULL_CUBE
from actors.game.optics import Rgb, optics_of
from actors.render.kernel import layout
from actors.render.models import (
    Appearance,
    Colourist,
    Model,
    Paint,
    Part,
    Quad,
    Style,
    Texture,
    Tint,
    Vector,
    box,
)

_MOST_APPEARANCES = 2000
"""A server can invent skins without end, so beyond this many we start afresh."""
_FULL_WATER = 8 / 9
_SOLID = Texture(np.full((1, 1, 4), 255, np.uint8))
_NORMALS = np.array([face.normal for face in Face])


@attrs.frozen
class PackedPart:
    first: int
    count: int
    centre: Vector
    radius: float
    source: Part


@attrs.frozen(eq=False)
class Packed:
    """It stays valid whatever its look is asked for later."""

    shapes: NDArray[Any]
    quads: NDArray[Any]
    texels: NDArray[np.uint32]
    water: int
    """The quad that holds its texture."""
    parts: Sequence[tuple[PackedPart, ...]]
    """For each appearance asked for."""


class Look:
    """How one version's blocks and entities are drawn. Any thread may use it."""

    def __init__(self, game: GameData, style: Style) -> None:
        self.game = game
        self.style = style
        self._turn = threading.Lock()
        self._shelf: _Shelf | None = None

    def pack(self, states: Iterable[int], appearances: Sequence[Appearance]) -> Packed:
        """It blocks while the style makes what is new."""
        with self._turn:
            if self._shelf is None or len(self._shelf.parts) > _MOST_APPEARANCES:
                self._shelf = _Shelf(self.game, self.style)
            return self._shelf.pack(states, appearances)

    def recolour(self, tints: NDArray[np.int32], biomes: Sequence[str]) -> None:
        """Put the style's own colours into `tints`, which is indexed by biome and `Tint`."""
        if isinstance(style := self.style, Colourist):
            with self._turn:
                for (row, biome), tint in itertools.product(enumerate(biomes), Tint):
                    if colour := style.biome_colour(biome, tint):
                        tints[row, tint] = pack_colour(colour)


def pack_colour(colour: Iterable[float]) -> int:
    red, green, blue = (min(max(round(channel), 0), 255) for channel in colour)
    return red | green << 8 | blue << 16


class _Growing:
    """An array that is only added to, so a view of it never changes."""

    def __init__(self, dtype: Any) -> None:
        self._room = np.zeros(1024, dtype)
        self.used = self._room[:0]

    def add(self, items: NDArray[Any]) -> int:
        first, end = len(self.used), len(self.used) + len(items)
        if end > len(self._room):
            self._room = np.concatenate([self.used, np.zeros(end, items.dtype)], dtype=items.dtype)
        self._room[first:end] = items
        self.used = self._room[:end]
        return first


class _Shelf:
    def __init__(self, game: GameData, style: Style) -> None:
        self._blocks, self._style = game.blocks, style
        self._emission = optics_of(game).emission
        self._shapes = np.zeros(len(game.blocks.block_ids), layout.SHAPE)
        self._quads, self._texels = _Growing(layout.QUAD), _Growing(np.uint32)
        self._states: set[int] = set()
        self._spans: dict[Model, tuple[int, int, bool]] = {}
        self._textures: dict[Texture, tuple[int, int]] = {}
        self.parts: dict[Appearance, tuple[PackedPart, ...]] = {}
        self._water = self._span(box(FULL_CUBE, Paint(style.water(), tint=Tint.WATER)))[0]

    def pack(self, states: Iterable[int], appearances: Sequence[Appearance]) -> Packed:
        for state in sorted(set(states) - self._states):
            self._add_state(state)
        parts = [self._parts_of(appearance) for appearance in appearances]
        return Packed(self._shapes, self._quads.used, self._texels.used, self._water, parts)

    def _add_state(self, state: int) -> None:
        blocks, shape = self._blocks, self._shapes[state]
        block = blocks.of_state(state)
        model = self._model(state)
        shape["first"], shape["count"], shape["cube"] = self._span(model)
        shape["block"], shape["sway"] = block.id, block.max_offset
        shape["leafy"] = block.name.endswith("_leaves")
        shape["unloaded"] = state == blocks.unloaded_state
        shape["glow"] = 1.0 if blocks.is_modded[state] else self._emission[state] / 15
        if blocks.is_water[state]:
            level = int(blocks.properties(state)["level"]) if block.name == "water" else 0
            shape["water"] = _FULL_WATER - (level / 9 if level < 8 else 0)
        self._states.add(state)

    def _model(self, state: int) -> Model:
        blocks = self._blocks
        rows, columns = np.indices((16, 16))
        if state == blocks.unloaded_state:
            return box(FULL_CUBE, Paint(_SOLID))  # The kernel draws its stripes.
        if blocks.is_modded[state]:
            return _marked_cube((rows < 8) == (columns < 8), (248, 0, 248), (0, 0, 0))
        if state == blocks.outside_state or blocks.is_air[state]:
            return ()
        return self._style.block(state)

    def _parts_of(self, appearance: Appearance) -> tuple[PackedPart, ...]:
        if appearance not in self.parts:
            self.parts[appearance] = tuple(
                PackedPart(*self._span(part.model)[:2], *_bounds(part.model), part)
                for part in self._style.entity(appearance)
                if part.model
            )
        return self.parts[appearance]

    def _span(self, model: Model) -> tuple[int, int, bool]:
        """Where its quads start, how many there are, and whether they are a cube's by `Face`."""
        if not model:
            return 0, 0, False
        if model not in self._spans:
            records = self._records(model)
            order = _as_cube(model, records)
            first = self._quads.add(records if order is None else records[order])
            self._spans[model] = first, len(records), order is not None
        return self._spans[model]

    def _records(self, model: Model) -> NDArray[Any]:
        corner, across, down = _vectors(model)
        normal = np.cross(down, across)
        area = np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-12)
        normal /= area
        records = np.zeros(len(model), layout.QUAD)
        for name, vector in (
            ("n", normal),
            ("s", np.cross(normal, down) / area),
            ("t", np.cross(across, normal) / area),
        ):
            records[f"{name}x"], records[f"{name}y"], records[f"{name}z"] = vector.T
            offset = (vector * corner).sum(axis=1)
            records["plane" if name == "n" else f"{name}0"] = offset if name == "n" else -offset
        painted = [self._painted(quad) for quad in model]
        for field in painted[0]:
            records[field] = [row[field] for row in painted]
        covered = np.abs(records["us"] * records["vt"] - records["ut"] * records["vs"])
        records["density"] = np.sqrt(covered / area[:, 0])
        return records

    def _painted(self, quad: Quad) -> dict[str, float]:
        paint = quad.paint
        if paint.texture not in self._textures:
            levels = _mipmaps(paint.texture)
            start = self._texels.add(np.concatenate(levels))
            self._textures[paint.texture] = start, len(levels) - 1
        height, width = paint.texture.pixels.shape[:2]
        left, top, right, bottom = paint.area or (0, 0, 1, 1)
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        (u, v), across, below = (corners[(place - paint.turns) % 4] for place in (0, 1, 3))
        own = isinstance(paint.tint, tuple)
        return {
            "u0": u * width,
            "us": (across[0] - u) * width,
            "ut": (below[0] - u) * width,
            "v0": v * height,
            "vs": (across[1] - v) * height,
            "vt": (below[1] - v) * height,
            "start": self._textures[paint.texture][0],
            "levels": self._textures[paint.texture][1],
            "width": width,
            "height": height,
            "tint": paint.tint if isinstance(paint.tint, Tint) else layout.OWN_TINT * own,
            "colour": pack_colour(paint.tint) if isinstance(paint.tint, tuple) else 0,
            "two_sided": quad.two_sided,
            "shaded": paint.shaded,
        }


def _vectors(model: Model) -> NDArray[np.float64]:
    vectors = np.array([(quad.corner, quad.across, quad.down) for quad in model], np.float64)
    return vectors.swapaxes(0, 1)


def _corners(model: Model) -> NDArray[np.float64]:
    corner, across, down = _vectors(model)
    return np.concatenate([corner, corner + across, corner + down, corner + across + down])


def _bounds(model: Model) -> tuple[Vector, float]:
    corners = _corners(model)
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return tuple(centre.tolist()), float(np.linalg.norm(corners - centre, axis=1).max()) + 1e-6


def _as_cube(model: Model, records: NDArray[Any]) -> NDArray[np.intp] | None:
    """The quad for each `Face`, if the model is the unit cube seen from outside."""
    if len(model) != 6 or records["two_sided"].any():
        return None
    if np.abs(np.abs(_corners(model) - 0.5) - 0.5).max() > 1e-6:
        return None
    likeness = _NORMALS @ np.array([records["nx"], records["ny"], records["nz"]])
    order: NDArray[np.intp] = likeness.argmax(axis=1)
    outwards = np.abs(records["plane"][order] - (0, 1, 0, 1, 0, 1)).max() < 1e-6
    return order if outwards and likeness.max(axis=1).min() > 0.999 else None


def _mipmaps(texture: Texture) -> list[NDArray[np.uint32]]:
    """The texture and its halvings, in which holes lend no colour."""
    pixels = texture.pixels.astype(np.float32)
    weight = np.maximum(pixels[..., 3:], 1e-3)
    tinted = np.ones_like(weight) if texture.tinted is None else texture.tinted[..., None]
    sums: NDArray[np.floating[Any]] = np.concatenate(
        [pixels[..., :3] * weight, tinted * weight, weight], axis=2
    )
    levels = []
    while True:
        texels = np.rint(sums[..., :4] / sums[..., 4:]).astype(np.uint8)
        texels[..., 3] |= sums[..., 4].astype(np.uint8) & 254
        levels.append(texels.view("<u4").ravel())
        height, width = sums.shape[:2]
        if height % 2 or width % 2 or len(levels) == layout.MIP_LEVELS:
            return levels
        sums = (sums[::2, ::2] + sums[::2, 1::2] + sums[1::2, ::2] + sums[1::2, 1::2]) / 4


def _marked_cube(mark: NDArray[np.bool_], colour: Rgb, ground: Rgb) -> Model:
    pixels = np.where(mark[..., None], (*colour, 255), (*ground, 255)).astype(np.uint8)
    return box(FULL_CUBE, Paint(Texture(pixels)))
