"""Monsters and farm animals."""

from actors.sim.server.mobs.mob import Mob
from actors.sim.server.mobs.spawning import Spawner, summon
from actors.sim.server.mobs.species import SPECIES

__all__ = ["SPECIES", "Mob", "Spawner", "summon"]
