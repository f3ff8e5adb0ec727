"""Staying under the server's spam limit.

The game adds 20 for each message or command, takes off 1 a tick, and kicks above 200. We spend
half of that allowance, and regain it more slowly, since a busy server's ticks are late.
"""

import math

import trio

BURST = 5
INTERVAL = 1.2


class Pacer:
    def __init__(self) -> None:
        self._rested_at = -math.inf

    def delay(self) -> float:
        """Seconds until one more message is safe."""
        return max(0.0, self._rested_at - (BURST - 1) * INTERVAL - trio.current_time())

    def count(self) -> None:
        self._rested_at = max(self._rested_at, trio.current_time()) + INTERVAL
