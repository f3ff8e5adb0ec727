"""The figures for each kind of mob, on normal difficulty."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from actors.sim.server.entities.mobs import animals, monsters
from actors.sim.server.entities.mobs.ai import Wanderer


@attrs.frozen
class Species:
    name: str
    health: float
    speed: float
    eye_height: float
    spawn_weight: int
    follow_range: float = 0.0
    """Nothing for an animal."""
    armour: float = 0.0
    undead: bool = False
    stroll_pace: float = 1.0
    panic_pace: float = 1.0
    flutters: bool = False
    ai: type[Wanderer] = animals.Animal

    @property
    def hostile(self) -> bool:
        return self.follow_range > 0


SPECIES: Mapping[str, Species] = MappingProxyType(
    {
        each.name: each
        for each in (
            Species("zombie", 20, 0.23, 1.74, 100, 35, 2, undead=True, ai=monsters.Zombie),
            Species("skeleton", 20, 0.25, 1.74, 100, 16, undead=True, ai=monsters.Skeleton),
            Species("creeper", 20, 0.25, 1.445, 100, 16, stroll_pace=0.8, ai=monsters.Creeper),
            Species("cow", 10, 0.2, 1.3, 8, panic_pace=2.0),
            Species("pig", 10, 0.25, 0.765, 10, panic_pace=1.25),
            Species("sheep", 8, 0.23, 1.235, 12, panic_pace=1.25),
            Species("chicken", 4, 0.25, 0.644, 10, panic_pace=1.4, flutters=True),
        )
    }
)
