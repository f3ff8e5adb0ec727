"""A blaze's and a ghast's fireballs, from Pumpkin's fireball.rs and Paper's patches to both."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.protocol import messages as m
from actors.sim.server.blocks.explosions import explode_at
from actors.sim.server.blocks.fire import ignite
from actors.sim.server.blocks.rays import look_vector
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.projectiles import Propelled

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class _Burning(Propelled):
    def short_of(self, blocks: float) -> Vec3:
        """The point so far back along its way."""
        share = blocks / math.hypot(*self.velocity)
        return self.position.offset(*(-share * along for along in self.velocity))


class SmallFireball(_Burning):
    DAMAGE, BURNS_TICKS = 5, 100

    def __init__(self, shooter: Living, way: Vec3, start: Vec3) -> None:
        super().__init__("small_fireball", shooter, way, start)

    def hit(self, victim: Living | None) -> None:
        self.level.entities.remove(self)
        if victim is None:
            ignite(self.level, self.short_of(0.01).cell)
        elif victim.hurt(self.DAMAGE, "fireball", self.shooter, origin=self.short_of(2.0)):
            victim.ignite(self.BURNS_TICKS)


class Fireball(_Burning):
    """A blow sends it where the player looks. Then it kills a ghast outright."""

    DAMAGE, POWER, TO_A_GHAST = 6, 1.0, 1000

    def __init__(self, shooter: Living, way: Vec3, start: Vec3) -> None:
        super().__init__("fireball", shooter, way, start)

    def strike(self, player: Player, amount: float) -> None:
        self.shooter, self.velocity = player, look_vector(player.yaw, player.pitch)
        self.report(now=True)
        self.tell_watchers(m.EntityVelocity(self.id, self.velocity))

    def hit(self, victim: Living | None) -> None:
        self.level.entities.remove(self)
        if victim and victim.name == "ghast" and self.shooter in self.level.players:
            victim.hurt(self.TO_A_GHAST, "player_explosion", self.shooter)
        elif victim:
            victim.hurt(self.DAMAGE, "fireball", self.shooter, origin=self.short_of(2.0))
        # The game's explodes where it was a tick before.
        explode_at(self.level, self.short_of(0.3), self.POWER, self.shooter, fire=True)
