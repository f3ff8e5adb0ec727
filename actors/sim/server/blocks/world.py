"""The blocks: fetched from the terrain when first wanted, and dropped when nobody wants them."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from actors.game import Block, BlockPos, Box, GameData
from actors.protocol import Section, encode_sections
from actors.sim.server.blocks.traits import LAVA, SOLID, WATER, traits_of
from actors.sim.server.dimensions import Dimension
from actors.sim.server.terrain import HasBiomes, Terrain, biome_ids, by_section
from actors.sim.server.terrain.base import Chunk, Column
from actors.sim.server.terrain.biomes import Biomes

Cell = tuple[int, int, int]
_CUBE = (16, 16, 16)
_CELLS = 16**3
MOST_SPARE = 256
"""Columns that nobody wants, kept in case somebody comes back. Each takes about 100 KB."""


def cells_between(a: Cell, b: Cell) -> Iterator[BlockPos]:
    """The box with these two corners, bottom layer first."""
    return Box(*map(min, a, b), *(high + 1 for high in map(max, a, b))).cells()


class _Stored:
    """A column. Its uniform sections are read-only, being shared with other columns."""

    __slots__ = ("biomes", "changed", "encoded", "roofs", "sections")

    def __init__(self, sections: list[memoryview], biomes: tuple[int | Biomes, ...]) -> None:
        self.biomes = biomes
        self.sections = sections
        self.encoded: bytes | None = None
        self.roofs: dict[tuple[int, int], int] = {}
        self.changed = False


class World:
    def __init__(
        self,
        game: GameData,
        terrain: Terrain,
        dimension: Dimension,
        on_change: Callable[[BlockPos, int], None],
    ) -> None:
        self.game, heights = game, dimension.heights
        self.blocks = game.blocks
        self.air = game.blocks.state("air")
        self.traits = traits_of(game)
        self.min_y, self.max_y = heights[0], heights[-1]
        self.revision = 0
        """Rises with every change."""
        self._terrain = terrain
        self._biomes = terrain.biomes if isinstance(terrain, HasBiomes) else None
        self._biome_names = list(biome_ids(game))
        self._one_biome = (biome_ids(game)[dimension.biome],) * (len(heights) // 16)
        self._last_encoded: _Stored | None = None
        self._on_change = on_change
        self._columns: dict[Chunk, _Stored | None] = {}
        self._spare: dict[Chunk, _Stored] = {}
        self._uniform: dict[int, memoryview] = {}
        self._unannounced: dict[Chunk, dict[BlockPos, int]] = {}

    def get(self, pos: Cell) -> int:
        """`blocks.outside_state` above and below; `blocks.unloaded_state` where a save ends."""
        x, y, z = pos
        if not self.min_y <= y <= self.max_y:
            return self.blocks.outside_state
        column = self._columns.get((x >> 4, z >> 4)) or self._fetch((x >> 4, z >> 4))
        if column is None:
            return self.blocks.unloaded_state
        return column.sections[(y - self.min_y) >> 4][(y & 15) << 8 | (z & 15) << 4 | x & 15]

    def has(self, pos: Cell) -> bool:
        return self.get(pos) < self.blocks.state_count

    def visible(self, pos: Cell) -> int:
        """The state that a client is told."""
        return self.get(pos) if self.has(pos) else self.blocks.state("void_air")

    def block(self, pos: Cell) -> Block:
        return self.blocks.of_state(self.get(pos))

    def properties(self, pos: Cell) -> Mapping[str, str]:
        return self.blocks.properties(self.get(pos))

    def name(self, pos: Cell) -> str:
        return self.blocks.of_state(self.get(pos)).name

    def biome(self, pos: Cell) -> str:
        x, y, z = pos
        if (column := self._fetch((x >> 4, z >> 4))) is None:
            return self._biome_names[self._one_biome[0]]
        ids = column.biomes[min(max(y, self.min_y), self.max_y) - self.min_y >> 4]
        at = (y & 15) >> 2, (z & 15) >> 2, (x & 15) >> 2
        return self._biome_names[ids if isinstance(ids, int) else ids.item(at)]

    def roof(self, x: int, z: int) -> int:
        """The height of the highest block or fluid that keeps the rain off."""
        column = self._fetch((x >> 4, z >> 4))
        if column is None:
            return self.max_y
        if (x, z) not in column.roofs:
            column.roofs[x, z] = self._find_roof(column, (z & 15) << 4 | x & 15)
        return column.roofs[x, z]

    def _find_roof(self, column: _Stored, index: int) -> int:
        sky = self._shared(self.air)
        for number, cells in reversed(list(enumerate(column.sections))):
            if cells is sky:
                continue
            for y in range(15, 14 if cells.readonly else -1, -1):
                if self.traits[cells[y << 8 | index]] & (SOLID | WATER | LAVA):
                    return self.min_y + 16 * number + y
        return self.min_y - 1

    def set(self, pos: Cell, state: int) -> None:
        """Players hear of it at the end of the tick. Neighbours do not react."""
        x, y, z = cell = BlockPos(*pos)
        column = self._fetch(cell.chunk)
        if column is None or not self.min_y <= y <= self.max_y:
            raise ValueError(f"{cell} is outside the world")
        if not 0 <= state < self.blocks.state_count:
            raise ValueError(f"{self.game.version.name} has no block state {state}")
        if (old := self.get(cell)) == state:
            return
        index = (y - self.min_y) >> 4
        if column.sections[index].readonly:
            column.sections[index] = np.array(column.sections[index]).data
        column.sections[index][(y & 15) << 8 | (z & 15) << 4 | x & 15] = state
        column.encoded, column.changed = None, True
        column.roofs.pop((x, z), None)
        self._unannounced.setdefault(cell.chunk, {})[cell] = int(state)
        self.revision += 1
        self._on_change(cell, old)

    def alter(self, pos: Cell, **properties: str) -> None:
        """Change some properties of the block that is there."""
        self.set(pos, self.blocks.with_properties(self.get(pos), **properties))

    def column(self, chunk_x: int, chunk_z: int) -> Column | None:
        """A copy, indexed [y - min_y, z, x]."""
        stored = self._fetch((chunk_x, chunk_z))
        if stored is None:
            return None
        return np.array(stored.sections, np.uint16).reshape(-1, 16, 16)

    def find(self, chunk: Chunk, name: str) -> list[BlockPos]:
        """Every such block in it."""
        if (column := self.column(*chunk)) is None:
            return []
        states, (x, z) = self.blocks.named(name).states, chunk
        found = np.flatnonzero((column >= states.start) & (column < states.stop)).tolist()
        return [
            BlockPos(16 * x + at % 16, self.min_y + at // 256, 16 * z + at // 16 % 16)
            for at in found
        ]

    def is_ready(self, chunk: Chunk) -> bool:
        """Whether the terrain has been asked for it."""
        return chunk in self._columns

    def is_changed_near(self, chunk: Chunk) -> bool:
        """Whether a block has been set in it, or in a chunk that touches it."""
        near = ((chunk[0] + x, chunk[1] + z) for x in (-1, 0, 1) for z in (-1, 0, 1))
        return any(column and column.changed for column in map(self._columns.get, near))

    def encoded(self, chunk: Chunk) -> bytes | None:
        column = self._fetch(chunk)
        if column is not None and column.encoded is None:
            column.encoded = self._encode(column)
            self._last_encoded = column
        return column.encoded if column else None

    def _encode(self, column: _Stored) -> bytes:
        last = self._last_encoded  # On a plain, nearly every column is like the one before.
        alike = last and last.biomes is column.biomes and last.sections == column.sections
        if last and last.encoded and alike:
            return last.encoded
        sections = [
            Section(cells[0] if cells.readonly else np.reshape(cells, _CUBE), biomes)
            for cells, biomes in zip(column.sections, column.biomes, strict=True)
        ]
        return encode_sections(sections, self.game)

    def take_changes(self) -> dict[Chunk, dict[BlockPos, int]]:
        changes, self._unannounced = self._unannounced, {}
        return changes

    def keep_only(self, wanted: Iterable[Chunk]) -> None:
        """Free the other columns, except those that the terrain could not give back."""
        for chunk in self._columns.keys() - wanted:
            column = self._columns[chunk]
            if column is None or not column.changed:
                del self._columns[chunk]
                if column:
                    self._spare[chunk] = column
        for chunk in list(self._spare)[:-MOST_SPARE]:
            del self._spare[chunk]

    def _fetch(self, chunk: Chunk) -> _Stored | None:
        if chunk in self._spare:
            self._columns[chunk] = self._spare.pop(chunk)
        elif chunk not in self._columns:
            cells = self._terrain.column(*chunk)
            self._columns[chunk] = None if cells is None else self._store(chunk, cells)
        return self._columns[chunk]

    def _store(self, chunk: Chunk, cells: Column) -> _Stored:
        if len(cells) != (height := self.max_y + 1 - self.min_y):
            raise ValueError(f"the terrain is {len(cells)} blocks high, and the level {height}")
        rows = cells.reshape(-1, _CELLS)
        uniform = rows.min(axis=1) == rows.max(axis=1)
        sections = [
            self._shared(int(row[0])) if same else row.copy().data
            for row, same in zip(rows, uniform, strict=True)
        ]
        biomes = self._biomes
        return _Stored(sections, by_section(biomes(*chunk)) if biomes else self._one_biome)

    def _shared(self, state: int) -> memoryview:
        if state not in self._uniform:
            self._uniform[state] = np.full(_CELLS, state, np.uint16).data.toreadonly()
        return self._uniform[state]
