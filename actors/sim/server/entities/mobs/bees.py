"""Bees. A calm one goes into a hive and stays there, so only angry ones are seen for long."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries, Wanderer

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

_STUNG = 0x04  # a bee's flag


class Bee(Wanderer):
    """It stings once, and dies of it. The figures are from memory, for normal difficulty."""

    DAMAGE, POISON_TICKS, REACH = 2, 200, 1.2
    ANGRY_TICKS, DIES_WITHIN_TICKS, CALLS_WITHIN = (400, 780), 1200, 16.0
    ENTERS_FROM = 2.0

    stung = False
    _calm_on = 0

    def anger(self, player: Player) -> None:
        mob = self.mob
        if not (self.stung or player.may_fly):
            mob.target = player
            self._calm_on = mob.server.age + mob.server.random.randint(*self.ANGRY_TICKS)
            mob.wake()

    def provoke(self, attacker: Living | None) -> None:
        level = self.mob.level
        for player in (each for each in level.players if each is attacker):
            for other in level.mobs:
                near = other.position.distance(self.mob.position) <= self.CALLS_WITHIN
                if near and isinstance(other.ai, Bee):
                    other.ai.anger(player)

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob, hives = self.mob, self.mob.level.hives
        if mob.target or self.stung or (home := hives.with_room_near(mob.position)) is None:
            return
        if mob.position.distance(home.centre) > self.ENTERS_FROM:
            mob.navigation.glide_to(home.centre, mob.species.stroll_pace)
        else:
            hives.bees[home] += 1
            mob.vanish()

    def tick(self) -> bool:
        mob, target = self.mob, self.mob.target
        if target is None:
            return False
        chest = target.position.offset(0.0, 1.0, 0.0)
        if mob.server.age >= self._calm_on or not (target.alive and target in mob.level.players):
            mob.target = None
        elif mob.position.distance(chest) > self.REACH:
            mob.navigation.glide_to(chest, 1.0)
        elif mob.server.peaceful or target.hurt(self.DAMAGE, "sting", mob):
            self._sting(target)
        return True

    def metadata(self) -> Entries:
        mob = self.mob
        if "anger_end_time" in mob.type.metadata:
            anger = {"anger_end_time": ("long", self._calm_on if mob.target else -1)}
        else:
            anger = {"remaining_anger_time": ("int", self.ANGRY_TICKS[0] if mob.target else 0)}
        return {"flags": ("byte", _STUNG * self.stung), **anger}

    def _sting(self, target: Player) -> None:
        mob = self.mob
        self.stung, mob.target = not mob.server.peaceful, None
        if self.stung:
            target.effects.add("poison", 0, self.POISON_TICKS)
            mob.level.schedule(mob.server.random.randint(1, self.DIES_WITHIN_TICKS), self._expire)

    def _expire(self) -> None:
        self.mob.hurt(self.mob.health)
