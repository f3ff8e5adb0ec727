"""Running in virtual time, the same way every time."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio
from trio._core import _run as scheduler
from trio.testing import MockClock

Result = TypeVar("Result")


class _WallClockLimit(trio.abc.Instrument):
    """A loop that never sleeps freezes the virtual clock, so no timeout on that clock ends it."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self.scope = trio.CancelScope()

    def before_io_wait(self, timeout: float) -> None:
        if time.monotonic() > self._deadline:
            self.scope.cancel()


def run_virtually(
    main: Callable[[], Awaitable[Result]], *, seed: int = 0, wall_seconds: float = 300.0
) -> Result:
    """`trio.run` on a clock that jumps when idle, with the order of tasks fixed by `seed`.

    Raises TimeoutError after `wall_seconds` of real time.
    """
    limit = _WallClockLimit(wall_seconds)

    async def limited() -> Result:
        with limit.scope:
            return await main()
        raise TimeoutError(f"still running after {wall_seconds:g} s of real time")

    # The switch that Trio keeps for pytest-trio and Hypothesis.
    before = scheduler._ALLOW_DETERMINISTIC_SCHEDULING, scheduler._r.getstate()
    scheduler._ALLOW_DETERMINISTIC_SCHEDULING = True  # type: ignore[misc]
    scheduler._r.seed(seed)
    try:
        return trio.run(limited, clock=MockClock(autojump_threshold=0), instruments=[limit])
    finally:
        scheduler._ALLOW_DETERMINISTIC_SCHEDULING = before[0]  # type: ignore[misc]
        scheduler._r.setstate(before[1])
