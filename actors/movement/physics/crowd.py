"""Being pushed by mobs and players, which the server leaves to the client."""

import math

from actors.game.floats import f32
from actors.movement.physics.body import PhysicsBody
from actors.protocol.messages import GameMode

_PUSH, _TOO_CLOSE = f32(0.05), f32(0.01)
_WIDEST_REACH = 3.0
_UNOBTRUSIVE = frozenset({"armor_stand", "bat", "ender_dragon", "parrot", "shulker", "vex"})


def jostle(body: PhysicsBody) -> None:
    pose = body.pose
    if pose.climbing or body.world.vitals.game_mode is GameMode.SPECTATOR:
        return
    x, _, z = pose.position
    west, east = x - _WIDEST_REACH, x + _WIDEST_REACH
    for other in [each for each in body.world.entities if west < each.position.x < east]:
        if abs(z - other.position.z) >= _WIDEST_REACH:
            continue
        # It pushes from where it is drawn, after this tick's glide.
        shown = body.world.entities.shown_at(other, ticks_on=1)
        box = other.box.moved(*(a - b for a, b in zip(shown, other.position, strict=True)))
        dx, dz = x - shown.x, z - shown.z
        apart = max(abs(dx), abs(dz))
        pushes = apart >= _TOO_CLOSE and other.living and other.type.name not in _UNOBTRUSIVE
        if pushes and box.intersects(pose.box):
            root = math.sqrt(apart)
            scale = min(1.0 / root, 1.0)
            body.accelerate(dx / root * scale * _PUSH, 0.0, dz / root * scale * _PUSH)
