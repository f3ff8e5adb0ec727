"""The game's tick, the budget of a call, and waiting for a change."""

from collections.abc import Callable
from typing import NoReturn

import attrs
import trio

TICK = 0.05
BUDGET_SECONDS = 10.0
"""When an action is cancelled. Cleanup and the reply then have until `CALL_SECONDS`."""
CALL_SECONDS = 11.0
ANSWER_SECONDS = 3.0
"""How long we wait for the server to answer one action."""
_CATCH_UP = 2


async def sleep_until(deadline: float) -> None:
    """Trio's, for what sleeps on every tick: this one wakes without raising and catching."""
    task = trio.lowlevel.current_task()

    def wake(_: object) -> trio.lowlevel.Abort:
        if trio.current_time() < deadline:
            return trio.lowlevel.Abort.SUCCEEDED
        trio.lowlevel.reschedule(task)
        return trio.lowlevel.Abort.FAILED

    with trio.move_on_at(deadline):
        await trio.lowlevel.wait_task_rescheduled(wake)
    await trio.lowlevel.checkpoint_if_cancelled()


class Metronome:
    """Beats 20 times a second. After a stall it catches up by at most two beats."""

    def __init__(self) -> None:
        self._due = trio.current_time()

    async def beat(self) -> float:
        """Wait for the next beat and return how many seconds late it is."""
        due = self._due + TICK
        await sleep_until(due)
        now = trio.current_time()
        self._due = max(due, now - _CATCH_UP * TICK)
        return now - due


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


@attrs.define(eq=False)
class _Follower:
    tick: Callable[[float], None]
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)
    failure: Exception | None = None


class Ticker:
    """One metronome for many, so that a process wakes once a tick however many bots it has.

    It has no task: the first follower ticks for all, and if cancelled leaves that to the next.
    """

    def __init__(self) -> None:
        self._metronome = Metronome()
        self._followers: list[_Follower] = []
        self._keeping_time = trio.Lock()
        self.due = 0.0
        """When the latest beat should have come."""

    async def follow(self, tick: Callable[[float], None]) -> NoReturn:
        """Have `tick` called on each beat with how many seconds late it is. Raises what it does."""
        if not self._followers:
            self._metronome = Metronome()
        self._followers.append(follower := _Follower(tick))
        try:
            with follower.scope:
                async with self._keeping_time:
                    while True:
                        await self._beat()
        finally:
            self._followers.remove(follower)
            if follower.failure is not None:  # Even if we were cancelled in the same turn.
                raise follower.failure
        raise AssertionError("only a failure cancels a follower's own scope")

    async def _beat(self) -> None:
        lateness = await self._metronome.beat()
        self.due = trio.current_time() - lateness
        for follower in self._followers:
            try:
                if follower.failure is None:
                    follower.tick(trio.current_time() - self.due)
            except Exception as error:  # noqa: BLE001 (raised in the follower's own task)
                follower.failure = error
                follower.scope.cancel()
        # When catching up, whoever a tick woke must still run before the next.
        await trio.lowlevel.checkpoint()
