"""A connection in memory. Trio's own takes three times as many turns to carry a packet."""

import trio

from actors.runtime import Signal


class _Pipe:
    def __init__(self) -> None:
        self.data = bytearray()
        self.stirred = Signal()
        self.ended = self.abandoned = False
        """By the sender, and by the receiver."""


class MemoryStream(trio.abc.HalfCloseableStream):
    """It holds any amount, so a sender never waits for long."""

    def __init__(self, incoming: _Pipe, outgoing: _Pipe) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        pipe = self._outgoing
        await self.wait_send_all_might_not_block()
        if pipe.ended:
            raise trio.ClosedResourceError("this end is closed")
        if pipe.abandoned:
            raise trio.BrokenResourceError("the other end is closed")
        pipe.data += data
        pipe.stirred.fire()

    async def wait_send_all_might_not_block(self) -> None:
        """Only a sender that is ahead of its receiver gives up its turn."""
        if self._outgoing.data:
            await trio.lowlevel.checkpoint()
        else:
            await trio.lowlevel.checkpoint_if_cancelled()

    async def send_eof(self) -> None:
        self._outgoing.ended = True
        self._outgoing.stirred.fire()
        await trio.lowlevel.checkpoint()

    async def receive_some(self, max_bytes: int | None = None) -> bytearray:
        pipe = self._incoming
        if pipe.data or pipe.ended:
            await trio.lowlevel.checkpoint()
        while not (pipe.data or pipe.ended or pipe.abandoned):
            await pipe.stirred.wait()
        if pipe.abandoned:
            raise trio.ClosedResourceError("this end is closed")
        piece = pipe.data[:max_bytes]
        del pipe.data[:max_bytes]
        return piece

    async def aclose(self) -> None:
        self._incoming.abandoned = True
        self._incoming.data.clear()
        self._incoming.stirred.fire()
        await self.send_eof()


def stream_pair() -> tuple[MemoryStream, MemoryStream]:
    there, back = _Pipe(), _Pipe()
    return MemoryStream(back, there), MemoryStream(there, back)
