"""Learning that the server has dealt with all that we have sent.

A request for our statistics changes nothing, and vanilla answers it in turn. Pumpkin never answers
it, but does answer a ping in turn. Vanilla answers a ping ahead of its turn, so a ping counts only
on a server whose game runs on while it leaves the statistics unanswered.
"""

import math
from collections.abc import Awaitable, Callable

import trio

from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS
from actors.world.part import WorldPart

Until = Callable[[Callable[[], object], float], Awaitable[bool]]

_UNANSWERED_SECONDS = 1.5
_MOST_MADE_UP = 8
_WRITTEN_OFF_SECONDS = 60.0
"""A server that is this far behind has been stopped by its own watchdog."""


class RoundTrips(WorldPart):
    handles = (m.Statistics, m.PingResponse, m.Time)

    def __init__(self, send: Callable[[m.Message], None], until: Until, *, may_ping: bool) -> None:
        self._send, self._until, self._may_ping = send, until, may_ping
        self._questions = self._answers = 0
        self._asked_at = -math.inf
        self._pings = self._last_pong = 0
        self._awaited = False
        """We have asked for statistics since their last answer."""
        self._trial: int | None = None
        """The ping that we sent on seeing the game run on meanwhile."""
        self._by_ping = False

    @property
    def are_answered(self) -> bool:
        return self._answers > 0 or self._by_ping

    def apply(self, message: m.Message) -> None:
        match message:
            case m.Statistics() if self._answers < self._questions:
                # One that nobody asked for must not answer the next question in advance.
                self._answers, self._by_ping = self._answers + 1, False
                self._awaited, self._trial = False, None
            case m.PingResponse() if self._last_pong < message.id <= self._pings:
                self._last_pong = message.id
            case m.Time() if self._trial is not None:
                self._by_ping = self._last_pong >= self._trial
            case m.Time() if self._awaited and self._may_ping:
                self.ask()  # in case one answer was merely lost
                self._trial = self._ping()

    async def make(self) -> bool:
        """False if the server does not say."""
        if not self._by_ping and await self._count_statistics():
            return True
        if not self._by_ping:
            return False
        number = self._ping()
        return await self._until(lambda: self._last_pong >= number, ANSWER_SECONDS)

    def ask(self) -> None:
        """Ask without waiting, to have a quiet server say something."""
        if self._by_ping:
            self._ping()
        else:
            self._asked_at, self._awaited = trio.current_time(), True
            self._questions += 1
            self._send(m.RequestStatistics())

    async def _count_statistics(self) -> bool:
        """Answers bear no number, so a lost one cannot be told from a late one.

        Hence the only proof is more answers than there were earlier questions, and we make up for
        missing ones by asking a few more.
        """
        if self._questions and trio.current_time() - self._asked_at > _WRITTEN_OFF_SECONDS:
            self._questions = self._answers
        enough, heard = self._questions + 1, self._answers
        patience = ANSWER_SECONDS if self.are_answered else _UNANSWERED_SECONDS
        self.ask()
        await self._until(lambda: self._answers > heard or self._by_ping, patience)
        if self._answers == heard:
            return False
        if self._answers >= enough:
            return True
        if (missing := enough - self._answers) <= _MOST_MADE_UP:
            for _ in range(missing):
                self.ask()
        return await self._until(lambda: self._answers >= enough, ANSWER_SECONDS)

    def _ping(self) -> int:
        self._pings += 1
        self._send(m.PingRequest(self._pings))
        return self._pings
