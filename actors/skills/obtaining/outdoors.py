"""Leaving a house before digging, since the shortest way to rock is through its floor."""

from actors.movement import Goal
from actors.movement.trip import NO_ROUTE
from actors.runtime import BodyError
from actors.skills.body import Body
from actors.skills.trees import signs_in

_DISTANCES = (6, 10, 16)
_WAYS = tuple((dx, dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1) if dx or dz)
_LONGEST_WALK = 300.0
"""In ticks."""


async def step_outside(body: Body) -> None:
    """If we are under a built roof and can simply walk out."""
    terrain, signs = body.world.terrain, signs_in(body.world.game)
    here = body.world.pose.position.cell
    if not signs.is_roofed(terrain, here):
        return
    around = (here.offset(dx * far, 0, dz * far) for far in _DISTANCES for dx, dz in _WAYS)
    goals = [
        Goal.near(cell.centre, 1.0, 3.0, 3.0)
        for cell in around
        if not signs.is_roofed(terrain, cell) and not signs.is_by_a_building(terrain, cell)
    ]
    if not goals:
        return
    try:
        await body.travel(goals, dig=False, place=False, max_cost=_LONGEST_WALK)
    except BodyError as error:
        # Walled in, we have no way but to dig.
        if error.reason not in NO_ROUTE:
            raise
