"""Restarting what the body can live without for a moment."""

import logging
from collections.abc import Awaitable, Callable

import trio

from actors.runtime.groups import plain_failure

FIRST_DELAY = 0.5
LONGEST_DELAY = 30.0

logger = logging.getLogger(__name__)


async def supervise(name: str, run: Callable[[], Awaitable[object]]) -> None:
    """Run `run` until it returns. After a crash, log it and start again, each time later."""
    delay = FIRST_DELAY
    while True:
        started = trio.current_time()
        try:
            with plain_failure():
                await run()
        except Exception:
            if trio.current_time() - started > LONGEST_DELAY:
                delay = FIRST_DELAY
            logger.exception("%s crashed; restarting in %.1f s", name, delay)
        else:
            return
        await trio.sleep(delay)
        delay = min(delay * 2, LONGEST_DELAY)
