"""The figures for each kind of mob, on normal difficulty."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from actors.sim.server.entities.mobs import (
    animals,
    bees,
    fish,
    horses,
    monsters,
    piglins,
    villagers,
)
from actors.sim.server.entities.mobs.ai import Wanderer
from actors.sim.server.entities.mobs.blazes import Blaze
from actors.sim.server.entities.mobs.drowned import Drowned
from actors.sim.server.entities.mobs.endermen import Enderman
from actors.sim.server.entities.mobs.ghasts import Ghast
from actors.sim.server.entities.mobs.guardians import ElderGuardian, Guardian
from actors.sim.server.entities.mobs.hoglins import Hoglin
from actors.sim.server.entities.mobs.phantoms import Phantom
from actors.sim.server.entities.mobs.shulkers import Shulker
from actors.sim.server.entities.mobs.silverfish import Silverfish
from actors.sim.server.entities.mobs.slimes import MagmaCube, Slime
from actors.sim.server.entities.mobs.spiders import Spider
from actors.sim.server.entities.mobs.witches import Witch


@attrs.frozen
class Species:
    name: str
    health: float
    speed: float
    eye_height: float
    spawn_weight: int
    """In the overworld."""
    follow_range: float = 0.0
    """Nothing for an animal."""
    armour: float = 0.0
    undead: bool = False
    pack: int = 4
    """The most that spawn together."""
    stroll_pace: float = 1.0
    panic_pace: float = 1.0
    fireproof: bool = False
    steadiness: float = 0.0
    """The share of a knockback that it resists."""
    flutters: bool = False
    climbs: bool = False
    flies: bool = False
    swims: bool = False
    """It spawns, breathes and moves freely in water."""
    spawns_on: tuple[str, ...] = ("grass_block",)
    """For an animal of the land."""
    ai: type[Wanderer] = animals.Animal

    @property
    def hostile(self) -> bool:
        return self.follow_range > 0


_WARRENS = ("sand", "snow_block", "podzol")
"""In place of the biomes that have rabbits."""

SPECIES: Mapping[str, Species] = MappingProxyType(
    {
        each.name: each
        for each in (
            Species("zombie", 20, 0.23, 1.74, 100, 35, 2, undead=True, ai=monsters.Zombie),
            Species("skeleton", 20, 0.25, 1.74, 100, 16, undead=True, ai=monsters.Skeleton),
            Species("creeper", 20, 0.25, 1.445, 100, 16, stroll_pace=0.8, ai=monsters.Creeper),
            # Pumpkin's entities.json, and the weights of the game's biomes.
            Species("spider", 16, 0.3, 0.65, 100, 16, climbs=True, ai=Spider),
            Species("enderman", 40, 0.3, 2.55, 10, 64, ai=Enderman),
            Species("witch", 26, 0.25, 1.62, 5, 16, pack=1, ai=Witch),
            Species("slime", 1, 0.3, 0.325, 100, 16, ai=Slime),
            Species(
                "drowned", 20, 0.23, 1.74, 0, 35, 2, undead=True, pack=1, swims=True, ai=Drowned
            ),
            Species("phantom", 20, 0.45, 0.175, 0, 64, undead=True, flies=True, ai=Phantom),
            Species("silverfish", 8, 0.25, 0.13, 0, 16, ai=Silverfish),
            Species("guardian", 30, 0.3, 0.425, 0, 16, swims=True, ai=Guardian),
            Species("elder_guardian", 80, 0.15, 1.0, 0, 16, swims=True, ai=ElderGuardian),
            Species(
                "shulker", 30, 0, 0.5, 0, 16, fireproof=True, flies=True, steadiness=1, ai=Shulker
            ),
            Species("blaze", 20, 0.23, 1.53, 0, 48, fireproof=True, flutters=True, ai=Blaze),
            Species("ghast", 10, 0.2, 2.6, 0, 64, fireproof=True, flies=True, ai=Ghast),
            Species("magma_cube", 1, 0.3, 0.325, 0, 16, fireproof=True, ai=MagmaCube),
            Species(
                "wither_skeleton", 20, 0.3, 2.1, 0, 16, fireproof=True, ai=monsters.WitherSkeleton
            ),
            Species("hoglin", 40, 0.3, 1.19, 0, 16, stroll_pace=0.4, steadiness=0.6, ai=Hoglin),
            Species("piglin", 16, 0.35, 1.79, 0, 16, stroll_pace=0.6, ai=piglins.Piglin),
            Species("piglin_brute", 50, 0.35, 1.79, 0, 12, stroll_pace=0.6, ai=piglins.PiglinBrute),
            Species(
                "zombified_piglin",
                20,
                0.23,
                1.79,
                0,
                35,
                2,
                fireproof=True,
                ai=piglins.ZombifiedPiglin,
            ),
            Species("cow", 10, 0.2, 1.3, 8, panic_pace=2.0, ai=animals.Cow),
            Species("pig", 10, 0.25, 0.765, 10, panic_pace=1.25, ai=animals.Pig),
            Species("sheep", 8, 0.23, 1.235, 12, panic_pace=1.25, ai=animals.Sheep),
            Species(
                "chicken", 4, 0.25, 0.644, 10, panic_pace=1.4, flutters=True, ai=animals.Chicken
            ),
            Species(
                "rabbit", 3, 0.3, 0.425, 4, stroll_pace=0.6, spawns_on=_WARRENS, ai=animals.Rabbit
            ),
            Species("squid", 10, 0.06, 0.4, 1, panic_pace=2.0, swims=True, ai=animals.Squid),
            Species("glow_squid", 10, 0.06, 0.4, 0, panic_pace=2.0, swims=True, ai=animals.Squid),
            *(
                Species(name, 3, 0.06, 0.2, 0, panic_pace=2.0, swims=True, ai=fish.Fish)
                for name in ("cod", "salmon", "pufferfish", "tropical_fish")
            ),
            Species("horse", 22, 0.225, 1.52, 0, stroll_pace=0.7, ai=horses.Horse),
            Species("bee", 10, 0.25, 0.3, 0, stroll_pace=0.5, flies=True, ai=bees.Bee),
            Species("villager", 20, 0.5, 1.62, 0, stroll_pace=0.5, ai=villagers.Villager),
            Species(
                "wandering_trader", 20, 0.7, 1.62, 0, stroll_pace=0.35, ai=villagers.WanderingTrader
            ),
        )
    }
)
