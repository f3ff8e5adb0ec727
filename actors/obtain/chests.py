"""Fetching what we stored, or what is shared, if it would otherwise have to be gathered."""

from collections import Counter
from collections.abc import Container
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Stack, groups
from actors.obtain.provisions import kit_of
from actors.obtain.run import ObtainRun, add_to
from actors.planning import Surroundings, WayIndex, make_plan
from actors.recall.places import MOST_LISTED
from actors.runtime import BodyError, Reason, off_loop, trying_target
from actors.skills.items.boxes import left_near
from actors.skills.travel import goto
from actors.workshop import boxes, container
from actors.world import World
from actors.world.slots import totals_of

_WORTH_THE_WALK, _CLOSE_BY = 96.0, 32.0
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
    for chest, stored in await _chests(world, run, run.state.chests):
        if useful := await _drawn_from(stored, world, ways, wanted):
            await _take(body, run, chest, useful)
        add_to(run.state.chests, chest)


async def to_fetch(
    world: World, run: ObtainRun, ways: WayIndex, wanted: Counter[str]
) -> list[tuple[str, dict[str, int]]]:
    """What `fetch_stored` would take, and from where."""
    stores = [("our shulker box", _plain_in(box)) for box in boxes.carried(world)]
    stores += [(f"the chest at {at}", stored) for at, stored in await _chests(world, run, ())]
    fetched, taken = Counter[str](), []
    for where, stored in stores:
        if useful := await _drawn_from(stored, world, ways, wanted, fetched):
            taken.append((where, useful))
            fetched.update(useful)
    return taken


async def fetch_kit(body: Body, run: ObtainRun, have: Counter[str]) -> bool:
    """Take the gear and food that the last plan calls for. False if no chest close by has any."""
    found = await kit_to_fetch(body.world, run, have)
    for chest, items in found:
        await _take(body, run, chest, items)
        add_to(kit_of(run).chests, chest)
    return bool(found)


async def kit_to_fetch(
    world: World, run: ObtainRun, have: Counter[str]
) -> list[tuple[BlockPos, dict[str, int]]]:
    """What `fetch_kit` would take: of each group, the most lasting or nourishing."""
    game, kit, found = world.game, kit_of(run), []

    def worth(name: str) -> tuple[int, int, str]:
        item = game.items.by_name[name]
        return item.max_damage, item.nutrition, name

    short = groups.lacking(game, kit.items, have)
    for chest, stored in await _chests(world, run, kit.chests, _CLOSE_BY) if short else ():
        items = dict[str, int]()
        for group in +short:
            if names := stored.keys() & groups.members(game, group):
                best = max(names, key=worth)
                items[best] = min(short[group], stored[best])
                short[group] -= items[best]
        found += [(chest, items)] if items else []
    return found


async def _take(body: Body, run: ObtainRun, chest: BlockPos, items: dict[str, int]) -> None:
    run.begin(f"fetch {', '.join(items)} from the chest at {chest}", 1)
    with trying_target(*_NOT_TO_BE_HAD) as attempt:
        await goto.come_in_sight_of(body, chest)
        await container.take(body.naming(chest), chest, items, only_ours=True)
    if attempt.error:
        body.progress.notes.append(attempt.error.why)


async def _chests(
    world: World, run: ObtainRun, done: Container[BlockPos], within: float = _WORTH_THE_WALK
) -> list[tuple[BlockPos, Counter[str]]]:
    """Those that are near and not `done`, and what we may take from each."""
    here, found = world.pose.position, []
    for place in await run.recall.places("chest", limit=MOST_LISTED):
        chest, stored = place.position, Counter(place.contents if place.shared else place.stored)
        near = here.distance(chest.centre) <= within
        if stored and near and run.allows(world, chest) and chest not in done:
            found.append((chest, stored))
    return found


async def _drawn_from(
    stored: Counter[str],
    world: World,
    ways: WayIndex,
    wanted: Counter[str],
    fetched: Counter[str] | None = None,
) -> dict[str, int]:
    have = world.slots.totals() + world.recipes.totals() + Counter(fetched)
    return await off_loop(partial(_useful, ways, wanted, have, stored, world.dimension))


def _is_plain(stack: Stack) -> bool:
    return not stack.is_precious


def _plain_in(box: Stack) -> Counter[str]:
    return totals_of(stack for stack in box.contents if stack and _is_plain(stack))


async def _unpack(
    body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str], box: Stack
) -> None:
    """Raises `BodyError` if we cannot take the box back, since the job would walk away from it."""
    world = body.world
    useful = await _drawn_from(_plain_in(box), world, ways, wanted)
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
    if stored.keys().isdisjoint(ways.including([*ways.trips]).behind(wanted)):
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
