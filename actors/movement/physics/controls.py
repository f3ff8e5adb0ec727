"""What the held keys do: sprinting, the stride, jumping, rising and sinking."""

import functools
import math

from actors.game import Feature, Vec3
from actors.game.floats import f32
from actors.movement.physics.body import FRICTION_DEPTH, PhysicsBody
from actors.movement.physics.fluids import SHALLOW

_INPUT = f32(0.98)
_BUSY_PACE = f32(0.2)
_SWIM_STROKE = f32(0.04)
_AT_REST = 0.003
_JUMP_DELAY = 10
_WEAKEST_JUMP = f32(1e-5)


def apply(body: PhysicsBody, slow: bool, under_water: bool) -> None:
    keys = body.keys
    _update_sprint(body, slow, under_water)
    _rise_or_sink(body)
    come_to_rest(body)
    body.stride = _stride(
        keys.left - keys.right,
        keys.forward - keys.backward,
        _BUSY_PACE if body.pose.using_item else 1.0,
        body.traits.sneaking_pace() if slow else 1.0,
        body.has(Feature.SQUARE_INPUT),
    )
    _jump(body)


def _update_sprint(body: PhysicsBody, slow: bool, under_water: bool) -> None:
    pose, keys = body.pose, body.keys
    if not (keys.sprint or pose.sprinting):
        return
    hindered = slow or (pose.using_item and not under_water)
    if hindered and body.has(Feature.SLOWNESS_ENDS_SPRINT) and not body.has(Feature.SQUARE_INPUT):
        pose.sprinting = False
    able = keys.forward and not keys.backward and body.world.vitals.may_sprint
    wading = pose.in_water and not under_water and not pose.flying
    if keys.sprint and able and not (wading or pose.using_item) and (not slow or under_water):
        pose.sprinting = True
    if pose.swimming:
        afloat = not pose.on_ground and not keys.sneak
        pose.sprinting &= pose.in_water and (able or not afloat)
    elif not able or wading or (pose.against_wall and not body.carried.glancing):
        pose.sprinting = False


def _rise_or_sink(body: PhysicsBody) -> None:
    keys = body.keys
    if body.pose.flying:
        speed = f32(f32(body.world.vitals.abilities.flying_speed) * 3)
        body.accelerate(0.0, (keys.jump - keys.sneak) * speed, 0.0)
    elif body.pose.in_water and keys.sneak:
        body.accelerate(0.0, -_SWIM_STROKE, 0.0)


def come_to_rest(body: PhysicsBody) -> None:
    x, y, z = body.pose.velocity
    if not (body.has(Feature.SQUARE_INPUT) and body.is_player):
        x, z = (0.0 if abs(speed) < _AT_REST else speed for speed in (x, z))
    elif x * x + z * z < 9e-6:
        x = z = 0.0
    body.pose.velocity = Vec3(x, 0.0 if abs(y) < _AT_REST else y, z)


@functools.lru_cache(maxsize=256)
def _stride(left: int, ahead: int, busy: float, pace: float, square: bool) -> tuple[float, float]:
    if not square:
        part = f32(f32(busy * pace) * _INPUT)
        return left * part, ahead * part
    keys = left * left + ahead * ahead
    to_square = f32(math.sqrt(keys))
    part = f32(f32(f32(f32(1 / to_square) * _INPUT) * busy) * pace) if keys else 0.0
    if length := f32(math.sqrt(f32(keys * f32(part * part)))):
        part = f32(f32(part * f32(1 / length)) * min(f32(length * to_square), 1.0))
    return left * part, ahead * part


def _jump(body: PhysicsBody) -> None:
    pose, carried = body.pose, body.carried
    if not body.keys.jump or pose.flying:
        carried.jump_delay = 0
        return
    carried.jump_delay = max(carried.jump_delay - 1, 0)
    depth = body.lava_depth if pose.in_lava else body.water_depth
    if depth > 0 and (not pose.on_ground or depth > SHALLOW):
        body.accelerate(0.0, _SWIM_STROKE, 0.0)
    elif pose.on_ground and not carried.jump_delay:
        _leap(body)
        carried.jump_delay = _JUMP_DELAY


def _leap(body: PhysicsBody) -> None:
    world, pose = body.world, body.pose
    factor = world.terrain.block(pose.position.cell).jump_factor
    if factor == 1.0:
        factor = world.terrain.block(body.under(FRICTION_DEPTH)).jump_factor
    power = f32(f32(body.traits.attribute("jump_strength")) * f32(factor))
    power = f32(power + f32(f32(0.1) * world.vitals.effects.get("jump_boost", 0)))
    if power <= _WEAKEST_JUMP:
        return
    keeps_rise = body.has(Feature.LATE_BLOCK_EFFECTS) and pose.velocity.y > power
    pose.velocity = pose.velocity if keeps_rise else pose.velocity._replace(y=power)
    if pose.sprinting:
        sine, cosine = body.sin_cos(pose.yaw)
        if body.has(Feature.REACH_ATTRIBUTES):
            body.accelerate(-sine * 0.2, 0.0, cosine * 0.2)
        else:
            body.accelerate(f32(-sine * f32(0.2)), 0.0, f32(cosine * f32(0.2)))
