"""Putting one block down."""

from actors.body.body import Body
from actors.game import BlockPos, Item
from actors.hands import Placed, aim
from actors.inventory import identity, slot_of
from actors.movement import Goal
from actors.runtime import BodyError, Reason
from actors.skills.items import buckets


async def place_block(
    body: Body, position: BlockPos, item: Item | None, *, scaffold: bool = False
) -> Placed:
    """Place `item`, or what is held, first walking into reach or out of the cell."""
    world = body.world
    if item is None:
        if world.slots.held is None:
            raise BodyError(
                "no block is named and the hand is empty", reason=Reason.NO_ITEM, hint='give "name"'
            )
        item, body = world.slots.held.item, body.naming(singled=identity(world.slots.held))
    if buckets.is_bucket(item):
        return await buckets.use_on(body, position, item)
    aim.check_may_build(world)
    block = aim.placed_block(world, item)
    slot_of(world, item, body.intent.singled)
    aim.check_free(world, position)
    aims = aim.placing_aims(world, position, item)
    in_the_way = aim.obstructs(world, block, position) == world.name
    if aims and (in_the_way or aim.best_aim(world, aims, visible_only=True) is None):
        try:
            await body.travel([Goal.to_place(position, item=item)])
        except BodyError as error:
            aims = aim.placing_aims(world, position, item)
            if error.reason != Reason.UNREACHABLE or in_the_way:
                raise
            if not aim.best_aim(world, aims):
                cause = aim.out_of_reach(world, position)
                raise BodyError(
                    f"{cause.why}, and there is {error.why}", reason=error.reason, hint=error.hint
                ) from error
    return await body.place(position, item, scaffold=scaffold)
