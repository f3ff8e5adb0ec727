"""The bytes of one connection, with the lag, stalls and backlog that `Faults` asks for."""

import math
from collections import deque
from collections.abc import Callable

import trio

from actors.runtime import Signal
from actors.sim.server.config import Faults

END = b""
FAREWELL_SECONDS = 5.0
"""How long a peer that is not reading may keep a closed connection alive."""


class _DelayLine:
    def __init__(self) -> None:
        self.waiting: deque[tuple[float, float, bytes]] = deque()
        self._filled = Signal()

    def put(self, data: bytes, delay: float) -> None:
        now = trio.current_time()
        self.waiting.append((now + delay, now, data))
        self._filled.fire()

    async def get(self) -> tuple[bytes, float]:
        """The oldest piece once it is due, and when it was put."""
        while not self.waiting:
            await self._filled.wait()
        if (due := self.waiting[0][0]) > trio.current_time():
            await trio.sleep_until(due)
        _, put_at, data = self.waiting.popleft()
        return data, put_at


class Link:
    def __init__(
        self, stream: trio.abc.Stream, faults: Faults, deliver: Callable[[bytes], None]
    ) -> None:
        """`deliver` gets each piece that arrives, then `END`."""
        self.delay = 0.0
        """How long injected lag, or an overloaded server, held back the piece being delivered."""
        self._stream = stream
        self._faults = faults
        self._deliver = deliver
        self._unsent = bytearray()
        self._inbound, self._outbound = _DelayLine(), _DelayLine()
        self._backlog: deque[tuple[bytes, float | None]] = deque()
        self._scope = trio.CancelScope()

    async def run(self) -> None:
        """Carry bytes until `close` or `cut`, then close the stream."""
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._read)
                    nursery.start_soon(self._deliver_late)
                    await self._write()
                    nursery.cancel_scope.cancel()
        finally:
            await trio.aclose_forcefully(self._stream)

    def write(self, data: bytes) -> None:
        self._unsent += data

    def flush(self) -> None:
        if self._unsent and not self._faults.stall:
            self._outbound.put(bytes(self._unsent), self._faults.lag)
            self._unsent.clear()

    def close(self) -> None:
        """End the connection after what has been written."""
        self.flush()
        self._outbound.put(END, self._faults.lag)
        self._scope.deadline = trio.current_time() + self._faults.lag + FAREWELL_SECONDS

    def cut(self) -> None:
        """End the connection now, losing whatever is on its way."""
        self._outbound.waiting.clear()
        self._scope.deadline = -math.inf

    def deliver_backlog(self) -> None:
        """Vanilla's main thread handles packets between ticks. When behind, it has no gaps."""
        while self._backlog:
            data, arrived = self._backlog.popleft()
            self.delay = 0.0 if arrived is None else trio.current_time() - arrived
            self._deliver(data)

    def _take(self, data: bytes, arrived: float | None) -> None:
        """`arrived` is None for a piece that nothing holds back."""
        self._backlog.append((data, arrived))
        if not self._faults.tps:
            self.deliver_backlog()

    async def _read(self) -> None:
        while True:
            try:
                data = bytes(await self._stream.receive_some())
            except (trio.BrokenResourceError, trio.ClosedResourceError):
                data = END
            if self._faults.lag or self._inbound.waiting:
                self._inbound.put(data, self._faults.lag)
            else:
                self._take(data, trio.current_time() if self._faults.tps else None)
            if data == END:
                return

    async def _deliver_late(self) -> None:
        while True:
            self._take(*await self._inbound.get())

    async def _write(self) -> None:
        broken = False
        while (data := (await self._outbound.get())[0]) != END:
            try:
                if not broken:
                    await self._stream.send_all(data)
            except (trio.BrokenResourceError, trio.ClosedResourceError):
                broken = True  # The peer's last words may still be on their way; `_read` ends it.
