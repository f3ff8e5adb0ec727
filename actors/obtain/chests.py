"""Fetching what we stored, or what is shared, if it would otherwise have to be gathered."""

from collections import Counter
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Stack, groups
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Surroundings, WayIndex, make_plan
from actors.recall.places import MOST_LISTED
from actors.runtime import BodyError, Reason, off_loop, trying_target
from actors.skills.items.boxes import left_near
from actors.skills.travel import goto
from actors.workshop import boxes, container
from actors.world import World
from actors.world.slots import totals_of

_WORTH_THE_WALK = 96.0
_NOT_TO_BE_HAD = (Reason.UNCONFIRMED, Reason.NO_ITEM, Reason.PROTECTED, Reason.FULL)
"""Elsewhere these stop a job, but what a chest does not give can be gathered."""
_NOT_HERE = (Reason.NO_ROOM, Reason.UNSAFE, Reason.WRONG_MODE)
_MOST_BOX_FAILURES = 3


@attrs.define
class _Boxes:
    failures: int = 0


async def fetch_stored(body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str]) -> None:
    """Take what helps from our shulker boxes, then from each chest that is near, only once."""
    world = body.world
    for box in boxes.holding(world, _is_plain):
        await _unpack(body, run, ways, wanted, box)
    for chest, stored in await _chests(world, run):
        have = world.slots.totals() + world.recipes.totals()
        if useful := await off_loop(partial(_useful, ways, wanted, have, stored, world.dimension)):
            run.begin(f"fetch {', '.join(useful)} from the chest at {chest}", 1)
            with trying_target(*_NOT_TO_BE_HAD) as attempt:
                await goto.come_in_sight_of(body, chest)
                await container.take(body.naming(chest), chest, useful, only_ours=True)
            if attempt.error:
                body.progress.notes.append(attempt.error.why)
        add_to(run.state.chests, chest)


async def to_fetch(
    world: World, run: ObtainRun, ways: WayIndex, wanted: Counter[str]
) -> list[tuple[str, dict[str, int]]]:
    """What `fetch_stored` would take, and from where."""
    stores = [("our shulker box", _plain_in(box)) for box in boxes.carried(world)]
    stores += [(f"the chest at {at}", stored) for at, stored in await _chests(world, run)]
    have, taken = world.slots.totals() + world.recipes.totals(), []
    for where, stored in stores:
        if useful := await off_loop(partial(_useful, ways, wanted, have, stored, world.dimension)):
            taken.append((where, useful))
            have = have + Counter(useful)
    return taken


async def _chests(world: World, run: ObtainRun) -> list[tuple[BlockPos, Counter[str]]]:
    """Those that are near and not yet considered, and what we may take from each."""
    here, found = world.pose.position, []
    for place in await run.recall.places("chest", limit=MOST_LISTED):
        chest, stored = place.position, Counter(place.contents if place.shared else place.stored)
        near = here.distance(chest.centre) <= _WORTH_THE_WALK
        if stored and near and run.allows(world, chest) and chest not in run.state.chests:
            found.append((chest, stored))
    return found


def _is_plain(stack: Stack) -> bool:
    return not stack.is_precious


def _plain_in(box: Stack) -> Counter[str]:
    return totals_of(stack for stack in box.contents if stack and _is_plain(stack))


async def _unpack(
    body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str], box: Stack
) -> None:
    """Raises `BodyError` if we cannot take the box back, since the job would walk away from it."""
    world = body.world
    have = world.slots.totals() + world.recipes.totals()
    useful = await off_loop(partial(_useful, ways, wanted, have, _plain_in(box), world.dimension))
    if not useful or (state := run.state_of("boxes", _Boxes)).failures >= _MOST_BOX_FAILURES:
        return
    run.begin(f"fetch {', '.join(useful)} from our {box.name}", 1)
    with trying_target(*_NOT_TO_BE_HAD, *_NOT_HERE) as attempt:
        async with boxes.put_down(body, box) as at:
            moved = await container.take(body.naming(at), at, useful, only=_is_plain)
            state.failures += not moved.items
    if error := attempt.error:
        state.failures += 1
        if left_near(world):
            raise BodyError(error.why, reason=Reason.NOT_TAKEN, hint=error.hint) from error
        body.progress.notes.append(error.why)


def _useful(
    ways: WayIndex, wanted: Counter[str], have: Counter[str], stored: Counter[str], dimension: str
) -> dict[str, int]:
    """What the plan would draw from `stored`, were that carried too."""
    if stored.keys().isdisjoint(ways.behind(wanted)):
        return {}
    drawn, around = Counter[str](), Surroundings(dimension)
    for step in make_plan(ways, wanted, have + stored, around).steps:
        drawn.update(step.uses)
        drawn.subtract(step.gives)
    # Of a group, what we carry or make counts before what is stored.
    own = Counter(have)
    own.subtract(drawn)
    first = groups.allotted(ways.game, wanted, +own)
    rest = groups.allotted(ways.game, groups.lacking(ways.game, wanted, +own), stored)
    for share in (*first.values(), *rest.values()):
        drawn.update(share)
    lacking = make_plan(ways, wanted, have, around).steps
    tools = {tool.weakest for step in lacking for tool in step.way.tools}.union(ways.stations)
    drawn |= Counter({step.item: 1 for step in lacking if step.item in tools})
    return dict((drawn - have) & stored)
