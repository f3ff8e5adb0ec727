"""The loop: look, plan, take one step."""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile

import attrs

from actors.body.body import Body
from actors.game import BlockPos, groups
from actors.obtain import chests, danger, free_slots, methods, nights, recover, stations
from actors.obtain.method import Found, pick_up_lying
from actors.obtain.methods import method_named
from actors.obtain.planner import Planner, carried, forget_searches, lacking, ways_here
from actors.obtain.run import ObtainRun
from actors.obtain.waiting import Waiting
from actors.planning import Step, WayIndex
from actors.runtime import BodyError, Catching, Reason
from actors.skills.items.boxes import fetch_left

_MOST_IDLE_STEPS = 6


async def obtain(body: Body, items: Mapping[str, int], run: ObtainRun) -> Waiting | None:
    """None once we carry these items, groups or sets. After a wait or a cancel, call it again."""
    world = body.world
    run.origin(world)
    with danger.noting_perils(world, run):
        # First, because what we fetch may be the user's, and must not count as our rubble.
        await recover.fetch_dropped(body, run)
        await fetch_left(body)
        with free_slots.at_work(world, run):
            try:
                await _take_steps(body, run, groups.unpacked(world.game, items))
            except Waiting as waiting:
                return waiting.with_traceback(None)
    return None


async def _take_steps(body: Body, run: ObtainRun, wanted: Counter[str]) -> None:
    world, idle = body.world, 0
    await nights.resume(body, run)
    # An interrupted dig or a reflex's kill may have left what we would now go and search for.
    await pick_up_lying(body, run, run.state.needed)
    while True:
        for method in methods.METHODS:
            await method.collect(body, run)
        ways = await ways_here(world, run, wanted)
        if lacking(world, wanted):
            await chests.fetch_stored(body, run, ways, wanted)
        if not lacking(world, wanted):
            await stations.pack_up(body, run, ways.stations)
            # The way to a station may have used some up as scaffolds.
            if not lacking(world, wanted):
                return
        before = world.slots.totals(), len(body.progress.dug), world.pose.position.cell.chunk
        await _take_step(body, run, ways, wanted)
        after = world.slots.totals(), len(body.progress.dug), world.pose.position.cell.chunk
        idle = idle + 1 if after == before else 0
        if idle > _MOST_IDLE_STEPS:
            raise BodyError(
                f"we get no further with: {run.state.step}",
                reason=Reason.STUCK,
                hint="look around, or move elsewhere",
            )
        await body.motor.tick()


async def _take_step(body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str]) -> None:
    planner = Planner(body, run, ways, wanted)

    def pit_for(step: Step, *, can_begin: bool) -> BlockPos | None:
        is_long = not can_begin and nights.is_long_search(body.world, run, step)
        return nights.spot(body, run, is_long=is_long)

    async def found() -> bool:
        if pit_for(step, can_begin=False):
            return True
        # A long search makes growing the better way.
        now = await ways_here(body.world, run, wanted)
        return (await _look(attrs.evolve(planner, ways=now)))[1]

    steps, can_begin = await _look(planner)
    if not steps:
        await stations.pack_up(body, run, ways.stations)  # One of them may be what is wanted.
        return
    if await chests.fetch_kit(body, run, carried(body.world)):
        return
    run.state.fights = any(danger.is_a_fight(body.world, each.way) for each in steps)
    step, method = steps[0], method_named(steps[0].way.method)
    run.begin(("" if can_begin else "searching, to ") + str(step), len(steps))
    if step.way.source:
        await stations.pack_up(body, run, ways.stations)
        if lid := pit_for(step, can_begin=can_begin):
            await nights.spend(body, run, lid)
            return
        await danger.get_ready(body, run)
    if not can_begin:
        await _search(body, planner, step, found)
        return
    if step.uses:
        await free_slots.make_room(body, run)
    # The way there may use an ingredient or a tool up, which the next plan makes good.
    with Catching(Reason.NO_ITEM) if step.uses or step.way.tools else Catching():
        await method.perform(body, run, [*takewhile(lambda s: s.way.method == method.name, steps)])


async def _search(body: Body, planner: Planner, step: Step, found: Found) -> None:
    """Raises `BodyError` if it finds nothing, and no other way is left."""
    run = planner.run
    origin = run.origin(body.world)
    with Catching(Reason.NOT_FOUND) as search:
        await method_named(step.way.method).search(body, run, step, found)
    if error := search.error:
        # A job that blocks sets out anew, but another way must keep to the same range.
        anew, run.state.origin = run.state.origin, origin
        if not await planner.can_do_without(step):
            run.state.origin = anew
            raise error
        body.progress.notes.append(f"{error.why}, so we took another way")


async def _look(planner: Planner) -> tuple[tuple[Step, ...], bool]:
    """The steps from here, and whether the first can begin without a search."""
    (plan, can_begin), state = await planner.look(), planner.run.state
    if plan.shortages:
        # Asked again, it tries them again: a locked recipe may have been unlocked by then.
        causes, state.differing = list(state.differing.values())[-2:], {}
        forget_searches(planner.run)
        raise BodyError(
            "it cannot be obtained here: " + "; ".join(map(str, (*causes, *plan.shortages[:4]))),
            reason=Reason.UNOBTAINABLE,
            hint="get what is missing by other means, then ask again",
        )
    return plan.steps, can_begin
