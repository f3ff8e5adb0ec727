"""Which happenings wake the model, and how it is told."""

from actors.watchdog.actor import Watchdog
from actors.watchdog.senses import LOW_HEALTH, Senses
from actors.watchdog.settings import SWITCHABLE, Cause, WatchSettings
from actors.watchdog.wakeups import Wakeup

__all__ = ["LOW_HEALTH", "SWITCHABLE", "Cause", "Senses", "Wakeup", "WatchSettings", "Watchdog"]
