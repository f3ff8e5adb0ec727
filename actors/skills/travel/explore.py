"""Walking outwards until something turns up."""

import math
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import attrs
import numpy as np

from actors.body.body import Body
from actors.game import BlockPos
from actors.movement import Goal
from actors.runtime import NO_ROUTE, Catching
from actors.world import World

Found = TypeVar("Found")

_SPACING = 64
"""Between the rings of the spiral. Servers show mobs from about this far."""
_LOOK_EVERY = 24.0
_NEAR_ENOUGH = 10.0
_ANY_HEIGHT = 24.0
_MOST_DEAD_ENDS = 8
_OFF_THE_BORDER = 2


@attrs.define
class Search:
    """How far along the spiral we are."""

    legs: int = 0
    missed: int = 0
    """The stops that could not be reached."""


async def explore(
    body: Body,
    centre: BlockPos,
    radius: int,
    found: Callable[[], Awaitable[Found | None]],
    search: Search,
) -> Found | None:
    """Follow a spiral over the surface, asking `found` as we go. None once it is all covered.

    A stop beyond the world border is made at the border. Raises `BodyError` if we get nowhere.
    """
    dead_ends, stops = 0, list(_spiral(radius))
    for x, z in stops[search.legs :]:
        arrived = False
        while not arrived:
            column = body.world.border.inside.inset(_OFF_THE_BORDER).nearest(centre.offset(x, 0, z))
            if (result := await found()) is not None:
                return result
            with Catching(*NO_ROUTE) as walk:
                arrived, dead_ends = await _towards(body, column), 0
            if walk.error:
                dead_ends += 1
                if dead_ends >= min(_MOST_DEAD_ENDS, len(stops)):
                    if search.missed == search.legs:
                        # Or trying again would count its way to the end without a step taken.
                        search.legs = search.missed = 0
                    raise walk.error
                search.missed += 1
                break
        search.legs += 1
    return await found()


async def _towards(body: Body, column: BlockPos) -> bool:
    """Until it is time to look again. True if we have arrived."""
    pose, goal = body.world.pose, _on_the_surface(body.world, column)
    start = pose.position
    return bool(
        await body.travel_until(lambda: pose.position.distance(start) > _LOOK_EVERY, [goal])
    )


def surface_height(world: World, x: int, z: int) -> int | None:
    """The y just above the top ground or water of a column, trees aside."""
    terrain, blocks = world.terrain, world.game.blocks
    low = BlockPos(x, terrain.min_y, z)
    if not terrain.is_loaded(low) or world.dimension == "the_nether":
        return None
    states = terrain.region(low, low.offset(0, terrain.height - 1, 0))[:, 0, 0]
    trees = world.game.tagged("leaves") | world.game.tagged("logs")
    for index in np.flatnonzero((blocks.is_cube | blocks.is_water)[states])[::-1].tolist():
        if blocks.of_state(states[index]).name not in trees:
            return int(terrain.min_y + index + 1)
    return None


def _on_the_surface(world: World, column: BlockPos) -> Goal:
    height, slack = surface_height(world, column.x, column.z), 5.0
    if height is None:
        here = world.pose.position.cell
        height, slack = surface_height(world, here.x, here.z) or here.y, _ANY_HEIGHT
    return Goal.near(column._replace(y=height).centre, _NEAR_ENOUGH, slack, slack)


def legs_within(radius: int) -> int:
    return sum(1 for _ in _spiral(radius))


def _spiral(radius: int) -> Iterator[tuple[int, int]]:
    rings = math.ceil(radius / _SPACING)
    for ring in range(1, rings + 1):
        reach = radius * ring / rings
        stops = max(4, round(math.tau * reach / _SPACING))
        for stop in range(stops):
            angle = math.tau * stop / stops
            yield round(reach * math.cos(angle)), round(reach * math.sin(angle))
