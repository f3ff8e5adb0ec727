"""`bot.recall`: what is remembered."""

from actors.events import Circumstances as Scene
from actors.recall.api import Recall, kind_named
from actors.recall.history import Recollection
from actors.recall.landmarks import PlaceKind
from actors.recall.places import Place
from actors.world.claims import Share

__all__ = ["Place", "PlaceKind", "Recall", "Recollection", "Scene", "Share", "kind_named"]
