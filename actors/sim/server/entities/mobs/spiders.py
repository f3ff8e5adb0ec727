"""Spiders. They climb as in Paper's patch to Spider; the leap and the light are from memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Brawler

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Spider(Brawler):
    DAMAGE = 2
    CALM_FROM_LIGHT, CALMS_ONE_IN = 12, 200
    LEAPS_FROM, LEAPS_ONE_IN, LEAP = (2.0, 4.0), 5, 0.4

    def think(self, ticks: int, may_stroll: bool) -> None:
        if self.mob.target and self.mob.chance(ticks / self.CALMS_ONE_IN) and self._is_in_light():
            self.give_up()
        super().think(ticks, may_stroll)

    def fight(self, target: Player, gap: float) -> None:
        super().fight(target, gap)
        mob = self.mob
        x, z = target.position.x - mob.position.x, target.position.z - mob.position.z
        if (across := math.hypot(x, z)) < 0.5:
            return
        if not mob.navigation.route or mob.navigation.against_wall:
            mob.navigation.route = []
            mob.navigation.head_for(target.position)  # Where no route leads, it goes over the top.
        in_range = self.LEAPS_FROM[0] <= gap <= self.LEAPS_FROM[1]
        if in_range and mob.on_ground and mob.chance(1 / self.LEAPS_ONE_IN):
            old, share = mob.velocity, self.LEAP / across
            mob.velocity = Vec3(x * share + old.x / 5, self.LEAP, z * share + old.z / 5)

    def metadata(self) -> Entries:
        return super().metadata() | {"flags": ("byte", int(self.mob.navigation.against_wall))}

    def _notices(self, player: Player) -> bool:
        return super()._notices(player) and not self._is_in_light()

    def _is_in_light(self) -> bool:
        return self.mob.level.light.at(self.mob.eyes.cell) >= self.CALM_FROM_LIGHT
