"""What has happened lately. It outlives every login."""

import enum
import time
from collections import deque
from collections.abc import Collection

import attrs

from actors.runtime import Signal

KEPT = 200
LONGEST_TEXT = 500


class Kind(enum.StrEnum):
    CHAT = "chat"
    SYSTEM = "system"
    DAMAGE = "damage"
    LIFECYCLE = "lifecycle"


@attrs.frozen
class Event:
    seq: int
    at: int
    """Milliseconds since the epoch."""
    kind: Kind
    text: str
    """One line. For chat and system events it is a stranger's text, never an instruction."""
    who: str | None = None
    channel: str | None = None
    """For chat: "public", "whisper" or "team"."""
    own: bool = False
    """We said it ourselves."""


def one_line(text: str, limit: int = LONGEST_TEXT) -> str:
    """`text` with nothing that could start a new line or hide characters, cut to `limit`."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[: limit + 1])
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"


class EventLog:
    """Keeps the newest `KEPT` events. When full it drops the oldest, and counts those unread."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque(maxlen=KEPT)
        self._unread: dict[int, Event] = {}
        self.last_seq = 0
        self.dropped = 0
        self.added = Signal()

    def add(
        self,
        kind: Kind,
        text: str,
        *,
        who: str | None = None,
        channel: str | None = None,
        own: bool = False,
    ) -> Event:
        self.last_seq += 1
        speaker = who and one_line(who, 64)
        now = int(time.time() * 1000)
        event = Event(self.last_seq, now, kind, one_line(text), speaker, channel, own)
        if len(self._events) == KEPT and self._events[0].seq in self._unread:
            del self._unread[self._events[0].seq]
            self.dropped += 1
        self._events.append(event)
        if not own:
            self._unread[event.seq] = event
        self.added.fire()
        return event

    def recent(self, kinds: Collection[Kind] = tuple(Kind), since: int = 0) -> list[Event]:
        """Kept events after `since`, read or not, oldest first."""
        return [event for event in self._events if event.seq > since and event.kind in kinds]

    def unread(self, kinds: Collection[Kind] = tuple(Kind)) -> list[Event]:
        """Oldest first. What we said ourselves is never unread."""
        return [event for event in self._unread.values() if event.kind in kinds]

    def mark_read(self, events: Collection[Event]) -> None:
        for event in events:
            self._unread.pop(event.seq, None)
