"""Boxes against the shapes of blocks."""

import math
from collections.abc import Callable, Iterable, Sequence

from actors.game import ZERO, Box, Vec3
from actors.game.geometry import FULL_CUBE
from actors.sim.server.blocks.traits import LAVA, OPAQUE, SOLID, WATER
from actors.sim.server.blocks.world import Cell, World

CURRENT = 0.014
TOUCH = 1e-7
"""Boxes that overlap by less than this still slide past each other."""

Shape = Sequence[Box]
ShapeRule = Callable[[int, int], Shape]
"""The shape of a state at a height, for whoever is asking."""


def obstacles(world: World, region: Box, shape_of: ShapeRule | None = None) -> list[Box]:
    """Every box of a block that reaches into `region`."""
    blocks, get, air, traits = world.blocks, world.get, world.air, world.traits
    x0, y0, z0, x1, y1, z1 = region
    found = []
    # Fences and walls rise half a block into the cell above their own.
    heights = range(math.floor(y0 - 0.5), math.ceil(y1))
    for x in range(math.floor(x0), math.ceil(x1)):
        for z in range(math.floor(z0), math.ceil(z1)):
            for y in heights:
                if (state := get((x, y, z))) == air:
                    continue
                if traits[state] & OPAQUE:
                    if y + 1 > y0:
                        found.append(FULL_CUBE.moved(x, y, z))
                    continue
                for part in shape_of(state, y) if shape_of else blocks.collision(state):
                    if part.y1 + y > y0:
                        shift_x, shift_z = blocks.offset(state, x, z)
                        box = part.moved(x + shift_x, y, z + shift_z)
                        if box.intersects(region):
                            found.append(box)
    return found


def between(start: Vec3, end: Vec3) -> Vec3:
    return Vec3(end.x - start.x, end.y - start.y, end.z - start.z)


def shrunk(box: Box, by: float) -> Box:
    return box.grown(-by, -by, -by)


def swept(box: Box, step: Vec3) -> Box:
    """All the space between where the box is and where `step` would take it."""
    x, y, z = step
    x0, y0, z0, x1, y1, z1 = box
    x0, x1 = (x0 + x, x1) if x < 0 else (x0, x1 + x)
    y0, y1 = (y0 + y, y1) if y < 0 else (y0, y1 + y)
    z0, z1 = (z0 + z, z1) if z < 0 else (z0, z1 + z)
    return Box(x0, y0, z0, x1, y1, z1)


def slide(box: Box, step: Vec3, solids: Sequence[Box]) -> Vec3:
    """How much of `step` is possible: upright first, then the longer way across."""
    if not solids:
        return step
    done = [0.0, 0.0, 0.0]
    for axis in (1, 2, 0) if abs(step.x) < abs(step.z) else (1, 0, 2):
        if step[axis]:
            done[axis] = _free_run(box.moved(*done), axis, step[axis], solids)
    return Vec3(*done)


def _free_run(box: Box, axis: int, distance: float, solids: Iterable[Box]) -> float:
    a, b = (axis + 1) % 3, (axis + 2) % 3
    for solid in solids:
        if (
            solid[a] < box[a + 3] - TOUCH
            and solid[a + 3] > box[a] + TOUCH
            and solid[b] < box[b + 3] - TOUCH
            and solid[b + 3] > box[b] + TOUCH
        ):
            if distance > 0 and (gap := solid[axis] - box[axis + 3]) >= -TOUCH:
                distance = min(distance, max(gap, 0.0))
            elif distance < 0 and (gap := solid[axis + 3] - box[axis]) <= TOUCH:
                distance = max(distance, min(gap, 0.0))
    return distance


def is_in_water(world: World, point: Vec3) -> bool:
    return point.y < water_surface(world, point)


def water_surface(world: World, point: Vec3) -> float:
    """Minus infinity if the point's cell is dry, and infinity if the water goes on above it."""
    blocks, cell = world.blocks, point.cell
    state = world.get(cell)
    if not blocks.is_water[state]:
        return -math.inf
    if blocks.is_water[world.get(cell.offset(0, 1, 0))]:
        return math.inf
    return cell.y + fluid_height(world, cell)


def fluid_level(world: World, state: int) -> int:
    """Of a state that holds a fluid: 0 for a source, 1 to 7 ever shallower, 8 and up falling."""
    block = world.blocks.of_state(state)
    return state - block.first_state if block.name in ("water", "lava") else 0


def fluid_height(world: World, cell: Cell) -> float:
    """How much of a cell that holds a fluid is filled."""
    x, y, z = cell
    state = world.get(cell)
    if world.traits[state] & world.traits[world.get((x, y + 1, z))] & (WATER | LAVA):
        return 1.0
    return fluid_amount(world, cell) / 9


def fluid_amount(world: World, cell: Cell) -> int:
    """Of a cell that holds a fluid: from 1 to 8."""
    level = fluid_level(world, world.get(cell))
    return 8 - level if level < 8 else 8


def current(world: World, point: Vec3) -> Vec3:
    """What running water adds to a velocity each tick: towards shallower water, and over edges."""
    x, y, z = cell = point.cell
    if not world.traits[world.get(cell)] & WATER:
        return ZERO
    own, east, south = fluid_amount(world, cell), 0, 0
    for dx, dz in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        beside, below = (x + dx, y, z + dz), (x + dx, y - 1, z + dz)
        there, slope = world.traits[world.get(beside)], 0
        if there & WATER:
            slope = own - fluid_amount(world, beside)
        elif not there & SOLID and world.traits[world.get(below)] & WATER:
            slope = own - fluid_amount(world, below) + 8
        east, south = east + dx * slope, south + dz * slope
    scale = CURRENT / (math.hypot(east, south) or 1)
    return Vec3(east * scale, 0.0, south * scale)
