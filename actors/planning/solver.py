"""Working back from what is wanted: use what we carry, then what that makes, then gather.

An item is never made from something that is waiting for it, so a plan cannot loop.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from operator import attrgetter

import attrs

from actors.game.groups import allotted, members
from actors.game.recipes import Ingredient
from actors.planning.costs import Costs, Surroundings
from actors.planning.fuel import choose_fuel
from actors.planning.order import overlapped, smelted_together
from actors.planning.plan import ItemPlan, Shortage, ShortageLink, merged
from actors.planning.trips import itinerary
from actors.planning.way import TABLE, Step, Tool, Way, WayIndex

_MOST_TRIALS = 2000
"""Bounds the search for ways to use what we carry; past it we gather instead."""


def make_plan(
    ways: WayIndex,
    wanted: Mapping[str, int],
    have: Mapping[str, int],
    around: Surroundings | None = None,
) -> ItemPlan:
    """The steps after which we carry all that is `wanted`, tools and stations included.

    What is wanted may be groups, whose cheapest members are made. It takes one of the
    `ways.trips` only if it must: to get home, or for what cannot be had without.
    """
    around = around or Surroundings()
    homeward = [way for way in ways.trips if way.item in around.portals_to(around.home)]
    plan = _Solver(ways.including(homeward) if homeward else ways, wanted, have, around).solve()
    if plan.shortages and len(ways.trips) > len(homeward):
        return _Solver(ways.including([*ways.trips]), wanted, have, around).solve()
    return plan


class _Short(Exception):
    """What we carry is not enough."""


@attrs.frozen
class _Need:
    """Why something is being made."""

    items: frozenset[str] = frozenset()
    """All that are waiting for it."""
    chain: tuple[ShortageLink, ...] = ()
    from_stock: bool = False
    any_kind: bool = False
    """Any wood would do, say, so a shortage should not name one."""


class _Solver:
    def __init__(
        self,
        ways: WayIndex,
        wanted: Mapping[str, int],
        have: Mapping[str, int],
        around: Surroundings,
    ) -> None:
        self._ways, self._wanted, self._have = ways, wanted, Counter(have)
        self._around, self._costs = around, Costs(ways, wanted, around, +self._have)
        self._stock = Counter(have)
        self._aside = Counter[str]()
        """Out of the stock, for the recipes that take no other kind."""
        self._steps: list[Step] = []
        self._shortages: list[Shortage] = []
        self._trials = 0
        self._within_reach = self._made_from(+self._have)

    def solve(self) -> ItemPlan:
        # What is wanted for its own sake must not be used up on the way to the rest.
        game = self._ways.game
        kept = allotted(game, self._wanted, self._stock)
        self._stock.subtract(sum(kept.values(), Counter[str]()))
        for name, count in self._wanted.items():
            if len(items := members(game, name)) == 1 and count > kept[name].total():
                kept[name] += self._set_aside(min(items), count - kept[name].total(), frozenset())
        for name, count in self._wanted.items():
            if count > (had := kept[name].total()):
                need = _Need(chain=(ShortageLink(count, name, had),))
                # An earlier step may have left some over.
                choices = frozenset(members(game, name))
                missing = count - had - self._withdraw(choices, count - had).total()
                if missing:
                    self._make(choices, missing, need)
        here, home = self._around.dimension, self._around.home
        for portal in self._around.portals_to(home):
            self._own(Tool(portal), _Need())
        supplied = self._have.copy()
        for shortage in self._shortages:
            supplied[shortage.item] += shortage.count
        steps = smelted_together(merged(self._steps, supplied), game)
        steps = overlapped(merged(steps, supplied), self._ways)
        if not self._shortages:
            steps = itinerary(steps, here, home or here)
        return ItemPlan(steps, tuple(self._shortages), self._stock + self._aside)

    def _set_aside(self, item: str, count: int, waiting: frozenset[str]) -> Counter[str]:
        """Withdraw what we have towards `count`, if a recipe that takes any kind might use it.

        What the rest can only be made from goes `_aside`, so no chest is made of a stair's planks.
        """
        way, taken = next(iter(self._costs.best_ways(item, count)), None), Counter[str]()
        if item in self._interchangeable:
            taken = self._withdraw([item], count)
            if way and not way.station and item in self._within_reach:
                self._make_from_stock(item, count - taken.total(), _Need(waiting))
                taken += self._withdraw([item], count - taken.total())
        missing = count - taken.total() - self._stock[item]
        for choices, each in way.consumes.items() if way and missing > 0 else ():
            if way and len(choices) == 1 and choices.isdisjoint(waiting):
                amount = each * math.ceil(missing / way.yields)
                self._aside += self._set_aside(min(choices), amount, waiting | {item})
        return taken

    @functools.cached_property
    def _interchangeable(self) -> set[str]:
        parts = (p for item in self._costs.items for w in self._ways.to(item) for p in w.consumes)
        return set[str]().union(*{choices for choices in parts if len(choices) > 1})

    def _made_from(self, stock: Iterable[str]) -> set[str]:
        """All that it could become, however much that takes."""
        reached, items = set(stock), self._costs.items
        while fresh := [
            item
            for item in items
            if item not in reached
            and any(self._draws_on(way, reached) for way in self._ways.to(item))
        ]:
            reached.update(fresh)
        return reached

    def _draws_on(self, way: Way, items: set[str]) -> bool:
        is_made = not way.source and self._has_station(way)
        return is_made and all(not items.isdisjoint(choices) for choices in way.consumes)

    def _has_station(self, way: Way) -> bool:
        return self._around.may_place or not way.station or way.station in self._around.stations

    def _take(self, choices: Ingredient, count: int, need: _Need) -> Counter[str]:
        """Remove `count` from the stock, first making what is missing."""
        options = choices - need.items
        taken = self._withdraw(options, count)
        if taken.total() < count:
            if need.from_stock and not options:  # Or new ingots would be cut up to make ingots.
                raise _Short
            have = min(sum(self._have[name] for name in choices), taken.total())
            link = ShortageLink(count, self._label(choices, need), have)
            need = attrs.evolve(
                need, chain=(*need.chain, link), any_kind=need.any_kind or len(choices) > 3
            )
            taken += self._make(options or choices, count - taken.total(), need)
        return taken

    def _withdraw(self, choices: Iterable[str], count: int) -> Counter[str]:
        taken = Counter[str]()
        for name in self._costs.cheapest_first(n for n in choices if self._stock[n] > 0):
            taken[name] = min(self._stock[name], count - taken.total())
        self._stock.subtract(taken)
        return +taken

    def _make(self, choices: Ingredient, count: int, need: _Need) -> Counter[str]:
        """Make `count` and withdraw them."""
        taken, ranked = Counter[str](), self._costs.cheapest_first(choices, count)
        for name in (name for name in ranked if name in self._within_reach):
            self._make_from_stock(name, count - taken.total(), need)
            taken += self._withdraw([name], count - taken.total())
        if missing := count - taken.total():
            if need.from_stock:
                raise _Short
            self._make_anew(ranked[0], missing, need)
            taken += self._withdraw(ranked[:1], missing)
        return taken

    def _make_from_stock(self, item: str, count: int, need: _Need) -> None:
        """As much of `count` as needs no gathering."""
        if item in need.items:
            return
        need = attrs.evolve(need, items=need.items | {item}, from_stock=True)
        for way in self._costs.best_ways(item, count):
            usable = self._draws_on(way, self._within_reach)
            amount = count
            while usable and amount > 0 and self._trials < _MOST_TRIALS:
                self._trials += 1
                stocks = self._stock.copy(), self._aside.copy()
                before = *stocks, self._steps.copy(), self._shortages.copy()
                try:
                    self._follow(way, amount, need)
                except _Short:
                    self._stock, self._aside, self._steps, self._shortages = before
                    amount = 0 if way.shares else amount // 2  # A short batch would waste them.
                else:
                    count -= self._steps[-1].count
                    amount = min(amount, count)

    def _make_anew(self, item: str, count: int, need: _Need) -> None:
        copying = next((way for way in self._ways.to(item) if way.copies), None)
        if copying and (count > 1 or self._has_had(item)):
            if not self._has_had(item):
                self._make_anew(item, 1, need)
                count -= 1
            self._follow(copying, count, attrs.evolve(need, items=need.items | {item}))
            return
        waiting = need.items | {item}
        is_raw = need.items and self._costs.is_raw(item)
        is_closed = is_raw or item in need.items or self._costs.is_elsewhere(item)
        ways = [] if is_closed else self._costs.best_ways(item, count)
        way = next((w for w in ways if all(self._has_origin(p, waiting) for p in w.parts)), None)
        if way and self._has_station(way):
            self._follow(way, count, attrs.evolve(need, items=waiting))
            return
        why = f"needs a {way.station}".replace("_", " ") if way else self._why_not(item)
        self._shortages.append(Shortage(item, count, need.chain, why))
        self._stock[item] += count

    def _why_not(self, item: str) -> str:
        ways, closed = self._ways.to(item), self._around.closed
        barred = [way for way in ways if way.habitat and way.habitat.dimension in closed]
        if any(way.source not in closed for way in barred):  # The trip is all that it lacks.
            ways = tuple(way for way in ways if way not in barred)
        if why := next(filter(None, (closed.get(way.source or "") for way in ways)), None):
            return why
        why = next((closed[way.habitat.dimension] for way in barred if way.habitat), None)
        return self._ways.why_not(self._ways, item) + (f", and {why}" if why else "")

    def _has_origin(self, choices: Ingredient, waiting: frozenset[str]) -> bool:
        """False for the block that an ingot could be cut from: it is the ingot that we lack."""
        for name in choices - waiting:
            best = self._costs.best_ways(name)[:1]
            if not best or self._costs.is_raw(name) or all(p - waiting for p in best[0].parts):
                return True
        return False

    def _follow(self, way: Way, count: int, need: _Need) -> None:
        times, fuel = math.ceil(count / way.yields), Counter[str]()
        batches = min(times, way.at_once or times)
        amounts = [(choices, each * batches) for choices, each in way.consumes.items()]
        if way.shares:
            amounts = [(frozenset({name}), math.ceil(count / each)) for name, each in way.shares]
        if way.burn_ticks:
            # A furnace holds one kind at a time, and can wait until we have what goes into it.
            taken = self._take_all([(self._one_kind(c, n), n) for c, n in amounts], need, way)
            self._equip(way, need)
            fuel = self._take_all([self._fuel(times * way.burn_ticks, need)], need)
        else:
            self._equip(way, need)
            taken = self._take_all(amounts, need, way)
        # Gathering stops at the count, but a recipe gives a whole batch.
        count = count if way.source else max(count, int(times * way.yields))
        for portal in self._costs.portals(way):
            self._own(Tool(portal), need)
        step = Step(
            way, times, count, taken, fuel, self._alike(way), self._around.dimension_of(way)
        )
        self._steps.append(step)
        self._stock.update(step.gives)

    def _take_all(
        self, amounts: Iterable[tuple[Ingredient, int]], need: _Need, way: Way | None = None
    ) -> Counter[str]:
        """What is `_aside` serves only as the ingredient of a `way` that takes no other."""
        taken = Counter[str]()
        for choices, count in amounts:
            if way and len(choices) == 1 and choices in way.consumes:
                freed = self._aside & Counter(dict.fromkeys(choices, count))
                self._aside -= freed
                self._stock.update(freed)
            taken.update(self._take(choices, count, need))
        return taken

    def _one_kind(self, choices: Ingredient, count: int) -> Ingredient:
        ranked = self._costs.cheapest_first(choices)
        return frozenset({next((n for n in ranked if self._stock[n] >= count), ranked[0])})

    def _fuel(self, ticks: int, need: _Need) -> tuple[Ingredient, int]:
        game, burns = self._ways.game, self._ways.game.recipes.fuel_ticks
        # A log burns four times as long once it is cut into planks.
        logs = game.item_tags["logs"]
        unsuited = need.items | logs | ({"stick"} if logs & (+self._stock).keys() else set())
        spare = {name: n for name, n in self._stock.items() if name not in unsuited}
        if carried := choose_fuel(game, spare, ticks):
            return frozenset(carried[:1]), carried[1]
        name = min(
            sorted((game.item_tags["planks"] | {"coal"}).intersection(burns) - need.items),
            key=lambda n: (
                n not in self._within_reach,
                n in self._aside or n in self._wanted,
                self._costs.of(n) / burns[n],
            ),
        )
        return frozenset({name}), math.ceil(ticks / burns[name])

    def _alike(self, way: Way) -> tuple[Way, ...]:
        means = attrgetter("method", "tools", "consumes")
        others = self._costs.best_ways(way.item) if way.source else [way]
        where = self._around.dimension_of
        return tuple(w for w in others if means(w) == means(way) and where(w) == where(way))

    def _equip(self, way: Way, need: _Need) -> None:
        for tool in (Tool(way.station), *way.tools) if way.station else way.tools:
            self._own(tool, need)

    def _own(self, tool: Tool, need: _Need) -> None:
        """A tool or a station, which is not used up."""
        if not self._has_had(tool.weakest, *tool.others):
            # A table is cheap enough to gather for, whatever we mean to make on it.
            from_stock = need.from_stock and tool.weakest != TABLE
            fresh = attrs.evolve(need, from_stock=from_stock, any_kind=False)
            self._take(frozenset({tool.weakest}), 1, fresh)
            self._stock[tool.weakest] += 1

    def _has_had(self, *names: str) -> bool:
        owned = {*+self._have, *self._around.stations, *(step.item for step in self._steps)}
        owned.update(shortage.item for shortage in self._shortages)
        return not owned.isdisjoint(names)

    def _label(self, choices: Ingredient, need: _Need) -> str:
        ranked = self._costs.cheapest_first(choices)
        kind = ranked[0].rpartition("_")[2]
        if len(ranked) > 1 and (need.any_kind or all(n.endswith(f"_{kind}") for n in ranked)):
            return kind
        return " or ".join(ranked) if len(ranked) <= 3 else ranked[0]
