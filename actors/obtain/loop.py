"""The loop: look, plan, take one step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import attrs

from actors.body.body import Body
from actors.game import BlockPos, Item
from actors.gate import Land
from actors.movement import Goal
from actors.movement.trip import NO_ROUTE
from actors.obtain import (
    camp,
    chests,
    danger,
    free_slots,
    gathering,
    outdoors,
    prospecting,
    recover,
    sighting,
    supplies,
)
from actors.obtain.run import ORIGIN, SHUNNED, SPARED, ObtainRun
from actors.planning import TABLE, Craft, Hunt, ItemPlan, Mine, Smelt, Surroundings, make_plan
from actors.runtime import BodyError, Reason, off_loop
from actors.skills.combat import hunt
from actors.skills.travel.explore import Search, explore
from actors.world import World
from actors.world.slots import CHEST, FEET, HEAD, LEGS

_SEARCH_RADIUS = 320
_MOST_IDLE_STEPS = 6


@attrs.frozen
class _Outlook:
    plan: ItemPlan
    in_sight: bool
    """Whether the first step can begin without a search."""


def preview(world: World, item: Item, count: int) -> ItemPlan:
    """The plan from what we carry, before any look around."""
    around = Surroundings(world.dimension)
    return make_plan(world.game, {item.name: count}, world.slots.totals(), around)


async def obtain(body: Body, item: Item, count: int, run: ObtainRun) -> int:
    """Return how many we carry, once that is `count`. After a cancel, call it again to go on."""
    world = body.world
    run.memo.setdefault(ORIGIN, list(world.pose.position.cell))
    with danger.noting_perils(world, run):
        # First, because what we fetch may be the user's, and must not count as our rubble.
        await recover.fetch_dropped(body, run)
        with free_slots.at_work(world, run):
            await _pursue(body, item, count, run)
    return _carried(world)[item.name]


async def _pursue(body: Body, item: Item, count: int, run: ObtainRun) -> None:
    world, idle = body.world, 0
    while True:
        await camp.finish_smelting(body, run)
        if _carried(world)[item.name] < count:
            await chests.fetch_stored(body, {item.name: count}, run)
        if _carried(world)[item.name] >= count:
            await camp.pack_up(body, run)
            # The way to a station may have used some up as scaffolds.
            if _carried(world)[item.name] >= count:
                return
        before = world.slots.totals(), len(body.progress.dug), world.pose.position.cell.chunk
        await _take_step(body, {item.name: count}, run)
        after = world.slots.totals(), len(body.progress.dug), world.pose.position.cell.chunk
        idle = idle + 1 if after == before else 0
        if idle > _MOST_IDLE_STEPS:
            raise BodyError(
                f"we get no further with: {run.memo.get('step')}",
                reason=Reason.STUCK,
                hint="look around with mc_query; mc_move elsewhere, then mc_task resume",
            )
        await body.motor.tick()


def _carried(world: World) -> Counter[str]:
    """Armour counts even once a reflex has put it on."""
    return world.slots.totals() + Counter(
        stack.name for _, stack in world.slots.stacks((HEAD, CHEST, LEGS, FEET))
    )


async def _take_step(body: Body, wanted: Mapping[str, int], run: ObtainRun) -> None:
    outlook = await _look(body, wanted, run)
    if not (plan := outlook.plan).steps:
        return
    step = plan.steps[0]
    run.begin(("" if outlook.in_sight else "searching, to ") + str(step), len(plan.steps))
    if isinstance(step, Craft | Smelt):
        await _work_at_camp(body, plan, run)
        return
    await camp.pack_up(body, run)
    if isinstance(step, Mine) and step.tool:
        await outdoors.step_outside(body)
    if not outlook.in_sight:
        await _search(body, step, wanted, run)
    elif isinstance(step, Mine):
        await gathering.mine(body, step, run)
    else:
        await gathering.hunt(body, step, run)


async def _work_at_camp(body: Body, plan: ItemPlan, run: ObtainRun) -> None:
    await free_slots.make_room(body, run)
    try:
        if isinstance(step := plan.steps[0], Smelt):
            await camp.smelt(body, step, run)
        else:
            await camp.craft(body, _crafts_in_one_go(plan), run)
    except BodyError as error:
        # The walk there may have used an ingredient up, which the next plan makes good.
        if error.reason != Reason.NO_ITEM:
            raise


def _crafts_in_one_go(plan: ItemPlan) -> Sequence[Craft]:
    """Up to the next other kind of step, or to the table that the rest is made on."""
    crafts: list[Craft] = []
    for step in plan.steps:
        if not isinstance(step, Craft):
            break
        crafts.append(step)
        if step.item == TABLE:
            break
    return crafts


async def _look(body: Body, wanted: Mapping[str, int], run: ObtainRun) -> _Outlook:
    world = body.world
    seen = await sighting.nearest_sources(world, [*wanted, "stick", *supplies.MEALS])
    stations = await camp.stations_at_hand(body, run)
    while True:
        around = Surroundings(world.dimension, seen, stations, looked=True)
        plan = await _provisioned_plan(world, wanted, around, run)
        step = plan.steps[0] if plan.steps else None  # We may just have picked it up.
        if isinstance(step, Mine):
            in_sight = bool(await sighting.targets_for(world, step, run))
        elif isinstance(step, Hunt):
            mobs = hunt.prey(world, step.names)
            in_sight = any(run.allows(world, mob.position.cell) for mob in mobs)
        else:
            return _Outlook(plan, True)
        # The only spruce near may be a house, and then oak is the better choice.
        if in_sight or seen.keys().isdisjoint(step.names):
            return _Outlook(plan, in_sight)
        seen = {name: distance for name, distance in seen.items() if name not in step.names}


async def _provisioned_plan(
    world: World, wanted: Mapping[str, int], around: Surroundings, run: ObtainRun
) -> ItemPlan:
    have, needed = _carried(world), set(wanted)
    # A precious bow or rod is no ingredient.
    for _, stack in world.slots.stacks():
        if stack.is_precious and not stack.item.tool and stack.name not in wanted:
            have[stack.name] = world.slots.materials()[stack.name]
    have = +have

    async def plan_for(items: Mapping[str, int]) -> ItemPlan:
        plan = await off_loop(partial(make_plan, world.game, items, have, around))
        if silken := _silken_in_the_way(world, plan):
            stock = have - silken
            plan = await off_loop(partial(make_plan, world.game, items, stock, around))
        # A detour for a pickaxe must not make rubble of what the main plan needs.
        needed.update(name for step in plan.steps for name in (step.item, *step.uses))
        run.memo[free_slots.NEEDED] = sorted(needed)
        return plan

    plan = await plan_for(wanted)
    if plan.shortages:
        raise BodyError(
            "it cannot be obtained here: " + "; ".join(map(str, plan.shortages[:4])),
            reason=Reason.UNOBTAINABLE,
            hint="get what is missing by other means, then ask again",
        )
    world.limits.check_plan(len(plan.steps))
    step = plan.steps[0] if plan.steps else None
    if isinstance(step, Mine) and not supplies.has_digger(world, step):
        return await plan_for({supplies.DIGGER: have[supplies.DIGGER] + 1})
    if supplies.is_expedition(world, plan):
        provisions = supplies.provisions(world, around, run)
        return await plan_for(Counter(provisions) | Counter(wanted))
    return plan


def _silken_in_the_way(world: World, plan: ItemPlan) -> Counter[str]:
    """Our Silk Touch tools, if the plan mines something that they would not give."""
    stacks = [s for _, s in world.slots.stacks() if not s.is_about_to_break]
    silken = Counter(stack.name for stack in stacks if "silk_touch" in stack.enchantments)
    drops = world.game.drops
    spoilt = any(
        found.needs == "silk_touch" and found.item != step.item
        for step in plan.steps
        if silken and isinstance(step, Mine)
        for found in drops.of_block(step.names[0])
    )
    return silken if spoilt else Counter()


async def _search(body: Body, step: Mine | Hunt, wanted: Mapping[str, int], run: ObtainRun) -> None:
    if isinstance(step, Mine):
        if await _revisit(body, step, run):
            return
        if (depth := gathering.depth_of(body, step)) is not None:
            await prospecting.prospect(body, step, depth, run)
            return

    kept: BodyError | None = None

    async def can_begin() -> bool | None:
        nonlocal kept
        if isinstance(step, Hunt) and kept is None:
            kept = hunt.only_kept(body.world, step.names)
        return (await _look(body, wanted, run)).in_sight or None

    centre = BlockPos(*run.memo[ORIGIN])
    radius = int(min(_SEARCH_RADIUS, body.world.limits.max_action_distance))
    memo = run.memo.setdefault("searches", {}) or Search()
    if not await explore(body, centre, radius, can_begin, memo):
        # Asked again, it sets out from wherever we are by then.
        del run.memo["searches"], run.memo[ORIGIN]
        if isinstance(step, Mine) and (spared := run.memo.pop(SPARED, {}).get(step.item)):
            raise BodyError(spared, reason=Reason.NOT_OURS, hint=Land.ADVICE)
        raise kept or BodyError(
            f"we found no {step.names[0]} within {radius} blocks of {centre}",
            reason=Reason.NOT_FOUND,
            hint="mc_goal goto another biome, then ask again",
        )


async def _revisit(body: Body, step: Mine, run: ObtainRun) -> bool:
    """Head for where we once saw some, until it is in sight. False if we remember none."""
    terrain, shunned = body.world.terrain, run.cells(SHUNNED)
    remembered = await run.blocks_seen(step.names)
    remembered = [cell for cell in remembered if run.allows(body.world, cell)]
    cell = next((c for c in remembered if c not in shunned and not terrain.is_loaded(c)), None)
    if cell is None:
        return False
    try:
        goal = Goal.near(cell.centre, 16.0, 512.0, 512.0)
        await body.travel_until(lambda: terrain.is_loaded(cell), [goal])
    except BodyError as error:
        if error.reason not in NO_ROUTE:
            raise
        run.add(SHUNNED, cell)
    return True
