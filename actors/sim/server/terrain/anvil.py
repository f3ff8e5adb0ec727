"""A world that the game saved."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from actors.game import GameData
from actors.game.names import without_namespace
from actors.sim.server.terrain.base import Chunk, Column
from actors.sim.server.terrain.biomes import Biomes
from actors.sim.server.terrain.regions import SIDE, WorldFileError, blaming, find_regions
from actors.sim.server.terrain.sections import Translator, is_full
from actors.sim.server.terrain.spawning import find_spawn

SPAWN_SEARCH = 400  # Full chunks. It keeps the start quick however large the world is.


class AnvilTerrain:
    """Reads the region files of 1.18 and later, a chunk at a time, and never writes them.

    `region_dir` is a region folder or the world folder above it. Every method raises
    `WorldFileError` for what it cannot read; only one chunk is tried up front.
    """

    def __init__(self, game: GameData, region_dir: str | os.PathLike[str]) -> None:
        self.substituted: Counter[str] = Counter()
        """Blocks that became stone because the version lacks them, in the chunks read so far."""
        self._game = game
        self._folder = Path(region_dir)
        self._regions = find_regions(self._folder)
        self._translator = Translator(game)
        self._counted: set[Chunk] = set()
        self._last_biomes: tuple[Chunk, Biomes] | None = None
        self._spawn: tuple[int, int, int] | None = None
        first = next(self.saved_chunks(), None)
        if first is None:
            raise WorldFileError(f"{self._folder}: the region files hold no chunks")
        self._is_full(first)

    def column(self, chunk_x: int, chunk_z: int) -> Column | None:
        region = self._regions.get((chunk_x // SIDE, chunk_z // SIDE))
        if region is None or (chunk := region.read(chunk_x, chunk_z)) is None:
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

    def loot_table(self, cell: tuple[int, int, int]) -> str | None:
        return self._name_in(cell, "LootTable")

    def spawner_kind(self, cell: tuple[int, int, int]) -> str | None:
        return self._name_in(cell, "SpawnData", "entity", "id")

    def _name_in(self, cell: tuple[int, int, int], *path: str) -> str | None:
        """From the block's entity."""
        chunk_x, chunk_z = cell[0] >> 4, cell[2] >> 4
        region = self._regions.get((chunk_x // SIDE, chunk_z // SIDE))
        entities = ((region and region.read(chunk_x, chunk_z)) or {}).get("block_entities")
        for each in entities if isinstance(entities, list) else ():
            if isinstance(each, dict) and tuple(map(each.get, "xyz")) == tuple(cell):
                value: object = each
                for key in path:
                    value = value.get(key) if isinstance(value, dict) else None
                return without_namespace(value) if isinstance(value, str) else None
        return None

    def saved_chunks(self) -> Iterator[Chunk]:
        """The chunks that the files list. `column` gives None for those that are unfinished."""
        for region in self._regions.values():
            yield from region.chunks()

    def spawn(self) -> tuple[int, int, int]:
        """Near the middle of the full chunks; on the water only if there is no dry ground."""
        if self._spawn is None:
            # Unfinished chunks surround the full ones, unevenly, so the middle is found twice.
            saved = _from_the_middle(self.saved_chunks())
            full = list(islice(filter(self._is_full, saved), SPAWN_SEARCH))
            if not full:
                raise WorldFileError(f"{self._folder}: no chunk is fully generated")
            columns = ((x, z, self.column(x, z)) for x, z in _from_the_middle(full))
            self._spawn = find_spawn(
                self._game, ((x, z, c) for x, z, c in columns if c is not None)
            )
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
