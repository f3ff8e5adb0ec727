"""Moving by the velocity, and what meeting a block does to it."""

import math

from actors.game import ZERO, Feature, Vec3
from actors.game.floats import f32
from actors.movement.physics import contact, fluids
from actors.movement.physics.body import FLOOR_DEPTH, FRICTION_DEPTH, PhysicsBody
from actors.movement.physics.collision import EPSILON
from actors.movement.physics.vectors import squared

FALL_DRAG = f32(0.98)
_LONGEST_MOVE = 10.0
_BLOCKED = f32(1e-5)
_GLANCING = math.cos(f32(0.13962634))
_OLD_BED_BOUNCE, _BED_BOUNCE = f32(0.66), 0.75
_SOUL_BLOCKS = ("soul_sand", "soul_soil")


def move(body: PhysicsBody) -> None:
    pose, carried = body.pose, body.carried
    box, step = pose.box, f32(body.traits.attribute("step_height"))
    wanted = _intended(body)
    if pose.sneaking and not pose.flying:
        wanted = body.collider.hold_edge(box, wanted, step)
    made = body.collider.travel(box, wanted, step)
    body.moved_from, body.wanted = pose.position, wanted
    late = body.has(Feature.LATE_BLOCK_EFFECTS)
    if squared(made) > EPSILON or (late and squared(wanted) - squared(made) < EPSILON):
        pose.position = pose.position.offset(*made)
    body.look_around(body.moved_from)
    hit_x, hit_z = abs(wanted.x - made.x) >= _BLOCKED, abs(wanted.z - made.z) >= _BLOCKED
    pose.against_wall = hit_x or hit_z
    carried.glancing = pose.against_wall and _is_glancing(body, made)
    pose.on_ground = wanted.y != made.y and wanted.y < 0
    _land_or_fall(body, made)
    x, y, z = pose.velocity
    if wanted.y != made.y:
        y = _rebound(body, made.y) if body.has(Feature.RESTITUTION) else _old_rebound(body)
    wall = -_bounciness(body) if pose.against_wall else 0.0
    pose.velocity = Vec3(x * wall if hit_x else x, y, z * wall if hit_z else z)
    if not late:
        contact.touch_blocks(body)
    if body.here.special and (factor := _speed_factor(body)) != 1.0:
        x, y, z = pose.velocity
        pose.velocity = Vec3(x * factor, y, z * factor)


def _intended(body: PhysicsBody) -> Vec3:
    pose, stuck = body.pose, body.carried.stuck
    wanted = pose.velocity
    if not squared(wanted) <= _LONGEST_MOVE**2:
        # Not the game's rule: an absurd attribute must not have one tick sweep the whole world.
        wanted = Vec3(*(max(-_LONGEST_MOVE, min(_LONGEST_MOVE, speed)) for speed in wanted))
        pose.velocity = wanted
    if stuck is None:
        return wanted
    pose.velocity, body.carried.stuck = ZERO, None
    return Vec3(wanted.x * stuck.x, wanted.y * stuck.y, wanted.z * stuck.z)


def _land_or_fall(body: PhysicsBody, made: Vec3) -> None:
    pose, carried, collider = body.pose, body.carried, body.collider
    carried.support = None
    if pose.on_ground:
        box = pose.box
        carried.support = collider.support(box, pose.position) or collider.support(
            box.moved(-made.x, 0.0, -made.z), pose.position
        )
    if body.has(Feature.FALLS_LEFT_TO_SERVER) and not body.has(Feature.SQUARE_INPUT):
        return
    fluids.sense_after_move(body)
    if pose.on_ground:
        carried.fall_distance = 0.0
    elif made.y < 0 and not pose.in_water:
        carried.fall_distance -= f32(made.y)


def _is_glancing(body: PhysicsBody, made: Vec3) -> bool:
    x, z = body.turned(*body.stride)
    pushing, moving = x * x + z * z, made.x * made.x + made.z * made.z
    if pushing < _BLOCKED or moving < _BLOCKED:
        return False
    return (x * made.x + z * made.z) / math.sqrt(pushing * moving) > _GLANCING


def _bounciness(body: PhysicsBody) -> float:
    return 0.0 if body.pose.sneaking else body.traits.attribute("bounciness")


def _floor(body: PhysicsBody) -> str:
    """The name of the block that we land on, if it may be one that matters."""
    return body.world.terrain.block(body.under(FLOOR_DEPTH)).name if body.here.special else ""


def _old_rebound(body: PhysicsBody) -> float:
    floor, rise = _floor(body), body.pose.velocity.y
    if body.pose.sneaking or not (floor == "slime_block" or floor.endswith("_bed")):
        return 0.0
    return rise if rise >= 0 else -rise * (1.0 if floor == "slime_block" else _OLD_BED_BOUNCE)


def _rebound(body: PhysicsBody, travelled: float) -> float:
    """The speed away from a floor or ceiling, less the gravity and drag of getting there."""
    pose, traits = body.pose, body.traits
    rise, gravity, share = pose.velocity.y, traits.gravity(), _bounciness(body)
    if pose.on_ground:
        if -rise < gravity or pose.sneaking or (floor := _floor(body)) == "honey_block":
            return 0.0
        springy = 1.0 if floor == "slime_block" else _BED_BOUNCE if floor.endswith("_bed") else 0.0
        share = max(share, springy)
    if not (share and rise):
        return 0.0
    part = travelled / rise
    drag = 1.0 + part * (traits.speed_kept(FALL_DRAG, "air_drag_modifier") - 1.0)
    return (part * gravity - rise) * drag * share


def _speed_factor(body: PhysicsBody) -> float:
    terrain = body.world.terrain
    block, floor = terrain.block(body.pose.position.cell), terrain.block(body.under(FRICTION_DEPTH))
    if block.speed_factor == 1.0 and block.name not in ("water", "bubble_column"):
        block = floor
    if block.speed_factor == 1.0 or body.pose.flying:
        return 1.0
    return body.traits.eased(f32(block.speed_factor), floor.name in _SOUL_BLOCKS)
