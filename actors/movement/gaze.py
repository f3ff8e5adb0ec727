"""Keeping our eyes off endermen, which attack whoever looks them in the face."""

import math

from actors.game import Vec3
from actors.game.geometry import direction_of
from actors.world import Entity, World
from actors.world.sight import cast

_EYE_HEIGHT, _NOTICED_WITHIN, _GAZE = 2.55, 64.0, 0.025
"""Pumpkin's enderman.rs: a look provokes if its cosine is above 1 - 0.025 / distance."""
_STRAY = 0.8
"""How far it may have walked, or we, since the server last said."""
_WELL_ASIDE = 1.0
"""A face that is met lies less than this nearer along our look than it is in all."""
_SCREEN, _PLUNGING = 6.0, -0.5
_TILTS = (*range(0, 91, 3), *range(-3, -91, -3))


def face_of(enderman: Entity) -> Vec3:
    return enderman.position.offset(0.0, _EYE_HEIGHT, 0.0)


def averted_pitch(world: World, but: Entity | None = None) -> float:
    """The nearest to our pitch that meets no enderman's eyes, and downwards if that will do."""
    pose = world.pose
    if pose.velocity.y < _PLUNGING and not pose.gliding:  # Our water must go where we will land.
        return pose.pitch
    if not (endermen := world.entities.of_kind("enderman")):
        return pose.pitch
    if but:  # A stare goes on though others that are angry stand in its way.
        endermen = [mob for mob in endermen if not mob.data.get("creepy")]
    eye = pose.eye

    def meets_eyes(pitch: float) -> bool:
        east, up, south = direction_of(pose.yaw, pitch)
        for mob in endermen:
            x, y, z = mob.position
            x, y, z = x - eye.x, y + _EYE_HEIGHT - eye.y, z - eye.z
            along, distance = east * x + up * y + south * z, math.hypot(x, y, z)
            if along < distance - _WELL_ASIDE or not 0.1 < distance < _NOTICED_WITHIN + 2:
                continue
            widest = math.acos(1 - _GAZE / distance) + math.atan(_STRAY / distance)
            is_met = along > distance * math.cos(widest) and mob is not but and not mob.dead
            if is_met and not _is_screened(world, face_of(mob)):
                return True
        return False

    pitches = (pose.pitch + tilt for tilt in _TILTS)
    return next((each for each in pitches if abs(each) <= 90 and not meets_eyes(each)), pose.pitch)


def _is_screened(world: World, face: Vec3) -> bool:
    """By a block close to us. Farther cover is soon stepped out of."""
    eye = world.pose.eye
    hit = cast(world.terrain, eye, face, solid_only=True)
    return hit is not None and hit.point.distance(eye) < _SCREEN
