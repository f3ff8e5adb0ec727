"""The loop: look, plan, take one step."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from itertools import takewhile

from actors.body.body import Body
from actors.game import groups
from actors.game.recipes import Cooking, Recipe
from actors.obtain import chests, danger, free_slots, methods, recover, stations, supplies
from actors.obtain.methods import method_named, ways_of
from actors.obtain.run import ObtainRun
from actors.planning import ItemPlan, Step, Surroundings, WayIndex, make_plan, marked_totals
from actors.runtime import BodyError, Catching, Reason, off_loop
from actors.skills.items.boxes import fetch_left
from actors.world import World
from actors.world.slots import CHEST, FEET, HEAD, LEGS

_MOST_IDLE_STEPS = 6
_FAR_BLOCKS = 1000.0


def preview(world: World, items: Mapping[str, int]) -> tuple[dict[str, int], ItemPlan]:
    """What we would take from our shulker boxes, and the plan then, before any look around."""
    # Only that look can tell whether a mod's ore is to be had.
    hoped = dict.fromkeys((each.source for each in world.game.mods.drops), _FAR_BLOCKS)
    around = Surroundings(world.dimension, hoped)
    ways, wanted, have = ways_of(world.game), groups.unpacked(world.game, items), carried(world)
    unpacked = chests.in_boxes(world, ways, wanted, have) if lacking(world, wanted) else {}
    return unpacked, make_plan(ways, wanted, have + Counter(unpacked), around)


async def obtain(body: Body, items: Mapping[str, int], run: ObtainRun) -> None:
    """Return once we carry these items, groups or sets. After a cancel, call it again to go on."""
    world = body.world
    run.origin(world)
    with danger.noting_perils(world, run):
        # First, because what we fetch may be the user's, and must not count as our rubble.
        await recover.fetch_dropped(body, run)
        await fetch_left(body)
        with free_slots.at_work(world, run):
            await _take_steps(body, run, groups.unpacked(world.game, items))


def lacking(world: World, items: Mapping[str, int]) -> Counter[str]:
    return groups.lacking(world.game, groups.unpacked(world.game, items), carried(world))


async def _take_steps(body: Body, run: ObtainRun, wanted: Counter[str]) -> None:
    world, idle = body.world, 0
    while True:
        for method in methods.METHODS:
            await method.collect(body, run)
        offers = [way for method in methods.METHODS for way in method.offers(world, run)]
        await world.recipes.caught_up()
        ways = _trusted(ways_of(world.game), run).including(offers)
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


def _trusted(ways: WayIndex, run: ObtainRun) -> WayIndex:
    if not (differing := run.state.differing):
        return ways
    return ways.without(
        lambda way: isinstance(way.detail, Recipe | Cooking) and way.detail.signature in differing
    )


def carried(world: World) -> Counter[str]:
    """Armour counts even once a reflex has put it on."""
    worn = [stack for _, stack in world.slots.stacks((HEAD, CHEST, LEGS, FEET))]
    products = world.recipes.totals() + world.recipes.totals(worn)
    own = [stack for _, stack in world.slots.stacks() if not world.slots.is_only_anothers(stack)]
    products += marked_totals((*own, *worn))
    return world.slots.totals() + Counter(stack.name for stack in worn) + products


async def _take_step(body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str]) -> None:
    async def found() -> bool:
        return (await _look(body, run, ways, wanted))[1]

    steps, can_begin = await _look(body, run, ways, wanted)
    if not steps:
        return
    step, method = steps[0], method_named(steps[0].way.method)
    run.begin(("" if can_begin else "searching, to ") + str(step), len(steps))
    if step.way.source:
        await stations.pack_up(body, run, ways.stations)
    if not can_begin:
        await method.search(body, run, step, found)
        return
    if step.uses:
        await free_slots.make_room(body, run)
    # The way there may use an ingredient or a tool up, which the next plan makes good.
    with Catching(Reason.NO_ITEM) if step.uses or step.way.tools else Catching():
        await method.perform(body, run, [*takewhile(lambda s: s.way.method == method.name, steps)])


async def _look(
    body: Body, run: ObtainRun, ways: WayIndex, wanted: Counter[str]
) -> tuple[tuple[Step, ...], bool]:
    """The steps from here, and whether the first can begin without a search."""
    world, seen = body.world, dict[str, float]()
    useful = [way for item in ways.behind([*wanted, *supplies.ITEMS]) for way in ways.to(item)]
    for method in methods.METHODS:
        if sourced := [way for way in useful if way.source and way.method == method.name]:
            seen |= await method.nearest(world, sourced)
    at_hand = await stations.at_hand(body, run, ways.stations)
    while True:
        around = Surroundings(world.dimension, seen, at_hand, looked=True)
        steps = (await _provisioned_plan(world, run, ways, wanted, around)).steps
        # With no steps, we have just picked it up.
        if not steps or await method_named(steps[0].way.method).can_begin(world, run, steps[0]):
            return steps, True
        if seen.keys().isdisjoint(steps[0].sources):
            return steps, False
        # The only spruce near may be a house, and then oak is the better choice.
        seen = {name: distance for name, distance in seen.items() if name not in steps[0].sources}


async def _provisioned_plan(
    world: World, run: ObtainRun, ways: WayIndex, wanted: Counter[str], around: Surroundings
) -> ItemPlan:
    have = carried(world)
    needed = {item for name in wanted for item in groups.members(world.game, name)}
    # A precious bow or rod is no ingredient.
    for _, stack in world.slots.stacks():
        if stack.is_precious and not stack.item.is_tool and stack.name not in needed:
            have[stack.name] = world.slots.materials()[stack.name]
    have = +have

    async def plan_for(items: Mapping[str, int]) -> ItemPlan:
        plan = await off_loop(partial(make_plan, ways, items, have, around))
        if unfit := supplies.unfit_tools(world, plan):
            plan = await off_loop(partial(make_plan, ways, items, have - unfit, around))
        if stand_ins := supplies.stand_ins(world, plan, items):
            plan = await off_loop(partial(make_plan, ways, items, have - unfit + stand_ins, around))
        # A detour for a pickaxe must not make rubble of what the main plan needs.
        needed.update(name for step in plan.steps for name in (step.item, *step.uses))
        run.state.needed = sorted(needed)
        return plan

    plan = await plan_for(wanted)
    if plan.shortages:
        # Asked again, it tries them again: a locked recipe may have been unlocked by then.
        causes, run.state.differing = list(run.state.differing.values())[-2:], {}
        raise BodyError(
            "it cannot be obtained here: " + "; ".join(map(str, (*causes, *plan.shortages[:4]))),
            reason=Reason.UNOBTAINABLE,
            hint="get what is missing by other means, then ask again",
        )
    world.limits.check_plan(len(plan.steps))
    if plan.steps and not supplies.has_digger(world, plan.steps[0]):
        detour = await plan_for({supplies.DIGGER: have[supplies.DIGGER] + 1})
        if not detour.shortages:
            return detour
    if any(supplies.takes_tunnels(world, step) for step in plan.steps):
        return await plan_for(Counter(supplies.provisions(world, run, ways, around)) | wanted)
    return plan
