"""Sharing bounded pieces of work among the cores."""

from collections.abc import Callable, Sequence

import trio

from actors.runtime import off_loop, plain_failure
from actors.runtime.offloop import cores

_MOST_THREADS = 8


async def run_slices(slices: Sequence[Callable[[], object]]) -> None:
    """Cancelling waits for the slices that have begun, and begins no more."""
    waiting = iter(slices)

    async def work() -> None:
        for piece in waiting:
            await off_loop(piece)

    with plain_failure():
        async with trio.open_nursery() as nursery:
            for _ in range(min(cores(), _MOST_THREADS, len(slices))):
                nursery.start_soon(work)
