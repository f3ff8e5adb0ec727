"""The loop: look, plan, take one step."""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile

import attrs

from actors.body.body import Body
from actors.game import BlockPos, groups
from actors.movement import Goal
from actors.obtain import chests, danger, free_slots, methods, nights, packing, recover, stations
from actors.obtain.habitats import NETHER
from actors.obtain.method import Found, pick_up_lying
from actors.obtain.methods import method_named
from actors.obtain.planner import Planner, carried, forget_searches, lacking, ways_here
from actors.obtain.run import ObtainRun
from actors.obtain.waiting import Waiting
from actors.planning import Step, WayIndex
from actors.planning.way import OVERWORLD
from actors.runtime import BodyError, Catching, Reason, Recovery, trying_target
from actors.skills.items.boxes import fetch_left
from actors.skills.travel import dimensions, gateways, void

_MOST_IDLE_STEPS, _MOST_CROSSINGS = 6, 16
_MOST_SHORTFALLS = 16
"""Each block of a frame may take a search for lava."""
_NEAR_THE_START = 8.0


async def obtain(body: Body, items: Mapping[str, int], run: ObtainRun) -> Waiting | None:
    """None once we carry these items, groups or sets. After a wait or a cancel, call it again."""
    world, journey = body.world, run.journey
    await recover.note_death(world, run)
    while True:
        run = run.here(world)
        if journey.bound_for == world.dimension:
            journey.bound_for, journey.crossings = None, journey.crossings + 1
        if journey.bound_for:
            await _cross(body, run, journey.bound_for)
            continue
        try:
            await _work_here(body, run, groups.unpacked(world.game, items))
        except Waiting as waiting:
            return waiting.with_traceback(None)
        except BodyError as error:
            if not await _should_go_home(body, run, error):
                raise
            journey.failure = error.why, error.reason or Reason.UNOBTAINABLE, error.hint or ""
            journey.bound_for = journey.home
        if not journey.bound_for:
            return None


async def _work_here(body: Body, run: ObtainRun, wanted: Counter[str]) -> None:
    """Until all is done, or we are bound for another dimension."""
    world, journey = body.world, run.journey
    run.origin(world)
    with danger.noting_perils(world, run):
        # First, because what we fetch may be the user's, and must not count as our rubble.
        was_fetching = journey.grave_in == world.dimension
        await recover.fetch_dropped(body, run)
        if was_fetching and not recover.has_gear(world):
            journey.bound_for = OVERWORLD
            return
        await fetch_left(body)
        if journey.failure and world.dimension == journey.home:
            await _walk_back(body, run)
            (why, reason, hint), journey.failure, journey.crossings = journey.failure, None, 0
            raise BodyError(why, reason=reason, hint=hint)
        with free_slots.at_work(world, run):
            await _take_steps(body, run, wanted)


async def _cross(body: Body, run: ObtainRun, dimension: str) -> None:
    """A reflex or a restart does not end the trip, or a meal on the way would send us hunting."""
    world, journey = body.world, run.journey
    run.report(f"go to {dimension}", run.state.done, run.state.steps)
    near = journey.start if dimension == journey.home else None
    try:
        with free_slots.at_work(world, run):
            await dimensions.enter(body, dimension, near, build=not journey.grave_in)
    except BodyError as error:
        if error.recovery is not Recovery.INTERRUPTED:
            journey.bound_for = journey.grave_in = journey.failure = None
        # What the portal takes may have been used up on the way, which the next plan makes good.
        is_short = error.reason in (Reason.NO_ITEM, Reason.INCOMPLETE, Reason.GONE)
        journey.shortfalls = (journey.shortfalls + is_short) % _MOST_SHORTFALLS
        if not (is_short and journey.shortfalls):
            raise


async def _should_go_home(body: Body, run: ObtainRun, error: BodyError) -> bool:
    """A job that is about to block does not leave the bot in another dimension."""
    home = run.journey.home
    if run.stays or body.world.dimension == home or error.recovery is not Recovery.GIVE_UP:
        return False
    return not run.journey.failure and (await dimensions.route(body.world, home)).is_known


async def _walk_back(body: Body, run: ObtainRun) -> None:
    """After a trip, to where the job began."""
    start = run.journey.start
    if start and (run.journey.crossings or _is_beyond_a_gateway(body, run, start)):
        run.report(f"going back to {start}", run.state.done, run.state.steps)
        with trying_target() as attempt:
            await gateways.head_for(body, start)
            await body.travel([Goal.near(start.centre, _NEAR_THE_START, 3.0, 3.0)])
        if attempt.error:
            body.progress.notes.append(f"could not get back to {start}: {attempt.error.why}")


def _is_beyond_a_gateway(body: Body, run: ObtainRun, start: BlockPos) -> bool:
    return not run.stays and void.is_outer(body.world) and not void.is_outer(body.world, start)


async def _take_steps(body: Body, run: ObtainRun, wanted: Counter[str]) -> None:
    world, journey, idle = body.world, run.journey, 0
    await nights.resume(body, run)
    # An interrupted dig or a reflex's kill may have left what we would now go and search for.
    await pick_up_lying(body, run, run.state.needed)
    while not journey.bound_for:
        for method in methods.METHODS:
            await method.collect(body, run)
        ways = await ways_here(world, run, wanted)
        if lacking(world, wanted):
            await chests.fetch_stored(body, run, ways, wanted)
        if not lacking(world, wanted) and (run.stays or world.dimension == journey.home):
            await stations.pack_up(body, run, ways.stations)
            await _walk_back(body, run)
            # The way may have used some up as scaffolds.
            if not lacking(world, wanted):
                return
        if await _must_restock(body, run):
            await stations.pack_up(body, run, ways.stations)
            journey.bound_for = OVERWORLD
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


async def _must_restock(body: Body, run: ObtainRun) -> bool:
    """Nothing to eat grows in the Nether or the End."""
    world, journey = body.world, run.journey
    is_away = world.dimension != journey.home == OVERWORLD and not run.stays
    if not (is_away and packing.is_starving(world) and journey.crossings < _MOST_CROSSINGS):
        return False
    return world.dimension == NETHER and (await dimensions.route(world, OVERWORLD)).is_known


async def _take_step(body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str]) -> None:
    planner = Planner(body, run, ways, wanted, may_ride=body.rules.ride)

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
    here = (each for each in steps if each.dimension == body.world.dimension)
    run.state.fights = any(danger.is_a_fight(body.world, each.way) for each in here)
    step, method = steps[0], method_named(steps[0].way.method)
    run.begin(("" if can_begin else "searching, to ") + str(step), len(steps))
    if step.way.destination:
        await stations.pack_up(body, run, ways.stations)
        _check_crossings(run, step)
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


def _check_crossings(run: ObtainRun, step: Step) -> None:
    journey = run.journey
    if journey.crossings >= _MOST_CROSSINGS and step.way.destination != journey.home:
        journey.crossings = 1
        raise BodyError(
            f"we have been through portals {_MOST_CROSSINGS} times, and still lack something",
            reason=Reason.UNOBTAINABLE,
            hint="give the bot food, gear and blocks, then ask again",
        )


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
