"""Compiled: every move that can be made from a node, with its cost in ticks.

Each function writes its moves to `out` from `count` on, and returns the new count.
`actors.movement.steps` carries them out.
"""

import math

from actors.movement.search.compiling import Ground, Node, Nodes
from actors.movement.search.ground import NEVER, SLACK, at, dig_ticks, footing, passage
from actors.movement.search.layout import (
    ALL_WALLS,
    BODY_HEIGHT,
    CLIMB,
    CLIMB_DOWN_TICKS,
    CLIMB_UP_TICKS,
    CROUCHED_EYE_HEIGHT,
    CUBE,
    DIG_ROWS,
    FALLS,
    FLOOR,
    FLUID,
    FRAGILE,
    HAZARD,
    HOT,
    JUMP_HEIGHT,
    JUMP_TICKS,
    LAVA,
    LEAP_TICKS,
    PLACE_TICKS,
    PLATFORM,
    REPLACEABLE,
    SIDES,
    SNEAK_TICKS,
    STEP_HEIGHT,
    STICKY,
    STICKY_JUMP,
    SWIM_TICKS,
    UNLOADED,
    WALK_TICKS,
    WATER,
    Move,
)
from actors.runtime.compiling import compiled, inlined

_DEEPEST_DIVE = 24
_DEADLY_DROP = 12
_SHUNNED = 20.0
"""A cell that delays us more is not even brushed in passing."""
_BESIDE_HAZARD = 12.0
_HANGING = 100.0
"""On a vine over a deadly drop, from which any interruption would have us slide."""
_HEAD_UNDER_WATER = 15.0
_LEAP_RISK = 6.0
_TRAMPLING = 200.0
_DIG_PENALTY = 5.0
"""The game's own, once for having no floor and again for having the head under water."""


@compiled
def moves_from(ground: Ground, node: Node, out: Nodes) -> int:
    x, y, z = node.x, node.y, node.z
    here, below = at(ground, x, y, z), at(ground, x, y - 1, z)
    built = node.move == Move.PILLAR.value or node.move == Move.BRIDGE.value
    firm = built or footing(here, below, y)[1] or not here.flags & (FLUID | CLIMB)
    may_build = (
        node.placed < ground.search.scaffolds
        and node.floor == y
        and (built or below.flags & CUBE != 0)
        and not here.flags & FLUID
    )
    sticky = (here.flags | (below.flags if node.floor - y < 0.5 else 0)) & STICKY and not built
    jump = ground.search.jump * (STICKY_JUMP if sticky else 1.0)
    ledge = (
        JUMP_HEIGHT if here.flags & (FLUID | CLIMB) else min(max(jump, STEP_HEIGHT), JUMP_HEIGHT)
    )
    count, hazards = 0, 0
    for side in range(4):
        count = _across(ground, node, side, firm, may_build, ledge, out, count)
        count = _diagonal(ground, node, side, out, count)
        dx, dz = SIDES[side]
        hazards |= at(ground, x + dx, y, z + dz).flags | at(ground, x + dx, y - 1, z + dz).flags
    count = _up(ground, node, out, count)
    count = _pillar(ground, node, built, jump, out, count)
    count = _down(ground, node, firm, built, out, count)
    slowness = 1.0 if firm else _DIG_PENALTY
    if at(ground, x, y + 1, z).flags & WATER:
        slowness *= _DIG_PENALTY
    risk = _BESIDE_HAZARD if hazards & HAZARD else 0.0
    if ground.search.edge_cost and not built and _is_on_edge(ground, node):
        risk += ground.search.edge_cost if firm else _HANGING
    # Gravel with nothing under it falls as soon as a block beside it changes.
    loose = below.flags & FALLS != 0 and at(ground, x, y - 2, z).flags & REPLACEABLE != 0
    for index in range(count):
        move = out[index]
        builds = move.move == Move.PILLAR.value or move.move == Move.BRIDGE.value
        _settle(ground, node, move, slowness, NEVER if loose and (builds or move.digs) else risk)
    return count


@compiled
def _is_on_edge(ground: Ground, node: Node) -> bool:
    """Whether a push to one side would send us into lava, the void or a long fall."""
    for dx, dz in SIDES:
        y = node.y
        while y > node.y - _DEADLY_DROP:
            cell = at(ground, node.x + dx, y, node.z + dz)
            if cell.flags & LAVA:
                return True
            if cell.high > 0 or cell.flags & (WATER | UNLOADED):
                break
            y -= 1
        if y == node.y - _DEADLY_DROP:
            return True
    return False


@inlined
def _settle(ground: Ground, node: Node, move: Node, slowness: float, risk: float) -> None:
    """Turn the move's own `ticks` and digging (left in `cost`) into totals from the start."""
    search = ground.search
    digging, moving = move.cost * slowness, move.ticks
    places = move.move == Move.PILLAR.value or move.move == Move.BRIDGE.value
    cost = moving + digging * search.dig_weight + (search.place_cost if places else 0.0)
    move.breath = 0.0
    if at(ground, move.x, move.y + 1, move.z).flags & WATER:
        move.breath = node.breath + moving + digging
        cost += _HEAD_UNDER_WATER if move.breath <= search.breath else NEVER
    move.cost = node.cost + cost + risk
    move.ticks = node.ticks + moving + digging
    move.placed = node.placed + places


@inlined
def _offer(
    out: Nodes,
    count: int,
    cell: tuple[int, int, int],
    floor: float,
    move: int,
    ticks: float,
    digging: float,
    digs: int,
) -> int:
    if ticks == NEVER or digging == NEVER:
        return count
    slot = out[count]
    slot.x, slot.y, slot.z = cell
    slot.floor, slot.move, slot.ticks, slot.cost, slot.digs = floor, move, ticks, digging, digs
    return count + 1


@inlined
def _fall_ticks(height: float) -> float:
    """Half of gravity is 0.04 a tick squared; drag adds little over a few blocks."""
    return math.sqrt(height / 0.04)


@compiled
def _across(
    ground: Ground,
    node: Node,
    side: int,
    firm: bool,
    may_build: bool,
    ledge: float,
    out: Nodes,
    count: int,
) -> int:
    """To the next column: walk, jump up, drop, swim or bridge, digging as needed."""
    x, y, z = node.x + SIDES[side][0], node.y, node.z + SIDES[side][1]
    over, level, under = at(ground, x, y + 1, z), at(ground, x, y, z), at(ground, x, y - 1, z)
    # From a low floor, such as a path, one block up is two cells up.
    if node.floor + ledge >= y + 2:
        floor, solid = footing(at(ground, x, y + 2, z), over, y + 2)
        if solid and floor - node.floor <= ledge:
            count = _enter(ground, node, side, y + 2, floor, Move.WALK.value, out, count)
    floor, solid = footing(over, level, y + 1)
    swimming = at(ground, node.x, y, node.z).flags & FLUID != 0
    if floor - node.floor <= ledge and (solid or over.flags & CLIMB or swimming):
        count = _enter(ground, node, side, y + 1, floor, Move.WALK.value, out, count)
    floor, solid = footing(level, under, y)
    if floor != NEVER:
        if solid or firm or level.flags & FLUID:
            count = _enter(ground, node, side, y, floor, Move.WALK.value, out, count)
        if not solid:
            return count
    elif under.flags & REPLACEABLE and not under.flags & HAZARD:
        if may_build:
            count = _enter(ground, node, side, y, float(y), Move.BRIDGE.value, out, count)
        if ground.search.parkour and firm and not swimming:
            count = _leap(ground, node, side, out, count)
    landing, floor = _landing(ground, x, y - 1, z, node.floor)
    if floor != NEVER and not under.flags & PLATFORM:
        count = _enter(ground, node, side, landing, floor, Move.WALK.value, out, count)
    return count


@inlined
def _landing(ground: Ground, x: int, top: int, z: int, start: float) -> tuple[int, float]:
    """Where a fall through `top` ends, if without harm. Only `top` itself may be dug out."""
    cell = at(ground, x, top, z)
    for y in range(top, top - _DEEPEST_DIVE, -1):
        below = at(ground, x, y - 1, z)
        floor = footing(cell, below, y)[0]
        if floor != NEVER:
            cushioned = cell.flags & WATER and cell.high == 0
            return y, floor if cushioned or start - floor <= ground.search.max_drop else NEVER
        if cell.high > 0 or cell.flags & UNLOADED:
            break
        cell = below
    return top, NEVER


@compiled
def _enter(
    ground: Ground, node: Node, side: int, y: int, floor: float, move: int, out: Nodes, count: int
) -> int:
    x, z = node.x + SIDES[side][0], node.z + SIDES[side][1]
    top = max(floor, node.floor)
    head = top + BODY_HEIGHT
    delay, digging, entered = passage(ground, x, z, top, head, 1 << (side ^ 2), node.y, False)
    if delay == NEVER:
        return count
    if floor < top:
        more, deeper, rows = passage(ground, x, z, floor, top, 0, node.y, False)
        delay, digging, entered = delay + more, digging + deeper, entered | rows
    more, overhead, left = passage(ground, node.x, node.z, top, head, 1 << side, node.y, True)
    rise = floor - node.floor
    ticks = ground.search.pace + at(ground, x, y - 1, z).delay
    if move == Move.BRIDGE.value:
        ticks = SNEAK_TICKS + PLACE_TICKS
    elif rise < -STEP_HEIGHT:
        floors = at(ground, x, y - 1, z).flags | at(ground, node.x, node.y - 1, node.z).flags
        if floors & HOT:  # Whoever sneaks cannot step off an edge.
            return count
        move, ticks = Move.DROP.value, WALK_TICKS / 2 + _fall_ticks(-rise)
    elif (at(ground, x, y, z).flags | at(ground, node.x, node.y, node.z).flags) & FLUID:
        move, ticks = Move.SWIM.value, SWIM_TICKS * (1 + max(rise, 0.0))
    elif rise > STEP_HEIGHT:
        move, ticks = Move.JUMP.value, JUMP_TICKS
        ticks += max(
            _lava_overhead(ground, node, x, z), _lava_overhead(ground, node, node.x, node.z)
        )
    lands = move == Move.DROP.value or move == Move.JUMP.value
    if lands and at(ground, x, y, z).flags & FRAGILE:
        ticks += _TRAMPLING
    digs = left | entered << DIG_ROWS
    return _offer(
        out, count, (x, y, z), floor, move, ticks + delay + more, digging + overhead, digs
    )


@inlined
def _lava_overhead(ground: Ground, node: Node, x: int, z: int) -> float:
    """The price of the cell that a jump's head rises into, above where it will stand."""
    flags = at(ground, x, math.floor(node.floor + ground.search.jump + BODY_HEIGHT), z).flags
    return float(ground.search.hazard_cost) if flags & HAZARD and flags & FLUID else 0.0


@inlined
def _is_open(ground: Ground, x: int, z: int, low: float, high: float) -> bool:
    """Nothing at all in the column between these heights, and no harm just below."""
    bottom = math.floor(low + SLACK)
    under = at(ground, x, bottom - 1, z)
    if under.flags & HAZARD or under.high > 1:
        return False
    for y in range(bottom, math.ceil(high - SLACK)):
        cell = at(ground, x, y, z)
        if (
            cell.walls & ALL_WALLS
            or cell.flags & (HAZARD | UNLOADED | CLIMB)
            or cell.delay > _SHUNNED
        ):
            return False
        if cell.high > 0 and y + cell.high > low + SLACK and y + cell.low < high - SLACK:
            return False
    return True


@compiled
def _diagonal(ground: Ground, node: Node, side: int, out: Nodes, count: int) -> int:
    """Level, and only where all four columns are open, so that no corner is clipped."""
    turned = SIDES[(side + 1) & 3]
    x, y, z = node.x + SIDES[side][0] + turned[0], node.y, node.z + SIDES[side][1] + turned[1]
    cell, below = at(ground, x, y, z), at(ground, x, y - 1, z)
    floor = footing(cell, below, y)[0]
    if abs(floor - node.floor) > STEP_HEIGHT:
        return count
    low = max(floor, node.floor)
    for corner in range(4):
        column_x, column_z = node.x if corner & 1 else x, node.z if corner & 2 else z
        if not _is_open(ground, column_x, column_z, low, low + BODY_HEIGHT):
            return count
    wet = (cell.flags | at(ground, node.x, y, node.z).flags) & FLUID
    ticks = math.sqrt(2) * ((SWIM_TICKS if wet else ground.search.pace) + cell.delay + below.delay)
    move = Move.SWIM.value if wet else Move.DIAGONAL.value
    return _offer(out, count, (x, y, z), floor, move, ticks, 0.0, 0)


@compiled
def _leap(ground: Ground, node: Node, side: int, out: Nodes, count: int) -> int:
    """Over a gap of one or two, to the same height, from a floor that lets us run."""
    footing_y = math.floor(node.floor - SLACK)
    if max(at(ground, node.x, footing_y, node.z).delay, at(ground, node.x, node.y, node.z).delay):
        return count
    headroom = max(ground.search.jump - 0.1, JUMP_HEIGHT) + BODY_HEIGHT
    for length in range(4):
        x, z = node.x + SIDES[side][0] * length, node.z + SIDES[side][1] * length
        if not _is_open(ground, x, z, node.floor, node.floor + headroom):
            break
        floor, solid = footing(at(ground, x, node.y, z), at(ground, x, node.y - 1, z), node.y)
        if length > 1 and solid and floor == node.floor:
            ticks = LEAP_TICKS + _LEAP_RISK + WALK_TICKS
            return _offer(out, count, (x, node.y, z), floor, Move.LEAP.value, ticks, 0.0, 0)
    return count


@compiled
def _up(ground: Ground, node: Node, out: Nodes, count: int) -> int:
    x, y, z = node.x, node.y + 1, node.z
    here, above = at(ground, x, y - 1, z), at(ground, x, y, z)
    if here.flags & FLUID and above.flags & FLUID:
        move, ticks = Move.SWIM.value, SWIM_TICKS
    elif here.flags & CLIMB and (above.flags & CLIMB or here.flags & PLATFORM):
        move, ticks = Move.CLIMB.value, CLIMB_UP_TICKS
    else:
        return count
    if above.high > 0 and not node.digs:
        return count
    delay, digging, rows = passage(ground, x, z, float(y), y + BODY_HEIGHT, 0, node.y, True)
    return _offer(out, count, (x, y, z), float(y), move, ticks + delay, digging, rows)


@compiled
def _pillar(ground: Ground, node: Node, built: bool, jump: float, out: Nodes, count: int) -> int:
    """Jump, and put a block in the lowest free cell. A floor too low for that is dug out first."""
    x, y, z = node.x, node.y, node.z
    here, below, above = at(ground, x, y, z), at(ground, x, y - 1, z), at(ground, x, y + 1, z)
    if node.placed >= ground.search.scaffolds or here.flags & (FLUID | CLIMB):
        return count
    if above.high > 0 and not node.digs:
        return count
    top, ticks, digging, digs = y + 1, JUMP_TICKS + PLACE_TICKS, 0.0, 0
    if here.high > 0 and node.floor > y:
        free = (above.flags & REPLACEABLE or above.high > 0) and not above.flags & (FLUID | CLIMB)
        if free and _clears(ground, y + 2 - node.floor, jump):
            top, ticks = y + 2, ticks + (_TRAMPLING if here.flags & FRAGILE else 0.0)
        elif below.flags & FLOOR and below.high == 1 and _clears(ground, 1.0, ground.search.jump):
            digging, digs = dig_ticks(ground, x, y, z), 1 << 1
        else:
            return count
    else:
        free = here.flags & REPLACEABLE or (here.high > 0 and node.digs)
        if not (free and (built or below.high >= 1) and _clears(ground, top - node.floor, jump)):
            return count
    delay, overhead, rows = passage(ground, x, z, float(top), top + BODY_HEIGHT, 0, y, True)
    move, ticks = Move.PILLAR.value, ticks + _lava_overhead(ground, node, x, z)
    return _offer(
        out, count, (x, top, z), float(top), move, ticks + delay, digging + overhead, digs | rows
    )


@inlined
def _clears(ground: Ground, rise: float, jump: float) -> bool:
    """Whether a jump gets the feet that high, with the floor still in reach if we crouch."""
    return bool(rise <= jump and max(rise, 1.0) + CROUCHED_EYE_HEIGHT + 0.1 <= ground.search.reach)


@compiled
def _down(ground: Ground, node: Node, firm: bool, built: bool, out: Nodes, count: int) -> int:
    x, y, z = node.x, node.y - 1, node.z
    below = at(ground, x, y, z)
    if built or node.floor != node.y:
        return count
    landing, floor = _landing(ground, x, y, z, node.floor)
    if floor == NEVER or floor == node.floor:
        return count
    if firm and not below.flags & PLATFORM:
        if floor != y or at(ground, x, y - 1, z).flags & FLUID:
            return count
        digging = dig_ticks(ground, x, y, z)
        return _offer(out, count, (x, y, z), floor, Move.DIG_DOWN.value, _fall_ticks(1), digging, 1)
    delay, digging, _ = passage(ground, x, z, floor, node.floor, 0, node.y, False)
    move, ticks = Move.CLIMB.value, CLIMB_DOWN_TICKS
    if below.flags & FLUID:
        move, ticks = Move.SWIM.value, SWIM_TICKS
    return _offer(
        out, count, (x, landing, z), floor, move, ticks + delay, NEVER if digging else 0, 0
    )
