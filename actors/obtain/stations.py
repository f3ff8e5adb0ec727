"""The tables and furnaces that we work at, put down and take along again."""

from collections import Counter
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from actors.body.body import Body, BodyParts
from actors.game import BlockPos
from actors.obtain.free_slots import make_room
from actors.obtain.method import pick_up_lying
from actors.obtain.run import ObtainRun, add_to, remove_from
from actors.runtime import NO_ROUTE, Catching, Reason, trying_target
from actors.skills.blocks import mine
from actors.workshop.stations import Site
from actors.workshop.workplaces import Workplace
from actors.world import World

_CLOSE_BY = Site(radius=6)
_FETCH_WITHIN = 64.0


async def at_hand(body: BodyParts, run: ObtainRun, names: Collection[str]) -> frozenset[str]:
    return frozenset([name for name in names if await _workplace(body, run, name).standing(body)])


async def find_or_place(
    body: Body, run: ObtainRun, name: str, busy: Collection[BlockPos] = ()
) -> BlockPos:
    """One that stands near, or else the one that we carry. Raises `BodyError`."""
    workplace, placed = _workplace(body, run, name), body.progress.placed
    if standing := [at for at in await workplace.standing(body) if at not in busy]:
        return standing[0]
    earlier = len(placed)
    try:
        return await workplace.put_down(body)
    finally:
        add_to(run.state.stations, *(c.position for c in placed[earlier:] if c.block == name))


@asynccontextmanager
async def working_at(body: Body, run: ObtainRun, name: str) -> AsyncIterator[BlockPos]:
    """A table of that name. One that fails us is given up, and the next plan takes another."""
    table = await find_or_place(body, run, name)
    is_ours = table in run.state.stations
    # If our own fails once we are there, so would the next that we made.
    with Catching(*NO_ROUTE) if is_ours else trying_target(Reason.UNCONFIRMED) as attempt:
        yield table
    if attempt.error and is_ours:
        remove_from(run.state.stations, table)
    elif attempt.error:
        add_to(run.state.shunned, table)


async def pack_up(body: Body, run: ObtainRun, names: Collection[str]) -> None:
    """Take back the stations that we put down."""
    body = naming_ours(body, run)
    for cell in run.state.stations.copy():
        name = body.world.terrain.block(cell).name
        # It is not worth blocking the job for a tool or a slot to take it with.
        with trying_target(Reason.NO_TOOL, Reason.FULL) as attempt:
            if name in names and is_near(body.world, cell, name):
                await make_room(body, run)
                await mine.mine(body, cell)
        if attempt.error:
            body.progress.notes.append(f"left our {name} at {cell}: {attempt.error.why}")
        await pick_up_lying(body, run, names)
        remove_from(run.state.stations, cell)


async def count(body: BodyParts, run: ObtainRun, name: str) -> int:
    """Those that stand near, and those that we carry."""
    standing = await _workplace(body, run, name).standing(body)
    return len(standing) + body.world.slots.materials()[name]


def put_down(world: World, run: ObtainRun) -> Counter[str]:
    """Those that stand where we put them, to be taken along again."""
    named = ((cell, world.terrain.block(cell).name) for cell in run.state.stations)
    return Counter(name for cell, name in named if is_near(world, cell, name))


def naming_ours(body: Body, run: ObtainRun) -> Body:
    """A job's own record of its stations counts where the claims have none."""
    return body.naming(*(at for at in run.state.stations if body.world.claims.at(at) is None))


def is_near(world: World, cell: BlockPos, name: str) -> bool:
    """Whether it still stands, and is worth going back for."""
    near = world.pose.position.distance(cell.centre) <= _FETCH_WITHIN
    return near and world.terrain.block(cell).name == name


def _workplace(body: BodyParts, run: ObtainRun, name: str) -> Workplace:
    ours = [cell for cell in run.state.stations if is_near(body.world, cell, name)]
    return Workplace([name], _CLOSE_BY, unasked=True, ours=ours, shunned=run.state.shunned)
