"""A way of getting an item, a step that follows one, and all the ways that a plan may use."""

import copy
import enum
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import filterfalse

import attrs

from actors.game import GameData, Stack
from actors.game.groups import members
from actors.game.recipes import Ingredient, Recipe, grouped

TABLE, FURNACE = "crafting_table", "furnace"
OVERWORLD = "overworld"


def portal_to(dimension: str) -> str:
    """A plan's name for the means to get there, which is made once, as a tool is."""
    return f"portal to {dimension}"


def marked(item: str, mark: str) -> str:
    """A plan's name for the item with this enchantment or brew: "iron_pickaxe[silk_touch]"."""
    return f"{item}[{mark}]"


def unmarked(name: str) -> tuple[str, str]:
    """The item and its mark, which is empty for a plain name."""
    item, _, mark = name.partition("[")
    return item, mark.removesuffix("]")


def marked_totals(stacks: Iterable[Stack]) -> Counter[str]:
    """What these count as in a plan, besides their plain names. Any level will do."""
    totals = Counter[str]()
    for stack in stacks:
        marks = (*stack.enchantments, *stack.stored_enchantments, stack.potion)
        if not stack.is_about_to_break:
            totals.update({marked(stack.name, mark): stack.count for mark in marks if mark})
    return totals


class Wait(enum.Enum):
    """Of a way that mostly takes waiting, during which other steps can be done."""

    AHEAD = enum.auto()
    BEGUN = enum.auto()


@attrs.frozen
class Habitat:
    dimension: str
    seconds: float
    """To find some when none is in sight."""
    depth: int | None = None
    """The y to look at for what is found underground."""
    biomes: tuple[str, ...] = ()
    """Where alone it is found, if not just anywhere."""
    structure: str | None = None
    """The one to find first, if it is found only there."""
    is_outer: bool = False
    """It lies beyond a gateway, on the End's outer islands."""


@attrs.frozen
class Tool:
    weakest: str
    """The one to make if we have none."""
    others: frozenset[str] = frozenset()


@attrs.frozen(eq=False)
class Way:
    """One batch: a craft, a dig, a kill."""

    method: str
    item: str
    seconds: float
    yields: float = 1
    """On average."""
    consumes: Mapping[Ingredient, int] = attrs.Factory(dict)
    returns: Mapping[str, int] = attrs.Factory(dict)
    """What it hands back besides, such as an empty bucket."""
    tools: tuple[Tool, ...] = ()
    station: str | None = None
    burn_ticks: int = 0
    """In a furnace. The solver chooses the fuel."""
    source: str | None = None
    """The block or mob to find."""
    habitat: Habitat | None = None
    """Of the source. With none, the way is open only while a source is in sight."""
    detail: object = None
    """The method's own, such as a `Recipe`."""
    describe: Callable[["Step"], str] | None = None
    luck: bool = False
    """It may well give nothing. Any sure way comes first."""
    wait: Wait | None = None
    is_own_seed: bool = False
    """It is open only while some of the item is carried, so that is used up last."""
    at_once: int | None = None
    """Batches beyond so many consume nothing more: the first ones bring the seed for them."""
    copies: bool = False
    """It needs one of the item, which it hands back. The first must come by another way."""
    shares: tuple[tuple[str, int], ...] = ()
    """Ingredients, and for how many items one will do. `consumes` then only tells the cost."""
    destination: str | None = None
    """Of a trip to another dimension, which gives no item."""

    @cached_property
    def equipment(self) -> tuple[Tool, ...]:
        """What must be made for it. Most plans have a table anyway."""
        if self.station is None or self.station == TABLE:
            return self.tools
        return Tool(self.station), *self.tools

    @cached_property
    def parts(self) -> tuple[Ingredient, ...]:
        return (*self.consumes, *(frozenset({tool.weakest}) for tool in self.equipment))

    @cached_property
    def part_names(self) -> tuple[str, ...]:
        return tuple(name for choices in self.parts for name in sorted(choices))


@attrs.frozen
class Step:
    way: Way
    times: int
    count: int
    """Of the item."""
    ingredients: Counter[str]
    fuel: Counter[str]
    alike: tuple[Way, ...]
    """The ways that differ from this one only in their source, the likeliest first."""
    dimension: str | None = None
    """Where its source is. With no source it can be done anywhere."""

    @property
    def item(self) -> str:
        return self.way.item

    @cached_property
    def uses(self) -> Counter[str]:
        return self.ingredients + self.fuel

    @cached_property
    def needs(self) -> set[str]:
        way = self.way
        return {*self.uses, *(tool.weakest for tool in way.tools), *filter(None, [way.station])}

    @property
    def gives(self) -> dict[str, int]:
        return {name: n * self.times for name, n in self.way.returns.items()} | {
            self.item: self.count
        }

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(way.source for way in self.alike if way.source))

    @property
    def recipe(self) -> Recipe:
        """Of a step that crafts."""
        assert isinstance(self.way.detail, Recipe)
        return self.way.detail

    def __str__(self) -> str:
        if self.way.describe:
            return self.way.describe(self)
        used = [f"{count} {name}" for name, count in self.uses.items()]
        origin = ", ".join([*(name for name in self.sources[:1] if name != self.item), *used])
        tools = "".join(f" ({tool.weakest})" for tool in self.way.tools)
        return f"{self.way.method} {self.count} {self.item}{origin and f' from {origin}'}{tools}"


class WayIndex:
    def __init__(
        self,
        game: GameData,
        ways: Iterable[Way],
        why_not: Callable[["WayIndex", str], str],
        prices: Mapping[str, float] | None = None,
    ) -> None:
        self.game, self.all = game, tuple(ways)
        self.why_not = why_not
        """What to say of an item that no way gives."""
        self.prices = prices or {}
        """Of raw materials that no way here gives. An ingredient is not made for more than this."""
        self.stations = sorted({way.station for way in self.all if way.station})
        self.trips: tuple[Way, ...] = ()
        """To other dimensions. They are left out of `all`, until a plan cannot do without."""
        self._to = grouped(self.all, lambda way: [way.item])

    def including(self, more: list[Way]) -> "WayIndex":
        """It is asked for at every step, so it does not sort all the ways again."""
        both, added = copy.copy(self), WayIndex(self.game, more, self.why_not)
        both.all, both.stations = self.all + added.all, sorted({*self.stations, *added.stations})
        both._to = {**self._to, **{item: self.to(item) + ways for item, ways in added._to.items()}}
        return both

    def with_trips(self, trips: Iterable[Way]) -> "WayIndex":
        both = copy.copy(self)
        both.trips = tuple(trips)
        return both

    def without(self, is_closed: Callable[[Way], bool]) -> "WayIndex":
        return WayIndex(self.game, filterfalse(is_closed, self.all), self.why_not, self.prices)

    def to(self, item: str) -> tuple[Way, ...]:
        return self._to.get(item, ())

    def behind(self, items: Iterable[str]) -> list[str]:
        """These items or groups, and all that could play a part in making them.

        An enchanted tool takes hours, so one is made only to gather one of these themselves.
        """
        wanted = dict.fromkeys(item for name in items for item in members(self.game, name))
        portals = (way.item for way in self.trips if self.to(way.item))
        found = wanted | dict.fromkeys((TABLE, FURNACE, "coal", *portals))
        waiting = list(found)
        while waiting:
            for way in self.to(item := waiting.pop()):
                fresh = [name for name in way.part_names if name not in found]
                if fresh and way.source and item not in wanted:
                    fresh = [name for name in fresh if not unmarked(name)[1]]
                found |= dict.fromkeys(fresh)
                waiting += fresh
        return list(found)
