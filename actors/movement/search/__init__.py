"""Finding a route: A* with costs in ticks, compiled by numba."""

from actors.movement.search.goals import Goal
from actors.movement.search.layout import Move
from actors.movement.search.loading import load_kernel
from actors.movement.search.planner import Ending, Planner, Route, Step, TravelRules

__all__ = ["Ending", "Goal", "Move", "Planner", "Route", "Step", "TravelRules", "load_kernel"]
