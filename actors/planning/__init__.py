"""From what we have to what we want, over any ways of getting items. Pure."""

from actors.planning.costs import Surroundings as Surroundings
from actors.planning.fuel import choose_fuel as choose_fuel
from actors.planning.plan import ItemPlan as ItemPlan
from actors.planning.recipes import plan_crafting as plan_crafting
from actors.planning.solver import make_plan as make_plan
from actors.planning.way import FURNACE as FURNACE
from actors.planning.way import TABLE as TABLE
from actors.planning.way import Habitat as Habitat
from actors.planning.way import Step as Step
from actors.planning.way import Tool as Tool
from actors.planning.way import Wait as Wait
from actors.planning.way import Way as Way
from actors.planning.way import WayIndex as WayIndex
from actors.planning.way import marked as marked
from actors.planning.way import marked_totals as marked_totals
from actors.planning.way import unmarked as unmarked
