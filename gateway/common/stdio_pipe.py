"""The process's stdin and stdout, kept for the protocol alone."""

import os
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

import trio


def take_stdin() -> int:
    """A descriptor that alone leads to stdin, for a thread that will wait on it.

    On Windows, a library or child that so much as looks at stdin would wait for that thread.
    """
    taken = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return taken


class StdioPipe:
    """From its making until the process ends, whatever else is printed goes to stderr.

    The SDK would do the same, but it gives stdout back before the last buffered print, and its
    reader cannot be cancelled.
    """

    def __init__(self) -> None:
        self._input, self._output = take_stdin(), os.dup(1)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.answered = trio.Event()
        """Set once the client has had its first reply."""

    async def lines(self, before_end: Callable[[], Awaitable[None]]) -> AsyncIterator[str]:
        """Until stdin has closed and `before_end` has returned."""
        post, posted = trio.open_memory_channel[str](0)
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read, args=(post, before_end, token), daemon=True).start()
        return posted

    async def write(self, text: str) -> None:
        """Raises `OSError` if the client has gone."""
        await trio.to_thread.run_sync(self._write, text.encode(), abandon_on_cancel=True)
        self.answered.set()

    async def flush(self) -> None:
        """Nothing is buffered."""

    def _write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._output, data) :]

    def _read(
        self,
        post: trio.MemorySendChannel[str],
        before_end: Callable[[], Awaitable[None]],
        token: trio.lowlevel.TrioToken,
    ) -> None:
        with suppress(trio.RunFinishedError, trio.Cancelled):
            try:
                with open(self._input, encoding="utf-8-sig", errors="replace") as stream:
                    for line in filter(str.strip, stream):
                        trio.from_thread.run(post.send, line, trio_token=token)
                trio.from_thread.run(before_end, trio_token=token)
            finally:
                trio.from_thread.run_sync(post.close, trio_token=token)
