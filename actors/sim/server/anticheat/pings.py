"""Pings. A client answers in order, so a pong shows how much of what we sent it has applied."""

from collections import deque
from collections.abc import Callable

import trio

from actors.protocol import messages as m

_IDS = 1 << 15
LONGEST_WAIT = 60.0


class Pings:
    def __init__(self, send: Callable[[m.Message], None]) -> None:
        self.sent = self.answered = 0
        self.clock = trio.current_time() - LONGEST_WAIT
        """When the last ping to be answered was sent: the client's time is at least this."""
        self._send = send
        self._waiting: deque[float] = deque()
        self._due: dict[int, list[Callable[[], object]]] = {}
        self._bracketing = False

    def send(self) -> int:
        """Returns its number. On the wire it is a negative short."""
        self.sent += 1
        self._waiting.append(trio.current_time())
        self._send(m.Ping(-(self.sent % _IDS)))
        return self.sent

    def bracket(self) -> int:
        """Ping before the message that is being sent, and again after it. Returns the first."""
        first = self.send()
        self._bracketing = True
        return first

    def close_bracket(self) -> None:
        if self._bracketing:
            self._bracketing = False
            self.send()

    def at(self, number: int, action: Callable[[], object]) -> None:
        if number <= self.answered:
            action()
        else:
            self._due.setdefault(number, []).append(action)

    def once_heard(self, action: Callable[[], object]) -> None:
        """Do it when the client is known to have the message that is being sent."""
        self.at(self.sent + 1, action)

    def follow_up(self) -> None:
        """What is about to leave between two ticks must not be ahead of its ping."""
        if self.sent + 1 in self._due:
            self.send()

    def skipped_by(self, pong: m.Pong) -> int | None:
        """How many earlier pings it leaves unanswered. None if it answers none of ours."""
        skipped = (-pong.id - self.answered - 1) % _IDS
        return skipped if -_IDS < pong.id <= 0 and skipped < len(self._waiting) else None

    def take(self, count: int) -> None:
        for _ in range(count):
            self.answered += 1
            self.clock = self._waiting.popleft()
            for action in self._due.pop(self.answered, ()):
                action()
