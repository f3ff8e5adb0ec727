"""Hoglins. The toss is from Paper's patch to HoglinBase; the damage and its pace, from memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.sim.server.entities.mobs.monsters import Brawler

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Hoglin(Brawler):
    STRIKES_EVERY, CALLS_OTHERS = 40, True
    MEMORY_TICKS = 200

    @property
    def damage(self) -> float:
        return self.mob.server.random.randint(3, 8)

    def wounded(self, target: Player) -> None:
        """The game turns the push by so many radians that it may go any way."""
        roll = self.mob.server.random.uniform
        angle, push = roll(0, math.tau), roll(0.2, 0.7)
        toss = push * math.cos(angle), roll(0, 0.5), push * math.sin(angle)
        target.velocity = target.velocity.offset(*toss)
        target.mark_velocity_changed()
