"""What has happened lately. It outlives every login."""

import enum
import heapq
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from uuid import UUID

import attrs

from actors.events.circumstances import Circumstances
from actors.runtime import Signal
from actors.runtime.text import one_line

EVENTS_KEPT = 200
MOST_CLICKABLE = 16
DISCONNECTED = "disconnected"
"""The topic of the event for a connection lost against our will."""
_MOST_MISSED = 10_000


class EventKind(enum.StrEnum):
    CHAT = "chat"
    SYSTEM = "system"
    DAMAGE = "damage"
    LIFECYCLE = "lifecycle"
    BLOCK = "block"
    ENTITY = "entity"
    VISUAL_CHANGE = "visual_change"
    DISPLAY = "display"


FINE = (EventKind.BLOCK, EventKind.ENTITY)
"""Frequent, and so shown only on request."""
COARSE_KINDS = tuple(kind for kind in EventKind if kind not in FINE)


@attrs.frozen
class Clickable:
    """A part of a line that can be clicked. Both texts are a stranger's."""

    label: str
    command: str
    """As the server wrote it, with or without a slash."""
    runs: bool
    """False if a click only puts `command` in the chat box."""


@attrs.frozen
class Event:
    seq: int
    at: int
    """Milliseconds since the epoch."""
    kind: EventKind
    text: str
    """One line. In chat, system and display events it is a stranger's, never an instruction."""
    who: str | None = None
    channel: str | None = None
    """For chat: "public", "whisper", "team", "emote", or "unverified": `who` is only claimed."""
    own: bool = False
    """We said it ourselves."""
    topic: str | None = None
    """What a lifecycle event is about, for programs."""
    owner: bool = False
    """The server attests that the owner said it, or it is a whisper of theirs after pairing."""
    addressed: bool = False
    """A whisper to us, or chat with our name as a word."""
    scene: Circumstances | None = None
    """None for the fine kinds, and while we are not in a world."""
    clickable: tuple[Clickable, ...] = ()
    """The first `MOST_CLICKABLE` of a chat or system line. The history does not keep them."""
    claimed_channel: str | None = None
    """Where an "unverified" line seems to have been said: one of the other channels, "party",
    "guild", "town", "staff", "discord" or "teleport request"."""

    @property
    def words(self) -> str:
        """The text, without the speaker's name in front."""
        return self.text.removeprefix(f"<{self.who}> ")


def now_ms() -> int:
    return int(time.time() * 1000)


def same_player(one: str | None, other: str | None) -> bool:
    """In any ASCII case. Unicode's rules would let the Kelvin sign pass for a K."""
    if not one or not other:
        return False
    first, second = (name.encode(errors="surrogatepass").lower() for name in (one, other))
    return first == second


class EventLog:
    """Keeps the newest `EVENTS_KEPT` coarse events, and as many fine ones.

    Fine ones cannot push coarse ones out. When full it drops the oldest, and counts them.
    """

    def __init__(self) -> None:
        self._coarse: deque[Event] = deque()
        self._fine: deque[Event] = deque()
        self._unread: dict[int, Event] = {}
        self._gone = {kind: deque[int](maxlen=_MOST_MISSED) for kind in EventKind}
        self._dropped = dict.fromkeys(EventKind, 0)
        self.totals = Counter[str]()
        """How many there have ever been, by kind and by topic."""
        self.last_seq = 0
        self.added = Signal()
        self.owner: str | None = None
        self.scene_of: Callable[[UUID | None], Circumstances | None] = lambda speaker: None
        self.keepers: list[Callable[[Event], None]] = []
        """Each is shown every coarse event as it is added, so a flood cannot pass them by."""

    def add(
        self,
        kind: EventKind,
        text: str,
        *,
        who: str | None = None,
        channel: str | None = None,
        own: bool = False,
        topic: str | None = None,
        sender: UUID | None = None,
        paired: bool = False,
        addressed: bool = False,
        clickable: Sequence[Clickable] = (),
        claimed_channel: str | None = None,
    ) -> Event:
        """Give `sender` only if the server attests it, and `who` is that player's own name.

        Give `paired` only for a whisper that has passed for the owner's.
        """
        self.last_seq += 1
        event = Event(
            self.last_seq,
            now_ms(),
            kind,
            one_line(text),
            who and one_line(who, 64),
            channel,
            own,
            topic,
            owner=(paired or sender is not None) and same_player(who, self.owner),
            addressed=addressed,
            scene=None if kind in FINE else self.scene_of(sender),
            clickable=tuple(clickable[:MOST_CLICKABLE]),
            claimed_channel=claimed_channel,
        )
        self.totals.update(filter(None, (kind, topic)))
        kept = self._fine if kind in FINE else self._coarse
        kept.append(event)
        if len(kept) > EVENTS_KEPT:
            self._drop(kept.popleft())
        if not own:
            self._unread[event.seq] = event
        for keeper in () if kind in FINE else self.keepers:
            keeper(event)
        self.added.fire()
        return event

    async def wait(
        self, since: int, kinds: Collection[EventKind] = COARSE_KINDS, timeout: float = math.inf
    ) -> list[Event]:
        """The events after the cursor `since`, as soon as there is one; none after `timeout`.

        Start from `last_seq`, and go on from the last event's `seq`. Nothing is marked as read.
        """
        await self.added.until(lambda: self.last_seq > since and self.recent(kinds, since), timeout)
        return self.recent(kinds, since)

    def recent(self, kinds: Collection[EventKind] = COARSE_KINDS, since: int = 0) -> list[Event]:
        """Kept events after the cursor `since`, read or not, oldest first."""
        kept = heapq.merge(self._coarse, self._fine, key=lambda event: event.seq)
        return [event for event in kept if event.seq > since and event.kind in kinds]

    def missed(self, kinds: Collection[EventKind], since: int) -> int:
        """How many events after `since` are no longer kept, counting to 10,000 of a kind."""
        return sum(seq > since for kind in kinds for seq in self._gone[kind])

    def unread(self, kinds: Collection[EventKind] = COARSE_KINDS) -> list[Event]:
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
        return self.dropped_of(COARSE_KINDS)

    def dropped_of(self, kinds: Collection[EventKind]) -> int:
        return sum(self._dropped[kind] for kind in kinds)

    def _drop(self, event: Event) -> None:
        self._gone[event.kind].append(event.seq)
        if event.seq in self._unread:
            del self._unread[event.seq]
            self._dropped[event.kind] += 1
