"""Which happenings wake the model, and how it is told."""

from actors.watchdog.actor import Wakeup, Watchdog
from actors.watchdog.listening import listen
from actors.watchdog.senses import LOW_HEALTH, Senses
from actors.watchdog.settings import SWITCHABLE, Cause, WatchSettings

__all__ = [
    "LOW_HEALTH",
    "SWITCHABLE",
    "Cause",
    "Senses",
    "Wakeup",
    "WatchSettings",
    "Watchdog",
    "listen",
]
