"""Witches. The throw and the splash are from Paper's patches; what they choose is from memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.blocks.rays import gap_to
from actors.sim.server.entities.arrows import LOFT
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Thrower
from actors.sim.server.entities.projectiles import Projectile

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

POTION_TICKS = {"poison": 900, "slowness": 1800, "weakness": 1800}
HARMING, HEALING = 6, 4


class SplashPotion(Projectile):
    """It affects only players."""

    SPLASH, SPLASH_UPRIGHT, SHORTEST_TICKS, INACCURACY = 4.0, 2.0, 20, 8

    def __init__(self, thrower: Living, way: Vec3, speed: float, effect: str) -> None:
        kind = (
            "splash_potion" if "splash_potion" in thrower.level.game.entities.by_name else "potion"
        )
        super().__init__(kind, thrower, way, speed, self.INACCURACY)
        self.effect = effect

    def hit(self, victim: Living | None) -> None:
        wetted = self.box.grown(self.SPLASH, self.SPLASH_UPRIGHT, self.SPLASH)
        for player in self.level.players:
            share = 1.0 if player is victim else 1 - gap_to(player.box, self.position) / self.SPLASH
            if share <= 0 or not (player.alive and player.box.intersects(wetted)):
                continue
            if self.effect == "harming":
                player.hurt(int(share * HARMING + 0.5), "indirect_magic", self.shooter)
            elif (ticks := int(share * POTION_TICKS[self.effect] + 0.5)) > self.SHORTEST_TICKS:
                player.effects.add(self.effect, 0, ticks)
        self.level.entities.remove(self)


class Witch(Thrower):
    THROWS_EVERY = 60
    SLOWS_FROM, POISONS_FROM_HEALTH, WEAKENS_WITHIN, WEAKENS = 8.0, 8, 3.0, 0.25
    DRINK_TICKS, HEALS_ONE_IN, HURRIES_FROM, SWIFTNESS, SWIFT_TICKS = 32, 20, 11.0, 1.2, 3600

    _drink: str | None = None
    _drunk_on = _swift_until = 0

    def tick(self) -> bool:
        mob, now, hunting = self.mob, self.mob.server.tick, super().tick()
        hurt = mob.health < mob.max_health
        far = mob.target and mob.position.distance(mob.target.position) > self.HURRIES_FROM
        if self._drink is None:
            if hurt and mob.chance(1 / self.HEALS_ONE_IN):
                self._drink = "healing"
            elif far and now >= self._swift_until:
                self._drink = "swiftness"
            self._drunk_on = now + self.DRINK_TICKS
        elif now >= self._drunk_on:
            if self._drink == "healing":
                mob.heal(HEALING)
            else:
                self._swift_until = now + self.SWIFT_TICKS
            self._drink = None
        swiftness = self.SWIFTNESS if now < self._swift_until else 1.0
        mob.speed = 0.0 if self._drink else mob.species.speed * swiftness
        return hunting or hurt or self._drink is not None

    def throw(self, target: Player) -> None:
        if self._drink:
            return
        mob = self.mob
        x, z = target.position.x - mob.position.x, target.position.z - mob.position.z
        gap = math.hypot(x, z)
        way = Vec3(x, target.eyes.y - 1.1 - mob.position.y + LOFT * gap, z)
        speed = 0.45 if gap <= 2 else 0.75
        mob.level.entities.add(SplashPotion(mob, way, speed, self._potion_for(target, gap)))

    def metadata(self) -> Entries:
        return {"using_item": ("boolean", self._drink is not None)}

    def _potion_for(self, target: Player, gap: float) -> str:
        has = target.effects.level
        if gap >= self.SLOWS_FROM and not has("slowness"):
            return "slowness"
        if target.health >= self.POISONS_FROM_HEALTH and not has("poison"):
            return "poison"
        weakens = gap <= self.WEAKENS_WITHIN and not has("weakness")
        return "weakness" if weakens and self.mob.chance(self.WEAKENS) else "harming"
