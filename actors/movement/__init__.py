"""The tick, physics, path search and following a path."""

from actors.movement.legs import Fly, Jump, Legs, Travel
from actors.movement.motor import Motor
from actors.movement.search import Goal, Planner, TravelRules, load_kernel

__all__ = [
    "Fly",
    "Goal",
    "Jump",
    "Legs",
    "Motor",
    "Planner",
    "Travel",
    "TravelRules",
    "load_kernel",
]
