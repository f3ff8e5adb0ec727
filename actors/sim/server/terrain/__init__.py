"""The simulator's sources of chunks."""

from actors.sim.server.terrain.anvil import AnvilTerrain
from actors.sim.server.terrain.base import (
    HEIGHT,
    MIN_Y,
    HasEntities,
    HasLoot,
    HasSpawners,
    HasStructures,
    Terrain,
)
from actors.sim.server.terrain.biomes import HasBiomes, biome_ids, by_section
from actors.sim.server.terrain.flat import FlatTerrain
from actors.sim.server.terrain.regions import WorldFileError
from actors.sim.server.terrain.seeded import SeededTerrain

__all__ = [
    "HEIGHT",
    "MIN_Y",
    "AnvilTerrain",
    "FlatTerrain",
    "HasBiomes",
    "HasEntities",
    "HasLoot",
    "HasSpawners",
    "HasStructures",
    "SeededTerrain",
    "Terrain",
    "WorldFileError",
    "biome_ids",
    "by_section",
]
