"""Picking out of a chunk the blocks that are worth remembering."""

import enum
import functools
from collections.abc import Mapping, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Blocks
from actors.game.halves import other_half
from actors.game.secrets import is_ore
from actors.protocol.chunks import Palette

MOST_IN_A_CHUNK = 256
"""Of ores, and of the rest."""
_VEIN_SHIFT = 3
_RIMS = (
    ((-1, 0), np.s_[1:-1, 0], np.s_[:, :, 15]),
    ((1, 0), np.s_[1:-1, 17], np.s_[:, :, 0]),
    ((0, -1), np.s_[0, 1:-1], np.s_[:, 15, :]),
    ((0, 1), np.s_[17, 1:-1], np.s_[:, 0, :]),
)
"""For each neighbour: where it touches a padded layer, and which of its own cells do."""
SIDES = tuple(side for side, _, _ in _RIMS)
_LOWER = np.array([-1, -18, -18 * 18])
"""Steps towards lower coordinates in a flat padded column."""

Column = tuple[int | NDArray[np.uint16], ...]


class PlaceKind(enum.StrEnum):
    BED = "bed"
    CRAFTING_TABLE = "crafting_table"
    FURNACE = "furnace"
    CHEST = "chest"
    PORTAL = "portal"
    ORE = "ore"
    DEATH = "death"
    SPOT = "spot"


@attrs.frozen
class Landmark:
    kind: PlaceKind
    position: BlockPos
    block: str
    twin: BlockPos | None = None
    """The other half of a double chest."""


@attrs.frozen(eq=False)
class Chunk:
    """One chunk as we saw it, safe to read from a thread."""

    blocks: Blocks
    x: int
    z: int
    min_y: int
    column: Column
    neighbours: Mapping[tuple[int, int], Column | None]
    """By side."""
    palettes: Sequence[Palette] | None = None
    """They only speed up the search."""

    def state_at(self, position: BlockPos) -> int:
        index = (position.y - self.min_y) >> 4
        if not 0 <= index < len(self.column):
            return self.blocks.outside_state
        section, (x, y, z) = self.column[index], position
        return section if isinstance(section, int) else section.item(y & 15, z & 15, x & 15)

    def block_at(self, position: BlockPos) -> str:
        return self.blocks.of_state(self.state_at(position)).name


@functools.lru_cache(maxsize=4096)
def kind_of(block: str) -> PlaceKind | None:
    if is_ore(block):
        return PlaceKind.ORE
    if block.endswith("_bed"):
        return PlaceKind.BED
    # An ender chest has no contents of its own.
    if block.endswith(("chest", "barrel", "shulker_box")) and block != "ender_chest":
        return PlaceKind.CHEST
    if block in ("furnace", "blast_furnace", "smoker"):
        return PlaceKind.FURNACE
    if block in ("nether_portal", "end_portal", "end_gateway"):
        return PlaceKind.PORTAL
    return PlaceKind.CRAFTING_TABLE if block == "crafting_table" else None


def landmark_at(blocks: Blocks, position: BlockPos, state: int) -> Landmark | None:
    """A bed counts by its foot, which is the half that one places."""
    name = blocks.of_state(state).name
    kind = kind_of(name)
    if kind not in (PlaceKind.BED, PlaceKind.CHEST):
        return Landmark(kind, position, name) if kind else None
    if kind is PlaceKind.CHEST:
        return Landmark(kind, position, name, other_half(blocks, position, state))
    return None if blocks.properties(state)["part"] == "head" else Landmark(kind, position, name)


def vein_of(block: str, position: BlockPos) -> tuple[str, int, int, int]:
    """One ore stands for all of its kind in a cube of eight blocks."""
    return block, position.x >> _VEIN_SHIFT, position.y >> _VEIN_SHIFT, position.z >> _VEIN_SHIFT


def landmarks_in(chunk: Chunk, *, xray: bool) -> list[Landmark]:
    """Without `xray`, no ore and no chest: those are remembered as they are seen."""
    flags = _flags_of(chunk.blocks, xray)
    palettes = chunk.palettes or [None] * len(chunk.column)
    found = [
        (index, cells)
        for index, (section, palette) in enumerate(zip(chunk.column, palettes, strict=True))
        if (palette is None or not flags.notable_states.isdisjoint(palette))
        and len(cells := _notable_cells(section, flags.notable))
    ]
    if not found:
        return []
    span = range(max(found[0][0] - 1, 0), min(found[-1][0] + 2, len(chunk.column)))
    padded = _padded(chunk, span)
    inside = np.concatenate([cells + (index - span.start) * 4096 for index, cells in found])
    cells = (((inside >> 8) + 1) * 18 + (inside >> 4 & 15) + 1) * 18 + (inside & 15) + 1
    states = padded[cells]
    ores = np.flatnonzero(flags.ore[states])
    at = inside[ores]
    cubes = (at >> 8 + _VEIN_SHIFT) * 4 + (at >> 4 + _VEIN_SHIFT & 1) * 2 + (at >> _VEIN_SHIFT & 1)
    veins = ores[np.unique(cubes << 16 | chunk.blocks.block_ids[states[ores]], True)[1]]
    rest = np.flatnonzero(~flags.ore[states])
    # A portal counts by its lowest corner.
    inner = flags.portal[padded[cells[rest, None] + _LOWER]].any(axis=1)
    rest = rest[~(flags.portal[states[rest]] & inner)]
    chosen = np.concatenate((veins[:MOST_IN_A_CHUNK], rest[:MOST_IN_A_CHUNK]))
    corner = BlockPos(chunk.x * 16, chunk.min_y + span.start * 16, chunk.z * 16)
    landmarks = (
        landmark_at(chunk.blocks, corner.offset(cell & 15, cell >> 8, cell >> 4 & 15), state)
        for cell, state in zip(inside[chosen].tolist(), states[chosen].tolist(), strict=True)
    )
    return [landmark for landmark in landmarks if landmark]


@attrs.frozen
class _Flags:
    """The arrays are indexed by state."""

    notable: NDArray[np.bool_]
    ore: NDArray[np.bool_]
    portal: NDArray[np.bool_]
    notable_states: frozenset[int]


@functools.cache
def _flags_of(blocks: Blocks, xray: bool) -> _Flags:
    def flags(*kinds: PlaceKind) -> NDArray[np.bool_]:
        return blocks.flags({block.name for block in blocks if kind_of(block.name) in kinds})

    notable = flags(*PlaceKind) & (xray | ~flags(PlaceKind.ORE, PlaceKind.CHEST))
    states = frozenset(np.flatnonzero(notable).tolist())
    return _Flags(notable, flags(PlaceKind.ORE), flags(PlaceKind.PORTAL), states)


def _notable_cells(
    section: int | NDArray[np.uint16], notable: NDArray[np.bool_]
) -> NDArray[np.intp]:
    if isinstance(section, int):
        return np.arange(4096 if notable[section] else 0)
    return notable.take(section.ravel()).nonzero()[0]


def _padded(chunk: Chunk, span: range) -> NDArray[np.uint16]:
    """Those sections with a rim of one block, flat in the order y, z, x."""
    states = np.full((len(span) * 16 + 2, 18, 18), chunk.blocks.unloaded_state, np.uint16)
    for number, index in enumerate(span):
        layers = states[number * 16 + 1 : number * 16 + 17]
        layers[:, 1:-1, 1:-1] = chunk.column[index]
        for side, rim, edge in _RIMS:
            if neighbour := chunk.neighbours.get(side):
                section = neighbour[index]
                layers[:, *rim] = section if isinstance(section, int) else section[edge]
    return states.ravel()
