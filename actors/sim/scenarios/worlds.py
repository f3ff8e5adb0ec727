"""The saves and seeded worlds that the suites and benchmarks are played on."""

import functools
from pathlib import Path

from actors import game_data
from actors.sim.server.terrain import AnvilTerrain, SeededTerrain, Terrain, WorldFileError
from actors.sim.server.terrain.base import Column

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


@functools.cache
def saved(region: Path) -> Saved:
    return Saved(region)


def terrain_of(region: Region) -> Terrain:
    return saved(region) if isinstance(region, Path) else SeededTerrain(game_data(VERSION), region)


def name_of(region: Region) -> str:
    return region.name if isinstance(region, Path) else f"seed {region}"
