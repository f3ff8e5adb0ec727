"""Calls that come before we are ready wait a little, and then say what we are busy with."""

import trio

from actors import BodyError

PATIENCE_SECONDS = 8.0


async def started(started_up: trio.Event) -> None:
    """Wait to be in the embedded world. Raises `BodyError` if it takes long."""
    if not started_up.is_set():
        with trio.move_on_after(PATIENCE_SECONDS):
            await started_up.wait()
    if not started_up.is_set():
        raise BodyError(
            "the embedded world is still starting", reason="starting", hint="repeat the call"
        )
