"""Guardians. The elder's curse is from Paper's patches; the rest is from memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.rays import is_clear
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Hunter

if TYPE_CHECKING:
    from actors.sim.server.player.player import Player


class Guardian(Hunter):
    """It holds still while its beam charges, and darts away from whoever comes close."""

    STROLLS_ONE_IN, MEMORY_TICKS = 80, 0
    DAMAGE, MAGIC, BEAM_TICKS, SHY_WITHIN = 6, 1, 90, 3.0
    THORNS, PRICKS_WITHIN = 2, 5.0

    _charged = 0

    def fight(self, target: Player, gap: float) -> None:
        mob = self.mob
        mob.navigation.route = []
        mob.face(target.position)
        self._charged += 1
        if self._charged >= self.BEAM_TICKS:
            target.hurt(self.MAGIC, "indirect_magic", mob)
            target.hurt(self.DAMAGE, "mob_attack", mob)
        if self._charged >= self.BEAM_TICKS or gap <= self.SHY_WITHIN:
            self.give_up()

    def hunt(self, player: Player, memory: int) -> None:
        super().hunt(player, memory)
        self.sees = True

    def give_up(self) -> None:
        super().give_up()
        self._charged = 0
        self._roam(10, 7, 1.0)

    def provoke(self, attacker: Living | None) -> None:
        """Its spikes are out while it is still. A blow does not make it hunt."""
        mob = self.mob
        is_close = attacker and attacker.position.distance(mob.position) <= self.PRICKS_WITHIN
        if attacker and is_close and not mob.navigation.route:
            attacker.hurt(self.THORNS, "thorns", mob)
        if not mob.target:
            self._roam(10, 7, 1.0)

    def metadata(self) -> Entries:
        mob = self.mob
        return {
            "moving": ("boolean", bool(mob.navigation.route)),
            "attack_target": ("int", mob.target.id if mob.target else 0),
        }

    def _notices(self, player: Player) -> bool:
        is_far = self.mob.position.distance(player.position) > self.SHY_WITHIN
        return is_far and super()._notices(player)

    def _roam(self, across: int, upright: int, pace: float) -> None:
        mob, world, roll = self.mob, self.mob.level.world, self.mob.server.random.uniform
        for _ in range(self.TRIES):
            point = mob.position.offset(*(roll(-far, far) for far in (across, upright, across)))
            top = point.offset(0.0, mob.height, 0.0)
            if world.traits[world.get(top.cell)] & t.WATER and is_clear(world, mob.eyes, point):
                mob.navigation.glide_to(point, pace)
                return


class ElderGuardian(Guardian):
    """Once a minute it gives mining fatigue III to every player within 50 blocks."""

    STROLLS_ONE_IN, DAMAGE, MAGIC, BEAM_TICKS, SHY_WITHIN = 400, 8, 3, 70, 0.0
    CURSES_EVERY, CURSES_WITHIN, CURSE_TICKS = 1200, 50.0, 6000

    def think(self, ticks: int, may_stroll: bool) -> None:
        mob = self.mob
        is_due = (mob.server.tick + mob.id) % self.CURSES_EVERY < ticks
        for player in mob.level.players if is_due else ():
            had = player.effects.active.get("mining_fatigue")
            is_near = player.position.distance(mob.position) < self.CURSES_WITHIN
            if is_near and self._may_target(player) and not (had and had.ticks > self.CURSES_EVERY):
                player.effects.add("mining_fatigue", 2, self.CURSE_TICKS)
        super().think(ticks, may_stroll)
