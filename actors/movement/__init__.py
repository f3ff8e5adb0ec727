"""The tick, physics, path search and following a path."""

from actors.movement.legs import Advance as Advance
from actors.movement.legs import Fly as Fly
from actors.movement.legs import Jump as Jump
from actors.movement.legs import Legs as Legs
from actors.movement.legs import Span as Span
from actors.movement.legs import Travel as Travel
from actors.movement.motor import Motor as Motor
from actors.movement.search import SEARCH as SEARCH
from actors.movement.search import Ending as Ending
from actors.movement.search import Goal as Goal
from actors.movement.search import Planner as Planner
from actors.movement.search import Route as Route
from actors.movement.search import TravelRules as TravelRules
from actors.movement.search import load_kernel as load_kernel
