"""The game's tick, the budget of a call, and waiting for a change."""

from collections.abc import Callable

import trio

TICK = 0.05
BUDGET_SECONDS = 10.0
"""When an action is cancelled. Cleanup and the reply then have until `CALL_SECONDS`."""
CALL_SECONDS = 11.0
ANSWER_SECONDS = 3.0
"""How long we wait for the server to answer one action."""


class Metronome:
    """Beats 20 times a second. After a stall it catches up by at most `catch_up` beats."""

    def __init__(self, catch_up: int = 2) -> None:
        self._catch_up = catch_up
        self._due = trio.current_time()

    async def beat(self) -> float:
        """Wait for the next beat and return how many seconds late it is."""
        self._due += TICK
        await trio.sleep_until(self._due)
        now = trio.current_time()
        lateness = now - self._due
        self._due = max(self._due, now - self._catch_up * TICK)
        return lateness


class Signal:
    """Wakes every task that is waiting, each time it fires."""

    def __init__(self) -> None:
        self._waiters = trio.lowlevel.ParkingLot()

    def fire(self) -> None:
        if self._waiters:
            self._waiters.unpark_all()

    async def wait(self) -> None:
        await self._waiters.park()

    async def until(self, condition: Callable[[], object], timeout: float = float("inf")) -> bool:
        """Wait until `condition`, tested now and at each firing, holds. False after `timeout`."""
        await trio.lowlevel.checkpoint()
        with trio.move_on_after(timeout):
            while not condition():
                await self.wait()
            return True
        return False
