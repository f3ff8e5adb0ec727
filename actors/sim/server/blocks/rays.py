"""Straight lines against blocks and boxes. Answers are shares of the way, from 0 to 1."""

import math
from collections.abc import Iterator

from actors.game import Box, Vec3
from actors.sim.server.blocks.traits import CUBE, SOLID
from actors.sim.server.blocks.world import Cell, World


def look_vector(yaw: float, pitch: float, length: float = 1.0) -> Vec3:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    across = math.cos(pitch) * length
    return Vec3(-math.sin(yaw) * across, -math.sin(pitch) * length, math.cos(yaw) * across)


def cells_along(start: Vec3, end: Vec3) -> Iterator[tuple[Cell, float]]:
    """Each cell that the line crosses, and where the line enters it."""
    x, y, z = start.cell
    (sx, dx, tx), (sy, dy, ty), (sz, dz, tz) = map(_crossings, start, end)
    share = 0.0
    while share <= 1:
        yield (x, y, z), share
        if tx <= ty and tx <= tz:
            x, share, tx = x + sx, tx, tx + dx
        elif ty <= tz:
            y, share, ty = y + sy, ty, ty + dy
        else:
            z, share, tz = z + sz, tz, tz + dz


def _crossings(start: float, end: float) -> tuple[int, float, float]:
    """Along one axis: the direction, the gap between borders, and the first border."""
    if start == end:
        return 0, math.inf, math.inf
    gap = 1 / abs(end - start)
    return (1, gap, (1 - start % 1) * gap) if end > start else (-1, gap, start % 1 * gap)


def enters(box: Box, start: Vec3, end: Vec3) -> float | None:
    first, last = 0.0, 1.0
    for axis in range(3):
        low, high = box[axis] - start[axis], box[axis + 3] - start[axis]
        if run := end[axis] - start[axis]:
            near, far = sorted((low / run, high / run))
            first, last = max(first, near), min(last, far)
        elif not low <= 0 < high:
            return None
    return first if first < last else None


def first_block(world: World, start: Vec3, end: Vec3) -> float | None:
    """Where the line meets a collision box."""
    get, traits = world.get, world.traits
    for cell, share in cells_along(start, end):
        found = traits[state := get(cell)]
        if found & CUBE:
            return share
        if found & SOLID:
            hits = (enters(part.moved(*cell), start, end) for part in world.blocks.collision(state))
            if (hit := min((each for each in hits if each is not None), default=None)) is not None:
                return hit
    return None


def is_clear(world: World, start: Vec3, end: Vec3) -> bool:
    return first_block(world, start, end) is None


def gap_to(box: Box, point: Vec3) -> float:
    return math.hypot(*(max(box[a] - point[a], point[a] - box[a + 3], 0.0) for a in range(3)))
