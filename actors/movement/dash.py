"""Heading straight for a moving point, a tick at a time, without a plan."""

import math

from actors.game import BlockPos, Vec3
from actors.game.geometry import angles_towards
from actors.movement.motor import Motor
from actors.movement.search import Planner, layout
from actors.movement.steering import level_distance, stopping_distance
from actors.protocol.messages import Keys
from actors.runtime import Lease
from actors.world import World
from actors.world.pose import body_box

_FIRST_LOOK, _LOOK_EVERY = 0.5, 0.6
_LONGEST_SLIDE = 4.0
_DEEPEST_DROP = 2
_AVOIDED = layout.HAZARD | layout.UNLOADED | layout.FLUID


def dash(
    world: World, motor: Motor, planner: Planner, point: Vec3, lease: Lease, backwards: bool = False
) -> bool:
    """Press the keys for this tick, unless we would slide into a wall, a fall, water or harm."""
    here = world.pose.position
    distance = level_distance(here, point)
    if distance < 0.3 or world.pose.in_water or world.vehicle:
        return False
    if (slide := stopping_distance(world, sprint=not backwards)) > _LONGEST_SLIDE:
        return False
    rises = []
    for look in range(max(2, math.ceil(slide / _LOOK_EVERY))):
        share = (_FIRST_LOOK + look * _LOOK_EVERY) / distance
        spot = here.offset((point.x - here.x) * share, 0.0, (point.z - here.z) * share)
        if (rise := _rise_at(motor, planner, spot)) is None:
            return False
        rises.append(rise)
    yaw, _ = angles_towards(here, point)
    motor.turn(yaw + 180 * backwards, 0.0, lease)
    jump = rises[0] > layout.STEP_HEIGHT
    motor.press(Keys(not backwards, backwards, jump=jump, sprint=not backwards), lease)
    return True


def _rise_at(motor: Motor, planner: Planner, spot: Vec3) -> float | None:
    """How much higher a body must be to fit at `spot`, or None if it should not go there."""
    is_free = motor.physics.collider.is_free
    rise = next((up for up in (0.01, 0.6, 1.2) if is_free(body_box(spot.offset(0, up, 0)))), None)
    if rise is None:
        return None
    box = body_box(spot.offset(0.0, rise, 0.0))
    if any(planner.flags(cell) & _AVOIDED for cell in box.grown(0, 1, 0).cells()):
        return None
    x, top, z = spot.cell.x, math.floor(box.y0), spot.cell.z
    for y in range(top, top - _DEEPEST_DROP - 3, -1):
        trait = planner.trait(BlockPos(x, y, z))
        if trait["flags"] & _AVOIDED:
            break
        if trait["high"] > 0:
            return rise if spot.y - y - trait["high"] <= _DEEPEST_DROP + 0.5 else None
    return None
