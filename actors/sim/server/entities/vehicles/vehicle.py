"""What boats and minecarts share. The figures are those of Pumpkin's vehicle.rs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Stack, Vec3
from actors.sim.server.entities import items
from actors.sim.server.entities.entities import Entity
from actors.sim.server.entities.vehicles import riding

if TYPE_CHECKING:
    from actors.sim.server.level import Level
    from actors.sim.server.player.player import Player

DAMAGE_PER_POINT, BREAKS_OVER = 10, 40


class Vehicle(Entity):
    gravity = 0.04
    seats = 1

    def __init__(self, level: Level, item: str, position: Vec3) -> None:
        # Before 1.21.2 the boats of all woods are one kind of entity.
        old_kind = "chest_boat" if "chest" in item else "boat"
        kind = item if item in level.game.entities.by_name else old_kind
        super().__init__(level, kind, position)
        self.stack = Stack(level.game.items.named(item))
        self._whole_on = 0.0
        """Its damage goes down by one a tick."""

    def interact(self, player: Player, slot: int) -> None:
        if len(self.riders) < self.seats:
            riding.mount(player, self)

    def strike(self, player: Player, amount: float) -> None:
        now = self.server.tick
        self._whole_on = max(self._whole_on, now) + amount * DAMAGE_PER_POINT
        if player.creative or self._whole_on - now > BREAKS_OVER:
            self.level.entities.remove(self)
            if not player.creative:
                items.spawn(self.level, self.stack, self.position)
