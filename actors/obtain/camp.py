"""Crafting and smelting for a plan, at stations that we put down and take along again."""

import math
from collections.abc import Sequence

import trio

from actors.body.body import Body, BodyParts
from actors.game import BlockPos
from actors.movement.trip import NO_ROUTE
from actors.obtain.free_slots import make_room
from actors.obtain.gathering import pick_up_lying
from actors.obtain.run import SHUNNED, ObtainRun
from actors.planning import FURNACE, TABLE, Craft, Smelt
from actors.runtime import BodyError, Reason
from actors.skills.blocks import mine
from actors.skills.items import windows
from actors.workshop import furnace as smelting
from actors.workshop import grid
from actors.workshop.stations import Site
from actors.workshop.workplaces import Workplace

_OURS, _SMELTING = "stations", "smelting"
_CLOSE_BY = Site(radius=6)
_FETCH_WITHIN = 64.0
_MOST_AT_ONCE = 64
_LOOK_EVERY = 30.0


async def stations_at_hand(body: BodyParts, run: ObtainRun) -> frozenset[str]:
    names = (TABLE, FURNACE)
    return frozenset([name for name in names if await _place(body, name, run).standing(body)])


async def craft(body: Body, steps: Sequence[Craft], run: ObtainRun) -> None:
    needed = any(step.recipe.needs_table for step in steps)
    table = await _station(body, TABLE, run) if needed else None
    try:
        await grid.craft_all(body, steps, table)
    except BodyError as error:
        if table is None or error.reason not in windows.UNUSABLE:
            raise
        if table not in run.cells(_OURS):
            run.add(SHUNNED, table)
        elif error.reason in NO_ROUTE:
            run.remove(_OURS, table)
        else:
            raise


async def smelt(body: Body, step: Smelt, run: ObtainRun) -> None:
    count = min(step.count, _MOST_AT_ONCE)
    fuel = step.fuel, math.ceil(step.fuel_count * count / step.count)
    furnace = await _station(body, FURNACE, run)
    run.add(_SMELTING, furnace)
    try:
        await smelting.load(body, furnace, step.ingredient, count, fuel)
    except BodyError as error:
        if error.reason != Reason.NOT_OURS:
            raise
    await finish_smelting(body, run)


async def finish_smelting(body: Body, run: ObtainRun) -> None:
    """What is in a furnace is not in the inventory, so no plan is made before this."""
    body = _naming_unclaimed(body, run)
    for furnace in run.cells(_SMELTING):
        try:
            if _may_be_there(body, furnace, FURNACE):
                state = await smelting.unload(body, furnace)
                while state.input and state.burning:
                    await trio.sleep(min(state.seconds_left + 0.1, _LOOK_EVERY))
                    await body.world.wait_out()
                    state = await smelting.unload(body, furnace)
                if state.input or state.fuel:
                    await smelting.unload(body, furnace, everything=True)
            else:
                body.progress.notes.append(f"the furnace at {furnace} is gone, or too far back")
        except BodyError as error:
            if error.reason == Reason.NOT_OURS:
                body.progress.notes.append(f"{error.why}, so we left it")
                run.remove(_OURS, furnace)
            elif error.reason in NO_ROUTE:
                body.progress.notes.append(f"the furnace at {furnace} is out of reach now")
            else:
                raise
        run.remove(_SMELTING, furnace)


async def pack_up(body: Body, run: ObtainRun) -> None:
    """Take back the stations that we put down."""
    body = _naming_unclaimed(body, run)
    for cell in run.cells(_OURS):
        name = body.world.terrain.block(cell).name
        try:
            if name in (TABLE, FURNACE) and _may_be_there(body, cell, name):
                await make_room(body, run)
                await mine.mine(body, cell)
        except BodyError as error:
            if error.reason not in (
                *NO_ROUTE,
                Reason.NO_TOOL,
                Reason.FULL,
                Reason.SERVER_REFUSED,
                Reason.NOT_OURS,
            ):
                raise
            body.progress.notes.append(f"left our {name} at {cell}: {error.why}")
        await pick_up_lying(body, (TABLE, FURNACE), run)
        run.remove(_OURS, cell)


def _naming_unclaimed(body: Body, run: ObtainRun) -> Body:
    """A job's own record of its stations counts where the claims have none."""
    return body.naming(*(at for at in run.cells(_OURS) if body.world.claims.at(at) is None))


def _may_be_there(body: BodyParts, cell: BlockPos, name: str) -> bool:
    world = body.world
    near = world.pose.position.distance(cell.centre) <= _FETCH_WITHIN
    return near and world.terrain.block(cell).name == name


def _place(body: BodyParts, name: str, run: ObtainRun) -> Workplace:
    ours = [cell for cell in run.cells(_OURS) if _may_be_there(body, cell, name)]
    return Workplace([name], _CLOSE_BY, unasked=True, ours=ours, shunned=run.cells(SHUNNED))


async def _station(body: Body, name: str, run: ObtainRun) -> BlockPos:
    place = _place(body, name, run)
    if standing := await place.standing(body):
        return standing[0]
    placed = len(body.progress.placed)
    try:
        return await place.put_down(body)
    finally:
        run.add(_OURS, *(c.position for c in body.progress.placed[placed:] if c.block == name))
