"""One module for each action of mc_goal. To add one, write its module and list it here."""

from importlib import import_module
from types import MappingProxyType

from gateway.tools.jobs.goals.row import Goal

_MODULES = (
    "breed",
    "build",
    "builds",
    "capture",
    "deliver",
    "dragon",
    "explore",
    "farm",
    "flatten",
    "follow",
    "goto",
    "guard",
    "hunt",
    "light",
    "move",
    "obtain",
    "pickup",
    "plan",
    "repair",
    "shelter",
    "sleep",
    "sort",
    "stop",
    "store",
    "tunnel",
    "undo",
)
"""Each has a `GOAL`."""

GOALS = MappingProxyType[str, Goal](
    {name: import_module(f"{__name__}.{name}").GOAL for name in _MODULES}
)
