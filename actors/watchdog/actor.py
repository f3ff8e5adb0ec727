"""Turning triggers into wake-ups: filtered, batched, limited and remembered."""

import math
from collections import deque
from collections.abc import Callable
from typing import NoReturn

import attrs
import trio

from actors.events import Event, EventKind, EventLog, now_ms, one_line
from actors.runtime import Signal
from actors.watchdog.settings import SWITCHABLE, Cause, WatchSettings

KEPT_WAKEUPS, KEPT_ROWS = 50, 200
_SHOWN_TRIGGERS = 3
_CHAT = (Cause.MENTION, Cause.NEARBY_SPEECH, Cause.ANY_CHAT, Cause.TOPIC)
_ALWAYS = (Cause.EMERGENCY, Cause.NOTICE, Cause.JOB)
_AT_ONCE = (*_ALWAYS, Cause.IDLE)
"""Neither batched nor limited here; idle prompts have limits of their own."""
_GRAVE = (Cause.DEATH, Cause.DISCONNECT, Cause.DAMAGE, Cause.THREAT)
"""Batched, but never dropped for being one too many."""
_UNPROMPTED = (Cause.IDLE, Cause.HEARTBEAT, Cause.REMINDER, Cause.NOTICE)


@attrs.frozen
class Wakeup:
    at: int
    cause: Cause
    text: str
    """One line, with what players said in JSON quotes."""
    running: str | None = None
    """What the body was doing."""
    seq: int | None = None
    """Of its event in the log."""


@attrs.define
class Tally:
    fired: int = 0
    """Triggers taken in."""
    injected: int = 0
    """Wake-ups made of them."""
    dropped: int = 0
    """Triggers lost to the limit per minute."""
    suppressed: int = 0
    """Triggers that were switched off, or came while disarmed."""


class Watchdog:
    """Outlives every login. `trigger` never waits: a burst is counted, and only a few quoted."""

    def __init__(
        self, events: EventLog, settings: WatchSettings, doing: Callable[[], str | None]
    ) -> None:
        self._events = events
        self._doing = doing
        self._settings = settings
        self._stirred = Signal()
        self._batch: list[Wakeup] = []
        self._sources: list[Event | None] = []
        self._batch_due = self._reminder_due = math.inf
        self._topic_since = -math.inf
        self._quiet_since = 0.0
        self._lately: deque[float] = deque()
        self._unread: deque[tuple[Wakeup, Event]] = deque(maxlen=KEPT_WAKEUPS)
        self.armed_at: int | None = None
        self.pending = 0
        self.tally = Tally()
        self.wakeups: deque[Wakeup] = deque(maxlen=KEPT_WAKEUPS)
        self.log: deque[Wakeup] = deque(maxlen=KEPT_ROWS)
        """Every trigger taken in, and arming and disarming."""
        self.woken = Signal()
        self.attended_at = -math.inf
        self.job_running = False
        """The body is then not idle, even at moments when nothing holds it."""

    @property
    def armed(self) -> bool:
        return self.armed_at is not None

    @property
    def settings(self) -> WatchSettings:
        return self._settings

    @settings.setter
    def settings(self, settings: WatchSettings) -> None:
        self._settings = settings
        self._stirred.fire()

    @property
    def in_conversation(self) -> bool:
        return trio.current_time() - self._topic_since <= self._settings.topic_window_sec

    @property
    def unread(self) -> list[Wakeup]:
        return [wakeup for wakeup, _ in self._unread]

    def arm(self) -> None:
        if not self.armed:
            self.armed_at, self._quiet_since = now_ms(), trio.current_time()
            self.log.append(Wakeup(now_ms(), Cause.NOTICE, "armed"))
            self._stirred.fire()

    def disarm(self, reason: str = "", *, notify: bool = False) -> None:
        """What is waiting in a batch is delivered first."""
        if self.armed:
            self._flush()
            text = one_line("the watchdog was disarmed" + (f": {reason}" if reason else ""))
            self.armed_at, self._reminder_due = None, math.inf
            self.log.append(Wakeup(now_ms(), Cause.NOTICE, text))
            if notify and self._settings.notify_on_disarm:
                self._wake(Cause.NOTICE, text)

    def attend(self) -> None:
        """The model is here, so prompts that it has not seen are moot and need no reminder."""
        self.attended_at, self._reminder_due = trio.current_time(), math.inf
        for entry in [entry for entry in self._unread if entry[0].cause is Cause.IDLE]:
            self._unread.remove(entry)
            self._events.mark_read([entry[1]])

    def take_unread(self) -> list[Wakeup]:
        """Oldest first. They then count as read in the event log too."""
        wakeups = self.unread
        self._events.mark_read([event for _, event in self._unread])
        self._unread.clear()
        return wakeups

    def wants(self, cause: Cause) -> bool:
        return cause not in SWITCHABLE or cause in self._settings.wake_on

    def trigger(self, cause: Cause, text: str, source: Event | None = None) -> None:
        """Emergencies, notices and jobs wake even if disarmed. `source` is the event behind it."""
        if cause not in _ALWAYS and not (self.armed and self.wants(cause)):
            self.tally.suppressed += 1
            return
        self.tally.fired += 1
        self.log.append(Wakeup(now_ms(), cause, one_line(text)))
        if cause in _AT_ONCE:
            self._wake(cause, text)
            return
        self.pending += 1
        self._sources = [*self._sources[-KEPT_ROWS:], source]
        if len(self._batch) < _SHOWN_TRIGGERS or cause in (*_GRAVE, Cause.MENTION):
            self._batch = sorted([*self._batch, self.log[-1]], key=_urgency)[:_SHOWN_TRIGGERS]
        window = self._settings.observe_window_ms / 1000
        self._batch_due = min(self._batch_due, trio.current_time() + window)
        self._stirred.fire()

    async def run(self) -> NoReturn:
        while True:
            with trio.move_on_at(min(self._batch_due, self._reminder_due, self._heartbeat_due)):
                await self._stirred.wait()
            now = trio.current_time()
            if now >= self._batch_due:
                self._flush()
            if now >= self._reminder_due:
                self._reminder_due = math.inf
                self._wake(Cause.REMINDER, f"nobody has attended to: {self._last_prompted}")
            if now >= self._heartbeat_due:
                self._quiet_since = now
                self.trigger(Cause.HEARTBEAT, "still watching; nothing has happened")

    @property
    def _heartbeat_due(self) -> float:
        beating = self.armed and self.wants(Cause.HEARTBEAT) and self._settings.heartbeat_sec > 0
        return self._quiet_since + self._settings.heartbeat_sec if beating else math.inf

    @property
    def _last_prompted(self) -> str:
        return next((w.text for w in reversed(self.wakeups) if w.cause not in _UNPROMPTED), "")

    def _flush(self) -> None:
        batch, count, now = self._batch, self.pending, trio.current_time()
        news = any(source is None or self._events.is_unread(source) for source in self._sources)
        self._batch, self._sources, self.pending, self._batch_due = [], [], 0, math.inf
        while self._lately and now - self._lately[0] >= 60:
            self._lately.popleft()
        if not batch:
            return
        if len(self._lately) >= self._settings.max_wake_per_minute and batch[0].cause not in _GRAVE:
            self.tally.dropped += count
            return
        self._lately.append(now)
        if any(trigger.cause in _CHAT for trigger in batch):
            self._topic_since = now
        more = f" (and {count - len(batch)} more)" if count > len(batch) else ""
        self._wake(batch[0].cause, "; ".join(trigger.text for trigger in batch) + more, news=news)

    def _wake(self, cause: Cause, text: str, *, news: bool = True) -> None:
        """What the model has already read in the log is only recorded, lest it answer twice."""
        now = trio.current_time()
        event = self._events.add(EventKind.LIFECYCLE, f"[wake:{cause}] {text}", topic="wake")
        wakeup = Wakeup(event.at, cause, one_line(text), self._doing(), event.seq)
        self.tally.injected += 1
        self.wakeups.append(wakeup)
        if not news:
            self._events.mark_read([event])
            return
        self._unread.append((wakeup, event))
        if cause is not Cause.IDLE:
            self._quiet_since = now
        if cause not in _UNPROMPTED and self._settings.follow_up_after_sec and self.armed:
            self._reminder_due = now + self._settings.follow_up_after_sec
        self._stirred.fire()
        self.woken.fire()


def _urgency(trigger: Wakeup) -> int:
    order = (*_GRAVE, Cause.MENTION)
    return order.index(trigger.cause) if trigger.cause in order else len(order)
