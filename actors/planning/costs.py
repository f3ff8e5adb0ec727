"""About how many seconds each item takes from nothing, to choose between ways."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import attrs

from actors.planning.way import OVERWORLD, Way, WayIndex, portal_to

_LUCKY = 1e5
"""More than any sure way takes."""
_ABROAD = 5e4
"""For a trip: so much that no item is fetched from another dimension if this one surely has it."""
_FOUND_TOGETHER = 12
"""After so many digs or kills, more must be found."""
_USUAL_COUNT = 6
_BLOCKS_A_SECOND = 4.0
_MOST_PASSES = 48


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
    """The sources that this world cannot have and the dimensions that we may not enter, and why."""
    home: str | None = None
    """The dimension in which the plan is to end, if not this one."""

    def dimension_of(self, way: Way) -> str | None:
        """Where its source is to be found, if it has one."""
        if way.source is None:
            return None
        if way.habitat is None or way.source in self.seen:
            return self.dimension
        return way.habitat.dimension

    def portals_to(self, dimension: str | None) -> tuple[str, ...]:
        """Every way between the other two leads through the overworld."""
        if dimension is None or dimension == self.dimension:
            return ()
        stops = dict.fromkeys((OVERWORLD, dimension))
        return tuple(portal_to(stop) for stop in stops if stop != self.dimension)


class _Cost(NamedTuple):
    usual: float
    """For one of `_USUAL_COUNT`. Costs are ranked by this where the count is not known."""
    each: float
    once: float
    """However few are wanted: finding the sources, and making the tools and stations."""

    def of(self, count: int) -> float:
        return self.once + count * self.each


def _cost(each: float, once: float = 0.0) -> _Cost:
    return _Cost(each + once / _USUAL_COUNT, each, once)


_UNOBTAINABLE = _cost(1e7)
"""Finite, so that the way with the least missing is the one that a shortage is told by."""
_CIRCULAR = _cost(1e12)


class Costs:
    def __init__(
        self, ways: WayIndex, wanted: Iterable[str], around: Surroundings, carried: Iterable[str]
    ) -> None:
        self._ways, self._around, self._carried = ways, around, frozenset(carried)
        self.items = ways.behind(wanted)[::-1]
        """All that could play a part, roughly the raw materials first."""
        self._costs = {item: self._at_worst(item) for item in self.items}
        useful = [way for item in self.items for way in ways.to(item) if not way.copies]
        stale = useful
        self._travels = any(way.destination for way in useful)
        for _ in range(_MOST_PASSES):
            cheaper = set[str]()
            for way in stale:
                if (cost := self._of_way(way)) < self._costs[way.item]:
                    self._costs[way.item] = cost
                    cheaper.add(way.item)
            stale = [
                way
                for way in useful
                if not (
                    cheaper.isdisjoint(way.part_names) and cheaper.isdisjoint(self.portals(way))
                )
            ]
            if not stale:
                break

    def of(self, item: str) -> float:
        return self._costs.get(item, _CIRCULAR).usual

    def cheapest_first(self, items: Iterable[str], count: int = _USUAL_COUNT) -> list[str]:
        return sorted(items, key=lambda item: (self._costs.get(item, _CIRCULAR).of(count), item))

    def best_ways(self, item: str, count: int = _USUAL_COUNT) -> list[Way]:
        """Those that are open to us, the cheapest for that many first."""
        open_ways = filter(self._is_open, self._ways.to(item))
        return sorted(open_ways, key=lambda way: self._of_way(way).of(count))

    def portals(self, way: Way) -> tuple[str, ...]:
        """Those between us and its source."""
        return self._around.portals_to(self._around.dimension_of(way)) if self._travels else ()

    def is_elsewhere(self, item: str) -> bool:
        """Gathered in another dimension, and made here only from things just as remote."""
        is_closed = not all(map(self._is_open, self._ways.to(item)))
        return is_closed and self._costs.get(item) == _UNOBTAINABLE

    def is_raw(self, item: str) -> bool:
        """It has a price, and no way is cheaper."""
        return self.of(item) == self._ways.prices.get(item)

    def _at_worst(self, item: str) -> _Cost:
        if item in self._ways.prices:
            return _cost(self._ways.prices[item])
        return _UNOBTAINABLE if all(way.source for way in self._ways.to(item)) else _CIRCULAR

    def _of_way(self, way: Way) -> _Cost:
        if (finding := self._seconds_to_find(way)) == math.inf:
            return _UNOBTAINABLE
        batch, once, costs = way.seconds + finding / _FOUND_TOGETHER, finding, self._costs
        for choices, count in way.consumes.items():
            part = min([costs.get(name, _CIRCULAR) for name in choices])
            batch, once = batch + count * part.each, once + part.once
        for name in (*self._to_make_for(way), *self.portals(way)):
            part = costs.get(name, _CIRCULAR)
            once += part.once + part.each
        once += _ABROAD * bool(way.destination)
        return _cost(batch / way.yields + _LUCKY * way.luck, once)

    def _to_make_for(self, way: Way) -> list[str]:
        """What we have costs nothing, even where another could not be made."""
        carried, standing = self._carried, self._around.stations
        return [
            tool.weakest
            for tool in way.equipment
            if tool.weakest not in carried and tool.weakest not in standing
            if carried.isdisjoint(tool.others)
        ]

    def _is_open(self, way: Way) -> bool:
        is_equipped = all(name in self._costs for name in self._to_make_for(way))
        return is_equipped and not way.copies and self._seconds_to_find(way) < math.inf

    def _seconds_to_find(self, way: Way) -> float:
        around, habitat = self._around, way.habitat
        if way.source is None:
            return 0.0
        if (distance := around.seen.get(way.source)) is not None:
            return distance / _BLOCKS_A_SECOND
        if habitat is None or way.source in around.closed:
            return math.inf
        if habitat.dimension != around.dimension:
            is_open = self._travels and all(map(self._ways.to, self.portals(way)))
            return habitat.seconds if is_open else math.inf
        return habitat.seconds + (60.0 if around.looked and habitat.depth is None else 0.0)
