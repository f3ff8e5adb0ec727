"""What animals do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Wanderer

if TYPE_CHECKING:
    pass


class Animal(Wanderer):
    PANIC_TICKS = 40
    _calm_on = 0

    def provoke(self, attacker: Living | None) -> None:
        self._calm_on, self.mob.navigation.route = self.mob.server.tick + self.PANIC_TICKS, []

    def tick(self) -> bool:
        mob = self.mob
        panics = mob.server.tick < self._calm_on
        if panics and not mob.navigation.route and mob.server.tick % 2 == 0:
            self._roam(5, 4, mob.species.panic_pace)
        return panics
