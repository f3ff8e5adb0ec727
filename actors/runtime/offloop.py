"""The one seam for blocking work."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

import trio

Result = TypeVar("Result")


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def in_virtual_time() -> bool:
    # Importing trio.testing would import pytest, and whoever made a MockClock has done it.
    testing = sys.modules.get("trio.testing")
    return testing is not None and isinstance(trio.lowlevel.current_clock(), testing.MockClock)


async def charge(seconds: float) -> None:
    """Under a virtual clock, let the time pass that inline work would have taken."""
    await trio.sleep(seconds if in_virtual_time() else 0)


async def off_loop(
    work: Callable[[], Result],
    *,
    abandon: bool = False,
    limiter: trio.CapacityLimiter | None = None,
) -> Result:
    """Run `work` in a thread, or inline under a virtual clock, where waiting would be a jump.

    A thread cannot be cancelled, so keep `work` short, or let a cancellation `abandon` it.
    """
    if not in_virtual_time():
        return await trio.to_thread.run_sync(work, abandon_on_cancel=abandon, limiter=limiter)
    await trio.lowlevel.checkpoint()
    return work()
