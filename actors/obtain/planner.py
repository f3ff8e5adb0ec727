"""Looking around, and planning from what shows. The job and its dry run both do it here."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import partial

import attrs

from actors.body.body import BodyParts
from actors.game import groups
from actors.game.recipes import Cooking, Cutting, Recipe
from actors.obtain import methods, orders, provisions, stations, supplies
from actors.obtain.danger import is_a_fight
from actors.obtain.methods import method_named, ways_of
from actors.obtain.run import ObtainRun
from actors.planning import ItemPlan, Step, Surroundings, Way, WayIndex, make_plan, marked_totals
from actors.runtime import off_loop
from actors.world import World
from actors.world.slots import CHEST, FEET, HEAD, LEGS

_PEACEFUL = "only monsters drop it, and the difficulty is peaceful"
_SEARCHED = "our search of the land showed none"


@attrs.define
class _Search:
    in_vain: float = 0.0
    """The `Habitat.seconds` of what we could not find. That search was for all as rare, too."""


def forget_searches(run: ObtainRun) -> None:
    run.state_of("search", _Search).in_vain = 0.0


def carried(world: World, wanted: Collection[str] = ()) -> Counter[str]:
    """Armour counts even once a reflex has put it on. Of orders, those that are `wanted` count."""
    worn = [stack for _, stack in world.slots.stacks((HEAD, CHEST, LEGS, FEET))]
    products = world.recipes.totals() + world.recipes.totals(worn)
    own = [stack for _, stack in world.slots.stacks() if not world.slots.is_only_anothers(stack)]
    products += Counter({**marked_totals((*own, *worn)), **orders.totals(world, wanted)})
    totals = world.slots.totals() + Counter(stack.name for stack in worn) + products
    # These are all precious, but no plan uses one up.
    return totals | Counter({orders.BOOK: world.slots.owned()[orders.BOOK]})


def lacking(world: World, items: Mapping[str, int]) -> Counter[str]:
    return groups.lacking(world.game, groups.unpacked(world.game, items), carried(world, items))


async def ways_here(world: World, run: ObtainRun, wanted: Mapping[str, int]) -> WayIndex:
    run.state.wanted = dict(wanted)
    offers = [way for method in methods.METHODS for way in method.offers(world, run)]
    await world.recipes.caught_up()
    ways = ways_of(world.game)
    if differing := run.state.differing:
        ways = ways.without(
            lambda way: (
                isinstance(way.detail, Recipe | Cooking | Cutting)
                and way.detail.signature in differing
            )
        )
    return ways.including(offers)


@attrs.frozen
class Planner:
    parts: BodyParts
    run: ObtainRun
    ways: WayIndex
    wanted: Counter[str]
    fetched: Counter[str] = attrs.Factory(Counter)
    """What a dry run counts as carried besides."""

    async def look(self) -> tuple[ItemPlan, bool]:
        """The plan from here, and whether its first step can begin without a search."""
        world, ways, seen = self.parts.world, self.ways, dict[str, float]()
        items = ways.behind([*self.wanted, *provisions.ITEMS])
        useful = [way for item in items for way in ways.to(item)]
        for method in methods.METHODS:
            if sourced := [way for way in useful if way.source and way.method == method.name]:
                seen |= await method.nearest(world, sourced)
        at_hand = await stations.at_hand(self.parts, self.run, ways.stations)
        at_hand |= world.slots.totals().keys() & ways.stations
        closed = self._closed(useful)
        while True:
            around = Surroundings(world.dimension, seen, at_hand, looked=True, closed=closed)
            plan = await self._provisioned(around)
            # With no steps, we have just picked it up.
            if plan.shortages or not plan.steps:
                return plan, True
            first = plan.steps[0]
            if await method_named(first.way.method).can_begin(world, self.run, first):
                return plan, True
            if seen.keys().isdisjoint(first.sources):
                return plan, False
            # The only spruce near may be a house, and then oak is the better choice.
            seen = {name: far for name, far in seen.items() if name not in first.sources}

    async def can_do_without(self, step: Step) -> bool:
        """After a search in vain, whether another plan needs nothing so rare on the land."""
        search, habitat = self.run.state_of("search", _Search), step.way.habitat
        if habitat and habitat.depth is None and not search.in_vain:
            search.in_vain = habitat.seconds
            plan, _ = await self.look()
            if not plan.shortages and all(s.way.source != step.way.source for s in plan.steps):
                return True
        forget_searches(self.run)
        return False

    def _closed(self, ways: Iterable[Way]) -> dict[str, str]:
        """The sources that are not worth a search, and why."""
        world, closed = self.parts.world, dict[str, str]()
        in_vain = self.run.state_of("search", _Search).in_vain
        for way in ways:
            if not (way.source and way.habitat and way.habitat.dimension == world.dimension):
                continue
            if is_a_fight(world, way):
                closed |= {way.source: _PEACEFUL} if world.sky.is_peaceful else {}
            elif way.habitat.depth is None and 0 < in_vain <= way.habitat.seconds:
                closed[way.source] = _SEARCHED
        return closed

    async def _provisioned(self, around: Surroundings) -> ItemPlan:
        """For what is wanted, after what that calls for. Supplies never make a plan impossible."""
        world, wanted = self.parts.world, self.wanted
        needed = {item for name in wanted for item in groups.members(world.game, name)}
        have = carried(world, wanted)
        # A precious bow or rod is no ingredient.
        for _, stack in world.slots.stacks():
            if stack.is_precious and not stack.item.is_tool and stack.name not in needed:
                have[stack.name] = world.slots.materials()[stack.name]
        # A table that we put down is taken along again, so a second one is not wanted.
        have += self.fetched + Counter(stations.put_down(world, self.run) & needed)

        async def plan_for(items: Mapping[str, int]) -> ItemPlan:
            plan_with = partial(make_plan, self.ways, items, around=around)
            plan = await off_loop(partial(plan_with, have))
            if unfit := supplies.unfit_tools(world, plan):
                plan = await off_loop(partial(plan_with, have - unfit))
            if stand_ins := supplies.stand_ins(world, plan, items):
                plan = await off_loop(partial(plan_with, have - unfit + stand_ins))
            # A detour for a pickaxe must not make rubble of what the main plan needs.
            needed.update(name for step in plan.steps for name in (step.item, *step.uses))
            self.run.state.needed = sorted(needed)
            return plan

        plan = await plan_for(wanted)
        if plan.shortages or not plan.steps:
            return plan
        world.limits.check_plan(len(plan.steps))
        if supplies.has_digger(world, plan.steps[0]):
            extras = provisions.Provisions(world, self.run, self.ways, around, have)
            if also := await extras.called_for_by(plan):
                provisioned = await plan_for(Counter(also) | wanted)
                plan = plan if provisioned.shortages else provisioned
        # Also when it is the supplies that take tunnels, since no digging begins without one.
        if not supplies.has_digger(world, plan.steps[0]):
            detour = await plan_for({supplies.DIGGER: have[supplies.DIGGER] + 1})
            return plan if detour.shortages else detour
        return plan
