"""The simulator's sources of chunks."""

from actors.sim.server.terrain.base import HEIGHT, MIN_Y, Terrain
from actors.sim.server.terrain.flat import FlatTerrain

__all__ = ["HEIGHT", "MIN_Y", "FlatTerrain", "Terrain"]
