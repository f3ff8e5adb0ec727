"""Carried shulker boxes as storage: put one down, use it, and take it back."""

import math
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

import trio

from actors.body.body import Body
from actors.game import BlockPos, Face, Stack
from actors.gate import check_dig, whose_block
from actors.hands import aim
from actors.hands.speed import best_tool, ticks_to_dig
from actors.inventory import identity
from actors.inventory.batch import room_in
from actors.movement import Goal
from actors.movement.hazards import HAZARDS
from actors.runtime import TICK, BodyError, Reason, Recovery
from actors.skills.items.boxes import left_near, pack_up, peril_near
from actors.world import World
from actors.world.claims import Claim, Maker
from actors.world.sight import Hit

_SLOTS = 27
_AROUND, _LEVELS = range(-5, 6), range(-2, 3)
_MOST_SPOTS = 4
_SHORT_WALK = 200.0
_HANDLING_SECONDS, _LONGEST_DIG_SECONDS = 2.5, 5.0


def carried(world: World) -> list[Stack]:
    """Those that we may use. Placing one erases what marks it, and in creative mode copies it."""
    return [
        stack
        for _, stack in world.slots.stacks()
        if stack.is_box and not (stack.marked or stack.enchantments or stack.item.modded)
        if stack.name not in world.slots.of_others and not world.vitals.creative
    ]


def holding(world: World, is_wanted: Callable[[Stack], bool]) -> list[Stack]:
    return [box for box in carried(world) if any(map(is_wanted, filter(None, box.contents)))]


def with_room(world: World, stacks: Iterable[Stack]) -> list[Stack]:
    """For some of `stacks`. One that holds such things already comes first."""
    loose = [stack for stack in stacks if not stack.is_box]
    names = {stack.name for stack in loose}

    def has_room(box: Stack) -> bool:
        slots = [*box.contents, *[None] * (_SLOTS - len(box.contents))]
        return any(room_in(there, stack) for there in slots for stack in loose)

    roomy = filter(has_room, carried(world))
    return sorted(roomy, key=lambda box: names.isdisjoint(s.name for s in box.contents if s))


def seconds_to_use(world: World, box: Stack) -> float:
    return world.pace.scaled(_HANDLING_SECONDS + _seconds_to_dig(world, box))


@asynccontextmanager
async def put_down(body: Body, box: Stack) -> AsyncIterator[BlockPos]:
    """It stands for the block, and is taken back afterwards, also after a `BodyError`.

    If the work is cut off, the progress says where it is.
    """
    world = body.world
    for earlier in left_near(world):  # We do not risk a second.
        await pack_up(body, earlier)
    cell, click = await _find_spot(body, box)
    claims, progress = world.claims, body.progress
    claims.set_claims([(cell, Claim(box.name, Maker.CARRIED))])
    body.inventory.using_box, progress.placing = True, None
    try:
        try:
            await body.naming(singled=identity(box)).place(cell, box.item, click)
            yield cell
        except BodyError as error:
            if progress.placing and error.recovery is not Recovery.INTERRUPTED:
                await pack_up(body, cell)
            raise
        await pack_up(body, cell)
    except trio.Cancelled:
        if progress.placing and cell in claims.boxes:
            progress.notes.append(f"our {box.name} is still at {cell}, to be fetched")
        raise
    finally:
        body.inventory.using_box = False
        if progress.placing is None:
            claims.set_claims([(cell, None)])


def _seconds_to_dig(world: World, box: Stack) -> float:
    block = aim.placed_block(world, box.item)
    return ticks_to_dig(world, block, best_tool(world, block), ideal=True) * TICK


async def _find_spot(body: Body, box: Stack) -> tuple[BlockPos, Hit]:
    """With the click on its floor that has its lid face up. Raises `BodyError`, saying why not."""
    world = body.world
    aim.check_may_build(world)
    if _seconds_to_dig(world, box) > _LONGEST_DIG_SECONDS:
        why = f"we did not put our {box.name} down, since we dig too slowly to take it back"
        raise BodyError(why, reason=Reason.UNSAFE, hint="wait for the effect to end")
    here = world.pose.position.offset(0, 0.5, 0).cell
    around = [here.offset(x, y, z) for y in _LEVELS for x in _AROUND for z in _AROUND if x or z]
    doubts, tries = dict[str, None](), 0
    for cell in sorted(around, key=lambda cell: math.dist(cell, here) + abs(cell.y - here.y)):
        if not _is_free(world, cell, box):
            continue
        if doubt := _doubt(body, cell):
            doubts[doubt] = None
            continue
        if not _click(world, cell, box) or world.pose.in_water:
            await body.try_travel([Goal.near(cell.centre, 1.5)], max_cost=_SHORT_WALK)
        if _is_free(world, cell, box) and (click := _click(world, cell, box)):
            return cell, click
        if (tries := tries + 1) >= _MOST_SPOTS:
            break
    raise BodyError(
        f"we did not put our {box.name} down: {next(iter(doubts), 'there is no free cell near')}",
        reason=Reason.NO_ROOM,
        hint="move to open, dry ground that is nobody's",
    )


def _is_free(world: World, cell: BlockPos, box: Stack) -> bool:
    terrain, floor = world.terrain, cell.beside(Face.DOWN)
    return (
        terrain.block(cell).replaceable
        and bool(world.game.blocks.is_cube[terrain.state(*floor)])
        and terrain.block(floor).name not in HAZARDS
        and not world.game.blocks.collision(terrain.state(*cell.beside(Face.UP)))
        and not aim.obstructs(world, aim.placed_block(world, box.item), cell)
    )


def _doubt(body: Body, cell: BlockPos) -> str | None:
    """Why we might not get it back from there."""
    world, blocks = body.world, body.world.game.blocks
    if world.refusals.covers(cell):
        return "the server has refused us near here, and may not let us break it"
    if peril := peril_near(world, cell):
        return f"there is {peril} near"
    states = world.terrain.region(cell.offset(-1, -2, -1), cell.offset(1, 1, 1))
    if blocks.is_water[states].any():
        return "there is water near"
    if not blocks.is_cube[states[:3]].any(axis=0).all():
        return "it could fall over an edge"
    if not (whose := whose_block(world, cell)).is_free:
        return f"the place looks like somebody's: {whose.why}"
    try:
        check_dig(world, cell, body.intent)
    except BodyError as error:
        return error.why
    return None


def _click(world: World, cell: BlockPos, box: Stack) -> Hit | None:
    on_top = [hit for hit in aim.placing_aims(world, cell, box.item) if hit.face is Face.UP]
    return aim.best_aim(world, on_top, visible_only=True)
