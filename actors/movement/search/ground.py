"""Compiled: what the search can ask about one cell or one column."""

import math

import numpy as np

from actors.movement.search.compiling import Ground, Search, Trait
from actors.movement.search.layout import (
    CLIMB,
    DIG_ROWS,
    DOOR,
    FALLS,
    FLOOR,
    FLUID,
    HAZARD,
    HOT,
    PLATFORM,
    UNLOADED,
)
from actors.runtime.compiling import compiled, inlined

NEVER = math.inf
SLACK = 0.01
"""Heights are sixteenths held in single precision."""


@inlined
def column_of(search: Search, x: int, z: int) -> int:
    """Where a chunk's sections start in `Ground.sections`, or -1 outside the window."""
    across, along = (x >> 4) - search.chunk_x, (z >> 4) - search.chunk_z
    if across < 0 or along < 0 or across >= search.span or along >= search.span:
        return -1
    start: int = (along * search.span + across) * search.sections
    return start


@inlined
def at(ground: Ground, x: int, y: int, z: int) -> Trait:
    search = ground.search
    column, section = column_of(search, x, z), (y - search.min_y) >> 4
    if column < 0:
        state = search.unloaded_state
    elif section < 0 or section >= search.sections:
        state = search.outside_state
    else:
        # Unsigned indices spare the check for Python's negative ones.
        entry = ground.sections[np.uint64(column + section)]
        cell = (entry << 12) | (y & 15) << 8 | (z & 15) << 4 | (x & 15)
        state = -1 - entry if entry < 0 else np.int64(ground.pool[np.uint64(cell)])
    return ground.traits[np.uint64(state)]


@inlined
def footing(here: Trait, below: Trait, y: int) -> tuple[float, bool]:
    """The height at which feet in this cell rest (`NEVER` if they cannot), and whether firmly."""
    if here.flags & FLOOR and here.low == 0 and here.high < 1:
        return y + float(here.high), True
    if (below.flags & FLOOR and below.high == 1) or below.flags & (PLATFORM | HOT):
        return float(y), True
    if here.flags & (FLUID | CLIMB) and here.high == 0 and below.high <= 1:
        return float(y), False
    return NEVER, False


@compiled
def dig_ticks(ground: Ground, x: int, y: int, z: int) -> float:
    """`NEVER` if the block may not be broken, or holds back a fluid or sand."""
    ticks: float = ground.dig_ticks[at(ground, x, y, z).block]
    above = at(ground, x, y + 1, z).flags
    if ticks == NEVER or above & (FLUID | FALLS):
        return NEVER
    if ground.search.edge_cost and (above | at(ground, x, y - 1, z).flags) & CLIMB:
        return NEVER  # The vine would break, and the route may count on it.
    beside = at(ground, x + 1, y, z).flags | at(ground, x - 1, y, z).flags
    beside |= at(ground, x, y, z + 1).flags | at(ground, x, y, z - 1).flags
    return NEVER if beside & (FLUID | UNLOADED) else ticks


@compiled
def passage(
    ground: Ground, x: int, z: int, low: float, high: float, walls: int, feet_y: int, inside: bool
) -> tuple[float, float, int]:
    """What it takes for a body to fill a column from `low` to `high`, crossing `walls`.

    Returns the ticks of delay, the ticks of digging and a bit for each row dug. If we are already
    `inside` the column, at `feet_y`, the two rows that we fill are known to have room.
    """
    delay, digging, rows = 0.0, 0.0, 0
    for y in range(math.floor(low + SLACK), math.ceil(high - SLACK)):
        cell = at(ground, x, y, z)
        entered = not inside or y > feet_y + 1
        blocked = cell.high > 0 and y + cell.high > low + SLACK and y + cell.low < high - SLACK
        blocked = blocked and (entered or y + cell.low > feet_y + 1.5)
        if entered:
            if cell.flags & UNLOADED:
                return NEVER, 0.0, 0
            delay += cell.delay + (ground.search.hazard_cost if cell.flags & HAZARD else 0.0)
        if cell.walls & walls and not blocked:
            if cell.flags & DOOR:
                delay += ground.search.door_ticks / 2
            else:
                blocked = True
        if blocked:
            row = y - feet_y + 1
            digging += dig_ticks(ground, x, y, z) if 0 <= row < DIG_ROWS else NEVER
            if digging == NEVER:
                return NEVER, 0.0, 0
            rows |= 1 << row
    return delay, digging, rows
