"""Crossing the Nether in strides, by open ways and clear of what would beset us."""

import math
from collections.abc import Sequence

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.gate.mobs import is_hostile
from actors.movement import Goal
from actors.world import World
from actors.world.limits import Area

_AHEAD, _STRIDE, _SLACK = 64.0, 28.0, 24.0
_OPEN_HEIGHTS = (32, 96)
"""From the lava sea to where the caverns close."""
_OFF_SPAWNERS, _UPRIGHT, _HEEDED = 16, 8, 96.0
_OFF_MOBS = {"piglin_brute": 18, "hoglin": 9, "enderman": 5}


async def stride(body: Body, column: BlockPos, slack: float = _SLACK) -> bool:
    """To wherever is nearer and quickly reached. True if we are there already."""
    here = body.world.pose.position
    if (left := math.dist(here[::2], column[::2])) <= slack:
        return True
    share = min(_AHEAD / left, 1.0)
    ahead = here.offset(share * (column.x - here.x), 0.0, share * (column.z - here.z))
    await go_near(body, [ahead], max(share * left - _STRIDE, slack - 2))
    return False


async def go_near(body: Body, columns: Sequence[Vec3], within: float) -> None:
    """One of them, at any height. Raises `BodyError`."""
    low, high = _OPEN_HEIGHTS
    y = min(max(body.world.pose.position.y, low), high)
    goals = [Goal.near(at._replace(y=y), within, y - low, high - y) for at in columns]
    if not await warily(body).try_travel(goals):
        await body.travel(goals)


def warily(body: Body) -> Body:
    """Its routes dig and build more readily, and keep clear of spawners and the worst mobs."""
    rules = body.rules
    if body.world.dimension_type != "the_nether":
        return body
    rules = attrs.evolve(rules, dig_cost=rules.dig_cost * 0.7, place_cost=rules.place_cost / 2)
    avoid = (*rules.avoid, *_beset(body.world))
    return attrs.evolve(body, rules=attrs.evolve(rules, avoid=avoid))


def _beset(world: World) -> list[Area]:
    """None reaches to where we stand: routes ignore those."""
    here, areas = world.pose.position.cell, []
    seen = (each for chunk in world.vision.seen.chunks.values() for each in chunk.items())
    widths = {cell: _OFF_SPAWNERS for cell, block in seen if block == "spawner"}
    hostile = filter(is_hostile, world.entities.mobs)
    widths |= {mob.position.cell: _OFF_MOBS.get(mob.type.name, 0) for mob in hostile}
    for cell, most in widths.items():
        if most and math.dist(cell, here) < _HEEDED and (area := _short_of(here, cell, most)):
            areas.append(area)
    return areas


def _short_of(here: BlockPos, cell: BlockPos, width: int) -> Area | None:
    """All round `cell`, but cut back on our side, so that the way past it stays as wide."""
    up = min(width, _UPRIGHT)
    low, high = list(cell.offset(-width, -up, -width)), list(cell.offset(width, up, width))
    axis = max((0, 2), key=lambda each: abs(cell[each] - here[each]))
    if abs(cell[axis] - here[axis]) <= 2:
        return None
    if here[axis] < cell[axis]:
        low[axis] = max(low[axis], here[axis] + 2)
    else:
        high[axis] = min(high[axis], here[axis] - 2)
    return Area(BlockPos(*low), BlockPos(*high))
