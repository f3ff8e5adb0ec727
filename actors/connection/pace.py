"""How fast the server's game runs."""

import math

import trio

from actors.protocol import messages as m
from actors.runtime import TICK

_FEWEST_TICKS = 10
"""A shorter span between two reports of the world's age says more of the network."""
_JITTER = 1.1
_SLOWEST_TICK = 1.0
_REPORT_TICKS = 20
"""Servers report the world's age this often."""
_MISSED_REPORTS = 2.5


class Pace:
    """`/tick rate` is announced. An overloaded server says nothing, so we time its clock."""

    def __init__(self) -> None:
        self.frozen = False
        """Players still move and act, but mobs, items, furnaces and crops stand still."""
        self.seconds_reported = 0
        """Of game time, counted by the regular reports of its clock."""
        self._announced = TICK
        self._measured = 0.0
        self._age: int | None = None
        self._aged_at = 0.0
        self._reports = self._slowed = False
        self._heard_at = math.inf

    @property
    def own_tick_seconds(self) -> float:
        """The game's client slows down with `/tick rate`, but neither speeds up nor freezes."""
        return TICK if self.frozen else self._announced

    @property
    def tick_seconds(self) -> float:
        """One tick of the server, and never less than the usual."""
        slow = self._measured > self._announced * _JITTER
        return self._measured if slow else self._announced

    @property
    def stalled(self) -> bool:
        """A server that used to report its clock has said nothing at all for too long."""
        return self._is_long_since(self._heard_at)

    @property
    def clock_stopped(self) -> bool:
        """Its game has, though it may still answer, as Pumpkin does while it generates land."""
        return self._is_long_since(self._aged_at) and not self.frozen

    def _is_long_since(self, moment: float) -> bool:
        patience = _MISSED_REPORTS * _REPORT_TICKS * self.tick_seconds
        return self._reports and trio.current_time() - moment > patience

    @property
    def slowing(self) -> bool:
        """The last report of the clock was late, or the next is: we do not know the pace yet."""
        late = (trio.current_time() - self._aged_at) / _REPORT_TICKS
        changing = self._slowed or late > self.tick_seconds * _JITTER
        return self._reports and changing and late < _SLOWEST_TICK

    def scaled(self, seconds: float) -> float:
        """How long the server now takes over what usually takes `seconds`."""
        return seconds * self.tick_seconds / TICK

    def apply(self, message: m.Message) -> None:
        if self._reports:
            self._heard_at = trio.current_time()
        match message:
            case m.TickRate():
                self._announced, self.frozen = max(1 / message.rate, TICK), message.frozen
                self._age, self._measured = None, 0.0
            case m.Respawn():
                self._age = None  # Each world may have an age of its own.
            case m.Time():
                self._time(message.age)

    def _time(self, age: int) -> None:
        now = trio.current_time()
        ticks = 0 if self._age is None else age - self._age
        if 0 < ticks < _FEWEST_TICKS:
            return
        if ticks > 0:
            before = self.tick_seconds
            self._measured = min((now - self._aged_at) / ticks, _SLOWEST_TICK)
            self._slowed = self.tick_seconds > before * _JITTER
            self._reports, self._heard_at = ticks <= _REPORT_TICKS, now
            self.seconds_reported += self._reports
        self._age, self._aged_at = age, now
