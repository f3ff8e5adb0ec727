"""Push, move and drag, in air, water and lava."""

import math

from actors.game import Feature, Vec3
from actors.game.floats import f32
from actors.movement.physics import contact, fluids, gliding
from actors.movement.physics.body import FRICTION_DEPTH, PhysicsBody
from actors.movement.physics.motion import FALL_DRAG, move

_AIR_DRAG = f32(0.91)
_AIR_CONTROL, _SPRINT_AIR_CONTROL = f32(0.02), f32(0.025999999)
_WATER_DRAG, _SPRINT_WATER_DRAG = f32(0.8), f32(0.9)
_USUAL_FRICTION, _GRIP = f32(0.6), f32(0.21600002)
_CLIMB_LIMIT, _CLIMB_SPEED = f32(0.15), 0.2
_BANK_HEIGHT, _BANK_LEAP = f32(0.6), f32(0.3)


def travel(body: PhysicsBody) -> None:
    pose, effects = body.pose, body.world.vitals.effects
    if pose.flying or "slow_falling" in effects or "levitation" in effects:
        body.carried.fall_distance = 0.0
    if pose.swimming:
        _swim_towards_gaze(body)
    if pose.flying:
        rise = pose.velocity.y
        _through_air(body)
        pose.velocity = pose.velocity._replace(y=rise * 0.6)
    elif pose.in_water or pose.in_lava:
        _through_fluid(body)
    elif pose.gliding and not contact.is_climbing(body):
        gliding.glide(body)
    else:
        _through_air(body)


def _swim_towards_gaze(body: PhysicsBody) -> None:
    world, pose = body.world, body.pose
    gaze = -body.sin_cos(pose.pitch)[0]
    overhead = world.terrain.state(*pose.position.offset(0.0, 0.9, 0.0).cell)
    if gaze <= 0 or body.keys.jump or world.game.blocks.is_water[overhead]:
        body.accelerate(0.0, (gaze - pose.velocity.y) * (0.085 if gaze < -0.2 else 0.06), 0.0)


def _through_air(body: PhysicsBody) -> None:
    world, pose, traits = body.world, body.pose, body.traits
    friction = 1.0
    if pose.on_ground:
        floor = world.terrain.block(body.under(FRICTION_DEPTH))
        friction = traits.speed_kept(f32(floor.friction), "friction_modifier")
    _push(body, _control(body, friction))
    if contact.is_climbing(body):
        _hold_on(body)
    gravity = traits.gravity()
    move(body)
    x, y, z = pose.velocity
    if (pose.against_wall or body.keys.jump) and _can_climb(body):
        y = _CLIMB_SPEED
    if levitation := world.vitals.effects.get("levitation", 0):
        y += (0.05 * levitation - y) * 0.2
    else:
        y -= gravity
    drag = f32(friction * traits.speed_kept(_AIR_DRAG, "air_drag_modifier"))
    pose.velocity = Vec3(x * drag, y * traits.speed_kept(FALL_DRAG, "air_drag_modifier"), z * drag)


def _control(body: PhysicsBody, friction: float) -> float:
    """How much speed a tick of held keys adds."""
    pose = body.pose
    if pose.on_ground and friction > _USUAL_FRICTION:
        return f32(body.traits.speed() * f32(_GRIP / f32(f32(friction * friction) * friction)))
    if pose.on_ground:
        return body.traits.speed()
    if pose.flying:
        return f32(body.world.vitals.abilities.flying_speed) * (2 if pose.sprinting else 1)
    return _SPRINT_AIR_CONTROL if pose.sprinting else _AIR_CONTROL


def _can_climb(body: PhysicsBody) -> bool:
    in_snow = body.carried.in_snow
    if not body.has(Feature.BLOCKS_ALONG_MOVE):
        in_snow = body.world.terrain.block(body.pose.position.cell).name == "powder_snow"
    return contact.is_climbing(body) or (in_snow and body.collider.walks_on_snow)


def _hold_on(body: PhysicsBody) -> None:
    pose = body.pose
    body.carried.fall_distance = 0.0
    x, z = (max(-_CLIMB_LIMIT, min(_CLIMB_LIMIT, pose.velocity[axis])) for axis in (0, 2))
    y = max(pose.velocity.y, -_CLIMB_LIMIT)
    scaffolding = body.world.terrain.block(pose.position.cell).name == "scaffolding"
    pose.velocity = Vec3(x, 0.0 if y < 0 and pose.sneaking and not scaffolding else y, z)


def _through_fluid(body: PhysicsBody) -> None:
    pose = body.pose
    start_y, falling, gravity = pose.position.y, pose.velocity.y <= 0, body.traits.gravity()
    buoyant_gravity = 0.0 if pose.sprinting else gravity / 16
    if pose.in_water:
        plain_drag = _SPRINT_WATER_DRAG if pose.sprinting else _WATER_DRAG
        drag, control = body.traits.in_water(plain_drag, _AIR_CONTROL)
        _push(body, control)
        move(body)
        x, y, z = pose.velocity
        y = _CLIMB_SPEED if pose.against_wall and contact.is_climbing(body) else y
        pose.velocity = Vec3(x * drag, _sunk(y, buoyant_gravity, falling), z * drag)
    else:
        _push(body, _AIR_CONTROL)
        move(body)
        x, y, z = pose.velocity
        y = _sunk(y, buoyant_gravity, falling) if body.lava_depth <= fluids.SHALLOW else y * 0.5
        pose.velocity = Vec3(x * 0.5, y - gravity / 4, z * 0.5)
    if pose.against_wall:
        x, y, z = pose.velocity
        bank = pose.box.moved(x, y + _BANK_HEIGHT - pose.position.y + start_y, z)
        if fluids.is_dry(body, bank) and body.collider.is_free(bank):
            pose.velocity = Vec3(x, _BANK_LEAP, z)


def _sunk(rise: float, gravity: float, falling: bool) -> float:
    """After drag and gravity. Slow falling must not sink too slowly to count as moving."""
    rise *= _WATER_DRAG
    if gravity and falling and abs(rise - 0.005) >= 0.003 > abs(rise - gravity):
        return -0.003
    return rise - gravity


def _push(body: PhysicsBody, strength: float) -> None:
    left, ahead = body.stride
    if not (left or ahead):
        return
    if (squared := left * left + ahead * ahead) > 1.0:
        left, ahead = left / math.sqrt(squared), ahead / math.sqrt(squared)
    x, z = body.turned(left * strength, ahead * strength)
    body.accelerate(x, 0.0, z)
