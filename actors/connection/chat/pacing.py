"""Staying under the server's spam limit.

The game adds 20 for each message or command, takes off 1 a tick, and kicks above 200. We spend
half of that allowance, and regain it more slowly, since a busy server's ticks are late.
A slow server gives it back slowly too.
"""

import trio

from actors.connection.pace import Pace

BURST = 5
INTERVAL = 1.2


class Pacer:
    def __init__(self) -> None:
        self._spent = 0.0
        self._counted_at = 0.0

    def delay(self, pace: Pace) -> float:
        """Seconds until one more message is safe."""
        return max(0.0, self._left(pace) - (BURST - 1)) * pace.scaled(INTERVAL)

    def count(self, pace: Pace) -> None:
        self._spent, self._counted_at = self._left(pace) + 1, trio.current_time()

    def _left(self, pace: Pace) -> float:
        regained = (trio.current_time() - self._counted_at) / pace.scaled(INTERVAL)
        return max(0.0, self._spent - regained)
