"""Ghasts. The shot is from Paper's patch to Ghast; whom one notices and its drift, from memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.blocks.rays import is_clear, look_vector
from actors.sim.server.entities.fireballs import Fireball
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Hunter

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Ghast(Hunter):
    """It drifts at random, whatever its target does."""

    NOTICES_UPRIGHT, DRIFTS, DRIFTS_ONE_IN = 4.0, 16.0, 40
    CRIES_FROM, SHOOTS_AT, RESTS_TICKS, MOUTH = 10, 20, 40, 4.0

    _charge = 0

    def think(self, ticks: int, may_stroll: bool) -> None:
        super().think(ticks, may_stroll=False)
        mob, roll = self.mob, self.mob.server.random.uniform
        one_in = self.DRIFTS_ONE_IN if mob.target else self.STROLLS_ONE_IN * 4
        if not mob.navigation.route and mob.chance(ticks / one_in):
            goal = mob.position.offset(*(roll(-self.DRIFTS, self.DRIFTS) for _ in "xyz"))
            if is_clear(mob.level.world, mob.eyes, goal):
                mob.navigation.glide_to(goal, 1.0)

    def give_up(self) -> None:
        super().give_up()
        self._charge = 0

    def fight(self, target: Player, gap: float) -> None:
        mob = self.mob
        self._charge += 1 if self.sees else -(self._charge > 0)
        if self._charge >= self.SHOOTS_AT:
            self._charge = -self.RESTS_TICKS
            mob.face(target.position)
            middle = mob.position.offset(0.0, mob.height / 2 + 0.5, 0.0)
            start = middle.offset(*look_vector(mob.yaw, 0.0, self.MOUTH))
            aim = target.position.offset(0.0, target.type.height / 2, 0.0)
            way = Vec3(*(to - at for at, to in zip(start, aim, strict=True)))
            mob.level.entities.add(Fireball(mob, way, start))

    def metadata(self) -> Entries:
        return {"is_charging": ("boolean", self._charge > self.CRIES_FROM)}

    def _notices(self, player: Player) -> bool:
        level = abs(player.position.y - self.mob.position.y) <= self.NOTICES_UPRIGHT
        return level and super()._notices(player)
