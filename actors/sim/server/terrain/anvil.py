"""A world that the game saved."""

import functools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from actors.game import Box, GameData, Vec3
from actors.sim.server.dimensions import OVERWORLD, dimension_named
from actors.sim.server.terrain import saved
from actors.sim.server.terrain.area import Mask
from actors.sim.server.terrain.base import Cell, Chunk, Column
from actors.sim.server.terrain.biomes import Biomes
from actors.sim.server.terrain.regions import SIDE, Region, WorldFileError, blaming, find_regions
from actors.sim.server.terrain.sections import Translator, is_full
from actors.sim.server.terrain.spawning import find_floor, find_spawn

SPAWN_SEARCH = 400  # Full chunks. It keeps the start quick however large the world is.
ROOM_HEIGHT = 4


class _Extras(NamedTuple):
    loot: dict[Cell, str]
    spawners: dict[Cell, str]
    structures: saved.Nbt


class AnvilTerrain:
    """Reads the region files of 1.18 and later, a chunk at a time, and never writes them.

    `region_dir` is a region folder or the world folder above it. Every method raises
    `WorldFileError` for what it cannot read; only one chunk is tried up front.
    """

    def __init__(
        self, game: GameData, region_dir: str | os.PathLike[str], dimension: str = OVERWORLD
    ) -> None:
        self.dimension, self.heights = dimension, dimension_named(dimension).heights
        self.substituted: Counter[str] = Counter()
        """Blocks that became stone because the version lacks them, in the chunks read so far."""
        self._game = game
        self._folder = Path(region_dir)
        self._regions = find_regions(self._folder, dimension)
        self._translator = Translator(game, dimension)
        self._known: dict[Chunk, _Extras] = {}
        self._pieces = functools.cache(self._find_pieces)
        self._bricks = functools.lru_cache(256)(self._find_bricks)
        self._counted: set[Chunk] = set()
        self._last_biomes: tuple[Chunk, Biomes] | None = None
        self._spawn: tuple[int, int, int] | None = None
        first = next(self.saved_chunks(), None)
        if first is None:
            raise WorldFileError(f"{self._folder}: the region files hold no chunks")
        self._is_full(first)

    def column(self, chunk_x: int, chunk_z: int) -> Column | None:
        region = self._regions.get((chunk_x // SIDE, chunk_z // SIDE))
        if region is None or (chunk := self._read((chunk_x, chunk_z))) is None:
            return None
        with blaming(region.path, chunk_x, chunk_z):
            if not is_full(chunk):
                return None
            column, substituted = self._translator.column(chunk)
            self._last_biomes = (chunk_x, chunk_z), self._translator.biomes(chunk)
        if substituted and (chunk_x, chunk_z) not in self._counted:
            self._counted.add((chunk_x, chunk_z))
            self.substituted += substituted
        return column

    def biomes(self, chunk_x: int, chunk_z: int) -> Biomes:
        """Of a chunk that `column` gives. Right after that call, it costs no second read."""
        last = self._last_biomes
        if last is not None and last[0] == (chunk_x, chunk_z):
            return last[1]
        region = self._regions[chunk_x // SIDE, chunk_z // SIDE]
        chunk = region.read(chunk_x, chunk_z)
        with blaming(region.path, chunk_x, chunk_z):
            return self._translator.biomes(chunk or {})

    def loot_table(self, cell: Cell) -> str | None:
        return self._extras((cell[0] >> 4, cell[2] >> 4)).loot.get(cell)

    def spawner_kind(self, cell: Cell) -> str | None:
        return self._extras((cell[0] >> 4, cell[2] >> 4)).spawners.get(cell)

    def entities(self, chunk: Chunk) -> list[tuple[str, Vec3]]:
        """From the `entities` folder beside the regions."""
        if (blocks := self._regions.get((chunk[0] // SIDE, chunk[1] // SIDE))) is None:
            return []
        path = blocks.path.parent.parent / "entities" / blocks.path.name
        read = Region(path, blocks.x, blocks.z).read(*chunk) if path.is_file() else None
        return saved.entities(read or {})

    def is_inside(self, structure: str, cell: Cell) -> bool:
        """Where the save lacks the chunk that lists a fortress's pieces, its bricks tell."""
        x, y, z = cell
        for start in saved.starts(self._extras((x >> 4, z >> 4)).structures, structure):
            if pieces := self._pieces(start, structure):
                if any(all(box[i] <= cell[i] < box[i + 3] for i in range(3)) for box in pieces):
                    return True
            elif structure == "fortress" and self._is_over_bricks(x, y, z):
                return True
        return False

    def _is_over_bricks(self, x: int, y: int, z: int) -> bool:
        bricks, top = self._bricks((x >> 4, z >> 4)), max(y - self.heights[0], 0)
        return bricks is not None and bool(bricks[:top, z & 15, x & 15][-ROOM_HEIGHT:].any())

    def _find_bricks(self, chunk: Chunk) -> Mask | None:
        column = self.column(*chunk)
        return None if column is None else column == self._game.blocks.state("nether_bricks")

    def _find_pieces(self, start: Chunk, structure: str) -> list[Box]:
        return saved.pieces(self._extras(start).structures, structure)

    def _extras(self, chunk: Chunk) -> _Extras:
        if chunk not in self._known:
            self._read(chunk)
        return self._known[chunk]

    def _read(self, chunk: Chunk) -> saved.Nbt | None:
        region = self._regions.get((chunk[0] // SIDE, chunk[1] // SIDE))
        read = region.read(*chunk) if region else None
        held = read or {}
        structures = {"structures": held.get("structures")}
        self._known[chunk] = _Extras(saved.loot_tables(held), saved.spawners(held), structures)
        return read

    def saved_chunks(self) -> Iterator[Chunk]:
        """The chunks that the files list. `column` gives None for those that are unfinished."""
        for region in self._regions.values():
            yield from region.chunks()

    def spawn(self) -> tuple[int, int, int]:
        """Near the middle of the full chunks; on the water only if there is no dry ground."""
        if self._spawn is None:
            # Unfinished chunks surround the full ones, unevenly, so the middle is found twice.
            listed = _from_the_middle(self.saved_chunks())
            full = list(islice(filter(self._is_full, listed), SPAWN_SEARCH))
            if not full:
                raise WorldFileError(f"{self._folder}: no chunk is fully generated")
            columns = ((x, z, self.column(x, z)) for x, z in _from_the_middle(full))
            find = find_spawn if self.dimension == OVERWORLD else find_floor
            self._spawn = find(self._game, ((x, z, c) for x, z, c in columns if c is not None))
        return self._spawn

    def _is_full(self, position: Chunk) -> bool:
        region = self._regions[position[0] // SIDE, position[1] // SIDE]
        chunk = region.read(*position)
        with blaming(region.path, *position):
            return chunk is not None and is_full(chunk)


def _from_the_middle(chunks: Iterable[Chunk]) -> list[Chunk]:
    positions = np.array(list(chunks), np.int64)
    distances = np.square(positions - np.median(positions, axis=0)).sum(axis=1)
    return [(x, z) for x, z in positions[np.argsort(distances, kind="stable")].tolist()]
