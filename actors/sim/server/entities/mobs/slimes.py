"""Slimes and magma cubes, from Pumpkin's slime.rs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.game import Vec3
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Brawler
from actors.sim.server.entities.mobs.navigation import JUMP

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.player.player import Player


class Slime(Brawler):
    """Its size is 1, 2 or 4. That is its damage too, but the smallest does none."""

    SIDE, NOTICES_UPRIGHT = 0.52, 4.0
    STRIKES_EVERY = 1
    RESTS_TICKS, SPLITS_AFTER_TICKS = (10, 29), 19

    _hops_on = 0

    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        self.resize(1)

    def resize(self, size: int) -> None:
        mob, self.size = self.mob, size
        mob.width = mob.height = self.SIDE * size
        mob.eye_height, mob.speed = mob.species.eye_height * size, 0.2 + 0.1 * size
        mob.health = mob.max_health = float(size * size)
        mob.wake()

    def vary(self) -> None:
        power = self.mob.server.random.randrange(3)
        self.resize(1 << power + (power < 2 and self.mob.chance(0.5)))

    @property
    def damage(self) -> float:
        return self.size if self.size > 1 else 0

    def think(self, ticks: int, may_stroll: bool) -> None:
        super().think(ticks, may_stroll=False)
        mob, roll = self.mob, self.mob.server.random.uniform
        if may_stroll and not mob.target and mob.chance(ticks / self.STROLLS_ONE_IN):
            self._hop(mob.position.offset(roll(-1, 1), 0.0, roll(-1, 1)))
            mob.wake()

    def chase(self, target: Player, gap: float) -> None:
        self._hop(target.position)

    def died(self, killer: Living | None) -> None:
        if self.size > 1:
            self.mob.level.schedule(self.SPLITS_AFTER_TICKS, self._split)

    def metadata(self) -> Entries:
        return {"size": ("int", self.size)}

    def _notices(self, player: Player) -> bool:
        level = abs(player.position.y - self.mob.position.y) <= self.NOTICES_UPRIGHT
        return level and super()._notices(player)

    def _hop(self, point: Vec3) -> None:
        mob, now = self.mob, self.mob.server.tick
        if not mob.on_ground:
            mob.navigation.head_for(point)
            self._hops_on = now + mob.server.random.randint(*self.RESTS_TICKS) // 3
        elif now >= self._hops_on:
            mob.navigation.head_for(point, jump=True)

    def _split(self) -> None:
        mob, apart = self.mob, self.mob.width / 4
        for index in range(mob.server.random.randint(2, 4)):
            place = mob.position.offset((index % 2 - 0.5) * apart, 0.5, (index // 2 - 0.5) * apart)
            piece = mob.level.summon(mob.name, place)
            piece.natural = mob.natural
            if isinstance(piece.ai, Slime):
                piece.ai.resize(self.size // 2)


class MagmaCube(Slime):
    """Even the smallest hurts. It rests longer, and leaps higher. All this is from memory."""

    RESTS_TICKS = (40, 116)

    def resize(self, size: int) -> None:
        super().resize(size)
        self.mob.armour = 3.0 * size

    @property
    def damage(self) -> float:
        return self.size + 2

    def dodges(self, kind: DamageType) -> bool:
        return kind.name == "fall"

    def _hop(self, point: Vec3) -> None:
        mob = self.mob
        if mob.on_ground and mob.server.tick >= self._hops_on:
            mob.velocity = mob.velocity._replace(y=JUMP + 0.1 * self.size)
        super()._hop(point)
