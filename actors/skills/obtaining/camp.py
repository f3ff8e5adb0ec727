"""Crafting and smelting for a plan, at stations that we put down and take along again."""

import math
from collections.abc import Sequence

import trio

from actors.game import BlockPos
from actors.movement.trip import NO_ROUTE
from actors.planning import FURNACE, TABLE, Craft, Smelt
from actors.runtime import BodyError
from actors.skills import crafting, mining, smelting, windows
from actors.skills.body import Body, Organs
from actors.skills.obtaining.errand import SHUNNED, Errand
from actors.skills.obtaining.gathering import pick_up_lying
from actors.skills.obtaining.room import make_room
from actors.skills.stations import Site
from actors.skills.workplaces import Workplace

_OURS, _SMELTING = "stations", "smelting"
_CLOSE_BY = Site(radius=6)
_FETCH_WITHIN = 64.0
_MOST_AT_ONCE = 64
_LOOK_EVERY = 30.0


async def stations_at_hand(body: Organs, errand: Errand) -> frozenset[str]:
    names = (TABLE, FURNACE)
    return frozenset([name for name in names if await _place(body, name, errand).standing(body)])


async def craft(body: Body, steps: Sequence[Craft], errand: Errand) -> None:
    needed = any(step.recipe.needs_table for step in steps)
    table = await _station(body, TABLE, errand) if needed else None
    try:
        await crafting.craft_all(body, steps, table)
    except BodyError as error:
        if table is None or error.reason not in windows.UNUSABLE:
            raise
        if table not in errand.cells(_OURS):
            errand.add(SHUNNED, table)
        elif error.reason in NO_ROUTE:
            errand.remove(_OURS, table)
        else:
            raise


async def smelt(body: Body, step: Smelt, errand: Errand) -> None:
    count = min(step.count, _MOST_AT_ONCE)
    fuel = step.fuel, math.ceil(step.fuel_count * count / step.count)
    furnace = await _station(body, FURNACE, errand)
    errand.add(_SMELTING, furnace)
    try:
        await smelting.load(body, furnace, step.ingredient, count, fuel)
    except BodyError as error:
        if error.reason != "not-ours":
            raise
    await finish_smelting(body, errand)


async def finish_smelting(body: Body, errand: Errand) -> None:
    """What is in a furnace is not in the inventory, so no plan is made before this."""
    body = _naming_unclaimed(body, errand)
    for furnace in errand.cells(_SMELTING):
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
            if error.reason == "not-ours":
                body.progress.notes.append(f"{error.why}, so we left it")
                errand.remove(_OURS, furnace)
            elif error.reason in NO_ROUTE:
                body.progress.notes.append(f"the furnace at {furnace} is out of reach now")
            else:
                raise
        errand.remove(_SMELTING, furnace)


async def pack_up(body: Body, errand: Errand) -> None:
    """Take back the stations that we put down."""
    body = _naming_unclaimed(body, errand)
    for cell in errand.cells(_OURS):
        name = body.world.terrain.block(cell).name
        try:
            if name in (TABLE, FURNACE) and _may_be_there(body, cell, name):
                await make_room(body, errand)
                await mining.mine(body, cell)
        except BodyError as error:
            if error.reason not in (*NO_ROUTE, "no-tool", "full", "server-refused", "not-ours"):
                raise
            body.progress.notes.append(f"left our {name} at {cell}: {error.why}")
        await pick_up_lying(body, (TABLE, FURNACE), errand)
        errand.remove(_OURS, cell)


def _naming_unclaimed(body: Body, errand: Errand) -> Body:
    """A job's own record of its stations counts where the claims have none."""
    return body.naming(*(at for at in errand.cells(_OURS) if body.world.claims.at(at) is None))


def _may_be_there(body: Organs, cell: BlockPos, name: str) -> bool:
    world = body.world
    near = world.pose.position.distance(cell.centre) <= _FETCH_WITHIN
    return near and world.terrain.block(cell).name == name


def _place(body: Organs, name: str, errand: Errand) -> Workplace:
    ours = [cell for cell in errand.cells(_OURS) if _may_be_there(body, cell, name)]
    return Workplace([name], _CLOSE_BY, unasked=True, ours=ours, shunned=errand.cells(SHUNNED))


async def _station(body: Body, name: str, errand: Errand) -> BlockPos:
    place = _place(body, name, errand)
    if standing := await place.standing(body):
        return standing[0]
    placed = len(body.progress.placed)
    try:
        return await place.put_down(body)
    finally:
        errand.add(_OURS, *(c.position for c in body.progress.placed[placed:] if c.block == name))
