"""Keeping clear of somebody's drops, since the server hands over whatever we walk past."""

import math

from actors.game import BlockPos
from actors.gate import whose_drop
from actors.movement.search import Route
from actors.world import Entity, World
from actors.world.limits import Area

LONGEST_DETOUR = 200.0
"""In ticks."""
_GRASP, _BELOW, _ABOVE = 1.9, 2.3, 0.75
"""Where our feet take an item from, with room for a corner cut. The game's 1.425 is sideways."""
_ONE_PILE = 8


def drops_on(world: World, route: Route) -> list[Area]:
    """What to keep out of, if the route passes somebody's drops: those, and the rest near them."""
    grasps = {drop: _grasp(drop) for drop in world.entities if drop.type.name == "item"}
    cells = [step.cell for step in route.steps[1:]]
    theirs = [
        drop
        for drop, area in grasps.items()
        if any(cell in area for cell in cells) and not whose_drop(world, drop).is_free
    ]
    return [
        area
        for drop, area in grasps.items()
        if any(drop.position.distance(each.position) <= _ONE_PILE for each in theirs)
        and not whose_drop(world, drop).is_free
    ]


def _grasp(drop: Entity) -> Area:
    x, y, z = drop.position.offset(-0.5, 0.0, -0.5)
    low = BlockPos(*map(math.ceil, (x - _GRASP, y - _BELOW, z - _GRASP)))
    return Area(low, BlockPos(*map(math.floor, (x + _GRASP, y + _ABOVE, z + _GRASP))))
