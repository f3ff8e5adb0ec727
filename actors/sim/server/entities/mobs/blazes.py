"""Blazes. The volley is from Pumpkin's blaze_attack.rs; how one rises is from memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.entities.fireballs import SmallFireball
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Brawler

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Blaze(Brawler):
    """It stays where it is and glows, shoots three times, and rests. It strikes what is close."""

    DAMAGE, STRIKES_WITHIN, CALLS_OTHERS = 6, 2.0, True
    WAITS_TICKS = (100, 60, 6, 6, 6)
    """After each step: the rest, the glow, and three shots."""
    SPREAD = 2.297 / 2
    FOLLOWS_TICKS = 5
    RISES, BEARS_ABOVE, BEARS_FOR_TICKS = 0.3, (0.5 - 6.891, 0.5 + 6.891), 100

    _step = _wait = _rolls_on = 0
    _bears_above = 0.5

    def tick(self) -> bool:
        mob = self.mob
        if wet := bool(mob.contact.traits & t.WATER or mob.level.rains_on(mob.eyes)):
            mob.hurt(1, "drown")
        return super().tick() or wet

    def give_up(self) -> None:
        super().give_up()
        self._step = 0

    def fight(self, target: Player, gap: float) -> None:
        mob = self.mob
        self._wait -= 1
        self._rise(target)
        if gap < self.STRIKES_WITHIN:
            if self.sees:
                mob.navigation.head_for(target.position)
                self.strike(target)
        elif self.sees:
            mob.navigation.route = []
            mob.face(target.position)
            if self._wait <= 0:
                self._step = (self._step + 1) % len(self.WAITS_TICKS)
                self._wait = self.WAITS_TICKS[self._step]
                if self._step > 1:
                    self._shoot(target, gap)
        elif mob.server.tick - self._seen_on < self.FOLLOWS_TICKS:
            mob.navigation.head_for(target.position)

    def metadata(self) -> Entries:
        return {"flags": ("byte", int(self._step > 0))}

    def _rise(self, target: Player) -> None:
        mob, now = self.mob, self.mob.server.tick
        if now >= self._rolls_on:
            self._rolls_on = now + self.BEARS_FOR_TICKS
            self._bears_above = mob.server.random.triangular(*self.BEARS_ABOVE)
        if target.eyes.y > mob.eyes.y + self._bears_above:
            mob.velocity = mob.velocity.offset(0.0, (self.RISES - mob.velocity.y) * self.RISES, 0.0)

    def _shoot(self, target: Player, gap: float) -> None:
        mob, spread = self.mob, self.SPREAD * math.sqrt(gap)
        x, y, z = (to - at for at, to in zip(mob.position, target.position, strict=True))
        x, z = (mob.server.random.triangular(at - spread, at + spread) for at in (x, z))
        start = mob.position.offset(0.0, mob.height / 2 + 0.5, 0.0)
        mob.level.entities.add(SmallFireball(mob, Vec3(x, y, z), start))
