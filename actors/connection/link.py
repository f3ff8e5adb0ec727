"""Messages over one stream. One task writes; everyone else queues whole packets."""

import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from actors.connection.dialling import Network, Route
from actors.connection.errors import NetworkError
from actors.connection.mods_folder import read_mods
from actors.game import GameData, Version, game_data
from actors.game.numbering import Numbering, Numbers
from actors.protocol import Side, Wire
from actors.protocol.messages import EntityData, Message, Motions
from actors.runtime import Reason, Signal, off_loop, plain_failure

SILENCE_SECONDS = 30.0
MOST_QUEUED = 2**22
"""Bytes waiting to be written. Past this the server has stopped reading, and the link ends."""
READ_SIZE = 2**15
_SLIGHT_A_TURN = 128

logger = logging.getLogger(__name__)


class Link:
    def __init__(self, stream: trio.abc.Stream, wire: Wire) -> None:
        self._stream = stream
        self._wire = wire
        self._queued = bytearray()
        self._stirred = Signal()
        self._writing = trio.CancelScope()
        self._accepting = True
        self._written = trio.Event()
        self._slight = 0

    @property
    def last_packet(self) -> str:
        return self._wire.last_packet or "none"

    @property
    def game(self) -> GameData:
        """The bundle, with the numbers that a mod loader has sent."""
        return self._wire.game

    def renumber(self, registries: Mapping[str, Numbers]) -> None:
        """Take a loader's maps, such as {"item": {"gems:ruby": 1255}}, in any state."""
        self._wire.renumber(self.game.numbering.updated(registries))

    def forget_numbers(self) -> None:
        self._wire.renumber(Numbering())

    def send(self, message: Message) -> None:
        """Queue `message`. This never waits, so no cancellation can cut a packet in two."""
        if not self._accepting:
            return
        self._queued += self._wire.send(message)
        if len(self._queued) > MOST_QUEUED:
            self._accepting = False
            self._writing.cancel()
        self._stirred.fire()

    def encrypt(self, secret: bytes) -> None:
        self._wire.enable_encryption(secret)

    async def receive(self) -> Message:
        """Raises `NetworkError` or `ProtocolError` when the link is of no more use."""
        # Other tasks run between the packets of a flood, but a turn costs more than a slight one.
        if self._wire.is_drained:
            self._slight = 0
            self._wire.feed(await self._read())
        elif not 0 < self._slight < _SLIGHT_A_TURN:
            self._slight = 0
            await trio.lowlevel.checkpoint()
        while (message := self._wire.next_motions() or self._wire.next_message()) is None:
            self._wire.feed(await self._read())
        if isinstance(message, Motions):
            self._slight += len(message.each)
        else:
            self._slight = self._slight + 1 if isinstance(message, EntityData) else 0
        return message

    def read_packet(self, packet: bytes) -> Message | None:
        """One that a mod loader has split or wrapped. None if nobody wants it."""
        return self._wire.read_packet(packet)

    async def finish(self) -> None:
        """Write what is queued, hang up, and wait for the server to do the same."""
        self._accepting = False
        self._stirred.fire()
        await self._written.wait()
        if not isinstance(self._stream, trio.abc.HalfCloseableStream):
            return
        try:
            await self._stream.send_eof()
            # Closing with bytes unread resets the connection, which can lose our last packets.
            while await self._stream.receive_some(READ_SIZE):
                pass
        except trio.BrokenResourceError as error:
            logger.debug("the server hung up first: %s", error)

    async def write(self) -> None:
        with self._writing:
            try:
                while self._queued or self._accepting:
                    await self._write_queued()
            except trio.BrokenResourceError:
                # Reading goes on, since the server may have said why before it closed.
                self._accepting = False
        self._written.set()
        if self._writing.cancelled_caught:
            raise NetworkError("the server stopped reading", "ENOBUFS", reason="dropped")

    async def _write_queued(self) -> None:
        if self._queued:
            packets, self._queued = self._queued, bytearray()
            await self._stream.send_all(packets)
        else:
            await self._stirred.wait()

    async def _read(self) -> bytes:
        try:
            with trio.move_on_after(SILENCE_SECONDS) as silence:
                data = await self._stream.receive_some(READ_SIZE)
        except trio.BrokenResourceError as error:
            raise NetworkError("the connection broke", "ECONNRESET", reason="dropped") from error
        if silence.cancelled_caught:
            why = f"the server sent nothing for {SILENCE_SECONDS:.0f} s"
            raise NetworkError(why, "ETIMEDOUT", reason=Reason.TIMEOUT)
        if not data:
            raise NetworkError("the server closed the connection", "ECONNRESET", reason="dropped")
        return bytes(data)


async def load_wire(
    version: Version, *, thorough: bool = False, mods_dir: Path | None = None
) -> Wire:
    def load() -> Wire:
        game = game_data(version)
        if mods_dir:
            game = game.renumbered(Numbering(), read_mods(mods_dir))
        return Wire(game, Side.CLIENT, thorough=thorough)

    return await off_loop(load, abandon=True)


@asynccontextmanager
async def open_link(network: Network, route: Route, wire: Wire) -> AsyncIterator[Link]:
    """Dial `route`. Leaving the block cuts the stream at once; see `Link.finish`."""
    stream = await network.open(route)
    link = Link(stream, wire)
    try:
        with plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(link.write)
                yield link
                nursery.cancel_scope.cancel()
    finally:
        await trio.aclose_forcefully(stream)
