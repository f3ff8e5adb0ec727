"""Turning triggers into wake-ups: filtered, batched, limited and remembered."""

import math
from collections import deque
from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn, Self

import attrs
import trio

from actors.events import DISCONNECTED, Event, EventKind, EventLog, now_ms
from actors.runtime import Actor, Mailbox, Signal, WhenFull
from actors.runtime.text import shortened
from actors.watchdog.chat import cause_of, report_of
from actors.watchdog.settings import Cause, WatchSettings
from actors.watchdog.wakeups import VITAL, Wakeup, keep
from actors.world import World

KEPT_WAKEUPS, KEPT_ROWS = 50, 200
_SHOWN_TRIGGERS = 3
_CHAT = (Cause.MENTION, Cause.NEARBY_SPEECH, Cause.ANY_CHAT, Cause.TOPIC)
_ALWAYS = (Cause.EMERGENCY, Cause.NOTICE, Cause.JOB)
_AT_ONCE = (*_ALWAYS, Cause.IDLE)
"""Neither batched nor limited here; idle prompts have limits of their own."""
_NEVER_DROPPED = (Cause.DEATH, Cause.DISCONNECT, Cause.DAMAGE, Cause.THREAT)
"""Batched, but never dropped for being one too many."""
_UNPROMPTED = (Cause.IDLE, Cause.HEARTBEAT, Cause.REMINDER, Cause.NOTICE)


@attrs.frozen
class _Trigger:
    cause: Cause
    text: str
    source: Event | None = None
    running: str | None = None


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


class Watchdog(Actor):
    """Outlives every login, and hears the event log. A burst is counted, and only a few quoted.

    Triggers, chat and settings come by its mailbox. When that is full, the sender has them handled
    at once, so none is lost and nobody waits. Every other method first handles those that wait.
    """

    def __init__(
        self,
        events: EventLog,
        settings: WatchSettings,
        doing: Callable[[], str | None],
        world: Callable[[], World | None] = lambda: None,
    ) -> None:
        told: dict[type, Callable[[Any], None]]
        told = {_Trigger: self._take, Event: self._hear, WatchSettings: self._configure}
        super().__init__(Mailbox("the watchdog", capacity=64, when_full=WhenFull.WAIT, told=told))
        self._events, self._doing, self._world = events, doing, world
        self._settings = settings
        self._deadlines_changed = Signal()
        self._batch: list[_Trigger] = []
        """The most urgent few. Only the first can be vital."""
        self._sources: deque[Event | None] = deque(maxlen=KEPT_ROWS)
        self._batch_due = self._reminder_due = math.inf
        self._topic_since = -math.inf
        self._quiet_since = 0.0
        self._woken_at: deque[float] = deque()
        self._pending, self._tally = 0, Tally()
        self._unread: list[Wakeup] = []
        self._wakeups: list[Wakeup] = []
        self._log: list[Wakeup] = []
        self.armed_at: int | None = None
        self.woken = Signal()
        self.attended_at = -math.inf
        self.job_running = False
        """The body is then not idle, even at moments when nothing holds it."""
        events.keepers.append(self._listen)

    @property
    def armed(self) -> bool:
        return self.armed_at is not None

    @property
    def settings(self) -> WatchSettings:
        return self._caught_up()._settings

    @settings.setter
    def settings(self, settings: WatchSettings) -> None:
        self.tell(settings)

    @property
    def unread(self) -> list[Wakeup]:
        return self._caught_up()._unread.copy()

    @property
    def wakeups(self) -> Sequence[Wakeup]:
        """The latest, read or not, oldest first."""
        return self._caught_up()._wakeups

    @property
    def log(self) -> Sequence[Wakeup]:
        """The latest triggers taken in, and arming and disarming."""
        return self._caught_up()._log

    @property
    def pending(self) -> int:
        """How many triggers wait in the batch."""
        return self._caught_up()._pending

    @property
    def tally(self) -> Tally:
        return self._caught_up()._tally

    def arm(self) -> None:
        if not self._caught_up().armed:
            self.armed_at, self._quiet_since = now_ms(), trio.current_time()
            self._note(Cause.NOTICE, "armed")
            self._deadlines_changed.fire()

    def disarm(self, reason: str = "", *, notify: bool = False) -> None:
        """What is waiting in a batch is delivered first."""
        if self._caught_up().armed:
            self._flush()
            text = "the watchdog was disarmed" + (f": {reason}" if reason else "")
            self.armed_at, self._reminder_due = None, math.inf
            self._note(Cause.NOTICE, text)
            if notify and self._settings.notify_on_disarm:
                self._wake(Cause.NOTICE, text, self._doing())

    def attend(self) -> None:
        """The model is here, so prompts that it has not seen are moot and need no reminder."""
        self.mark_read([wakeup for wakeup in self.unread if wakeup.cause is Cause.IDLE])
        self.attended_at, self._reminder_due = trio.current_time(), math.inf

    def take_unread(self) -> list[Wakeup]:
        """Oldest first. They then count as read."""
        self.mark_read(wakeups := self.unread)
        return wakeups

    def mark_read(self, wakeups: Collection[Wakeup]) -> None:
        """Here, and in the event log."""
        if read := {wakeup.seq for wakeup in wakeups}:
            self._unread = [wakeup for wakeup in self._unread if wakeup.seq not in read]
            self._events.mark_read([event for event in self._events.unread() if event.seq in read])

    def trigger(self, cause: Cause, text: str, source: Event | None = None) -> None:
        """Emergencies, notices and jobs wake even if disarmed. `source` is the event behind it."""
        self.tell(_Trigger(cause, text, source, self._doing()))

    async def run(self) -> NoReturn:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_time)
            await self._mailbox.serve({})
        raise AssertionError("serving ends only by an exception")

    def _caught_up(self) -> Self:
        self._mailbox.catch_up()
        return self

    def _configure(self, settings: WatchSettings) -> None:
        self._settings = settings
        self._deadlines_changed.fire()

    def _listen(self, event: Event) -> None:
        if event.topic == DISCONNECTED:
            self.trigger(Cause.DISCONNECT, event.text, event)
        elif event.kind is EventKind.CHAT and not event.own:
            self.tell(event)

    def _hear(self, chat: Event) -> None:
        on_topic = trio.current_time() - self._topic_since <= self._settings.topic_window_sec
        cause = cause_of(chat, self._settings, self._world(), on_topic=on_topic)
        self._take(_Trigger(cause, report_of(chat), chat))

    def _take(self, trigger: _Trigger) -> None:
        cause = trigger.cause
        if cause not in _ALWAYS and not (self.armed and self._settings.wants(cause)):
            self._tally.suppressed += 1
            return
        self._tally.fired += 1
        self._note(cause, trigger.text)
        if cause in _AT_ONCE:
            self._wake(cause, trigger.text, trigger.running)
            return
        if cause in VITAL and self._batch and self._batch[0].cause in VITAL:
            self._flush()
        self._pending += 1
        self._sources.append(trigger.source)
        self._batch = sorted([*self._batch, trigger], key=_urgency)[:_SHOWN_TRIGGERS]
        window = self._settings.observe_window_ms / 1000
        self._batch_due = min(self._batch_due, trio.current_time() + window)
        self._deadlines_changed.fire()

    def _note(self, cause: Cause, text: str) -> None:
        keep(self._log, Wakeup(now_ms(), cause, shortened(text)), KEPT_ROWS)

    async def _keep_time(self) -> NoReturn:
        while True:
            with trio.move_on_at(min(self._batch_due, self._reminder_due, self._heartbeat_due)):
                await self._deadlines_changed.wait()
            self._mailbox.catch_up()
            now = trio.current_time()
            if now >= self._batch_due:
                self._flush()
            if now >= self._reminder_due:
                self._reminder_due = math.inf
                last = (w.text for w in reversed(self._wakeups) if w.cause not in _UNPROMPTED)
                text = f"nobody has attended to: {next(last, '')}"
                self._wake(Cause.REMINDER, text, self._doing())
            if now >= self._heartbeat_due:
                self._quiet_since = now
                self._take(_Trigger(Cause.HEARTBEAT, "still watching; nothing has happened"))

    @property
    def _heartbeat_due(self) -> float:
        seconds = self._settings.heartbeat_sec
        beating = self.armed and self._settings.wants(Cause.HEARTBEAT) and seconds > 0
        return self._quiet_since + seconds if beating else math.inf

    def _is_news(self) -> bool:
        """Whether the model has yet to read, in the event log, any event behind the batch."""
        if any(source is None or self._events.is_unread(source) for source in self._sources):
            return True
        # A flood may have pushed the most urgent out of `_sources`, or out of the log unread.
        first = self._batch[0].source
        return not first or self._events.is_unread(first) or first not in self._events.recent()

    def _flush(self) -> None:
        if not self._batch:
            return
        batch, count, news, now = self._batch, self._pending, self._is_news(), trio.current_time()
        self._batch, self._pending, self._batch_due = [], 0, math.inf
        self._sources.clear()
        while self._woken_at and now - self._woken_at[0] >= 60:
            self._woken_at.popleft()
        if (
            len(self._woken_at) >= self._settings.max_wake_per_minute
            and batch[0].cause not in _NEVER_DROPPED
        ):
            self._tally.dropped += count
            return
        self._woken_at.append(now)
        if any(trigger.cause in _CHAT for trigger in batch):
            self._topic_since = now
        more = f" (and {count - len(batch)} more)" if count > len(batch) else ""
        text = "; ".join(trigger.text for trigger in batch) + more
        self._wake(batch[0].cause, text, self._doing(), news=news)

    def _wake(self, cause: Cause, text: str, running: str | None, *, news: bool = True) -> None:
        """What the model has already read in the log is only recorded, lest it answer twice."""
        now, line = trio.current_time(), shortened(f"[wake:{cause}] {text}")
        event = self._events.add(EventKind.LIFECYCLE, line, topic="wake")
        wakeup = Wakeup(event.at, cause, shortened(text), running, event.seq)
        self._tally.injected += 1
        keep(self._wakeups, wakeup, KEPT_WAKEUPS)
        if not news:
            self._events.mark_read([event])
            return
        keep(self._unread, wakeup, KEPT_WAKEUPS)
        if cause is not Cause.IDLE:
            self._quiet_since = now
        if cause not in _UNPROMPTED and self._settings.follow_up_after_sec and self.armed:
            self._reminder_due = now + self._settings.follow_up_after_sec
        self._deadlines_changed.fire()
        self.woken.fire()


def _urgency(trigger: _Trigger) -> int:
    order = (*_NEVER_DROPPED, Cause.MENTION)
    return order.index(trigger.cause) if trigger.cause in order else len(order)
