"""Witches. The throw is from Paper's patches; what they choose is from memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.entities.arrows import LOFT
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Thrower
from actors.sim.server.entities.splashes import SplashPotion
from actors.sim.server.player.potions import HEALING

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

INACCURACY = 8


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
        mob.level.entities.add(
            SplashPotion(mob, way, speed, INACCURACY, self._potion_for(target, gap))
        )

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
