"""Crossing the Nether in strides, by open ways and clear of what would beset us."""

import math
from collections.abc import Callable
from itertools import islice

import attrs
import numpy as np

from actors.body.body import Body
from actors.game import BlockPos, Vec3
from actors.movement import Goal
from actors.world import World
from actors.world.limits import Area

_AHEAD, _STRIDE, _SLACK = 64.0, 28.0, 24.0
_OPEN_HEIGHTS = (32, 96)
"""From the lava sea to where the caverns close."""
_SIGHT, _ROAM, _ROAM_SLACK, _WAYS, _MOST_WEIGHED = 104.0, 52.0, 14.0, 16, 200
_PULL, _TETHER, _CHOOSY = 70.0, 300.0, 0.6
"""How soon unseen land counts for less, with its distance from us and from the centre; and how
good a way must be, from 0 for the worst to 1 for the best."""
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
    await _travel(body, [Goal.near(ahead, leeway, y - low, high - y)])
    return False


async def roam(
    body: Body,
    centre: BlockPos,
    radius: int,
    allows: Callable[[BlockPos], bool],
    trail: list[BlockPos],
) -> bool:
    """One stride to new land, by whichever way is quickest. False once none is left.

    A spiral would cross every lava sea and mass of rock that lay on its line.
    """
    here, (low, high) = body.world.pose.position.cell, _OPEN_HEIGHTS
    trail.append(here)
    y, slack = min(max(here.y, low), high), min(_ROAM_SLACK, radius / 8)
    if not (points := _ways_on(centre, radius, allows, trail)):
        return False
    goals = [Goal.near(Vec3(at.x, y, at.z), slack, y - low, high - y) for at in points]
    await _travel(body, goals)
    return True


def _ways_on(
    centre: BlockPos, radius: int, allows: Callable[[BlockPos], bool], trail: list[BlockPos]
) -> list[BlockPos]:
    """Points round the end of the `trail`, on the side of unseen land that is near the centre."""

    def cell(point: complex) -> BlockPos:
        return BlockPos(round(point.real), trail[-1].y, round(point.imag))

    been, middle = np.array([complex(at.x, at.z) for at in trail]), complex(centre.x, centre.z)
    sight = min(_SIGHT, radius / 2)
    span = np.arange(-radius, radius + 1, sight / 2)
    land = (middle + span + 1j * span[:, None]).ravel()
    for point in been:
        land = land[np.abs(land - point) > sight]
    nearest = land[np.argsort(np.abs(land - been[-1]), kind="stable")]
    unseen = np.array(list(islice((at for at in nearest if allows(cell(at))), _MOST_WEIGHED)))
    ring = been[-1] + min(_ROAM, sight) * np.exp(1j * np.linspace(0, math.tau, _WAYS, False))
    ring = ring[[allows(cell(at)) for at in ring]]
    if not (len(unseen) and len(ring)):
        return []
    remoteness = np.abs(ring[:, None] - unseen) / _PULL + np.abs(unseen - middle) / _TETHER
    pull = np.logaddexp.reduce(-remoteness, axis=1)
    is_good = pull >= pull.min() + _CHOOSY * (pull.max() - pull.min())
    is_new = np.abs(ring[:, None] - been).min(axis=1) > _ROAM / 2
    return [cell(at) for at in ring[is_good & is_new]] or [cell(ring[pull.argmax()])]


async def _travel(body: Body, goals: list[Goal]) -> None:
    if not await warily(body).try_travel(goals):
        await body.travel(goals)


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
