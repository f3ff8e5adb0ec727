"""The generated Nether. Its figures are those of the game's worldgen data for 26.2."""

from actors.sim.server.terrain.nether.generator import NetherTerrain

__all__ = ["NetherTerrain"]
