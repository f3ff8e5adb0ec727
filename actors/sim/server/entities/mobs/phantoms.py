"""Phantoms. The heights and waits are from memory, and the speeds are guessed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.monsters import Brawler

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Phantom(Brawler):
    """It circles high over its target, and swoops until it strikes, is struck or meets a wall."""

    DAMAGE, REACH = 2, 0.2
    MEMORY_TICKS = 300
    RADIUS, ABOVE, CIRCLES_TICKS, SWOOP_PACE = 10.0, 20.0, (160, 240), 1.6

    _anchor: Vec3 | None = None
    _swoops_on = 0

    def think(self, ticks: int, may_stroll: bool) -> None:
        super().think(ticks, may_stroll=False)
        if not self.mob.target:
            self._circle()

    def provoke(self, attacker: Living | None) -> None:
        super().provoke(attacker)
        self._break_off()

    def fight(self, target: Player, gap: float) -> None:
        mob = self.mob
        self._anchor = target.position.offset(0.0, self.ABOVE, 0.0)
        if mob.server.tick < self._swoops_on:
            self._circle()
        elif self.strike(target) or mob.navigation.against_wall or mob.on_ground:
            self._break_off()
            self._circle()
        else:
            mob.navigation.glide_to(target.position.offset(0.0, 0.9, 0.0), self.SWOOP_PACE)

    def _break_off(self) -> None:
        server = self.mob.server
        self._swoops_on = server.tick + server.random.randint(*self.CIRCLES_TICKS)

    def _circle(self) -> None:
        here = self.mob.position
        anchor = self._anchor = self._anchor or here
        angle = math.atan2(here.z - anchor.z, here.x - anchor.x) + 0.6
        x, z = self.RADIUS * math.cos(angle), self.RADIUS * math.sin(angle)
        self.mob.navigation.glide_to(anchor.offset(x, 0.0, z), 1.0)
