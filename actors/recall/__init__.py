"""`bot.recall`: what is remembered."""

from actors.events import Scene
from actors.memory.history import Recollection
from actors.memory.landmarks import PlaceKind
from actors.memory.places import Place
from actors.recall.facet import Recall, kind_named
from actors.world.claims import Share

__all__ = ["Place", "PlaceKind", "Recall", "Recollection", "Scene", "Share", "kind_named"]
