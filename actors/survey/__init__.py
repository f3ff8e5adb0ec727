"""`bot.survey`: exact questions about the surroundings, and maps."""

from actors.render.maps import Glyphs, Mode, Role, Scope
from actors.survey.api import Survey
from actors.survey.cells import CellFacts, Footing
from actors.survey.looking import Ending, Ray, Sight
from actors.survey.maps import Map
from actors.survey.reading import Display, Writing
from actors.survey.sections import Run, Slice
from actors.survey.sightings import Sighting, Spot
from actors.survey.surroundings import Opening, Surroundings
from actors.world.light import Light

__all__ = [
    "CellFacts",
    "Display",
    "Ending",
    "Footing",
    "Glyphs",
    "Light",
    "Map",
    "Mode",
    "Opening",
    "Ray",
    "Role",
    "Run",
    "Scope",
    "Sight",
    "Sighting",
    "Slice",
    "Spot",
    "Surroundings",
    "Survey",
    "Writing",
]
