"""Crossing the Nether in strides, by open ways and clear of what would beset us."""

import math

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.movement import Goal
from actors.world import World
from actors.world.limits import Area

_AHEAD, _STRIDE, _SLACK = 64.0, 28.0, 24.0
_OPEN_HEIGHTS = (32, 96)
"""From the lava sea to where the caverns close."""
_OFF_SPAWNERS, _UPRIGHT, _HEEDED = 16, 8, 96.0
_OFF_MOBS = {"piglin_brute": 18, "hoglin": 6}


async def stride(body: Body, column: BlockPos, slack: float = _SLACK) -> bool:
    """To wherever is nearer and quickly reached. True if we are there already."""
    here, (low, high) = body.world.pose.position, _OPEN_HEIGHTS
    if (left := math.dist(here[::2], column[::2])) <= slack:
        return True
    share, y = min(_AHEAD / left, 1.0), min(max(here.y, low), high)
    ahead = Vec3(here.x + share * (column.x - here.x), y, here.z + share * (column.z - here.z))
    leeway = max(share * left - _STRIDE, slack - 2)
    goals = [Goal.near(ahead, leeway, y - low, high - y)]
    if not await warily(body).try_travel(goals):
        await body.travel(goals)
    return False


def warily(body: Body) -> Body:
    """Its routes pass spawners, brutes and hoglins only through rock, and think less of digging."""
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
    widths |= {mob.position.cell: _OFF_MOBS.get(mob.type.name, 0) for mob in world.entities.mobs}
    for cell, most in widths.items():
        width = min(most, max(abs(cell.x - here.x), abs(cell.z - here.z)) - 2)
        if width > 0 and math.dist(cell, here) < _HEEDED:
            up = min(width, _UPRIGHT)
            areas.append(Area(cell.offset(-width, -up, -width), cell.offset(width, up, width)))
    return areas
