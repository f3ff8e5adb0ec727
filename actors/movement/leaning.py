"""Sneaking out over an edge, until the side of our own floor is in view."""

from actors.game import Vec3
from actors.movement.motor import Motor
from actors.movement.steering import level_distance, level_speed, steer
from actors.runtime import Lease
from actors.world import World

PAST_THE_MIDDLE = 0.7
"""The edge is at 0.5, and a sneaking body is held at 0.8."""
LEEWAY = 0.12
_STILL = 0.015
_STALL_TICKS = 25


def leaning_point(middle: Vec3, dx: int, dz: int) -> Vec3:
    return middle.offset(PAST_THE_MIDDLE * dx, 0.0, PAST_THE_MIDDLE * dz)


async def lean(world: World, motor: Motor, point: Vec3, lease: Lease) -> bool:
    """Come to rest on `point`; the caller holds the sneak key. False if we get no nearer."""
    pose, idle = world.pose, 0.0
    nearest = level_distance(pose.position, point)
    with motor.driving(lease):
        if not pose.sneaking:
            await motor.tick()
        while (now := level_distance(pose.position, point)) > LEEWAY or level_speed(world) > _STILL:
            if now < nearest - 0.01:
                nearest, idle = now, 0
            elif (idle := idle + (1 if pose.supported else 0.25)) > _STALL_TICKS:
                return False
            steering = steer(world, point, stop=True)
            motor.turn(steering.yaw, pose.pitch, lease)
            motor.press(steering.keys, lease)
            await motor.tick()
    return True
