"""How deep a body stands in water or lava, and which way it flows."""

import math

import numpy as np
from numpy.typing import NDArray

from actors.game import ZERO, BlockPos, Box, Face, Vec3
from actors.game.floats import f32
from actors.game.geometry import FULL_CUBE
from actors.world import Terrain

Fluid = NDArray[np.bool_]
"""For each state, whether it holds this fluid."""

SHALLOW = 0.4
_SIDES = (Face.NORTH, Face.EAST, Face.SOUTH, Face.WEST)
_FALLING = 8
_FULL = f32(8 / 9)
_WEAKEST_PUSH = 0.0045000000000000005


def surface(terrain: Terrain, fluid: Fluid, cell: BlockPos) -> float | None:
    """The y of the fluid's surface in `cell`, or None if it holds none."""
    state = terrain.state(*cell)
    if not fluid[state]:
        return None
    covered = fluid[terrain.state(cell.x, cell.y + 1, cell.z)]
    return f32(cell.y + (1.0 if covered else _own_height(terrain, state)))


def immersion(terrain: Terrain, fluid: Fluid, body: Box) -> tuple[float | None, Vec3]:
    """How deep `body` is in the fluid (None if not at all), and the mean current on it."""
    box = body.grown(-0.001, -0.001, -0.001)
    depth, current, count = 0.0, ZERO, 0
    for x in range(math.floor(box.x0), math.ceil(box.x1)):
        for y in range(math.floor(box.y0), math.ceil(box.y1)):
            for z in range(math.floor(box.z0), math.ceil(box.z1)):
                if not fluid[terrain.state(x, y, z)]:
                    continue
                cell = BlockPos(x, y, z)
                top = surface(terrain, fluid, cell)
                if top is not None and top >= box.y0:
                    depth, count = max(depth, top - box.y0), count + 1
                    flow = _flow(terrain, fluid, cell)
                    current = current.offset(*scaled(flow, depth if depth < SHALLOW else 1.0))
    return (depth, scaled(current, 1.0 / count)) if count else (None, ZERO)


def pushed(velocity: Vec3, current: Vec3, strength: float) -> Vec3:
    if current == ZERO:
        return velocity
    push = scaled(current, strength)
    resting = abs(velocity.x) < 0.003 and abs(velocity.z) < 0.003
    if resting and math.hypot(*push) < _WEAKEST_PUSH:
        push = scaled(unit(push), _WEAKEST_PUSH)
    return velocity.offset(*push)


def scaled(vector: Vec3, factor: float) -> Vec3:
    return Vec3(vector.x * factor, vector.y * factor, vector.z * factor)


def unit(vector: Vec3) -> Vec3:
    length = math.sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z)
    return ZERO if length < 1e-5 else Vec3(vector.x / length, vector.y / length, vector.z / length)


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
