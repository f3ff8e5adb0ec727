"""Finding a route: A* with costs in ticks, compiled by numba."""

from actors.movement.search.goals import Goal as Goal
from actors.movement.search.layout import Move as Move
from actors.movement.search.loading import SEARCH as SEARCH
from actors.movement.search.loading import load_kernel as load_kernel
from actors.movement.search.planner import Planner as Planner
from actors.movement.search.planner import TravelRules as TravelRules
from actors.movement.search.route import Ending as Ending
from actors.movement.search.route import Route as Route
from actors.movement.search.route import Step as Step
