"""What has happened lately. It outlives every login."""

import enum
import heapq
import json
import time
from collections import Counter, deque
from collections.abc import Collection

import attrs

from actors.runtime import Signal

KEPT = 200
LONGEST_TEXT = 500
DISCONNECTED = "disconnected"
"""The topic of the event for a connection lost against our will."""
_MOST_MISSED = 10_000


class Kind(enum.StrEnum):
    CHAT = "chat"
    SYSTEM = "system"
    DAMAGE = "damage"
    LIFECYCLE = "lifecycle"
    BLOCK = "block"
    ENTITY = "entity"


FINE = (Kind.BLOCK, Kind.ENTITY)
"""Frequent, and so shown only on request."""
COARSE = tuple(kind for kind in Kind if kind not in FINE)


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
    """For chat: "public", "whisper", "team", or "unverified" if it only claims its speaker."""
    own: bool = False
    """We said it ourselves."""
    topic: str | None = None
    """What a lifecycle event is about, for programs."""


def one_line(text: str, limit: int = LONGEST_TEXT) -> str:
    """`text` with nothing that could start a new line or hide characters, cut to `limit`."""
    shown = text[: limit + 1]
    if not shown.isprintable():
        shown = "".join(letter if letter.isprintable() else " " for letter in shown)
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"


def quoted(text: str, limit: int = LONGEST_TEXT) -> str:
    """A stranger's words, in quotes that they cannot close."""
    return json.dumps(one_line(text, limit), ensure_ascii=False)


def now_ms() -> int:
    return int(time.time() * 1000)


class EventLog:
    """Keeps the newest `KEPT` coarse events, and as many fine ones, which cannot push those out.

    When full it drops the oldest, and counts them.
    """

    def __init__(self) -> None:
        self._coarse: deque[Event] = deque()
        self._fine: deque[Event] = deque()
        self._unread: dict[int, Event] = {}
        self._gone = {kind: deque[int](maxlen=_MOST_MISSED) for kind in Kind}
        self._dropped = dict.fromkeys(Kind, 0)
        self.totals = Counter[str]()
        """How many there have ever been, by kind and by topic."""
        self.last_seq = 0
        self.added = Signal()

    def add(
        self,
        kind: Kind,
        text: str,
        *,
        who: str | None = None,
        channel: str | None = None,
        own: bool = False,
        topic: str | None = None,
    ) -> Event:
        self.last_seq += 1
        speaker = who and one_line(who, 64)
        event = Event(self.last_seq, now_ms(), kind, one_line(text), speaker, channel, own, topic)
        self.totals.update(filter(None, (kind, topic)))
        kept = self._fine if kind in FINE else self._coarse
        kept.append(event)
        if len(kept) > KEPT:
            self._drop(kept.popleft())
        if not own:
            self._unread[event.seq] = event
        self.added.fire()
        return event

    def recent(self, kinds: Collection[Kind] = COARSE, since: int = 0) -> list[Event]:
        """Kept events after the cursor `since`, read or not, oldest first."""
        kept = heapq.merge(self._coarse, self._fine, key=lambda event: event.seq)
        return [event for event in kept if event.seq > since and event.kind in kinds]

    def missed(self, kinds: Collection[Kind], since: int) -> int:
        """How many events after `since` are no longer kept, counting to 10,000 of a kind."""
        return sum(seq > since for kind in kinds for seq in self._gone[kind])

    def unread(self, kinds: Collection[Kind] = COARSE) -> list[Event]:
        """Oldest first. What we said ourselves is never unread."""
        return [event for event in self._unread.values() if event.kind in kinds]

    def is_unread(self, event: Event) -> bool:
        return event.seq in self._unread

    def mark_read(self, events: Collection[Event]) -> None:
        for event in events:
            self._unread.pop(event.seq, None)

    @property
    def dropped(self) -> int:
        """How many coarse events have ever been dropped unread."""
        return self.dropped_of(COARSE)

    def dropped_of(self, kinds: Collection[Kind]) -> int:
        return sum(self._dropped[kind] for kind in kinds)

    def _drop(self, event: Event) -> None:
        self._gone[event.kind].append(event.seq)
        if event.seq in self._unread:
            del self._unread[event.seq]
            self._dropped[event.kind] += 1
