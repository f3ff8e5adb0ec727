"""Which way to face and which keys to hold, to get to a point without overshooting it.

A key is held or not, so each tick's push has one strength, which grows with our speed. Where that
is too much for the last bit of the way, we sneak. Where that is still too much, we take two pushes
at an angle. And where even those would throw us about, or the legs give no push at all, we hop:
in the air everyone steers alike.
"""

import math

import attrs

from actors.game import Vec3
from actors.game.geometry import wrap_degrees
from actors.movement.physics.traits import Traits
from actors.protocol.messages import Keys
from actors.world import World

_INPUT = 0.98
_AIR_PUSH = 0.02
_SPRINT = 1.3
_BUSY = 0.2
_STONE_FRICTION = 0.6
_AIR_DRAG, _FALL_DRAG = 0.91, 0.98
_AIR_BRAKING = 0.3
"""Pushing back in the air, we stop within a block from this speed."""
_SLIPPERY = 0.8
_TOLERANCE = 0.11
"""How near a target we come to rest."""
_WEAKEST_PUSH, _WILDEST_PUSH = 0.002, 0.2
_LEAPING_SPEEDS = (0.099, 0.31)
_LONGEST_RISE = 60
_FASTEST = 5.0
"""In blocks a tick. A vanilla server puts back whoever moves ten."""


@attrs.frozen
class Steering:
    yaw: float
    keys: Keys


@attrs.frozen
class _Handling:
    push: float
    """What a held key adds to our speed in the coming tick."""
    drag: float
    """The share of our speed that is kept from tick to tick."""
    upright: float
    """The push when neither sneaking nor sprinting."""
    gentlest: float


def level_distance(a: Vec3, b: Vec3) -> float:
    return math.hypot(a.x - b.x, a.z - b.z)


def level_speed(world: World) -> float:
    return math.hypot(world.pose.velocity.x, world.pose.velocity.z)


def resting_point(world: World) -> Vec3:
    """Where we would slide to with no key held."""
    pose, share = world.pose, 1 / (1 - _handling(world, sprint=False).drag)
    return pose.position.offset(pose.velocity.x * share, 0.0, pose.velocity.z * share)


def stopping_distance(world: World, *, sprint: bool) -> float:
    """How far we would slide after one more tick of running; infinite if we cannot run."""
    handling = _handling(world, sprint)
    if _must_hop(world, handling):
        return math.inf
    speed = level_speed(world) + handling.push
    return speed / (1 - handling.drag if world.pose.on_ground else _AIR_BRAKING)


def jump_height(world: World) -> float:
    """From an ordinary floor: 1.25 unless effects or attributes change it."""
    traits, height = Traits(world), 0.0
    rise = traits.attribute("jump_strength") + 0.1 * world.vitals.effects.get("jump_boost", 0)
    for _ in range(_LONGEST_RISE):
        if rise <= 0:
            break
        height, rise = height + rise, (rise - traits.attribute("gravity")) * _FALL_DRAG
    return height


def can_leap(world: World) -> bool:
    """A slower run-up falls short of the far side, and a faster one flies over it."""
    slowest, fastest = _LEAPING_SPEEDS
    return (
        slowest <= Traits(world).attribute("movement_speed") <= fastest and jump_height(world) > 1.2
    )


def steer(
    world: World, target: Vec3, *, stop: bool, sprint: bool = False, overrun: float = math.inf
) -> Steering:
    """Head for `target`, cancelling any sideways drift; with `stop`, come to rest on it.

    Otherwise go no faster than lets us stop `overrun` beyond it.
    """
    pose = world.pose
    dx, dz = target.x - pose.position.x, target.z - pose.position.z
    distance = math.hypot(dx, dz)
    handling = _handling(world, sprint)
    push = handling.push
    if _must_hop(world, handling):
        settled = stop and level_distance(resting_point(world), target) <= _TOLERANCE
        return Steering(pose.yaw, Keys(jump=not settled))
    if stop or level_speed(world) + push > _safe_speed(world, handling, distance + overrun):
        return _stop_on(world, dx, dz)
    scale = _top_speed(world, handling) / distance if distance > 1e-6 else 0.0
    need_x, need_z = dx * scale - pose.velocity.x, dz * scale - pose.velocity.z
    if need_x * dx + need_z * dz < push * distance:
        # Never brake on the way: add enough of the heading that the push is mostly forwards.
        need_x, need_z = need_x + dx * push / distance, need_z + dz * push / distance
    return Steering(math.degrees(math.atan2(-need_x, need_z)), Keys(forward=True, sprint=sprint))


def _stop_on(world: World, dx: float, dz: float) -> Steering:
    pose, distance = world.pose, math.hypot(dx, dz)
    handling = _handling(world, sprint=False)
    push = handling.push
    speed = min(_top_speed(world, handling), _safe_speed(world, handling, distance))
    scale = speed / distance if distance > 1e-6 else 0.0
    need_x, need_z = dx * scale - pose.velocity.x, dz * scale - pose.velocity.z
    need, yaw = math.hypot(need_x, need_z), math.degrees(math.atan2(-need_x, need_z))
    # Whatever speed is too much or too little now carries us 1 / (1 - drag) times as far.
    slack = _TOLERANCE * (1 - handling.drag) if pose.on_ground or pose.flying else push / 2

    def is_too_fine(wanted: float) -> bool:
        may_sneak = handling.gentlest < handling.upright
        return may_sneak and slack < wanted < handling.upright - slack

    if need <= min(slack, push / 2):
        return Steering(pose.yaw, Keys())
    if need >= push - slack:
        left = abs(need - push)
    elif pose.sprinting or (is_too_fine(need) and not pose.sneaking):
        # Letting go ends a sprint, and sneaking slows us from the next tick on.
        return Steering(pose.yaw, Keys(sneak=is_too_fine(need)))
    else:
        yaw, left = yaw + math.degrees(math.acos(need / push / 2)), push
    sneak = is_too_fine(left)
    if abs(wrap_degrees(yaw - pose.yaw)) > 120 and not pose.sprinting:
        return Steering(yaw + 180, Keys(backward=True, sneak=sneak))
    return Steering(yaw, Keys(forward=True, sneak=sneak))


def _must_hop(world: World, handling: _Handling) -> bool:
    pose = world.pose
    walking = pose.on_ground and not (pose.in_water or pose.in_lava or pose.climbing)
    return walking and (handling.upright < _WEAKEST_PUSH or handling.gentlest > _WILDEST_PUSH)


def _top_speed(world: World, handling: _Handling) -> float:
    pose, steady = world.pose, handling.push / (1 - handling.drag)
    steady = min(steady, _FASTEST)
    return steady if pose.on_ground or pose.in_water else max(steady, level_speed(world))


def _safe_speed(world: World, handling: _Handling, distance: float) -> float:
    """The most from which we can stop within `distance`: by coasting, or else by pushing back."""
    coasting = distance * (1 - handling.drag)
    if world.pose.flying and distance < 0.4 + 3 * handling.push:
        return coasting
    if not world.pose.on_ground:
        return max(coasting, distance * _AIR_BRAKING)
    if handling.drag <= _SLIPPERY:
        return coasting
    return max(coasting, math.sqrt(handling.upright * max(distance - 0.3, 0.0)))


def _handling(world: World, sprint: bool) -> _Handling:
    pose, traits, terrain = world.pose, Traits(world), world.terrain
    effort = _SPRINT if sprint or pose.sprinting else 1.0
    may_sneak = False
    if pose.flying:
        drag, push = _AIR_DRAG, world.vitals.abilities.flying_speed
    elif pose.in_lava:
        drag, push, effort = 0.5, _AIR_PUSH, 1.0
    elif pose.in_water:
        (drag, push), effort = traits.in_water(0.8, _AIR_PUSH), 1.0
    elif not pose.on_ground:
        drag, push = _AIR_DRAG, _AIR_PUSH
    else:
        floor = terrain.block(pose.position.offset(0.0, -0.51, 0.0).cell)
        factor = min(floor.speed_factor, terrain.block(pose.position.cell).speed_factor)
        drag = floor.friction * _AIR_DRAG * traits.eased(factor, floor.name.startswith("soul_"))
        push = traits.attribute("movement_speed") * (_STONE_FRICTION / floor.friction) ** 3
        may_sneak = floor.name != "scaffolding"  # which we would sink through
    push = max(push * _INPUT * (_BUSY if pose.using_item else 1.0), 1e-4)
    crouched = max(push * traits.sneaking_pace(), 1e-4)
    now = (crouched if pose.sneaking and not pose.flying else push) * effort
    return _Handling(now, drag, push, crouched if may_sneak else push)
