"""The event log that every part of the body writes to."""

from actors.events.circumstances import Circumstances
from actors.events.log import (
    COARSE_KINDS,
    DISCONNECTED,
    EVENTS_KEPT,
    FINE,
    Event,
    EventKind,
    EventLog,
    now_ms,
)
from actors.runtime.text import one_line, quoted

__all__ = [
    "COARSE_KINDS",
    "DISCONNECTED",
    "EVENTS_KEPT",
    "FINE",
    "Circumstances",
    "Event",
    "EventKind",
    "EventLog",
    "now_ms",
    "one_line",
    "quoted",
]
