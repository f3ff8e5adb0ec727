"""How deep a body stands in water or lava, and which way it flows."""

import math

import numpy as np
from numpy.typing import NDArray

from actors.game import ZERO, BlockPos, Box, Face, Feature, Vec3
from actors.game.floats import f32
from actors.game.geometry import FULL_CUBE
from actors.movement.physics.body import PhysicsBody
from actors.movement.physics.vectors import scaled, squared, unit
from actors.world import Terrain

Fluid = NDArray[np.bool_]
"""For each state, whether it holds this fluid."""

SHALLOW = 0.4
_SIDES = (Face.NORTH, Face.EAST, Face.SOUTH, Face.WEST)
_FALLING = 8
_FULL = f32(8 / 9)
_WATER_PUSH, _LAVA_PUSH, _HOT_LAVA_PUSH = 0.014, 0.0023333333333333335, 0.007
_WEAKEST_PUSH = 0.0045000000000000005
_FAINTEST_CURRENT = f32(1e-5)
_NOSE = f32(0.11111111)


def sense(body: PhysicsBody, was_submerged: bool) -> None:
    """At the start of a tick: what we stand in, and whether we swim."""
    pose = body.pose
    if not body.here.wet:
        pose.in_water = pose.in_lava = pose.submerged = pose.swimming = False
        body.water_depth = body.lava_depth = 0.0
        return
    _sense_water(body)
    _sense_lava(body)
    if pose.in_lava:
        body.carried.fall_distance *= 0.5
    terrain, water = body.world.terrain, body.world.game.blocks.is_water
    eye = pose.eye.offset(0.0, 0.0 if body.has(Feature.EYES_AT_EYE_HEIGHT) else -_NOSE, 0.0)
    top = surface(body, water, eye.cell)
    pose.submerged = top is not None and top > eye.y
    diving = was_submerged and bool(water[terrain.state(*pose.position.cell)])
    pose.swimming = (
        pose.sprinting and pose.in_water and (pose.swimming or diving) and not pose.flying
    )


def sense_after_move(body: PhysicsBody) -> None:
    """Water that a move enters acts at once."""
    if body.here.wet and not body.pose.in_water:
        _sense_water(body)
        if body.has(Feature.EXACT_FLUID_DEPTH):
            _sense_lava(body)


def is_dry(body: PhysicsBody, box: Box) -> bool:
    blocks, state_at = body.world.game.blocks, body.world.terrain.state
    states = (state_at(*cell) for cell in box.cells())
    return not any(blocks.is_water[state] or blocks.is_lava[state] for state in states)


def _sense_water(body: PhysicsBody) -> None:
    depth = _immerse(body, body.world.game.blocks.is_water, _WATER_PUSH)
    body.pose.in_water, body.water_depth = depth is not None, depth or 0.0
    if body.pose.in_water:
        body.carried.fall_distance = 0.0


def _sense_lava(body: PhysicsBody) -> None:
    strength = _HOT_LAVA_PUSH if body.world.dimension == "the_nether" else _LAVA_PUSH
    depth = _immerse(body, body.world.game.blocks.is_lava, strength)
    body.pose.in_lava, body.lava_depth = bool(depth), depth or 0.0


def surface(body: PhysicsBody, fluid: Fluid, cell: BlockPos) -> float | None:
    """The y of the fluid's surface in `cell`, or None if it holds none."""
    terrain = body.world.terrain
    state = terrain.state(*cell)
    if not (fluid[state] and fluid[body.world.predicted.get(cell, state)]):
        return None
    covered = fluid[terrain.state(cell.x, cell.y + 1, cell.z)]
    top = cell.y + (1.0 if covered else _own_height(terrain, state))
    return top if body.has(Feature.EXACT_FLUID_DEPTH) else f32(top)


def _immerse(body: PhysicsBody, fluid: Fluid, strength: float) -> float | None:
    """Let the fluid's current push us. Returns how deep we are in it, or None if not at all."""
    pose, terrain, exact = body.pose, body.world.terrain, body.has(Feature.EXACT_FLUID_DEPTH)
    box = pose.box.grown(-0.001, -0.001, -0.001)
    bottom = pose.position.y if exact else box.y0
    depth, current, count = 0.0, ZERO, 0
    for cell in sorted(box.cells()):
        top = surface(body, fluid, cell)
        if top is not None and top >= box.y0:
            depth, count = max(depth, top - bottom), count + 1
            flow = _flow(terrain, fluid, cell)
            current = current.offset(*scaled(flow, depth if depth < SHALLOW else 1.0))
    faint = squared(current) < _FAINTEST_CURRENT if exact else current == ZERO
    if not (faint or pose.flying):
        mean = scaled(current, 1.0 / count)
        pose.velocity = _pushed(
            pose.velocity, scaled(mean if body.is_player else unit(mean), strength)
        )
    return depth if count else None


def _pushed(velocity: Vec3, push: Vec3) -> Vec3:
    resting = abs(velocity.x) < 0.003 and abs(velocity.z) < 0.003
    if resting and math.hypot(*push) < _WEAKEST_PUSH:
        push = scaled(unit(push), _WEAKEST_PUSH)
    return velocity.offset(*push)


def _level(terrain: Terrain, state: int) -> int:
    block = terrain.blocks.of_state(state)
    return state - block.first_state if block.name in ("water", "lava") else 0


def _own_height(terrain: Terrain, state: int) -> float:
    level = _level(terrain, state)
    return _FULL if level >= _FALLING else f32((8 - level) / 9)


def _flow(terrain: Terrain, fluid: Fluid, cell: BlockPos) -> Vec3:
    state = terrain.state(*cell)
    height, x, z = _own_height(terrain, state), 0.0, 0.0
    for side in _SIDES:
        beside = cell.beside(side)
        other, below = terrain.state(*beside), terrain.state(beside.x, beside.y - 1, beside.z)
        if fluid[other]:
            slope = f32(height - _own_height(terrain, other))
        elif fluid[below] and not terrain.blocks.collision(other):
            slope = f32(height - f32(_own_height(terrain, below) - _FULL))
        else:
            continue
        x, z = x + side.normal[0] * slope, z + side.normal[2] * slope
    flow = unit(Vec3(x, 0.0, z))
    if _level(terrain, state) >= _FALLING and any(
        terrain.blocks.collision(terrain.state(*cell.beside(side).offset(0, up, 0))) == (FULL_CUBE,)
        for side in _SIDES
        for up in (0, 1)
    ):
        return unit(flow.offset(0.0, -6.0, 0.0))
    return flow
