"""The End's main island: getting onto it from the platform, and leaving by its fountain."""

import numpy as np

from actors.body.body import Body
from actors.game import ZERO, BlockPos, Vec3
from actors.movement import Goal
from actors.movement.steering import level_distance
from actors.runtime import BodyError, Reason
from actors.skills.travel import gateways, portals
from actors.world import World
from actors.world.portals import END, END_PORTAL, OVERWORLD

RIM = 3.5
TRAP = (
    "we have not seen the End's exit open, and there is no way back while the dragon lives: "
    "kill it first, or go there and see"
)
_SHORE, _INLAND, _LOWEST_GROUND = 72.0, 58.0, 50.0
"""Within the first there is ground in every world, and above the last."""
_SKY = 80.0


def is_ashore(world: World) -> bool:
    here = world.pose.position
    return level_distance(here, ZERO) < _SHORE and here.y >= _LOWEST_GROUND


async def come_ashore(body: Body, within: float = _INLAND) -> None:
    """The platform may be buried, or far out over the void. Raises `BodyError`."""
    await body.travel([Goal.near(ZERO._replace(y=_LOWEST_GROUND + 2), within, 0.0, _SKY)])


def exit_cells(world: World) -> list[BlockPos]:
    """Of the portal in the fountain. None while the dragon lives, or out of sight."""
    low, high = BlockPos(-2, 0, -2), BlockPos(2, 127, 2)
    found = np.argwhere(world.terrain.region(low, high) == world.game.blocks.state(END_PORTAL))
    return [low.offset(x, y, z) for y, z, x in found.tolist()]


def is_known_open(world: World) -> bool:
    """Whether we have seen the way out of the End open."""
    return bool(world.portals.between(END, OVERWORLD))


async def leave(body: Body, near: BlockPos | None = None) -> None:
    """It leads to our bed or the world's spawn. The egg stays where it is. Raises `BodyError`."""
    world = body.world
    await gateways.head_for(body, BlockPos(0, 0, 0))
    if not world.terrain.is_loaded(BlockPos(0, 0, 0)) and not world.screen.boss_bars:
        await come_ashore(body, 4 * RIM)
    if not (cells := exit_cells(world)):
        raise BodyError(
            "the way out of the End stays shut while the dragon lives",
            reason=Reason.NOT_ALLOWED,
            hint="kill the dragon",
        )
    goals = [Goal.near(Vec3(*cell).standing_point, 0.1) for cell in cells]
    async with portals.crossing(body, cells[0]):
        await body.travel_until(lambda: world.dimension != END, goals, through=tuple(cells))
