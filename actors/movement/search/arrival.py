"""Compiled: whether a node meets a goal, and how far it still seems to be."""

import math

from actors.movement.search.compiling import Goal, Goals, Ground, Node, Search
from actors.movement.search.ground import NEVER, at, footing
from actors.movement.search.layout import (
    CLIMB,
    CUBE,
    EYE_HEIGHT,
    FALLS,
    FLOOR,
    FLUID,
    HAZARD,
    HOT,
    JUMP_TICKS,
    OFF_CENTRE,
    OPAQUE,
    WATER,
    GoalKind,
)
from actors.runtime.compiling import compiled, inlined

_SIGHT_STEP = 0.1
_BOX_FROM_CENTRE = 1.5
"""The farthest that the nearest part of a goal's box can be from its point."""
_BOBBING = 0.6
"""How far the eyes of a swimmer rise and sink."""
_PANEL_SHIFT = 0.15
_INSET, _INSIDE, _LEAST_DEPTH = 0.1, 0.02, 0.06


@inlined
def estimate(search: Search, goals: Goals, node: Node, greed: float, climb_greed: float) -> float:
    """Ticks to the nearest goal; with both greeds at 1, hardly more than it really takes."""
    best = NEVER
    for index in range(len(goals)):
        goal = goals[index]
        dx, dz = abs(node.x + 0.5 - goal.x), abs(node.z + 0.5 - goal.z)
        level = max(dx, dz) + (math.sqrt(2) - 1) * min(dx, dz)
        if goal.kind == GoalKind.AWAY.value:
            ticks = max(goal.radius - math.hypot(dx, dz), 0.0) * search.pace * greed
        elif goal.kind > GoalKind.AWAY.value:
            ticks = 0.0
        else:
            rise = max(goal.y - goal.below - node.floor, 0.0) * (JUMP_TICKS - search.pace)
            fall = max(node.floor - goal.above - goal.y, 0.0) * search.pace
            ticks = max(level - goal.radius, 0.0) * search.pace * greed
            ticks += (rise + fall) * climb_greed
        best = min(best, ticks)
    return best


@compiled
def goal_met(ground: Ground, goals: Goals, node: Node) -> int:
    """The index of a goal that `node` meets, or -1."""
    if at(ground, node.x, node.y - 1, node.z).flags & HOT:
        return -1
    for index in range(len(goals)):
        if _meets(ground, goals[index], node):
            return index
    return -1


@inlined
def _meets(ground: Ground, goal: Goal, node: Node) -> bool:
    level = math.hypot(node.x + 0.5 - goal.x, node.z + 0.5 - goal.z)
    if goal.kind == GoalKind.AWAY.value:
        return bool(level >= goal.radius)
    if goal.kind > GoalKind.AWAY.value:
        return _is_refuge(ground, goal.kind, node)
    if goal.kind == GoalKind.NEAR.value:
        return bool(level <= goal.radius and -goal.below <= node.floor - goal.y <= goal.above)
    if math.hypot(level, node.floor + EYE_HEIGHT - goal.y) > goal.radius + _BOX_FROM_CENTRE:
        return False
    return _can_work_on(ground, goal, node) and _can_click(ground, goal, node)


@compiled
def _is_refuge(ground: Ground, kind: int, node: Node) -> bool:
    feet, head = at(ground, node.x, node.y, node.z), at(ground, node.x, node.y + 1, node.z)
    below = at(ground, node.x, node.y - 1, node.z)
    if (feet.flags | head.flags | below.flags) & HAZARD:
        return False
    if kind == GoalKind.WATER.value:
        return bool(feet.flags & WATER)
    if kind == GoalKind.AIR.value:
        return not head.flags & FLUID
    return bool(footing(feet, below, node.y)[0] != NEVER)


@compiled
def _can_work_on(ground: Ground, goal: Goal, node: Node) -> bool:
    x, y, z = math.floor(goal.x), math.floor(goal.y), math.floor(goal.z)
    if x == node.x and z == node.z:
        if goal.kind == GoalKind.PLACE.value:
            if node.y - 1 <= y < node.floor + 1.8:
                return False
        elif y <= node.y:
            under = at(ground, x, y - 1, z)
            if y < node.y - 1 or not (under.flags & CUBE and under.flags & FLOOR):
                return False
        elif at(ground, x, y + 1, z).flags & FALLS:
            return False
    return True


@compiled
def _can_click(ground: Ground, goal: Goal, node: Node) -> bool:
    """As `digging.aim` will judge it, from wherever in the cell the legs leave us."""
    here = at(ground, node.x, node.y, node.z)
    bobbing = _BOBBING if here.flags & (FLUID | CLIMB) else 0.0
    astray = OFF_CENTRE + (_PANEL_SHIFT if here.walls else 0.0)
    eye = node.x + 0.5, node.floor + EYE_HEIGHT + bobbing / 2, node.z + 0.5
    low, high = (goal.x0, goal.y0, goal.z0), (goal.x1, goal.y1, goal.z1)
    for face in range(6):
        axis, upper = (face // 2 + 1) % 3, face & 1
        depth = eye[axis] - high[axis] if upper else low[axis] - eye[axis]
        doubt = bobbing + goal.stoop * upper if axis == 1 else astray
        if not goal.faces >> face & 1 or depth < doubt + _LEAST_DEPTH:
            continue
        plane = high[axis] - _INSIDE if upper else low[axis] + _INSIDE
        for nearest in (False, True):
            aim = (
                plane if axis == 0 else _along(low[0], high[0], eye[0], nearest),
                plane if axis == 1 else _along(low[1], high[1], eye[1], nearest),
                plane if axis == 2 else _along(low[2], high[2], eye[2], nearest),
            )
            level = math.hypot(aim[0] - eye[0], aim[2] - eye[2]) + astray
            rise = max(eye[1] - aim[1], aim[1] - eye[1] + goal.stoop) + bobbing
            if math.hypot(level, rise) <= goal.radius and _sees(ground, node, eye, aim):
                return True
    return False


@inlined
def _along(low: float, high: float, eye: float, nearest: bool) -> float:
    """The middle of an edge, or its point nearest to the eye."""
    middle = (low + high) / 2
    if not nearest:
        return middle
    return min(max(eye, min(low + _INSET, middle)), max(high - _INSET, middle))


@compiled
def _sees(
    ground: Ground, node: Node, eye: tuple[float, float, float], aim: tuple[float, float, float]
) -> bool:
    dx, dy, dz = aim[0] - eye[0], aim[1] - eye[1], aim[2] - eye[2]
    steps = int(math.sqrt(dx * dx + dy * dy + dz * dz) / _SIGHT_STEP) + 1
    target = math.floor(aim[0]), math.floor(aim[1]), math.floor(aim[2])
    last_y, last_z = math.floor(eye[1]), math.floor(eye[2])
    for step in range(1, steps + 1):
        x = math.floor(eye[0] + dx * step / steps)
        y = math.floor(eye[1] + dy * step / steps)
        z = math.floor(eye[2] + dz * step / steps)
        # One axis at a time, so that the ray cannot slip between blocks that share an edge.
        for cell in ((x, last_y, last_z), (x, y, last_z), (x, y, z)):
            ours = cell[0] == node.x and cell[2] == node.z and 0 <= cell[1] - node.y <= 1
            if cell != target and not ours and at(ground, *cell).flags & OPAQUE:
                return False
        last_y, last_z = y, z
    return True
