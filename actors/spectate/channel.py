"""The link to one spectator. Sending never waits, and what is waiting is bounded."""

from collections import deque
from collections.abc import Iterable

import trio

from actors.protocol import Wire
from actors.protocol import messages as m
from actors.runtime import Signal

MOST_BEHIND = 32 * 2**20
"""Bytes waiting, besides a replay. Past this the spectator is cut off."""
SILENCE_SECONDS = 30.0
_OVERHEAD = 100
_READ_SIZE, _WRITE_SIZE = 2**12, 2**16
_FAREWELL_SECONDS = 1.0


class Gone(Exception):
    """The spectator has left, fallen behind or been sent away."""


class Channel:
    def __init__(self, stream: trio.abc.Stream, wire: Wire) -> None:
        self.wire = wire
        self._stream = stream
        self._waiting: deque[tuple[bytes, int]] = deque()
        """Each frame, and what it counts towards `MOST_BEHIND`."""
        self._behind = 0
        self._stirred, self._flushed = Signal(), Signal()
        self._writing = trio.CancelScope()
        self._is_flushed = True

    def send(self, *messages: m.Message) -> None:
        for message in messages:
            self.forward(self.wire.send(message))

    def forward(self, frame: bytes) -> None:
        self._behind += len(frame) + _OVERHEAD
        if self._behind > MOST_BEHIND:
            self._waiting.clear()
            self._writing.cancel()
        else:
            self._queue([(frame, len(frame) + _OVERHEAD)])

    def replay(self, frames: Iterable[bytes]) -> None:
        """For what a recording holds anyway, within its own bounds. See `flush`."""
        self._queue((frame, 0) for frame in frames)

    async def flush(self) -> None:
        await self._flushed.until(lambda: self._is_flushed)

    async def write(self) -> None:
        """Until cancelled. Raises `Gone`."""
        with self._writing:
            while True:
                await self._stirred.until(lambda: self._waiting)
                data = bytearray()
                while self._waiting and len(data) < _WRITE_SIZE:
                    frame, cost = self._waiting.popleft()
                    data += frame
                    self._behind -= cost
                await self._stream.send_all(data)
                self._is_flushed = not self._waiting
                self._flushed.fire()
        raise Gone("it fell too far behind")

    async def receive(self) -> m.Message:
        """Raises `Gone`, `ProtocolError` and `trio.TooSlowError`."""
        while (message := self.wire.next_message()) is None:
            with trio.fail_after(SILENCE_SECONDS):
                if not (data := await self._stream.receive_some(_READ_SIZE)):
                    raise Gone("it left")
            self.wire.feed(bytes(data))
        return message

    async def kick(self, why: str) -> Gone:
        """Say why, and return the error to raise."""
        self.send(m.Kick(why))
        # The client hangs up once it has read that. Closing first could lose it.
        await trio.sleep(_FAREWELL_SECONDS)
        return Gone(why)

    def _queue(self, entries: Iterable[tuple[bytes, int]]) -> None:
        self._waiting.extend(entries)
        self._is_flushed &= not self._waiting
        self._stirred.fire()
