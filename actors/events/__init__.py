"""The event log that every part of the body writes to."""

from actors.events.log import KEPT, Event, EventLog, Kind, one_line

__all__ = ["KEPT", "Event", "EventLog", "Kind", "one_line"]
