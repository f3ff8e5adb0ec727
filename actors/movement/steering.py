"""Which way to face and which keys to hold, to get to a point without overshooting it."""

import math

import attrs

from actors.game import Vec3
from actors.game.geometry import wrap_degrees
from actors.protocol.messages import Keys
from actors.world import World

_AIR_PUSH = 0.0196
_WALK_PUSH = 0.098
_STONE_FRICTION = 0.6


@attrs.frozen
class Steering:
    yaw: float
    keys: Keys


def level_distance(a: Vec3, b: Vec3) -> float:
    return math.hypot(a.x - b.x, a.z - b.z)


def level_speed(world: World) -> float:
    return math.hypot(world.pose.velocity.x, world.pose.velocity.z)


def steer(world: World, target: Vec3, *, stop: bool, sprint: bool = False) -> Steering:
    """Head for `target`, cancelling any sideways drift; with `stop`, come to rest on it."""
    pose = world.pose
    dx, dz = target.x - pose.position.x, target.z - pose.position.z
    distance = math.hypot(dx, dz)
    push, drag = _handling(world, sprint)
    speed = push / (1 - drag)
    if not pose.on_ground and not pose.in_water:
        speed = max(speed, level_speed(world))
    if stop:
        # Coasting from v covers v / (1 - drag); in the air we can also push back.
        speed = min(speed, distance * max(1 - drag, 0.3 if not pose.on_ground else 0.0))
    scale = speed / distance if distance > 1e-6 else 0.0
    need_x, need_z = dx * scale - pose.velocity.x, dz * scale - pose.velocity.z
    if stop and math.hypot(need_x, need_z) < push / 2:
        return Steering(pose.yaw, Keys())
    if not stop and need_x * dx + need_z * dz < push * distance:
        # Never brake on the way: add enough of the heading that the push is mostly forwards.
        need_x, need_z = need_x + dx * push / distance, need_z + dz * push / distance
    yaw = math.degrees(math.atan2(-need_x, need_z))
    if stop and abs(wrap_degrees(yaw - pose.yaw)) > 120:
        return Steering(yaw + 180, Keys(backward=True))
    return Steering(yaw, Keys(forward=True, sprint=sprint))


def _handling(world: World, sprint: bool) -> tuple[float, float]:
    """How much a held key adds to our speed each tick, and how much of it is then kept."""
    pose = world.pose
    if pose.in_water or pose.in_lava:
        return _AIR_PUSH, 0.8 if pose.in_water else 0.5
    if not pose.on_ground:
        return _AIR_PUSH, 0.91
    friction = world.terrain.block(pose.position.offset(0.0, -0.51, 0.0).cell).friction
    effort = world.vitals.attribute("movement_speed", 0.1) / 0.1
    effort *= 0.3 if pose.sneaking else 1.3 if sprint or pose.sprinting else 1.0
    return max(_WALK_PUSH * effort * (_STONE_FRICTION / friction) ** 3, 1e-4), friction * 0.91
