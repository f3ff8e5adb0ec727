"""Fighting in open water: at a sprint, a tick at a time, and up again before the air runs out."""

import math
from collections.abc import Callable

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.gate import may_strike
from actors.hands.wielding import can_touch, in_sight, nearest_point
from actors.movement.steering import level_distance, steer
from actors.protocol.messages import Keys
from actors.skills.combat import weapons
from actors.skills.combat.tactics import is_threat
from actors.world import Entity, World

GUARDIANS = ("guardian", "elder_guardian")
BEAM = 16.0
"""How far a guardian's reaches. It takes 4 seconds to charge, so a sprint gets us clear."""
DEEPEST = 16
"""Down, a few blows and up again, on one breath."""
_SHORT_OF_AIR, _AIR_FOR_A_BLOCK, _ENOUGH_AIR = 110, 3, 285
_SINKS_WITHIN, _CENTRED = 1.5, 0.19
_WEAK, _LONGEST_TICKS, _CRUISING_DEPTH, _STEEP = 13.0, 600, 1.0, 6.0


def surface_over(world: World, point: Vec3) -> float | None:
    """The height of the water's surface straight above. None under a roof, or out of water."""
    blocks, (x, y, z) = world.game.blocks, point.cell
    while blocks.is_water[state := world.terrain.state(x, y, z)] and not blocks.collision(state):
        y += 1
    return y if y > point.cell.y and blocks.is_air[state] else None


def guardians_near(world: World, point: Vec3, within: float) -> list[Entity]:
    """Those with a clear line to it, or that may soon have one."""
    near = (m for m in world.entities.mobs if m.type.name in GUARDIANS and not m.dead)
    near = (m for m in near if m.position.distance(point) <= within)
    return [m for m in near if surface_over(world, m.position) or in_sight(world, m.eye)]


def is_weak(world: World) -> bool:
    return world.vitals.health <= _WEAK


class Diver:
    def __init__(self, body: Body) -> None:
        self._body, self._world, self._motor = body, body.world, body.motor
        self._is_breathing = False

    async def chase(self, target: Entity) -> bool:
        """Until a mob is dead or a drop is ours. False if we are weak, or it is not to be had."""
        world = self._world
        if target.living:
            await self._body.hold(weapons.best_weapon(world, target))

        def is_over() -> bool:
            return target.dead or world.entities.get(target.id) is not target

        def course() -> Vec3 | None:
            surface = surface_over(world, target.position)
            if is_over() or is_weak(world) or surface is None:
                return None
            if target.living and surface - target.position.y > DEEPEST + 2:
                return None
            middle = target.position.offset(0.0, 0.4, 0.0)
            return middle if in_sight(world, middle) else middle._replace(y=surface - 1)

        await self._swim(course, target)
        return is_over()

    async def withdraw(self, clear_by: float) -> None:
        """To the surface, that far from any guardian."""
        world = self._world

        def course() -> Vec3 | None:
            if guardians_near(world, world.pose.position, clear_by):
                return self._away(-_CRUISING_DEPTH)
            self._is_breathing = True
            return self._away(0.0) if world.pose.submerged else None

        await self._swim(course)

    async def rise_to(self, hole: BlockPos) -> None:
        """Until our head is out of the water, there if we must come up through ice."""
        pose, lease = self._world.pose, self._body.lease
        with self._motor.driving(lease):
            for _ in range(_LONGEST_TICKS):
                if not pose.submerged:
                    return
                if pose.position.distance(hole.centre) > 3 * _SINKS_WITHIN:
                    self._stroke(hole.centre, rises=True)
                else:
                    steering = steer(self._world, hole.centre, stop=True)
                    self._motor.turn(steering.yaw, 0.0, lease)
                    self._motor.press(attrs.evolve(steering.keys, jump=True), lease)
                await self._motor.tick()

    async def stand_in(self, cell: BlockPos, spare_air: int) -> bool:
        """On the bottom. False if our air falls to that first."""
        world, pose, lease = self._world, self._world.pose, self._body.lease
        feet = Vec3(*cell).standing_point
        with self._motor.driving(lease):
            for _ in range(_LONGEST_TICKS):
                gap, height = level_distance(pose.position, feet), pose.position.y - feet.y
                if world.vitals.air <= spare_air:
                    break
                if pose.on_ground and pose.position.cell == cell and gap < _CENTRED:
                    return True
                if gap > _SINKS_WITHIN or height > 2 * _SINKS_WITHIN:
                    self._stroke(feet.offset(0.0, _SINKS_WITHIN, 0.0), rises=height < 1)
                else:
                    steering = steer(world, feet, stop=True)
                    sinks = not pose.on_ground and height > gap
                    keys = attrs.evolve(steering.keys, sneak=sinks, jump=height < -0.1)
                    self._motor.turn(steering.yaw, 90.0, lease)
                    self._motor.press(keys, lease)
                await self._motor.tick()
        return False

    async def _swim(self, course: Callable[[], Vec3 | None], target: Entity | None = None) -> None:
        body, world, pose = self._body, self._world, self._world.pose
        with self._motor.driving(body.lease):
            for _ in range(_LONGEST_TICKS):
                if not (point := course()):
                    return
                air, depth = world.vitals.air, self._surface() - pose.eye.y
                is_short = air < _SHORT_OF_AIR + _AIR_FOR_A_BLOCK * depth
                self._is_breathing = is_short or (self._is_breathing and air < _ENOUGH_AIR)
                foe = self._in_reach()
                if self._is_breathing:
                    self._stroke(self._away(_STEEP if pose.submerged else 1.0), rises=True)
                elif foe and foe is target:  # A blow at a sprint would throw it out of reach.
                    is_above = foe.position.y > pose.position.y
                    self._motor.press(Keys(jump=is_above or pose.on_ground), body.lease)
                    self._motor.turn(*pose.angles_to(nearest_point(world, foe)), body.lease)
                else:
                    self._stroke(point, rises=point.y > pose.eye.y + 1 or not pose.in_water)
                wielder = body.hands.wielder
                if foe and self._cannot_sweep() and wielder.seconds_to_charge <= 0:
                    struck = await wielder.strike(foe, body.lease, body.intent, self._cannot_sweep)
                    body.progress.swings += struck
                else:
                    await self._motor.tick()

    def _cannot_sweep(self) -> bool:
        return not self._world.pose.on_ground

    def _stroke(self, point: Vec3, *, rises: bool) -> None:
        """A sprint can begin only with the head under water."""
        pose, lease = self._world.pose, self._body.lease
        sinks = not rises and (point.y < pose.eye.y - 1 or not (pose.swimming or pose.submerged))
        self._motor.turn(*pose.angles_to(point), lease)
        sprints = pose.swimming or pose.submerged
        self._motor.press(Keys(forward=True, jump=rises, sneak=sinks, sprint=sprints), lease)

    def _away(self, height: float) -> Vec3:
        """A point that leads away from the guardians, so far above the surface."""
        here = self._world.pose.position
        gaps = (
            complex(here.x - mob.position.x, here.z - mob.position.z)
            for mob in guardians_near(self._world, here, 2 * BEAM)
        )
        push = sum((gap / max(abs(gap), 1.0) ** 3 for gap in gaps), 0j)
        angle = math.atan2(push.imag, push.real)
        x, z = here.x + _STEEP * math.cos(angle), here.z + _STEEP * math.sin(angle)
        return Vec3(x, self._surface() + height, z)

    def _surface(self) -> float:
        pose = self._world.pose
        return surface_over(self._world, pose.position) or pose.eye.y

    def _in_reach(self) -> Entity | None:
        world, here = self._world, self._world.pose.position
        near = (m for m in world.entities.mobs if m.position.distance(here) < _STEEP)
        foes = (m for m in near if is_threat(world, m) and can_touch(world, m))
        return next((m for m in foes if may_strike(world, m)), None)
