"""Endermen, from Pumpkin's enderman.rs and its goals, and Paper's patch to EnderMan."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.rays import is_clear, look_vector
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Brawler
from actors.sim.server.player.inventory import HEAD

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player

_look_vector = functools.lru_cache(8)(look_vector)
"""Every enderman near a player asks for the same one on every tick."""


class Enderman(Brawler):
    DAMAGE, ANGRY_SPEED = 7, 0.15
    REVENGE_TICKS = 780
    """The longest that its anger lasts."""
    GAZE, STARE_TICKS = 0.025, 5
    BACKS_OFF_WITHIN, FAR, FAR_TICKS = 4.0, 16.0, 30
    TELEPORTS, DODGES = 32, 64
    BEARS_THE_SUN_TICKS = 600

    _stared_ticks = _far_ticks = _angered_on = 0
    _watching = False

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob = self.mob
        patient = mob.server.tick - self._angered_on < self.BEARS_THE_SUN_TICKS
        if not patient and mob.catches_the_sun(ticks):
            self.give_up()
            self._teleport_anywhere()
        super().think(ticks, may_stroll)
        if mob.level.rains_on(mob.eyes):
            mob.wake()
        if not self._watching:
            self._watch()

    def _watch(self) -> None:
        """For stares, on every tick. It is far cheaper than keeping the body awake."""
        mob, near = self.mob, self._within_range()
        self._watching = bool(near) and mob.alive
        if not self._watching:
            return
        mob.level.schedule(1, self._watch)
        starer = next(filter(self._is_stared_at_by, near), None)
        if starer or self._stared_ticks:
            self._stared_ticks = self._stared_ticks + 1 if starer else 0
            mob.wake()
        if starer and not mob.target and self._stared_ticks >= self.STARE_TICKS:
            self.hunt(starer, self.REVENGE_TICKS)

    def tick(self) -> bool:
        mob = self.mob
        if wet := bool(mob.contact.traits & t.WATER or mob.level.rains_on(mob.eyes)):
            mob.hurt(1, "drown")
        mob.speed = mob.species.speed + self.ANGRY_SPEED * bool(mob.target)
        return super().tick() or wet

    def hunt(self, player: Player, memory: int) -> None:
        self._angered_on = self.mob.server.tick
        super().hunt(player, memory)

    def fight(self, target: Player, gap: float) -> None:
        mob, stared = self.mob, self._is_stared_at_by(target)
        self._far_ticks = self._far_ticks + 1 if gap > self.FAR and not stared else 0
        if stared and gap < self.BACKS_OFF_WITHIN:
            self._teleport_anywhere()
        elif stared and gap <= self.FAR:
            mob.navigation.route, self._goal = [], None
        elif self._far_ticks >= self.FAR_TICKS:
            ends = zip(mob.position, target.position, strict=True)
            nearer = Vec3(*(at + (to - at) * self.FAR / gap for at, to in ends))
            self._far_ticks *= not self._teleport_about(nearer, 4, 8)
        else:
            super().fight(target, gap)

    def dodges(self, kind: DamageType) -> bool:
        if kind.enchantment != "projectile_protection":
            return False
        any(self._teleport_anywhere() for _ in range(self.DODGES))
        return True

    def provoke(self, attacker: Living | None) -> None:
        super().provoke(attacker)
        if attacker is None and self.mob.alive and self.mob.chance(0.9):
            self._teleport_anywhere()

    def metadata(self) -> Entries:
        angry = self.mob.target is not None
        stared = angry or self._stared_ticks > 0
        return super().metadata() | {"creepy": ("boolean", angry), "stared_at": ("boolean", stared)}

    def _notices(self, player: Player) -> bool:
        return False

    def _within_range(self) -> list[Player]:
        mob = self.mob
        here, reach = mob.position, mob.species.follow_range
        return [each for each in mob.level.players if here.distance(each.position) <= reach]

    def _is_stared_at_by(self, player: Player) -> bool:
        mob = self.mob
        (x0, y0, z0), (x1, y1, z1) = player.eyes, mob.eyes
        x, y, z, look = x1 - x0, y1 - y0, z1 - z0, _look_vector(player.head_yaw, player.pitch)
        if x * look.x + y * look.y + z * look.z <= math.hypot(x, y, z) - self.GAZE:
            return False
        masked = (helmet := player.slots[HEAD]) is not None and helmet.name == "carved_pumpkin"
        seen = not masked and is_clear(mob.level.world, player.eyes, mob.eyes)
        return seen and self._may_target(player)

    def _teleport_anywhere(self) -> bool:
        return self._teleport_about(self.mob.position, self.TELEPORTS, self.TELEPORTS)

    def _teleport_about(self, middle: Vec3, across: int, upright: int) -> bool:
        """To the ground under a random point, if that is dry and has room."""
        mob, world, roll = self.mob, self.mob.level.world, self.mob.server.random.randint
        cell = middle.cell.offset(*(roll(-far, far) for far in (across, upright, across)))
        if not mob.level.is_ticked(cell):
            return False
        while cell.y > world.min_y and not world.traits[world.get(cell.offset(0, -1, 0))] & t.SOLID:
            cell = cell.offset(0, -1, 0)
        if world.traits[world.get(cell)] & t.WATER or not mob.routes.can_stand(cell):
            return False
        mob.position, mob.velocity = cell.centre.offset(0.0, -0.5, 0.0), ZERO
        mob.navigation.route, self._goal, mob.fall_distance = [], None, 0.0
        mob.wake()
        return True
