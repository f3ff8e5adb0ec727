"""The blocks that the server has shown us."""

import copy
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from actors.game import Block, BlockPos, Blocks
from actors.game.halves import other_half
from actors.protocol.chunks import Palette
from actors.world.atlas import Atlas, Palettes, Sheet
from actors.world.biomes import BiomeMap, middle_of, square_of
from actors.world.limits import Area

States = NDArray[np.uint16]
Column = tuple[int | States, ...]
"""Sections from the bottom up: one state throughout, or 16 x 16 x 16 indexed [y, z, x]."""
Biomes = tuple[int | NDArray[np.uint16], ...]
"""Likewise, with one biome id for every 4 x 4 x 4 blocks."""

_WHOLE = slice(0, 16)


class Terrain:
    """A change replaces its section rather than write to it, so `frozen` copies no blocks."""

    def __init__(
        self,
        blocks: Blocks,
        min_y: int,
        height: int,
        biome_names: Sequence[str] = (),
        *,
        has_sky: bool = True,
        atlas: Atlas | None = None,
    ) -> None:
        self.blocks = blocks
        self.biome_names = biome_names
        """By id. A server may send ids beyond them."""
        self.has_sky = has_sky
        """Whether there is sky light, which the Nether lacks."""
        self.min_y = min_y
        self.height = height
        self.section_count = height // 16
        self.unreadable: set[tuple[int, int]] = set()
        """The chunks that are not loaded because we could not read what the server sent."""
        self.revision = 0
        """Rises with every change."""
        self.biomes_seen = BiomeMap()
        """Not for a thread: a `frozen` copy shares it."""
        self._columns: dict[tuple[int, int], Column] = {}
        self._palettes: dict[tuple[int, int], Palettes] = {}
        self._biomes: dict[tuple[int, int], Biomes] = {}
        self._atlas = atlas or Atlas()
        self._sheets: dict[tuple[int, int], Sheet] = {}
        """Held only so that the atlas remembers them."""

    @property
    def chunks(self) -> Sequence[tuple[int, int]]:
        return list(self._columns)

    def is_loaded(self, position: BlockPos) -> bool:
        return position.chunk in self._columns

    def has_all(self, area: Area) -> bool:
        """Whether every chunk that it touches is loaded."""
        (west, north), (east, south) = area.low.chunk, area.high.chunk
        chunks = ((x, z) for x in range(west, east + 1) for z in range(north, south + 1))
        return all(chunk in self._columns for chunk in chunks)

    def state(self, x: int, y: int, z: int) -> int:
        """A block state, or the `unloaded_state` or `outside_state` of `Blocks`."""
        column = self._columns.get((x >> 4, z >> 4))
        if column is None:
            return self.blocks.unloaded_state
        above_floor = y - self.min_y
        if not 0 <= above_floor < self.height:
            return self.blocks.outside_state
        section = column[above_floor >> 4]
        return section if isinstance(section, int) else section.item(y & 15, z & 15, x & 15)

    def state_at(self, position: BlockPos) -> int:
        return self.state(*position)

    def block(self, position: BlockPos) -> Block:
        return self.blocks.of_state(self.state(*position))

    def halves(self, cell: BlockPos) -> list[BlockPos]:
        """`cell`, and then the other half of a door, a bed or a double chest."""
        twin = other_half(self.blocks, cell, self.state(*cell))
        return [cell, twin] if twin else [cell]

    def region(self, low: BlockPos, high: BlockPos) -> States:
        """The states from `low` to `high` inclusive, indexed [y, z, x]."""
        states = np.empty((high.y - low.y + 1, high.z - low.z + 1, high.x - low.x + 1), np.uint16)
        ys, zs = _spans(low.y - self.min_y, high.y - self.min_y), _spans(low.z, high.z)
        for chunk_x, x_in, x_out in _spans(low.x, high.x):
            for chunk_z, z_in, z_out in zs:
                column = self._columns.get((chunk_x, chunk_z))
                for index, y_in, y_out in ys:
                    part: int | States
                    if not 0 <= index < self.section_count:
                        part = self.blocks.outside_state
                    else:
                        part = self.blocks.unloaded_state if column is None else column[index]
                    states[y_out, z_out, x_out] = (
                        part if isinstance(part, int) else part[y_in, z_in, x_in]
                    )
        return states

    def column(self, chunk: tuple[int, int]) -> Column | None:
        return self._columns.get(chunk)

    def palettes(self, chunk: tuple[int, int]) -> Palettes | None:
        return self._palettes.get(chunk)

    def biomes(self, chunk: tuple[int, int]) -> Biomes | None:
        return self._biomes.get(chunk)

    def biome_at(self, cell: BlockPos) -> str | None:
        """None where it is not known. Above and below the world, the nearest layer's."""
        sections = self._biomes.get(cell.chunk)
        if sections is None:
            return None
        y = min(max(cell.y - self.min_y, 0), self.height - 1)
        id_ = sections[y >> 4]
        if not isinstance(id_, int):
            id_ = id_.item(y >> 2 & 3, cell.z >> 2 & 3, cell.x >> 2 & 3)
        return self.biome_names[id_] if id_ < len(self.biome_names) else None

    def frozen(self) -> "Terrain":
        """A copy of this moment, safe to read from a thread."""
        twin = copy.copy(self)
        twin._columns = dict(self._columns)
        twin._palettes = dict(self._palettes)
        twin._biomes = dict(self._biomes)
        twin._atlas, twin._sheets = Atlas(), {}
        return twin

    def load(
        self,
        chunk: tuple[int, int],
        column: Column,
        biomes: Biomes | None = None,
        palettes: Sequence[Palette] | None = None,
    ) -> None:
        """Without `biomes`, the chunk keeps those it has. `palettes` only speed up searches."""
        self._columns[chunk] = column
        self._palettes[chunk] = Palettes(
            (section,) if isinstance(section, int) else palette
            for section, palette in zip(column, palettes or [None] * len(column), strict=True)
        )
        if biomes is not None:
            self._biomes[chunk] = biomes
        self.revision += 1

    def load_sheet(self, chunk: tuple[int, int], sheet: Sheet) -> None:
        self._sheets[chunk], self._columns[chunk] = sheet, sheet.blocks
        self._palettes[chunk], self._biomes[chunk] = sheet.palettes, sheet.biomes
        square = square_of(BlockPos(16 * chunk[0], 0, 16 * chunk[1]))
        if (deep := middle_of(square)).chunk == chunk:
            sky = deep._replace(y=self.min_y + self.height)
            self.biomes_seen.note(square, self.biome_at(sky) or "", self.biome_at(deep) or "")
        self.revision += 1

    def copy_from(self, other: "Terrain", chunks: Iterable[tuple[int, int]]) -> None:
        for chunk in chunks:
            self.load(chunk, other._columns[chunk], other.biomes(chunk), other.palettes(chunk))

    def recast(self, area: Area, states: States) -> None:
        """In a `frozen` copy, turn each state within `area` into what `states` lists for it."""
        (west, north), (east, south) = area.low.chunk, area.high.chunk
        ys = _spans(max(area.low.y - self.min_y, 0), min(area.high.y - self.min_y, self.height - 1))
        for chunk in [c for c in self._columns if west <= c[0] <= east and north <= c[1] <= south]:
            x, z = _within(area, 0, 16 * chunk[0]), _within(area, 2, 16 * chunk[1])
            if x is None or z is None:
                continue
            sections, palettes = list(self._columns[chunk]), list(self._palettes[chunk])
            for index, y, _ in ys:
                old, palette = sections[index], palettes[index]
                if palette and all(states.item(state) == state for state in palette):
                    continue
                palettes[index] = None
                if isinstance(old, int) and x == y == z == _WHOLE:
                    sections[index] = int(states[old])
                else:
                    sections[index] = new = np.full((16, 16, 16), old, np.uint16)
                    new[y, z, x] = states.take(new[y, z, x])
            self.load(chunk, tuple(sections), palettes=palettes)

    def without(self, names: Collection[str], areas: Sequence[Area]) -> "Terrain":
        """A `frozen` copy in which a search for these blocks finds none within `areas`."""
        twin, blocks = self.frozen(), self.blocks
        if areas:
            states = np.arange(len(blocks.block_ids), dtype=np.uint16)
            states[blocks.flags(set(names))] = blocks.state("bedrock")
            for area in areas:
                twin.recast(area, states)
        return twin

    def unload(self, chunk: tuple[int, int]) -> None:
        for table in (self._columns, self._palettes, self._biomes, self._sheets):
            table.pop(chunk, None)
        self.revision += 1

    def update(self, changes: Iterable[tuple[BlockPos, int]]) -> None:
        """Changes to what is not loaded are dropped: the chunk will bring them."""
        by_section: dict[tuple[tuple[int, int], int], dict[tuple[int, int, int], int]] = {}
        for (x, y, z), state in changes:
            key = (x >> 4, z >> 4), (y - self.min_y) >> 4
            by_section.setdefault(key, {})[y & 15, z & 15, x & 15] = state
        for (chunk, index), states in by_section.items():
            if chunk in self._columns and 0 <= index < self.section_count:
                self._renew(chunk, index, states)

    def paste(self, low: BlockPos, states: States) -> None:
        """In a `frozen` copy, the reverse of `region`. What is not loaded stays so."""
        height, depth, width = states.shape
        ys = _spans(low.y - self.min_y, low.y - self.min_y + height - 1)
        for chunk_x, x_in, x_out in _spans(low.x, low.x + width - 1):
            for chunk_z, z_in, z_out in _spans(low.z, low.z + depth - 1):
                if (column := self._columns.get((chunk_x, chunk_z))) is None:
                    continue
                sections = list(column)
                for index, y_in, y_out in ys:
                    if 0 <= index < self.section_count:
                        sections[index] = new = np.full((16, 16, 16), column[index], np.uint16)
                        new[y_in, z_in, x_in] = states[y_out, z_out, x_out]
                self.load((chunk_x, chunk_z), tuple(sections))

    def restate(
        self, chunk: tuple[int, int], index: int, cells: NDArray[np.uint16], states: States
    ) -> None:
        """Set many cells of one section, by their flat indices."""
        if (column := self._columns.get(chunk)) is None:
            return
        section = np.broadcast_to(column[index], (16, 16, 16)).astype(np.uint16, order="C")
        if (section.take(cells) != states).any():
            section.put(cells, states)
            self._replace(chunk, index, section, np.unique(states).tolist())

    def _renew(
        self, chunk: tuple[int, int], index: int, states: dict[tuple[int, int, int], int]
    ) -> None:
        """Put a changed copy in a section's place."""
        old = self._columns[chunk][index]
        section = np.full((16, 16, 16), old, np.uint16) if isinstance(old, int) else old.copy()
        for cell, state in states.items():
            section[cell] = state
        self._replace(chunk, index, section, states.values())

    def _replace(
        self, chunk: tuple[int, int], index: int, section: States, added: Iterable[int]
    ) -> None:
        column, palettes = list(self._columns[chunk]), list(self._palettes[chunk])
        palette = palettes[index]
        column[index] = self._atlas.edited(section)
        palettes[index] = palette and tuple({*palette, *added})
        self._columns[chunk], self._palettes[chunk] = tuple(column), Palettes(palettes)
        self.revision += 1


def _within(area: Area, axis: int, first: int) -> slice | None:
    """The part of the 16 blocks from `first` that the area covers."""
    low, high = max(area.low[axis] - first, 0), min(area.high[axis] - first, 15)
    return slice(low, high + 1) if low <= high else None


def _spans(low: int, high: int) -> list[tuple[int, slice, slice]]:
    """For each run of 16 that low..high touches: its number, the part in it, where that goes."""
    spans = []
    for number in range(low >> 4, (high >> 4) + 1):
        first, last = max(low, number * 16), min(high, number * 16 + 15)
        spans.append(
            (number, slice(first & 15, (last & 15) + 1), slice(first - low, last - low + 1))
        )
    return spans
