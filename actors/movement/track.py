"""The line of a route: where the body is along a step, and how one step leads to the next."""

from actors.game import Vec3
from actors.movement.search import Move, Step
from actors.movement.steering import level_distance

PASSING = 0.35
"""How near the middle of a cell counts as having been there."""


def needs_standstill(step: Step, following: Step) -> bool:
    upright = following.cell.x == step.cell.x and following.cell.z == step.cell.z
    return (
        bool(following.dig)
        or following.move in (Move.BRIDGE, Move.LEAP)
        or (upright and following.cell.y < step.cell.y and following.move is not Move.SWIM)
        or following.move is Move.PILLAR
        or step.move is Move.LEAP
    )


def is_straight_on(start: Step, step: Step, following: Step) -> bool:
    heading = step.cell.x - start.cell.x, step.cell.z - start.cell.z
    onward = following.cell.x - step.cell.x, following.cell.z - step.cell.z
    return heading == onward != (0, 0) and following.move in (
        Move.WALK,
        Move.DIAGONAL,
        Move.JUMP,
        Move.SWIM,
    )


def _track(position: Vec3, start: Step, step: Step) -> tuple[float, float]:
    """How far `position` is beyond the step's end, and how far to the side of its line."""
    length = level_distance(start.point, step.point)
    if not length:
        return -1.0, level_distance(position, step.point)
    ux, uz = (step.cell.x - start.cell.x) / length, (step.cell.z - start.cell.z) / length
    dx, dz = position.x - step.point.x, position.z - step.point.z
    return dx * ux + dz * uz, abs(dx * uz - dz * ux)


def off_line(position: Vec3, start: Step, step: Step) -> float:
    return _track(position, start, step)[1]


def is_past(position: Vec3, start: Step, step: Step) -> bool:
    beyond, aside = _track(position, start, step)
    return beyond > 0 and aside < PASSING


def has_strayed(position: Vec3, start: Step, step: Step) -> bool:
    low, high = sorted((start.floor, step.floor))
    far = level_distance(position, step.point) > level_distance(start.point, step.point) + 1.5
    sunk = 3.0 if step.move in (Move.SWIM, Move.DROP, Move.START) else 0.9
    return far or not low - sunk < position.y < high + 1.5
