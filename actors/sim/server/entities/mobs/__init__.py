"""Monsters and farm animals."""

from actors.sim.server.entities.mobs.mob import Mob
from actors.sim.server.entities.mobs.spawning import Spawner, summon
from actors.sim.server.entities.mobs.species import SPECIES

__all__ = ["SPECIES", "Mob", "Spawner", "summon"]
