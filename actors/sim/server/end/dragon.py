"""The dragon's body: its parts, its flight, and what it does to what it touches.

The parts and the steering are from Pumpkin's ender_dragon.rs. The push of the wings, healing,
broken blocks and experience are from Paper's patch to EnderDragon.
"""

from __future__ import annotations

import math
from collections import deque
from typing import TYPE_CHECKING

from actors.game import ZERO, Box, Vec3
from actors.game.geometry import wrap_degrees
from actors.protocol import messages as m
from actors.sim.server.blocks import neighbours
from actors.sim.server.end.crystals import Crystal
from actors.sim.server.end.phases import Mind, Phase
from actors.sim.server.end.targets import Target
from actors.sim.server.entities import orbs
from actors.sim.server.entities.damage import DamageType
from actors.sim.server.entities.entities import Metadata
from actors.sim.server.entities.living import DIED, SAFE_TICKS, Living, living_within

if TYPE_CHECKING:
    from actors.sim.server.end.fight import Fight

PART_SIZES = ((1, 1), (3, 3), (5, 3), (2, 2), (2, 2), (2, 2), (4, 2), (4, 2))
"""Head, neck, body, three of the tail and two wings. Their ids follow the dragon's own."""
WING_DAMAGE, HEAD_DAMAGE, CRYSTAL_DAMAGE = 5, 10, 10
TAKES_OFF_AFTER = 50
HEALS_WITHIN, HEALS_EVERY = 32, 10
DEATH_TICKS, EXPERIENCE = 200, 12000
_FASTEST_PUSH = 3.9
_HISTORY_TICKS = 17
_TALLEST_PLANT = 3


class Part(Target):
    """No client is told of it: each works out the parts from the dragon."""

    name = "ender_dragon"

    def __init__(self, dragon: Dragon, width: float, height: float) -> None:
        super().__init__(dragon.level, self.name, dragon.position)
        self._dragon, self._half, self._height = dragon, width / 2, height
        self.revive()

    @property
    def box(self) -> Box:
        (x, y, z), half = self.position, self._half
        return Box(x - half, y, z - half, x + half, y + self._height, z + half)

    @property
    def turns_arrows(self) -> bool:
        return self._dragon.mind.is_perched

    def struck(self, amount: float, kind: str, attacker: Living | None) -> bool:
        return self._dragon.hurt_in(self, amount, kind, attacker)


class Dragon(Target):
    """Its yaw is that of its tail: it flies the opposite way to any other mob."""

    name, max_health = "ender_dragon", 200.0

    def __init__(self, fight: Fight, position: Vec3) -> None:
        super().__init__(fight.level, self.name, position)
        self.parts = [Part(self, *size) for size in PART_SIZES]
        self.head, self.neck, self.body = self.parts[:3]
        self.fight = fight
        self.mind = Mind(self)
        self.yaw, self.turning = self.level.random.uniform(-180, 180), 0.0
        self.healer: Crystal | None = None
        self._history = deque([(position.y, self.yaw)] * _HISTORY_TICKS, _HISTORY_TICKS)
        self._pushes: dict[int, Vec3] = {}
        self._in_wall, self._hurt_perched, self._dead_ticks = False, 0.0, 0
        self.revive()
        self._place_parts()

    @property
    def title(self) -> str:
        return self.server.translate("entity.minecraft.ender_dragon")

    @property
    def box(self) -> Box:
        """Only its parts can be hit. What is done to the whole is done to the body."""
        return self.body.box

    @property
    def turns_arrows(self) -> bool:
        return self.mind.is_perched

    @property
    def heading(self) -> Vec3:
        return Vec3(math.sin(math.radians(self.yaw)), 0.0, -math.cos(math.radians(self.yaw)))

    def metadata(self) -> Metadata:
        return self.indexed(health=("float", self.health), phase=("int", int(self.mind.phase)))

    def struck(self, amount: float, kind: str, attacker: Living | None) -> bool:
        if kind == "generic_kill":
            self.health = 0.0
            self.fight.end()
            return True
        return self.hurt_in(self.body, amount, kind, attacker)

    def hurt_in(self, part: Part, amount: float, kind: str, attacker: Living | None) -> bool:
        """Only players and explosions hurt it, and in full only on the head."""
        mind, before = self.mind, self.health
        counts = kind.endswith("explosion") or (attacker and attacker.type.name == "player")
        if mind.phase is Phase.DYING or not counts:
            return False
        amount = amount if part is self.head else amount / 4 + min(amount, 1.0)
        landed = Living.hurt(self, amount, kind, attacker)
        if mind.is_perched and self.alive:
            self._hurt_perched += before - self.health
            if self._hurt_perched > TAKES_OFF_AFTER:
                self._hurt_perched = 0.0
                mind.begin(Phase.TAKING_OFF)
        return landed

    def knock_back(self, strength: float, x: float, z: float) -> None:
        if not self.mind.is_perched:
            Living.knock_back(self, strength, x, z)

    def die(self, kind: DamageType, attacker: Living | None) -> None:
        self.tell_watchers(m.EntityStatus(self.id, DIED))
        if not self.mind.is_perched:  # It first flies home.
            self.health = 1.0
            self.mind.begin(Phase.DYING)

    def step(self) -> bool:
        if not self.fight.audience:
            return True
        if not self.alive:
            self._fade()
            return True
        self._heal()
        self._history.appendleft((self.position.y, self.yaw))
        self.mind.tick()
        if target := self.mind.target:
            self._fly_at(target)
        self._place_parts()
        self._touch()
        self._in_wall = sum(map(self._break_blocks, self.parts[:3])) > 0
        return True

    def bearing(self, start: Vec3, target: Vec3) -> float:
        """The turn that would point it along that line."""
        return wrap_degrees(
            180 - math.degrees(math.atan2(target.x - start.x, target.z - start.z)) - self.yaw
        )

    def _fly_at(self, target: Vec3) -> None:
        (vx, vy, vz), steepest = self.velocity, self.mind.steepest
        gap = target.offset(*(-along for along in self.position))
        across = math.hypot(gap.x, gap.z)
        vy += 0.01 * (max(-steepest, min(gap.y / across, steepest)) if across else gap.y)
        facing = _unit(self.heading._replace(y=vy))
        aligned = max((_dot(facing, _unit(gap)) + 0.5) / 1.5, 0.0)
        agility = 1.0 if self.mind.phase is Phase.LANDING else 0.7 / (math.hypot(vx, vz) + 1) ** 2
        turn = max(-50.0, min(self.bearing(self.position, target), 50.0))
        self.turning = 0.8 * self.turning + turn * agility
        self.yaw = wrap_degrees(self.yaw + 0.1 * self.turning)
        nearness = 2 / (_dot(gap, gap) + 1)
        thrust, heading = 0.06 * (aligned * nearness + 1 - nearness), self.heading
        velocity = Vec3(vx + heading.x * thrust, vy, vz + heading.z * thrust)
        self.position = self.position.offset(*(v * (1 - 0.2 * self._in_wall) for v in velocity))
        slide = 0.8 + 0.075 * (_dot(_unit(velocity), facing) + 1)
        self.velocity = Vec3(velocity.x * slide, vy * 0.91, velocity.z * slide)

    def _place_parts(self) -> None:
        at, past, (x, _, z) = self.position, self._history, self.heading
        tilt = math.radians(10 * (past[5][0] - past[10][0]))
        level, rise = math.cos(tilt), math.sin(tilt)
        self.body.position = at.offset(0.5 * x, 0.0, 0.5 * z)
        for wing, side in zip(self.parts[6:], (4.5, -4.5), strict=True):
            wing.position = at.offset(-z * side, 2.0, x * side)
        droop = -1.0 if self.mind.is_perched else past[5][0] - past[0][0]
        for part, out in ((self.head, 6.5), (self.neck, 5.5)):
            part.position = at.offset(x * out * level, droop + rise * out, z * out * level)
        for n, tail in enumerate(self.parts[3:6]):
            (y, yaw), out = past[12 + 2 * n], 2.0 * (n + 1)
            swing = math.radians(self.yaw + yaw - past[5][1])
            tail.position = at.offset(
                -(1.5 * x + math.sin(swing) * out) * level,
                y - past[5][0] - (out + 1.5) * rise + 1.5,
                -(1.5 * z - math.cos(swing) * out) * level,
            )

    def _touch(self) -> None:
        """A push reaches a player only with a hurt, and builds up until then."""
        pushes, self._pushes = self._pushes, {}
        if self.server.tick - self.hurt_on < SAFE_TICKS:
            return
        for wing in self.parts[6:]:
            for body in self._victims(wing.box.grown(4, 2, 4).moved(0, -2, 0)):
                x, z = (
                    body.position.x - self.body.position.x,
                    body.position.z - self.body.position.z,
                )
                scale, old = 4 / max(x * x + z * z, 0.1), pushes.get(body.id, ZERO)
                if body.id not in self._pushes:
                    old = Vec3(old.x * 0.91, max(old.y - body.gravity, 0.0) * 0.98, old.z * 0.91)
                push = old.offset(x * scale, 0.2, z * scale)
                pushes[body.id] = self._pushes[body.id] = push
                if not self.mind.is_perched:
                    self._strike(body, WING_DAMAGE)
        for part in (self.head, self.neck):
            for body in self._victims(part.box.grown(1, 1, 1)):
                self._strike(body, HEAD_DAMAGE)

    def _victims(self, region: Box) -> list[Living]:
        near = living_within(self.level, region, parts=False)
        return [each for each in near if not (isinstance(each, Target) or each.invulnerable)]

    def _strike(self, body: Living, amount: float) -> None:
        if not self.server.peaceful and body.hurt(amount, "mob_attack", self):
            thrown = body.velocity.offset(*self._pushes.get(body.id, ZERO))
            body.velocity = Vec3(*(max(-_FASTEST_PUSH, min(v, _FASTEST_PUSH)) for v in thrown))
            body.mark_velocity_changed()

    def _break_blocks(self, part: Part) -> bool:
        """Whether it is in something that it cannot break."""
        world, fight, stuck = self.level.world, self.fight, False
        box = part.box
        across = range(math.floor(box.x0), math.ceil(box.x1))
        top = max(
            world.roof(x, z) for z in range(math.floor(box.z0), math.ceil(box.z1)) for x in across
        )
        for cell in box.cells() if box.y0 < top + _TALLEST_PLANT else ():
            if (state := world.get(cell)) != world.air and world.has(cell):
                if (name := world.blocks.of_state(state).name) in fight.unbreakable:
                    stuck = True
                elif name not in fight.passed_through:
                    world.set(cell, world.air)
                    neighbours.changed(self.level, cell)
        return stuck

    def _heal(self) -> None:
        if self.healer and self.healer.alive and self.server.age % HEALS_EVERY == 0:
            self.heal(1.0)
        if self.level.random.randrange(HEALS_EVERY) == 0:
            (x, y, z), half = self.position, self.type.width / 2 + HEALS_WITHIN
            near = Box(x, y, z, x, y + self.type.height, z).grown(half, HEALS_WITHIN, half)
            crystals = (each for each in self.fight.crystals if each.box.intersects(near))
            self.healer = min(
                crystals, key=lambda each: each.position.distance(self.position), default=None
            )

    def _fade(self) -> None:
        self._dead_ticks += 1
        self.position = self.position.offset(0.0, 0.1, 0.0)
        if self._dead_ticks > 150 and self._dead_ticks % 5 == 0:
            orbs.award(self.level, self.position, int(0.08 * EXPERIENCE))
        if self._dead_ticks >= DEATH_TICKS:
            orbs.award(self.level, self.position, int(0.2 * EXPERIENCE))
            self.fight.end()


def _dot(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


def _unit(way: Vec3) -> Vec3:
    length = math.hypot(*way) or 1.0
    return Vec3(way.x / length, way.y / length, way.z / length)
