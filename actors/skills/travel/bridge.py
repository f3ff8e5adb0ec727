"""Building a bridge, block by block."""

from actors.body.body import Body
from actors.game import BlockPos, Item, Stack
from actors.hands import aim
from actors.inventory import identity, slot_of
from actors.movement import Span
from actors.movement.hazards import HAZARDS
from actors.runtime import BodyError, Reason
from actors.skills.travel.goto import stays_put
from actors.world import World

LONGEST_BRIDGE = 16
BRIDGING_HEALTH = 8


async def bridge(body: Body, last: BlockPos, item: Item | None) -> None:
    """Lay a deck level with our floor out to `last`: place, see it confirmed, step onto it."""
    world = body.world
    aim.check_may_build(world)
    aim.known_block(world, last)
    here = body.planner.standing().cell
    _check_bridge(world, here, last)
    if (
        item is not None
        and not world.game.blocks.is_cube[aim.placed_block(world, item).default_state]
    ):
        raise _unfit(f"{item.name} is not a full block")
    if item is not None and aim.placed_block(world, item).falls:
        raise _unfit(f"{item.name} would fall")
    if item and body.intent.singled not in (None, identity(Stack(item))):
        raise _unfit(f"that {item.name} is named, enchanted or custom")
    while (here.x, here.z) != (last.x, last.z):
        dx, dz = last.x - here.x, last.z - here.z
        along_x = abs(dx) >= abs(dz)
        here = (
            here.offset((dx > 0) - (dx < 0), 0, 0)
            if along_x
            else here.offset(0, 0, (dz > 0) - (dz < 0))
        )
        _check_next(body, here, item)
        await body.legs.ask(Span(here, item.name if item else None, body.progress, body.lease))
    await stays_put(body)


def _check_bridge(world: World, here: BlockPos, last: BlockPos) -> None:
    length = abs(last.x - here.x) + abs(last.z - here.z)
    if last.y != here.y - 1:
        why = f"a deck is level with our floor, at y={here.y - 1}, not y={last.y}"
        hint = f"repeat it with y={here.y - 1}"
    elif length > LONGEST_BRIDGE:
        why = f"{last} is {length} blocks away, and one call lays at most {LONGEST_BRIDGE}"
        hint = f"bridge in stages of {LONGEST_BRIDGE}"
    else:
        return
    raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint=hint)


def _check_next(body: Body, cell: BlockPos, item: Item | None) -> None:
    world = body.world
    if world.vitals.health < BRIDGING_HEALTH:
        raise BodyError(
            f"health is {world.vitals.health:.0f}, and bridging needs {BRIDGING_HEALTH}",
            reason=Reason.LOW_HEALTH,
            hint="eat and rest first",
        )
    for part in (cell, cell.offset(0, 1, 0), cell.offset(0, -1, 0)):
        block, is_deck = world.terrain.block(part), part.y < cell.y
        solid = bool(world.game.blocks.collision(world.terrain.state(*part)))
        if (block.name in HAZARDS and not (is_deck and block.replaceable)) or (
            solid and not is_deck
        ):
            raise BodyError(
                f"the {block.name} at {part} is in the way",
                reason=Reason.OBSTRUCTED,
                hint="break it, or bridge elsewhere",
            )
    if world.terrain.block(cell.offset(0, -1, 0)).replaceable:
        if item is not None:
            slot_of(world, item)
        elif body.planner.scaffold() is None:
            raise BodyError(
                "we have no dirt, cobblestone or other cheap block to bridge with",
                reason=Reason.NO_ITEM,
                hint='dig some, or give "name"',
            )


def _unfit(why: str) -> BodyError:
    return BodyError(
        f"{why}, so it makes no deck", reason=Reason.BAD_ARGUMENT, hint="name another block"
    )
