"""Running in virtual time, the same way every time."""

import gc
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio
from trio._core import _run as scheduler
from trio.testing import MockClock

Result = TypeVar("Result")
_YOUNG_OBJECTS = 20_000
"""With Python's own 700, the collector walks the whole world every game minute."""


def run_virtually(
    main: Callable[[], Awaitable[Result]], *, seed: int = 0, wall_seconds: float = 300.0
) -> Result:
    """`trio.run` on a clock that jumps when idle, with the order of tasks fixed by `seed`.

    Raises TimeoutError after `wall_seconds` of real time.
    """

    async def limited() -> Result:
        # A loop that never sleeps freezes the virtual clock, so no timeout on that clock ends it.
        with trio.CancelScope() as scope:
            soon = trio.lowlevel.current_trio_token().run_sync_soon
            timer = threading.Timer(min(wall_seconds, threading.TIMEOUT_MAX), soon, [scope.cancel])
            timer.start()
            try:
                return await main()
            finally:
                timer.cancel()
                timer.join()
        raise TimeoutError(f"still running after {wall_seconds:g} s of real time")

    # The switch that Trio keeps for pytest-trio and Hypothesis.
    before = scheduler._ALLOW_DETERMINISTIC_SCHEDULING, scheduler._r.getstate()
    scheduler._ALLOW_DETERMINISTIC_SCHEDULING = True  # type: ignore[misc]
    scheduler._r.seed(seed)
    young, *older = gc.get_threshold()
    gc.set_threshold(max(young, _YOUNG_OBJECTS), *older)
    try:
        return trio.run(limited, clock=MockClock(autojump_threshold=0))
    finally:
        gc.set_threshold(young, *older)
        scheduler._ALLOW_DETERMINISTIC_SCHEDULING = before[0]  # type: ignore[misc]
        scheduler._r.setstate(before[1])
