"""Compiled: sky and block light by the game's rules, and the runs that rays may skip.

A tile is flat, indexed [y, z, x], with a margin of one chunk on its four sides. Light that runs off
one side comes back on the other, and dies in the margin.
"""

from actors.render.kernel.layout import LAMP_SHIFT, OPAQUE, RUN_SHIFT, SKY_SHIFT, STATE_MASK
from actors.render.kernel.natives import Bytes, Cells, Numbers, States
from actors.runtime.compiling import compiled, entry_point

_FULL = 15
_QUEUED = 16
_RUN_BITS = 7 << RUN_SHIFT


@compiled
def _spread(
    states: States,
    opacity: Bytes,
    seals: Bytes,
    light: Bytes,
    queue: Numbers,
    waiting: int,
    width: int,
    layer: int,
) -> int:
    """Flood from the first `waiting` cells of `queue`. None is in it twice, so it cannot fill."""
    size, head, tail = len(states), 0, waiting % len(states)
    while waiting:
        here = queue[head]
        head = head + 1 if head + 1 < size else 0
        waiting -= 1
        level = light[here] & _FULL
        light[here] = level
        closed = seals[states[here]]
        for face in range(6):
            step = layer if face < 2 else width if face < 4 else 1
            there = here + step if face & 1 else here - step
            if not 0 <= there < size or (light[there] & _FULL) + 1 >= level:
                continue
            state = states[there]
            left = level - max(1, opacity[state])
            if left <= light[there] & _FULL or (closed >> face | seals[state] >> (face ^ 1)) & 1:
                continue
            if light[there] < _QUEUED:
                queue[tail] = there
                tail = tail + 1 if tail + 1 < size else 0
                waiting += 1
            light[there] = left | _QUEUED
    return 0


@compiled
def _let_sky_in(states: States, opacity: Bytes, seals: Bytes, sky: Bytes, layer: int) -> int:
    """Light what the sky reaches straight down. Returns where the lowest lit layer starts."""
    lowest = len(states) - layer
    for top in range(lowest, len(states)):
        sky[top] = _FULL
    while lowest:
        upper, lower = states[lowest:], states[lowest - layer :]
        upper_sky, lower_sky = sky[lowest:], sky[lowest - layer :]
        reached = False
        for here in range(layer):
            if upper_sky[here]:
                state = lower[here]
                if not opacity[state] | seals[state] & 2 | seals[upper[here]] & 1:
                    lower_sky[here], reached = _FULL, True
        if not reached:
            break
        lowest -= layer
    return lowest


@compiled
def _queue_rim(sky: Bytes, queue: Numbers, lowest: int, width: int, layer: int) -> int:
    """Queue the lit cells that lie over or beside a dark one. Returns how many."""
    waiting = 0
    for first in range(max(lowest, layer), len(sky) - width, width):
        row, below = sky[first:], sky[first - layer :]
        west, east = sky[first - 1 :], sky[first + 1 :]
        north, south = sky[first - width :], sky[first + width :]
        # Most rows have none, and a loop with no branch finds that many cells at a time.
        rim = 0
        for x in range(width):
            rim |= row[x] & ~(below[x] & west[x] & east[x] & north[x] & south[x])
        for x in range(width if rim & _FULL else 0):
            if row[x] & ~(below[x] & west[x] & east[x] & north[x] & south[x]) & _FULL:
                row[x] = _FULL | _QUEUED
                queue[waiting] = first + x
                waiting += 1
    return waiting


@compiled
def _join_runs(cells: Cells, z0: int, z1: int, x0: int, x1: int, power: int) -> int:
    """Join each eight runs of one state into one of side 2 ** `power`, marking only its corner."""
    half = 1 << (power - 1)
    for y in range(0, cells.shape[0], 2 * half):
        for z in range(z0, z1, 2 * half):
            rows = cells[y, z], cells[y, z + half], cells[y + half, z], cells[y + half, z + half]
            for x in range(x0, x1, 2 * half):
                corner = rows[0][x]
                if corner >> RUN_SHIFT == power - 1:  # Never if it is opaque.
                    differs = 0
                    for row in rows:
                        differs |= row[x] ^ corner | row[x + half] ^ corner
                    if not differs & (STATE_MASK | _RUN_BITS):
                        rows[0][x] += 1 << RUN_SHIFT
    return 0


@compiled
def _fill_runs(cells: Cells, z0: int, z1: int, x0: int, x1: int) -> int:
    """Copy each corner's mark to the rest of its run."""
    for y in range(0, cells.shape[0], 2):
        for z in range(z0, z1, 2):
            rows = cells[y, z], cells[y, z + 1], cells[y + 1, z], cells[y + 1, z + 1]
            for x in range(x0, x1, 2):
                if rows[0][x] & _RUN_BITS:
                    power = 4
                    while (
                        cells[y & -1 << power, z & -1 << power, x & -1 << power] >> RUN_SHIFT & 7
                        < power
                    ):
                        power -= 1
                    for row in rows:
                        row[x] = row[x] & ~_RUN_BITS | power << RUN_SHIFT
                        row[x + 1] |= power << RUN_SHIFT
    return 0


@entry_point
def light_tile(
    states: States,
    width: int,
    depth: int,
    opacity: Bytes,
    emission: Bytes,
    seals: Bytes,
    has_sky: bool,
    sky: Bytes,
    lamp: Bytes,
    queue: Numbers,
    present: Bytes,
    cells: Cells,
    below: int,
    z0: int,
    x0: int,
) -> None:
    """Write the tile, less its margin and `below` layers, into `cells` at `z0`, `x0`.

    Its top layer is open sky. `sky` and `lamp` start as zeros. `seals` has a bit for each face
    that stops light. The states written are marked in `present`.
    """
    layer = width * depth
    if has_sky:
        lowest = _let_sky_in(states, opacity, seals, sky, layer)
        waiting = _queue_rim(sky, queue, lowest, width, layer)
        _spread(states, opacity, seals, sky, queue, waiting, width, layer)
    waiting = 0
    for here in range(len(states)):
        if emission[states[here]]:
            lamp[here] = emission[states[here]] | _QUEUED
            queue[waiting] = here
            waiting += 1
    _spread(states, opacity, seals, lamp, queue, waiting, width, layer)
    for y in range(cells.shape[0]):
        for z in range(depth - 32):
            first = (y + below) * layer + (z + 16) * width + 16
            row, sky_row, lamp_row = states[first:], sky[first:], lamp[first:]
            written = cells[y, z0 + z][x0:]
            for x in range(width - 32):
                state = row[x]
                present[state] = 1
                lit = sky_row[x] << SKY_SHIFT | lamp_row[x] << LAMP_SHIFT
                written[x] = state | lit | OPAQUE * (opacity[state] == _FULL)
    z1, x1 = z0 + depth - 32, x0 + width - 32
    for power in range(1, 5):
        _join_runs(cells, z0, z1, x0, x1, power)
    _fill_runs(cells, z0, z1, x0, x1)
