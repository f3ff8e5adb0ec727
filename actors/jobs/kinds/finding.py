"""Finding a chest or a bed, in sight or in memory."""

from collections.abc import Collection

from actors.game import BlockPos
from actors.jobs.context import JobView
from actors.recall.places import MOST_LISTED
from actors.workshop import stations

_LONGEST_WALK = 256.0


async def nearby(view: JobView, blocks: Collection[str], radius: int) -> list[BlockPos]:
    return allowed(view, await stations.nearest(view.parts, blocks, radius))


async def remembered(view: JobView, kind: str, *, ours: bool | None = None) -> list[BlockPos]:
    places = await view.recall.places(kind, ours=ours, limit=MOST_LISTED)
    return allowed(view, [place.position for place in places])


def allowed(view: JobView, cells: list[BlockPos]) -> list[BlockPos]:
    world = view.world
    farthest = min(_LONGEST_WALK, world.limits.max_action_distance)
    cells = [cell for cell in cells if cell in world.border.inside]
    return [cell for cell in cells if cell.centre.distance(world.pose.position) <= farthest]
