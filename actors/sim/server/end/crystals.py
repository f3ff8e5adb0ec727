"""End crystals, as in Paper's patch to EndCrystal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.blocks.explosions import explode_at
from actors.sim.server.end.targets import Target
from actors.sim.server.entities.entities import Metadata
from actors.sim.server.entities.living import Living

if TYPE_CHECKING:
    from actors.sim.server.level import Level

POWER = 6.0


class Crystal(Target):
    """One that a player has `placed` shows no base."""

    name = "end_crystal"

    def __init__(self, level: Level, position: Vec3, *, placed: bool = False) -> None:
        super().__init__(level, self.name, position)
        self._placed = placed
        self.revive()

    def metadata(self) -> Metadata:
        return self.indexed(show_bottom=("boolean", False)) if self._placed else {}

    def step(self) -> bool:
        return False

    def struck(self, amount: float, kind: str, attacker: Living | None) -> bool:
        if not self.alive or (attacker and attacker.name == "ender_dragon"):
            return False
        self.health = 0.0
        self.level.entities.remove(self)
        if not kind.endswith("explosion"):
            explode_at(self.level, self.position, POWER, self)
        if self.level.fight:
            self.level.fight.crystal_broke(self, attacker)
        return True
