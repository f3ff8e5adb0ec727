"""Finding a route: A* with costs in ticks, compiled by numba."""

from actors.movement.search.goals import Goal
from actors.movement.search.layout import Move
from actors.movement.search.loading import SEARCH, load_kernel
from actors.movement.search.planner import Planner, TravelRules
from actors.movement.search.route import Ending, Route, Step

__all__ = [
    "SEARCH",
    "Ending",
    "Goal",
    "Move",
    "Planner",
    "Route",
    "Step",
    "TravelRules",
    "load_kernel",
]
