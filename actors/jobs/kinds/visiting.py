"""Finding a chest or a bed, in sight or in memory."""

from collections.abc import Collection

from actors.game import BlockPos
from actors.jobs.scene import Scene
from actors.recall.places import MOST_LISTED
from actors.workshop import stations

_LONGEST_WALK = 256.0


async def nearby(scene: Scene, blocks: Collection[str], radius: int) -> list[BlockPos]:
    return allowed(scene, await stations.nearest(scene.skill_runner().parts, blocks, radius))


async def remembered(scene: Scene, kind: str, *, ours: bool | None = None) -> list[BlockPos]:
    places = await scene.memory().places(kind, ours=ours, limit=MOST_LISTED)
    return allowed(scene, [place.position for place in places])


def allowed(scene: Scene, cells: list[BlockPos]) -> list[BlockPos]:
    world = scene.world
    farthest = min(_LONGEST_WALK, world.limits.max_action_distance)
    cells = [cell for cell in cells if cell in world.border.inside]
    return [cell for cell in cells if cell.centre.distance(world.pose.position) <= farthest]
