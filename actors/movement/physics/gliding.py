"""Elytra and rockets. The order of the steps is that of azalea's travel.rs."""

import math

from actors.game import Vec3
from actors.game.floats import f32
from actors.movement.physics.body import PhysicsBody
from actors.movement.physics.motion import FALL_DRAG, move

_DRAG = f32(0.99)
_RADIANS = f32(math.pi / 180)
_GENTLE = -0.5
"""Coming down more slowly than this, a fall counts as one block."""


def glide(body: PhysicsBody) -> None:
    pose, look = body.pose, _look(body)
    x, y, z = pose.velocity
    if y > _GENTLE:
        body.carried.fall_distance = min(body.carried.fall_distance, 1.0)
    level, speed = math.sqrt(look.x * look.x + look.z * look.z), math.sqrt(x * x + z * z)
    cosine = math.cos(f32(pose.pitch * _RADIANS))
    lift = cosine * cosine
    y += body.traits.gravity() * (-1.0 + lift * 0.75)
    if level > 0:
        if y < 0:
            gain = y * -0.1 * lift
            x, y, z = x + look.x * gain / level, y + gain, z + look.z * gain / level
        if pose.pitch < 0:
            loss = speed * -body.sin_cos(pose.pitch)[0] * 0.04
            x, y, z = x - look.x * loss / level, y + loss * 3.2, z - look.z * loss / level
        x, z = x + (look.x / level * speed - x) * 0.1, z + (look.z / level * speed - z) * 0.1
    pose.velocity = Vec3(x * _DRAG, y * FALL_DRAG, z * _DRAG)
    move(body)


def boost(body: PhysicsBody) -> None:
    """Each rocket is ticked after the player that it is attached to."""
    for _ in range(body.world.entities.our_rockets):
        pairs = zip(_look(body), body.pose.velocity, strict=True)
        body.accelerate(*(look * 0.1 + (look * 1.5 - speed) * 0.5 for look, speed in pairs))


def _look(body: PhysicsBody) -> Vec3:
    (east, south), (down, level) = body.sin_cos(-body.pose.yaw), body.sin_cos(body.pose.pitch)
    return Vec3(f32(east * level), -down, f32(south * level))
