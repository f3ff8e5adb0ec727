"""Walling ourselves in where we stand, with the blocks that we carry."""

from collections.abc import Sequence

from actors.body.body import Body
from actors.game import SIDES, BlockPos, Vec3
from actors.gate import Land
from actors.movement import Goal
from actors.movement.hazards import SCAFFOLDS
from actors.movement.leaning import lean
from actors.movement.steering import level_distance
from actors.protocol.messages import Keys
from actors.skills.blocks import mine, sealing
from actors.skills.items.pickup import pick_up_near
from actors.world import World

_OFF_CENTRE, _DROPS_WITHIN = 0.18, 6.0
_ABOVE_THE_WALL, _RISING_SECONDS = 2.2, 0.3


def gaps(world: World, cell: BlockPos, archer: Vec3) -> list[BlockPos]:
    """The cells to fill, its side first. A roof with nothing to hang on needs a post."""
    sides = sorted(map(cell.beside, SIDES), key=lambda side: side.centre.distance(archer))
    roof, posts = cell.offset(0, 2, 0), [side.offset(0, 2, 0) for side in sides]
    hangs = any(_is_whole(world, at) for at in (roof, roof.offset(0, 1, 0), *posts))
    cells = [side.offset(0, up, 0) for side in sides for up in (0, 1)]
    return [at for at in (*cells, *posts[: not hangs], roof) if not _is_whole(world, at)]


def can_build(world: World, cell: BlockPos, archer: Vec3) -> bool:
    """On dry, whole ground that is nobody's, with blocks enough."""
    cells, land, carried = gaps(world, cell, archer), Land.of(world), world.slots.materials()
    hollows = sum(at.y == cell.y and not _is_whole(world, at.offset(0, -1, 0)) for at in cells)
    if not cells or sum(carried[name] for name in SCAFFOLDS) < len(cells) + hollows:
        return False
    is_firm = _is_whole(world, cell.offset(0, -1, 0)) and not sealing.is_fluid(world, cell)
    return is_firm and all(
        world.terrain.block(at).replaceable
        and land.whose(at).is_free
        and not world.is_off_limits(at)
        for at in cells
    )


async def build(body: Body, cell: BlockPos, archer: Vec3) -> bool:
    """False if a gap is left. Raises `BodyError`."""
    world, motor = body.world, body.motor
    for at in gaps(world, cell, archer):
        await stand_in(body, cell)  # An arrow throws us out of it.
        if at.y == cell.y + 2 and await sealing.plug(body, at):
            continue
        if at.y == cell.y + 2:  # The top of the wall shows only in a jump.
            with motor.driving(body.lease):
                motor.press(Keys(jump=True), body.lease)
                await motor.until(
                    lambda: world.pose.eye.y > cell.y + _ABOVE_THE_WALL, _RISING_SECONDS
                )
        if not (_is_whole(world, at) or await sealing.plug(body, at)):
            return False
        await motor.until(lambda: world.pose.on_ground, 1.0)
    return True


async def stand_in(body: Body, cell: BlockPos) -> None:
    """So that no part of us is in another column."""
    world, middle = body.world, Vec3(*cell).standing_point
    if world.pose.position.offset(0.0, 0.1, 0.0).cell != cell:
        await body.travel([Goal.near(middle, 0.0, 0.5, 0.5)])
    if level_distance(world.pose.position, middle) > _OFF_CENTRE:
        with body.motor.sneaking(body.lease):
            await lean(world, body.motor, middle, body.lease)


async def take_down(body: Body, built: Sequence[BlockPos]) -> None:
    """The last of them is the roof. What we stand on stays."""
    world = body.world
    ours = [at for at in built if world.claims.is_ours(at) and at.y >= built[-1].y - 2]
    for cell in ours[::-1]:
        if world.terrain.block(cell).name in SCAFFOLDS:
            await mine.mine(body, cell)
    if ours:
        await pick_up_near(body, ours[-1].centre, _DROPS_WITHIN, SCAFFOLDS)


def _is_whole(world: World, cell: BlockPos) -> bool:
    return bool(world.game.blocks.is_cube[world.terrain.state(*cell)])
