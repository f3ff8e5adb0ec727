"""The tick, physics, path search and following a path."""

from actors.movement.legs import Advance, Fly, Jump, Legs, Span, Travel
from actors.movement.motor import Motor
from actors.movement.search import SEARCH, Ending, Goal, Planner, Route, TravelRules, load_kernel

__all__ = [
    "SEARCH",
    "Advance",
    "Ending",
    "Fly",
    "Goal",
    "Jump",
    "Legs",
    "Motor",
    "Planner",
    "Route",
    "Span",
    "Travel",
    "TravelRules",
    "load_kernel",
]
