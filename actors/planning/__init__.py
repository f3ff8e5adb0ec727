"""From what we have to what we want, over recipes, smelting and drops. Pure."""

from actors.planning.costs import Surroundings
from actors.planning.fuel import choose_fuel
from actors.planning.habitats import Habitat
from actors.planning.solver import make_plan, plan_crafting
from actors.planning.steps import FURNACE, TABLE, Craft, Hunt, ItemPlan, Mine, Smelt
from actors.planning.ways import Source, ways_for

__all__ = [
    "FURNACE",
    "TABLE",
    "Craft",
    "Habitat",
    "Hunt",
    "ItemPlan",
    "Mine",
    "Smelt",
    "Source",
    "Surroundings",
    "choose_fuel",
    "make_plan",
    "plan_crafting",
    "ways_for",
]
