"""`bot.recall`: what is remembered."""

from actors.events import Circumstances as Scene
from actors.recall.api import Recall, kind_named
from actors.recall.finding import Found
from actors.recall.history import Recollection
from actors.recall.landmarks import PlaceKind
from actors.recall.places import Place
from actors.recall.works import Remembered
from actors.world.claims import Share

__all__ = [
    "Found",
    "Place",
    "PlaceKind",
    "Recall",
    "Recollection",
    "Remembered",
    "Scene",
    "Share",
    "kind_named",
]
