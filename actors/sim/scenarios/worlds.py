"""The saves and seeded worlds that the suites and benchmarks are played on."""

import functools
from pathlib import Path

from actors import game_data
from actors.sim.server.dimensions import OVERWORLD
from actors.sim.server.terrain import AnvilTerrain, Terrain, WorldFileError
from actors.sim.server.terrain.base import Column
from actors.sim.server.terrain.beyond import generated
from actors.sim.server.terrain.biomes import Biomes

VERSION = "1.21.11"

Region = Path | int
"""The folder of a save, or a seed."""


class Saved:
    """A save whose chunks are read once, however many servers play it."""

    def __init__(self, region: Path) -> None:
        self.game = game_data(VERSION)
        self._anvil = AnvilTerrain(self.game, region)
        self._read = functools.cache(self._anvil.column)
        self.chunks = sorted(at for at in self._anvil.saved_chunks() if self._read(*at) is not None)
        if not self.chunks:
            raise WorldFileError(f"{region}: no chunk is fully generated")

    def column(self, chunk_x: int, chunk_z: int) -> Column | None:
        column = self._read(chunk_x, chunk_z)
        return None if column is None else column.copy()

    def spawn(self) -> tuple[int, int, int]:
        return self._anvil.spawn()


class SavedBeyond(AnvilTerrain):
    """Likewise the Nether or the End, with its biomes, spawners, structures and entities."""

    def __init__(self, region: Path, dimension: str) -> None:
        super().__init__(game_data(VERSION), region, dimension)
        self._columns = functools.cache(super().column)
        self._biomes = functools.cache(super().biomes)

    def column(self, chunk_x: int, chunk_z: int) -> Column | None:
        column = self._columns(chunk_x, chunk_z)
        return None if column is None else column.copy()

    def biomes(self, chunk_x: int, chunk_z: int) -> Biomes:
        return self._biomes(chunk_x, chunk_z)


saved = functools.cache(Saved)
_saved_beyond = functools.cache(SavedBeyond)


def terrain_of(region: Region, dimension: str = OVERWORLD) -> Terrain:
    if not isinstance(region, Path):
        return generated(game_data(VERSION), dimension, region)
    return saved(region) if dimension == OVERWORLD else _saved_beyond(region, dimension)


def name_of(region: Region) -> str:
    return region.name if isinstance(region, Path) else f"seed {region}"
