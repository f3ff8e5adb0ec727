"""Working back from what is wanted: use what we carry, then what that makes, then gather.

An item is never made from something that is waiting for it, so a plan cannot loop.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import attrs

from actors.game import GameData
from actors.game.recipes import Cooking, Ingredient, Recipe
from actors.planning.costs import Costs, Surroundings
from actors.planning.fuel import choose_fuel
from actors.planning.steps import (
    FURNACE,
    TABLE,
    Craft,
    Hunt,
    ItemPlan,
    Mine,
    Shortage,
    ShortageLink,
    Smelt,
    Step,
    merged,
)
from actors.planning.ways import Source, Way, Ways, ingredients_of, ways_for

_MOST_TRIALS = 2000
"""Bounds the search for ways to use what we carry; past it we gather instead."""


def make_plan(
    game: GameData,
    wanted: Mapping[str, int],
    have: Mapping[str, int],
    around: Surroundings | None = None,
) -> ItemPlan:
    """The steps after which we carry all that is `wanted`, tools and stations included."""
    return _Solver(ways_for(game), wanted, have, around or Surroundings()).solve()


def plan_crafting(
    game: GameData, item: str, count: int, have: Mapping[str, int], *, table: bool = True
) -> ItemPlan:
    """By crafting alone, so every step is a `Craft`. With `table`, one is taken to be at hand."""
    around = Surroundings(stations=frozenset({TABLE} if table else ()))
    return _Solver(ways_for(game), {item: count}, have, around, crafting_only=True).solve()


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
        ways: Ways,
        wanted: Mapping[str, int],
        have: Mapping[str, int],
        around: Surroundings,
        *,
        crafting_only: bool = False,
    ) -> None:
        self._ways, self._wanted, self._have = ways, wanted, Counter(have)
        self._around, self._crafting_only = around, crafting_only
        self._costs = Costs(ways, wanted, around)
        self._stock = Counter(have)
        self._steps: list[Step] = []
        self._shortages: list[Shortage] = []
        self._trials = 0
        self._within_reach = self._made_from(+self._have)

    def solve(self) -> ItemPlan:
        # What is wanted for its own sake must not be used up on the way to the rest.
        kept = {name: min(count, self._stock[name]) for name, count in self._wanted.items()}
        self._stock.subtract(kept)
        for name, count in self._wanted.items():
            if count > kept[name]:
                need = _Need(chain=(ShortageLink(count, name, kept[name]),))
                self._make(frozenset({name}), count - kept[name], need)
        supplied = self._have.copy()
        for shortage in self._shortages:
            supplied[shortage.item] += shortage.count
        return ItemPlan(merged(self._steps, supplied), tuple(self._shortages))

    def _made_from(self, stock: Iterable[str]) -> set[str]:
        """All that it could become, however much that takes."""
        reached, items = set(stock), self._ways.behind(self._wanted)[::-1]
        while fresh := [
            item
            for item in items
            if item not in reached
            and any(self._draws_on(way, reached) for way in self._ways.to(item))
        ]:
            reached.update(fresh)
        return reached

    def _draws_on(self, way: Way, items: set[str]) -> bool:
        return (
            not isinstance(way, Source)
            and self._may_use(way)
            and all(not items.isdisjoint(choices) for choices in ingredients_of(way))
        )

    def _may_use(self, way: Way) -> bool:
        if not self._crafting_only:
            return True
        return isinstance(way, Recipe) and (not way.needs_table or TABLE in self._around.stations)

    def _take(self, choices: Ingredient, count: int, need: _Need) -> Counter[str]:
        """Remove `count` from the stock, first making what is missing."""
        options = choices - need.items
        taken = self._withdraw(options, count)
        if taken.total() < count:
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
        taken, ranked = Counter[str](), self._costs.cheapest_first(choices)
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
        for way in self._costs.best_ways(item):
            usable = self._draws_on(way, self._within_reach)
            amount = count
            while usable and amount > 0 and self._trials < _MOST_TRIALS:
                self._trials += 1
                before = self._stock.copy(), self._steps.copy(), self._shortages.copy()
                try:
                    self._follow(way, item, amount, need)
                except _Short:
                    self._stock, self._steps, self._shortages = before
                    amount //= 2
                else:
                    count -= self._steps[-1].count
                    amount = min(amount, count)

    def _make_anew(self, item: str, count: int, need: _Need) -> None:
        waiting = need.items | {item}
        ways = [
            way
            for way in self._costs.best_ways(item)
            if item not in need.items
            and all(self._has_origin(choices, waiting) for choices in ingredients_of(way))
        ]
        if self._crafting_only and not need.items:
            ways = [way for way in ways if isinstance(way, Recipe)]
        elif self._costs.is_elsewhere(item):
            ways = []
        if ways and self._may_use(ways[0]):
            self._follow(ways[0], item, count, attrs.evolve(need, items=waiting))
            return
        why = "" if self._crafting_only else self._ways.why_unobtainable(item)
        if self._crafting_only and ways and isinstance(ways[0], Recipe):
            why = "needs a crafting table"
        self._shortages.append(Shortage(item, count, need.chain, why))
        self._stock[item] += count

    def _has_origin(self, choices: Ingredient, waiting: frozenset[str]) -> bool:
        """False for the block that an ingot could be cut from: it is the ingot that we lack."""
        for name in choices - waiting:
            best = self._costs.best_ways(name)[:1]
            if not best or all(parts - waiting for parts in ingredients_of(best[0])):
                return True
        return False

    def _follow(self, way: Way, item: str, count: int, need: _Need) -> None:
        step: Step
        if isinstance(way, Recipe):
            step = self._craft(way, count, need)
        elif isinstance(way, Cooking):
            step = self._smelt(way, count, need)
        else:
            step = self._gather(way, count, need)
        self._steps.append(step)
        self._stock[item] += step.count

    def _craft(self, recipe: Recipe, count: int, need: _Need) -> Craft:
        times, uses = math.ceil(count / recipe.count), Counter[str]()
        if recipe.needs_table:
            self._own(frozenset({TABLE}), TABLE, need)
        for choices, each in ingredients_of(recipe).items():
            uses += self._take(choices, each * times, need)
        return Craft(recipe, times, dict(uses))

    def _smelt(self, cooking: Cooking, count: int, need: _Need) -> Smelt:
        # A furnace holds one kind at a time.
        ranked = self._costs.cheapest_first(cooking.ingredient)
        ingredient = next((name for name in ranked if self._stock[name] >= count), ranked[0])
        self._take(frozenset({ingredient}), count, need)
        self._own(frozenset({FURNACE}), FURNACE, need)
        fuel, pieces = self._fuel(count * cooking.ticks, need)
        self._take(frozenset({fuel}), pieces, need)
        return Smelt(cooking, ingredient, count, fuel, pieces)

    def _fuel(self, ticks: int, need: _Need) -> tuple[str, int]:
        # A log burns four times as long once it is cut into planks.
        unsuited = need.items | self._ways.game.item_tags["logs"]
        spare = {name: n for name, n in self._stock.items() if name not in unsuited}
        if carried := choose_fuel(self._ways.game, spare, ticks):
            return carried
        burns = self._ways.recipes.fuel_ticks
        name = min(
            sorted((self._ways.planks | {"coal"}) - need.items),
            key=lambda n: (n not in self._within_reach, self._costs.of(n) / burns[n]),
        )
        return name, math.ceil(ticks / burns[name])

    def _gather(self, source: Source, count: int, need: _Need) -> Mine | Hunt:
        item, tools = source.found.item, source.tools
        alike = tuple(
            way.found
            for way in self._costs.best_ways(item)
            if isinstance(way, Source) and (way.is_mob, way.tools) == (source.is_mob, tools)
        )
        if source.is_mob:
            return Hunt(item, count, alike)
        if tools:
            self._own(tools.any_of, tools.weakest, need)
        return Mine(item, count, alike, tools.weakest if tools else None)

    def _own(self, any_of: frozenset[str], to_make: str, need: _Need) -> None:
        """A tool or a station, which is not used up."""
        owned = {*+self._have, *self._around.stations, *(step.item for step in self._steps)}
        if any_of.isdisjoint(owned | {shortage.item for shortage in self._shortages}):
            # A table is cheap enough to gather for, whatever we mean to make on it.
            from_stock = need.from_stock and to_make != TABLE
            fresh = attrs.evolve(need, from_stock=from_stock, any_kind=False)
            self._take(frozenset({to_make}), 1, fresh)
            self._stock[to_make] += 1

    def _label(self, choices: Ingredient, need: _Need) -> str:
        ranked = self._costs.cheapest_first(choices)
        kind = ranked[0].rpartition("_")[2]
        if len(ranked) > 1 and (need.any_kind or all(n.endswith(f"_{kind}") for n in ranked)):
            return kind
        return " or ".join(ranked) if len(ranked) <= 3 else ranked[0]
