"""Putting a plan that crosses dimensions in an order that takes the fewest trips."""

from collections import Counter
from collections.abc import Sequence

from actors.planning.way import OVERWORLD, Step, Way, portal_to

ENTER = "enter"


def trip(dimension: str) -> Way:
    """By a known portal. One that must be made `consumes` things, and its `detail` says how."""
    return Way(ENTER, portal_to(dimension), 0.0, destination=dimension, describe=_describe)


def _describe(step: Step) -> str:
    making = step.way.detail
    used = ", ".join(f"{count} {name}" for name, count in step.uses.items())
    used = "".join([used, *(f" ({tool.weakest})" for tool in step.way.tools)]).strip()
    return f"go to {step.way.destination}" + (f": {making}, with {used}" if making and used else "")


def itinerary(steps: Sequence[Step], here: str, home: str) -> tuple[Step, ...]:
    """All that can be done in a dimension is done before it is left, and the last trip is home.

    Of the trips, `steps` has only the first to each dimension, which may make its portal.
    """
    if here == home and not any(step.way.destination for step in steps):
        return tuple(steps)
    portals = {step.way.destination: n for n, step in enumerate(steps) if step.way.destination}
    after = [
        {n for n in range(index) if not step.needs.isdisjoint(steps[n].gives)}
        for index, step in enumerate(steps)
    ]
    left, ordered = set(range(len(steps))) - {*portals.values()}, list[Step]()

    # What only a portal takes is got last, since the portal is made where we then stand.
    for_portals = {n for index in portals.values() for n in after[index]}
    for_portals = for_portals.difference(*(after[index] for index in left))

    def is_open(dimension: str) -> bool:
        return dimension not in portals or left.isdisjoint(after[portals[dimension]])

    while True:
        visit = list[int]()
        for index in sorted(left):
            if steps[index].dimension in (None, here) and left.isdisjoint(after[index]):
                visit.append(index)
                left.remove(index)
        # What can be made anywhere is better made where it is safe, unless the way there takes it.
        while visit and here not in (home, OVERWORLD) and steps[visit[-1]].dimension is None:
            if OVERWORLD in portals and steps[portals[OVERWORLD]].needs:
                break
            left.add(visit.pop())
        visit.sort(key=for_portals.__contains__)
        ordered += (steps[index] for index in visit)
        if not left and here == home:
            return tuple(ordered)
        ready = (steps[index].dimension for index in sorted(left) if left.isdisjoint(after[index]))
        goal = max(filter(None, ready), key=is_open, default=home)
        here = goal if here == OVERWORLD else OVERWORLD
        first = portals.pop(here, None)
        ordered.append(_again(here) if first is None else steps[first])


def _again(dimension: str) -> Step:
    way = trip(dimension)
    return Step(way, 1, 1, Counter(), Counter(), (way,))
