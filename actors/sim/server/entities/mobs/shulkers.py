"""Shulkers and their bullets, from Pumpkin's shulker.rs and shulker_bullet.rs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Face, Vec3
from actors.sim.server.blocks.collision import between
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.ai import Entries
from actors.sim.server.entities.mobs.monsters import Hunter
from actors.sim.server.entities.projectiles import Projectile

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob
    from actors.sim.server.player.player import Player


class Shulker(Hunter):
    """It stays where it is, and is open only while it has a target."""

    CALLS_OTHERS, SHELL, FLEES_ONE_IN, FLEES_WITHIN, TRIES = True, 20.0, 4, 8, 5
    _wait = 20

    def __init__(self, mob: Mob) -> None:
        super().__init__(mob)
        mob.armour = self.SHELL

    def think(self, ticks: int, may_stroll: bool) -> None:
        super().think(ticks, may_stroll=False)

    def give_up(self) -> None:
        super().give_up()
        self.mob.armour, self._wait = self.SHELL, 20

    def fight(self, target: Player, gap: float) -> None:
        mob = self.mob
        mob.armour, self._wait = 0.0, self._wait - 1
        if self._wait <= 0:
            self._wait = 20 + 10 * mob.server.random.randrange(5)
            mob.level.entities.add(Bullet(mob, target))

    def dodges(self, kind: DamageType) -> bool:
        return kind.name == "arrow" and self.mob.armour > 0

    def provoke(self, attacker: Living | None) -> None:
        super().provoke(attacker)
        mob = self.mob
        if 0 < mob.health < mob.max_health / 2 and mob.chance(1 / self.FLEES_ONE_IN):
            self._teleport()

    def metadata(self) -> Entries:
        return {"peek": ("byte", 0 if self.mob.armour else 100)}

    def _teleport(self) -> None:
        mob, world, roll = self.mob, self.mob.level.world, self.mob.server.random.randint
        for _ in range(self.TRIES):
            by = (roll(-self.FLEES_WITHIN, self.FLEES_WITHIN) for _ in "xyz")
            cell = mob.position.cell.offset(*by)
            holds = (world.blocks.is_cube[world.get(cell.beside(side))] for side in Face)
            if world.get(cell) == world.air and any(holds):
                mob.position = cell.centre.offset(0.0, -0.5, 0.0)
                self.give_up()
                return


class Bullet(Projectile):
    """It homes along one axis at a time, and straight for the last two blocks."""

    gravity, drag, report_every = 0.0, 1.0, 3
    SPEED, QUICKENS, TURNS = 0.15, 1.025, 0.2
    DAMAGE, LIFTS_TICKS = 4, 200

    def __init__(self, shooter: Mob, target: Player) -> None:
        start = shooter.position.offset(0.0, 0.5, 0.0)
        super().__init__("shulker_bullet", shooter, ZERO, 0.0, 0.0, start)
        self._target, self._wanted = target, ZERO
        self._axis: int | None = 1
        self._steps = 0

    def passes(self, body: Living) -> bool:
        return body.name == "shulker"

    def step(self) -> bool:
        way = between(self.position, self._target.position.offset(0.0, 0.9, 0.0))
        self._steps -= 1
        is_level = self._axis is not None and abs(way[self._axis]) < 0.5
        if self._steps < 0 or is_level or not self._is_open(self._wanted):
            self._turn(way)
        self._wanted = Vec3(*(max(-1.0, min(n * self.QUICKENS, 1.0)) for n in self._wanted))
        pairs = zip(self.velocity, self._wanted, strict=True)
        self.velocity = Vec3(*(now + (wanted - now) * self.TURNS for now, wanted in pairs))
        return super().step()

    def hit(self, victim: Living | None) -> None:
        self.level.entities.remove(self)
        origin = self.position.offset(*(-10 * along for along in self.velocity))
        if victim and victim.hurt(self.DAMAGE, "mob_projectile", self.shooter, origin=origin):
            for player in self.level.players:
                if player is victim and player.alive:
                    player.effects.add("levitation", 0, self.LIFTS_TICKS)

    def strike(self, player: Player, amount: float) -> None:
        self.level.entities.remove(self)

    def _turn(self, way: Vec3) -> None:
        random, last = self.level.random, self._axis
        self._steps, self._axis = 10 + 10 * random.randrange(5), None
        if math.hypot(*way) > 2:
            ways = {
                axis: Vec3(*(math.copysign(n == axis, way[axis]) for n in range(3)))
                for axis in range(3)
                if abs(way[axis]) >= 0.5
            }
            axes = [axis for axis, each in ways.items() if self._is_open(each)]
            if axes := [axis for axis in axes if axis != last] or axes:
                self._axis = random.choice(axes)
                way = ways[self._axis]
        self._wanted = Vec3(*(along * self.SPEED / (math.hypot(*way) or 1.0) for along in way))

    def _is_open(self, way: Vec3) -> bool:
        length, world = math.hypot(*way) or 1.0, self.level.world
        return world.get(self.position.offset(*(n / length for n in way)).cell) == world.air
