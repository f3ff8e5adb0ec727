"""What every mob does. `think` is called now and then, and `tick` while the mob is awake."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from actors.game import Vec3
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.living import Living

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.player.player import Player

Entries = dict[str, tuple[str, Any]]


class Wanderer:
    STROLLS_ONE_IN, STROLL_CELLS, TRIES = 120, 40, 10

    def __init__(self, mob: Mob) -> None:
        self.mob = mob

    @property
    def dives(self) -> bool:
        """In water it moves freely, and does not float."""
        return self.mob.species.swims

    def vary(self) -> None:
        """What chance decides about one that spawns by itself."""

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob = self.mob
        idle = may_stroll and not (mob.target or mob.navigation.route)
        if idle and mob.chance(ticks / self.STROLLS_ONE_IN):
            self._roam(10, 7, mob.species.stroll_pace)

    def tick(self) -> bool:
        """Whether it must be ticked again."""
        return False

    def provoke(self, attacker: Living | None) -> None:
        pass

    def dodges(self, kind: DamageType) -> bool:
        return False

    def died(self, killer: Living | None) -> None:
        pass

    def interact(self, player: Player, slot: int) -> None:
        """A right click, with the hand that holds `slot`."""

    def shown_to(self, player: Player) -> None:
        """Send what its metadata does not say."""

    @property
    def driver(self) -> Player | None:
        return None

    @property
    def top_speed(self) -> float:
        return 0.0

    def metadata(self) -> Entries:
        return {}

    def _roam(self, across: int, upright: int, pace: float) -> None:
        mob, roll = self.mob, self.mob.server.random.randint
        x, y, z = mob.position.cell
        heights = sorted(range(y - upright, y + upright + 1), key=lambda level: abs(level - y))
        for _ in range(self.TRIES):
            to_x, to_z = x + roll(-across, across), z + roll(-across, across)
            for level in heights:
                if mob.routes.can_stand((to_x, level, to_z)):
                    mob.navigation.go_to(Vec3(to_x, level, to_z), pace, self.STROLL_CELLS)
                    return
