"""From what we have to what we want, over any ways of getting items. Pure."""

from actors.planning.costs import Surroundings
from actors.planning.fuel import choose_fuel
from actors.planning.plan import ItemPlan
from actors.planning.recipes import plan_crafting
from actors.planning.solver import make_plan
from actors.planning.way import FURNACE, TABLE, Habitat, Step, Tool, Way, WayIndex

__all__ = [
    "FURNACE",
    "TABLE",
    "Habitat",
    "ItemPlan",
    "Step",
    "Surroundings",
    "Tool",
    "Way",
    "WayIndex",
    "choose_fuel",
    "make_plan",
    "plan_crafting",
]
