"""Walking outwards until something turns up."""

import math
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import attrs

from actors.body.body import Body
from actors.game import BlockPos
from actors.movement import Goal
from actors.runtime import NO_ROUTE, Catching
from actors.skills.travel import caverns, void
from actors.skills.travel.ground import surface_height
from actors.world import World

Found = TypeVar("Found")

_SPACING = 64
"""Between the rings of the spiral. Servers show mobs from about this far."""
_LOOK_EVERY = 24.0
_NEAR_ENOUGH = 10.0
_ANY_HEIGHT = 24.0
MOST_DEAD_ENDS = 8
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
    origin: BlockPos | None = None,
    *,
    spacing: int = _SPACING,
) -> Found | None:
    """Follow a spiral over the surface, asking `found` as we go. None once it is all covered.

    A stop beyond the world border is made at the border. Raises `BodyError` if we get nowhere,
    and `Leashed` if the leash, for work that began at `origin` or the centre, cut the spiral short.
    """
    leash = body.world.leash.around(origin or centre)
    dead_ends, stops = 0, [centre.offset(x, 0, z) for x, z in _spiral(radius, spacing)]
    for stop in stops[search.legs :]:
        # A stop that is only just beyond the leash is made at its end.
        arrived = leash.beyond(stop) >= spacing
        while not arrived:
            column = body.world.border.inside.inset(_OFF_THE_BORDER).nearest(leash.nearest(stop))
            if (result := await found()) is not None:
                return result
            with Catching(*NO_ROUTE) as walk:
                arrived, dead_ends = await towards(body, column), 0
            if walk.error:
                dead_ends += 1
                if dead_ends >= min(MOST_DEAD_ENDS, len(stops)):
                    if search.missed == search.legs:
                        # Or trying again would count its way to the end without a step taken.
                        search.legs = search.missed = 0
                    raise walk.error
                search.missed += 1
                break
        search.legs += 1
    result = await found()
    if result is None and any(leash.beyond(stop) > _NEAR_ENOUGH for stop in stops):
        search.legs = search.missed = 0
        raise leash.stop("we found none")
    return result


async def towards(body: Body, column: BlockPos) -> bool:
    """Until it is time to look again. True if we have arrived."""
    if body.world.dimension_type == "the_nether":
        return await caverns.stride(body, column)
    if void.is_outer(body.world):
        return await void.towards(body, column)
    pose, goal = body.world.pose, on_the_surface(body.world, column)
    start = pose.position
    return bool(
        await body.travel_until(lambda: pose.position.distance(start) > _LOOK_EVERY, [goal])
    )


def on_the_surface(world: World, column: BlockPos) -> Goal:
    height, slack = surface_height(world, column.x, column.z), 5.0
    if height is None:
        here = world.pose.position.cell
        height, slack = surface_height(world, here.x, here.z) or here.y, _ANY_HEIGHT
    return Goal.near(column._replace(y=height).centre, _NEAR_ENOUGH, slack, slack)


def legs_within(radius: int) -> int:
    return sum(1 for _ in _spiral(radius))


def _spiral(radius: int, spacing: int = _SPACING) -> Iterator[tuple[int, int]]:
    rings = math.ceil(radius / spacing)
    for ring in range(1, rings + 1):
        reach = radius * ring / rings
        stops = max(4, round(math.tau * reach / spacing))
        for stop in range(stops):
            angle = math.tau * stop / stops
            yield round(reach * math.cos(angle)), round(reach * math.sin(angle))
