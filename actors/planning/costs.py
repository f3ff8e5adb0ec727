"""About how many seconds one of each item takes from nothing, to choose between ways."""

import math
from collections.abc import Iterable, Mapping

import attrs

from actors.game.recipes import Ingredient
from actors.planning.way import OVERWORLD, Way, WayIndex

UNOBTAINABLE = 1e7
"""Finite, so that the way with the least missing is the one that a shortage is told by."""
_LUCKY = 1e5
"""More than any sure way takes."""
_CIRCULAR = 1e12
_TAKEN_AT_ONCE = 6
"""How many share the cost of finding the first, and of the tool."""
_BLOCKS_A_SECOND = 4.0
_MOST_PASSES = 24


@attrs.frozen
class Surroundings:
    dimension: str = OVERWORLD
    seen: Mapping[str, float] = attrs.Factory(dict)
    """How far the nearest block or mob of each kind is."""
    stations: frozenset[str] = frozenset()
    """Those that stand near enough to use."""
    may_place: bool = True
    """Whether a station that is not among those may be made and put down."""
    looked: bool = False
    """Whether what is not `seen` is known not to be near."""
    closed: Mapping[str, str] = attrs.Factory(dict)
    """The sources that this world cannot have, and why."""


class Costs:
    def __init__(
        self, ways: WayIndex, wanted: Iterable[str], around: Surroundings, carried: Iterable[str]
    ) -> None:
        self._around, self._prices, self._carried = around, ways.prices, frozenset(carried)
        items = ways.behind(wanted)[::-1]
        self._ways = {item: ways.to(item) for item in items}
        self._costs = {
            item: UNOBTAINABLE if all(way.source for way in self._ways[item]) else _CIRCULAR
            for item in items
        }
        self._costs |= {item: ways.prices[item] for item in items if item in ways.prices}
        for _ in range(_MOST_PASSES):
            before = dict(self._costs)
            for item in items:
                self._costs[item] = min([self._costs[item], *map(self.of_way, self._ways[item])])
            if self._costs == before:
                break

    def of(self, item: str) -> float:
        return self._costs.get(item, _CIRCULAR)

    def cheapest_first(self, items: Iterable[str]) -> list[str]:
        return sorted(items, key=lambda item: (self.of(item), item))

    def best_ways(self, item: str) -> list[Way]:
        """Those that are open to us, the cheapest first."""
        return sorted(filter(self._is_open, self._ways[item]), key=self.of_way)

    def is_elsewhere(self, item: str) -> bool:
        """Gathered in another dimension, and made here only from things just as remote."""
        return self.of(item) == UNOBTAINABLE and not all(map(self._is_open, self._ways[item]))

    def is_raw(self, item: str) -> bool:
        """It has a price, and no way is cheaper."""
        return self.of(item) == self._prices.get(item)

    def of_way(self, way: Way) -> float:
        if (finding := self._seconds_to_find(way)) == math.inf:
            return UNOBTAINABLE
        if way.luck:
            return _LUCKY + finding - way.yields
        equipment, carried = way.equipment, self._carried
        if equipment:
            # What we have costs nothing, even where another could not be made.
            had = {t.weakest for t in way.tools if t.weakest in carried or carried & t.others}
            had |= self._around.stations
            equipment = {choices: n for choices, n in equipment.items() if had.isdisjoint(choices)}
        shared = (self._of_all(equipment) + finding) / _TAKEN_AT_ONCE
        return (self._of_all(way.consumes) + way.seconds + shared) / way.yields

    def _of_all(self, parts: Mapping[Ingredient, int]) -> float:
        return sum(n * min(map(self.of, choices)) for choices, n in parts.items()) if parts else 0

    def _is_open(self, way: Way) -> bool:
        return self._seconds_to_find(way) < math.inf

    def _seconds_to_find(self, way: Way) -> float:
        around, habitat = self._around, way.habitat
        if way.source is None:
            return 0.0
        if (distance := around.seen.get(way.source)) is not None:
            return distance / _BLOCKS_A_SECOND
        if habitat is None or habitat.dimension != around.dimension or way.source in around.closed:
            return math.inf
        return habitat.seconds + (60.0 if around.looked and habitat.depth is None else 0.0)
