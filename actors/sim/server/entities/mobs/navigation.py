"""How a mob moves: along a route, by the physics of a living body."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.game import ZERO, Vec3
from actors.sim.server.blocks import traits as t
from actors.sim.server.blocks.collision import current, obstacles, slide, swept, water_surface
from actors.sim.server.entities import falling, surroundings
from actors.sim.server.entities.entities import AIR_DRAG

if TYPE_CHECKING:
    from actors.sim.server.entities.mobs.mob import Mob

STEP_HEIGHT, JUMP, CLIMB = 0.6, 0.42, 0.2
PADDLE, OUT_OF_WATER, WADES_UP_TO = 0.032, 0.3, 0.4
LOOSE_GRIP = 0.02  # in the air and in fluids
ARRIVED_WITHIN = 0.45
GIVES_UP_TICKS = 60
GLIDE_DRAG = 0.8
_STILL = 0.003


class Navigation:
    def __init__(self, mob: Mob) -> None:
        self.route: list[Vec3] = []
        """Last first."""
        self.against_wall = False
        self._mob = mob
        self._pace = 1.0
        self._push: tuple[float, float] | None = None
        self._jumps = self._bumped = False
        self._ticks_on_leg = 0
        self._settled_on = -1
        """The world's revision when the mob came to rest."""

    def go_to(self, goal: Vec3, pace: float, most_cells: int) -> None:
        mob = self._mob
        self.route = mob.routes.find(mob.position, goal, most_cells)
        self._pace, self._ticks_on_leg = pace, 0

    def glide_to(self, goal: Vec3, pace: float) -> None:
        """In a straight line, for one that flies or swims."""
        self.route, self._pace, self._ticks_on_leg = [goal], pace, 0

    def push(self, x: float, z: float, effort: float) -> None:
        """For this tick. A mob's effort is its speed twice over, once as a key and once as legs."""
        if length := math.hypot(x, z):
            self._push = x / length * effort, z / length * effort

    def head_for(self, point: Vec3, pace: float = 1.0, *, jump: bool = False) -> None:
        mob = self._mob
        x, z = point.x - mob.position.x, point.z - mob.position.z
        self._pace = pace
        self.push(x, z, mob.speed * pace)
        mob.face(point)
        is_ledge = point.y - mob.position.y > STEP_HEIGHT and x * x + z * z < 1
        self._jumps = jump or is_ledge or self._bumped

    def sidestep(self, x: float, z: float) -> None:
        self._pace = 0.25
        self.push(x, z, math.sqrt(0.5))

    def tick(self) -> Vec3 | None:
        """The step taken, or None at rest."""
        mob = self._mob
        if mob.species.flies or (mob.ai.dives and surroundings.sense(mob).traits & t.WATER):
            return self._glide()
        if self.route:
            self._follow()
        unchanged = self._settled_on == mob.level.world.revision
        if self._push is None and mob.velocity == ZERO and unchanged:
            return None
        step = self._move()
        idle = self._push is None and math.hypot(step.x, step.z) < _STILL
        if idle and (mob.on_ground or self._is_afloat(step)):
            mob.velocity, self._settled_on = ZERO, mob.level.world.revision
        self._push, self._jumps = None, False
        if not mob.species.flutters:
            falling.follow(mob, step)
        return step

    def _glide(self) -> Vec3 | None:
        """With no weight. Its species' speed is then in blocks a tick."""
        mob = self._mob
        self._ticks_on_leg += 1
        gap = mob.position.distance(self.route[-1]) if self.route else 0.0
        if gap < ARRIVED_WITHIN or self._ticks_on_leg > GIVES_UP_TICKS:
            self.route = self.route[:-1]
        else:
            mob.face(self.route[-1])
            share = mob.speed * self._pace * (1 - GLIDE_DRAG) / gap
            ends = zip(mob.position, self.route[-1], strict=True)
            mob.velocity = mob.velocity.offset(*((to - at) * share for at, to in ends))
        if math.hypot(*mob.velocity) < _STILL:
            return None
        step = self._travel(mob.velocity)
        mob.velocity = Vec3(*(along * GLIDE_DRAG for along in step))
        return step

    def _follow(self) -> None:
        (x, y, z), point = self._mob.position, self.route[-1]
        self._ticks_on_leg += 1
        if max(abs(point.x - x), abs(point.z - z)) < ARRIVED_WITHIN and abs(point.y - y) < 1:
            self.route.pop()
            self._ticks_on_leg = 0
        elif self._ticks_on_leg > GIVES_UP_TICKS:
            self.route = []
        if self.route:
            self.head_for(self.route[-1], self._pace)

    def _depth(self) -> float:
        return water_surface(self._mob.level.world, self._mob.position) - self._mob.position.y

    def _is_afloat(self, step: Vec3) -> bool:
        """Vanilla's bob for ever; ours come to rest at the surface."""
        return step.y > 0 and 0 < self._depth() <= WADES_UP_TO

    def _move(self) -> Vec3:
        mob, world = self._mob, self._mob.level.world
        (x, y, z), found = mob.velocity, surroundings.sense(mob).traits
        fluid, grip, drag = found & (t.WATER | t.LAVA), LOOSE_GRIP, 0.91
        if fluid:
            x, y, z = mob.velocity.offset(*current(world, mob.position))
            drag = 0.8 if found & t.WATER else 0.5
            if found & t.LAVA or self._depth() > WADES_UP_TO:
                y += PADDLE
        elif mob.on_ground:
            floor = world.block(mob.position.offset(0.0, -0.5, 0.0).cell)
            grip = mob.speed * self._pace * (0.6 / floor.friction) ** 3
            drag *= floor.friction * floor.speed_factor
        if mob.on_ground and y <= 0:
            y = JUMP if self._jumps else -mob.gravity * AIR_DRAG
        if self._push:
            x, z = x + self._push[0] * 0.98 * grip, z + self._push[1] * 0.98 * grip
        wanted = Vec3(x / 4, y / 20, z / 4) if found & t.STICKY else Vec3(x, y, z)
        done = self._travel(wanted)
        x, y, z = (did if did == want else 0.0 for want, did in zip(wanted, done, strict=True))
        if mob.species.climbs and self.against_wall:
            y, mob.fall_distance = CLIMB, 0.0
        if fluid:
            y = OUT_OF_WATER if self._bumped and not mob.contact.submerged else y * drag - 0.005
        else:
            y = (y - mob.gravity) * AIR_DRAG * (0.6 if mob.species.flutters and y < 0 else 1.0)
        mob.velocity = Vec3(x * drag, y, z * drag)
        return done

    def _travel(self, wanted: Vec3) -> Vec3:
        mob, world, box = self._mob, self._mob.level.world, self._mob.box
        done = slide(box, wanted, obstacles(world, swept(box, wanted)))
        mob.on_ground = wanted.y < done.y
        if mob.on_ground and (done.x, done.z) != (wanted.x, wanted.z):
            raised = wanted._replace(y=STEP_HEIGHT)
            solids = obstacles(world, swept(box, raised))
            over = slide(box, raised, solids)
            if math.hypot(over.x, over.z) > math.hypot(done.x, done.z):
                down = slide(box.moved(*over), Vec3(0.0, -over.y, 0.0), solids)
                done = over.offset(*down)
        self.against_wall = math.hypot(wanted.x - done.x, wanted.z - done.z) > _STILL
        self._bumped = math.hypot(wanted.x - done.x, wanted.z - done.z) > math.hypot(done.x, done.z)
        mob.position = mob.position.offset(*done)
        return done
