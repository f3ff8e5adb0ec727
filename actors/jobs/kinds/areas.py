"""The ground that a job covers: a square round its site, or a rectangle from it to a corner."""

from typing import Any

from actors.game import BlockPos
from actors.jobs.context import JobContext, JobView
from actors.jobs.kind import check_range
from actors.jobs.kinds.site import Site
from actors.movement import Goal
from actors.runtime import BodyError, Reason
from actors.skills.travel import goto
from actors.world import World
from actors.world.limits import Area

_LARGEST_RADIUS = 32
_NEAR, _LOADING_SECONDS = 4, 5.0
Corner = tuple[int, int] | None


def check_area(world: World, site: Site, radius: int, corner: Corner) -> None:
    site.check(world)
    check_range("radius", radius, _LARGEST_RADIUS)
    if site.x is not None and site.z is not None:
        columns_of(world, BlockPos(site.x, world.pose.position.cell.y, site.z), radius, corner)


async def find_area(view: JobView, site: Site, radius: int, corner: Corner) -> Area:
    """Before the work begins. Raises `BodyError` if it is too large, or beyond the user's limit."""
    world, area = view.world, columns_of(view.world, await site.locate(view), radius, corner)
    for cell in _corners(area):
        world.limits.check_distance(world.pose.position, cell.centre)
    return area


def columns_of(world: World, site: BlockPos, radius: int, corner: Corner) -> Area:
    """One layer, at the site's height. Raises `BodyError` if it is too large or too far."""
    ends = [site, BlockPos(corner[0], site.y, corner[1])] if corner else []
    area = Area.around(ends or [site]).inset(0 if corner else -radius)
    side = max(area.high.x - area.low.x, area.high.z - area.low.z) + 1
    if side > (most := 2 * _LARGEST_RADIUS + 1):
        raise BodyError(
            f"the area is {side} blocks across, and the most is {most}",
            reason=Reason.BAD_ARGUMENT,
            hint="split it into parts",
        )
    for cell in (area.low, area.high):
        goto.check_in_world(world, cell.centre)
    return area


async def come_to(job: JobContext[Any], columns: Area) -> None:
    """Be in it or beside it, with all of it in sight. Raises `BodyError`."""
    world, (west, y, north), (east, _, south) = job.world, columns.low, columns.high

    def is_in_sight() -> bool:
        return all(map(world.terrain.is_loaded, _corners(columns)))

    here = world.pose.position.cell._replace(y=y)
    if here not in columns.inset(-_NEAR) or not is_in_sight():
        middle = BlockPos((west + east) // 2, y, (north + south) // 2).centre
        await job.act(lambda body: body.travel([Goal.near(middle, _NEAR, 32.0, 32.0)]))
    if not await world.until(is_in_sight, _LOADING_SECONDS):
        raise BodyError(
            "the server does not send all of the area at once",
            reason=Reason.UNLOADED,
            hint="split it into parts",
        )


def _corners(columns: Area) -> list[BlockPos]:
    low, high = columns.low, columns.high
    return [BlockPos(x, low.y, z) for x in (low.x, high.x) for z in (low.z, high.z)]
