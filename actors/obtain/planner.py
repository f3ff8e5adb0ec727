"""Looking around, and planning from what shows. The job and its dry run both do it here."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from itertools import takewhile

import attrs

from actors.body.body import BodyParts
from actors.game import groups
from actors.game.recipes import Cooking, Cutting, Recipe
from actors.gate.mobs import is_monster
from actors.obtain import habitats, methods, orders, packing, provisions, stations, supplies
from actors.obtain.danger import is_a_fight
from actors.obtain.habitats import NETHER
from actors.obtain.journey import WITCH, trips
from actors.obtain.methods import method_named, ways_of
from actors.obtain.run import ObtainRun
from actors.planning import ItemPlan, Step, Surroundings, Way, WayIndex, make_plan, marked_totals
from actors.planning.way import OVERWORLD, TABLE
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


def _wood_kept(
    world: World, wanted: Mapping[str, int], plan: ItemPlan, have: Counter[str]
) -> dict[str, int]:
    """What we carry of the kinds of wood that no other will do for. Any makes a tool's handle."""
    named, tags = Counter(wanted), world.game.item_tags
    for step in plan.steps:
        is_sawn = step.item in named and step.item in tags["planks"]
        named.update(
            {n: c for n, c in step.uses.items() if is_sawn or frozenset({n}) in step.way.consumes}
        )
    return {name: n for name, n in (named & have).items() if name in tags["planks"] | tags["logs"]}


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
    return ways.including(offers).with_trips(await trips(world, run, wanted))


@attrs.frozen
class Planner:
    parts: BodyParts
    run: ObtainRun
    ways: WayIndex
    wanted: Counter[str]
    fetched: Counter[str] = attrs.Factory(Counter)
    """What a dry run counts as carried besides."""
    may_ride: bool = False

    async def look(self) -> tuple[ItemPlan, bool]:
        """The plan from here, and whether its first step can begin without a search."""
        journey = self.run.journey
        was_planned = journey.is_planned
        plan, can_begin = await self._look(travels=was_planned)
        journey.is_planned = bool(plan.destinations)
        if journey.is_planned and not was_planned:
            return await self._look(travels=True)
        return plan, can_begin

    async def _look(self, *, travels: bool) -> tuple[ItemPlan, bool]:
        world, ways, seen = self.parts.world, self.ways, dict[str, float]()
        if travels:
            ways = ways.including([*ways.trips])
        items = ways.behind([*self.wanted, *provisions.ITEMS, *(packing.ITEMS if travels else ())])
        useful = [way for item in items for way in ways.to(item)]
        for method in methods.METHODS:
            if sourced := [way for way in useful if way.source and way.method == method.name]:
                seen |= await method.nearest(world, sourced)
        at_hand = await stations.at_hand(self.parts, self.run, ways.stations)
        at_hand |= world.slots.totals().keys() & ways.stations
        closed = self._closed(useful, travels=travels)
        home = None if self.run.stays else self.run.journey.home or None
        while True:
            around = Surroundings(
                world.dimension, seen, at_hand, looked=True, closed=closed, home=home
            )
            plan = await self._provisioned(around)
            # With no steps, we have just picked it up.
            if plan.shortages or not plan.steps:
                return plan, True
            if strays := await self._not_to_be_had(plan):
                seen = {name: far for name, far in seen.items() if name not in strays}
                continue
            first = plan.steps[0]
            if await method_named(first.way.method).can_begin(world, self.run, first):
                return plan, True
            if seen.keys().isdisjoint(first.sources):
                return plan, False
            # The only spruce near may be a house, and then oak is the better choice.
            seen = {name: far for name, far in seen.items() if name not in first.sources}

    async def _not_to_be_had(self, plan: ItemPlan) -> set[str]:
        """Another dimension's blocks that show here, but are somebody's: they save no trip."""
        world, strays = self.parts.world, set[str]()
        for step in plan.steps:
            habitat, method = step.way.habitat, method_named(step.way.method)
            is_stray = habitat and habitat.dimension != world.dimension == step.dimension
            if is_stray and not await method.can_begin(world, self.run, step):
                strays.update(step.sources, [step.way.source or ""])
        return strays

    async def can_do_without(self, step: Step) -> bool:
        """After a search in vain, whether another plan needs nothing so rare on the land.

        That is no reason for a trip. With one ahead, we may leave without some of the supplies.
        """
        search, habitat = self.run.state_of("search", _Search), step.way.habitat
        if (journey := self.run.journey).is_planned:
            unfound, journey.unfound = journey.unfound, [*journey.unfound, *step.sources]
            plan, _ = await self.look()
            if plan.shortages or step.way.source in unfound:
                journey.unfound = []
            return bool(journey.unfound)
        if habitat and habitat.depth is None and not search.in_vain:
            search.in_vain = habitat.seconds
            plan, _ = await self.look()
            is_other = all(each.way.source != step.way.source for each in plan.steps)
            if is_other and not (plan.shortages or plan.destinations):
                return True
        forget_searches(self.run)
        return False

    def _closed(self, ways: Iterable[Way], *, travels: bool) -> dict[str, str]:
        """The sources that are not worth a search and the dimensions that are barred, and why."""
        world, journey = self.parts.world, self.run.journey
        closed = journey.barred | dict.fromkeys(journey.unfound, _SEARCHED)
        in_vain = self.run.state_of("search", _Search).in_vain
        if travels or any(w.destination == NETHER and not w.parts for w in self.ways.trips):
            closed[WITCH] = "witches are too rare to search for"
        if world.sky.is_peaceful:
            mobs = habitats.of_mobs(world.game)
            closed |= {n: _PEACEFUL for n in mobs if is_monster(world.game.entities.named(n))}
        for way in ways:
            habitat = way.habitat
            if not (way.source and habitat and habitat.dimension == world.dimension):
                continue
            if habitat.depth is None and 0 < in_vain <= habitat.seconds:
                closed |= {} if is_a_fight(world, way) else {way.source: _SEARCHED}
        return closed

    async def _provisioned(self, around: Surroundings) -> ItemPlan:
        """For what is wanted, after what that calls for. Supplies never make a plan impossible."""
        world, wanted = self.parts.world, self.wanted
        needed = {item for name in wanted for item in groups.members(world.game, name)}
        if world.dimension == NETHER:  # Not rubble here, where netherrack makes no tools.
            needed |= world.game.item_tags["stone_tool_materials"]
        have = carried(world, wanted)
        # A precious bow or rod is no ingredient.
        for _, stack in world.slots.stacks():
            if stack.is_precious and not stack.item.is_tool and stack.name not in needed:
                have[stack.name] = world.slots.materials()[stack.name]
        # A table that we put down is taken along again, so a second one is not wanted.
        taken_along = {TABLE} if self.run.journey.is_planned else set()
        standing = stations.put_down(world, self.run)
        have += self.fetched + Counter({name: standing[name] for name in needed | taken_along})

        async def plan_for(items: Mapping[str, int], *, stays: bool = False) -> ItemPlan:
            ways = self.ways.with_trips(()) if stays else self.ways
            where = attrs.evolve(around, home=None) if stays else around
            plan_with = partial(make_plan, ways, items, around=where)
            plan = await off_loop(partial(plan_with, have))
            if unfit := supplies.unfit_tools(world, plan):
                plan = await off_loop(partial(plan_with, have - unfit))
            if stand_ins := supplies.stand_ins(world, plan, items):
                plan = await off_loop(partial(plan_with, have - unfit + stand_ins))
            # A detour for a pickaxe must not make rubble of what the main plan needs.
            needed.update(name for step in plan.steps for name in step.uses)
            needed.update(step.item for step in plan.steps if not step.way.destination)
            self.run.state.needed = sorted(needed)
            return plan

        plan = await plan_for(wanted)
        if plan.shortages or not plan.steps:
            return plan
        world.limits.check_plan(len(plan.steps))
        if supplies.has_digger(world, plan.steps[0]):
            extras = provisions.Provisions(world, self.run, self.ways, around, have)
            here = tuple(takewhile(lambda step: not step.way.destination, plan.steps))
            ahead = attrs.evolve(plan, steps=here)
            also = Counter(await extras.called_for_by(ahead, may_ride=self.may_ride))
            is_leaving = world.dimension == OVERWORLD and len(here) < len(plan.steps)
            if is_leaving and any(step.dimension for step in plan.steps[len(here) :]):
                packed = packing.packing_list(world, self.ways, around, have, plan)
                provisions.kit_of(self.run).items |= packed
                for name, count in packed.items():
                    is_met = groups.lacking(world.game, {name: count}, have).total() == 0
                    if is_met or not (await plan_for({name: count}, stays=True)).shortages:
                        also[name] = max(also[name], count)
            if also:
                provisioned = await plan_for(also | wanted)
                is_farther = len(provisioned.destinations) > len(plan.destinations)
                plan = plan if provisioned.shortages or is_farther else provisioned
        # Also when it is the supplies that take tunnels, since no digging begins without one.
        if not supplies.has_digger(world, plan.steps[0]):
            digger = {supplies.DIGGER: have[supplies.DIGGER] + 1}
            detour = await plan_for(digger | _wood_kept(world, wanted, plan, have), stays=True)
            return plan if detour.shortages else detour
        return plan
