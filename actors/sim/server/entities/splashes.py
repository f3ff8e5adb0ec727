"""Splash potions. The throw and the splash are from Paper's patches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Stack, Vec3
from actors.game.geometry import direction_of
from actors.sim.server.blocks.rays import gap_to
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.projectiles import Projectile
from actors.sim.server.player import potions
from actors.sim.server.player.inventory import fewer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

SPLASH, SPLASH_UPRIGHT = 4.0, 2.0
SPEED, LOFT_DEGREES = 0.5, 20.0


class SplashPotion(Projectile):
    """It affects only players."""

    def __init__(
        self, thrower: Living, way: Vec3, speed: float, inaccuracy: float, brew: str
    ) -> None:
        kinds = thrower.level.game.entities.by_name
        kind = "splash_potion" if "splash_potion" in kinds else "potion"
        super().__init__(kind, thrower, way, speed, inaccuracy)
        self.brew = brew

    def hit(self, victim: Living | None) -> None:
        wetted = self.box.grown(SPLASH, SPLASH_UPRIGHT, SPLASH)
        for player in self.level.players:
            share = 1.0 if player is victim else 1 - gap_to(player.box, self.position) / SPLASH
            if share > 0 and player.alive and player.box.intersects(wetted):
                potions.apply(player, self.brew, share, self.shooter)
        self.level.entities.remove(self)


def throw(player: Player, slot: int, stack: Stack) -> None:
    way = direction_of(player.yaw, player.pitch)
    way = way._replace(y=direction_of(player.yaw, player.pitch - LOFT_DEGREES).y)
    player.level.entities.add(SplashPotion(player, way, SPEED, 1, stack.potion or "water"))
    if not player.creative:
        player.slots[slot] = fewer(stack, 1)
