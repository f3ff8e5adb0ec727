"""The one seam for blocking work."""

from collections.abc import Callable
from typing import TypeVar

import trio
from trio.testing import MockClock

Result = TypeVar("Result")


def in_virtual_time() -> bool:
    return isinstance(trio.lowlevel.current_clock(), MockClock)


async def off_loop(
    work: Callable[[], Result], *, virtual_seconds: float = 0.0, abandon: bool = False
) -> Result:
    """Run `work` in a thread; under a virtual clock, run it inline and charge `virtual_seconds`.

    A thread cannot be cancelled, so keep `work` short, or let a cancellation `abandon` it.
    """
    if not in_virtual_time():
        return await trio.to_thread.run_sync(work, abandon_on_cancel=abandon)
    await trio.sleep(virtual_seconds)
    return work()
