"""Arrows. The figures of a player's arrow are from Pumpkin's arrow.rs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Stack, Vec3
from actors.protocol import messages as m
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.projectiles import Projectile

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

REBOUND = -0.1
DAMAGE = 2.0
"""For each block a tick of its speed."""
MOB_SPEED, LOFT = 1.6, 0.2
MOB_INACCURACY, MOB_DAMAGE, MOB_DAMAGE_SPREAD = 6, 2.22, 0.57425  # on normal difficulty


def lofted(shooter: Living, target: Living) -> Vec3:
    """The way that a monster aims."""
    start, box = shooter.eyes.offset(0.0, -0.1, 0.0), target.box
    x, z = target.position.x - start.x, target.position.z - start.z
    return Vec3(x, box.y0 + (box.y1 - box.y0) / 3 - start.y + LOFT * math.hypot(x, z), z)


class Arrow(Projectile):
    KIND = "arrow"
    """Of entity, and of damage."""

    def __init__(self, shooter: Living, way: Vec3, speed: float, inaccuracy: float) -> None:
        super().__init__(self.KIND, shooter, way, speed, inaccuracy)
        self.damage, self.critical, self._turned = DAMAGE, False, False
        self.stack: Stack | None = None
        """What it gives whoever picks it up."""

    @classmethod
    def at(cls, shooter: Living, target: Living) -> Arrow:
        """A skeleton's."""
        arrow = cls(shooter, lofted(shooter, target), MOB_SPEED, MOB_INACCURACY)
        spread = shooter.level.random.triangular(-MOB_DAMAGE_SPREAD, MOB_DAMAGE_SPREAD)
        arrow.damage = MOB_DAMAGE + spread
        return arrow

    def offer_to(self, player: Player) -> None:
        if self.on_ground and self.stack and not player.inventory.add(self.stack):
            self.tell_watchers(m.ItemCollected(self.id, player.id, 1))
            self.level.entities.remove(self)

    def passes(self, body: Living) -> bool:
        return super().passes(body) or (self._turned and body.turns_arrows)

    def harm(self) -> int:
        amount = math.ceil(math.hypot(*self.velocity) * self.damage)
        return amount + (self.level.random.randrange(amount // 2 + 2) if self.critical else 0)

    def hit(self, victim: Living | None) -> None:
        if victim and victim.turns_arrows:
            self._turned = True
            self.velocity = Vec3(*(REBOUND * along for along in self.velocity))
        elif victim:
            behind = victim.position.offset(-self.velocity.x, 0.0, -self.velocity.z)
            victim.hurt(self.harm(), self.KIND, self.shooter, origin=behind)
            self.level.entities.remove(self)
        else:
            self.velocity, self.on_ground = ZERO, True
            self.tell_watchers(m.EntityVelocity(self.id, ZERO))
