"""A server that each test drives by hand, and a bot whose body only takes notes."""

import json
import math
from contextlib import asynccontextmanager
from uuid import UUID

import trio
import trio.testing

from actors.connection import Connect, Connection, ConnectionSettings, Target
from actors.connection.accounts import OfflineIdentity
from actors.events import EventKind, EventLog
from actors.game import Feature, Vec3, game_data, version_for_protocol
from actors.protocol import Side, Wire
from actors.protocol import messages as m
from actors.protocol.codec.cursor import varint_bytes
from actors.runtime import BodyError, in_virtual_time

VERSION = "1.21.11"
HOST = "mc.test"
STEVE = UUID(int=7)
CHAT_TYPES = ("chat", "msg_command_incoming", "msg_command_outgoing", "team_msg_command_incoming")
REGISTRIES = {
    "dimension_type": {"overworld": {"min_y": -64, "height": 384}},
    "chat_type": {name: {"priority": "chat"} for name in CHAT_TYPES},
}
SPAWN = m.Teleport(1, Vec3(0.5, 64, 0.5))


class Peer:
    """The server's end of one connection. `heard` holds all that has been read from it."""

    def __init__(self, stream, address):
        self.stream = stream
        self.address = address
        self.wire = Wire(game_data(VERSION), Side.SERVER, thorough=True)
        self.heard = []

    async def send(self, *messages):
        await self.stream.send_all(b"".join(self.wire.send(message) for message in messages))

    async def send_raw(self, packet):
        """One uncompressed frame."""
        await self.stream.send_all(varint_bytes(len(packet)) + packet)

    async def next(self):
        """None once the client has hung up."""
        while (message := self.wire.next_message()) is None:
            data = await self.stream.receive_some()
            if not data:
                return None
            self.wire.feed(data)
        assert not isinstance(message, m.Undecoded), message
        self.heard.append(message)
        return message

    async def expect(self, kind):
        with trio.fail_after(20):
            while not isinstance(message := await self.next(), kind):
                assert message is not None, f"the client hung up before sending {kind}"
        return message

    async def drain(self, seconds=0.01):
        """What the client sends within `seconds`."""
        start = len(self.heard)
        with trio.move_on_after(seconds):
            while await self.next():
                pass
        return self.heard[start:]

    def all(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]

    def has(self, feature):
        return self.wire.game.version.has(feature)

    async def greet(self):
        self.handshake = await self.expect(m.Handshake)
        self.wire.game = game_data(version_for_protocol(self.handshake.protocol))
        if self.handshake.intent is not m.Intent.STATUS:
            self.player = await self.expect(m.LoginStart)

    async def answer_status(self, document):
        await self.expect(m.StatusRequest)
        await self.send(m.StatusResponse(json.dumps(document)))

    async def log_in(self):
        await self.send(m.LoginSuccess(self.player.uuid, self.player.name))
        if self.has(Feature.CONFIGURATION):
            await self.expect(m.LoginAcknowledged)

    async def join(self, *, spawn=True, secure=False, registries=REGISTRIES):
        if self.has(Feature.CONFIGURATION):
            await self.send(m.Registries(registries), m.FinishConfiguration())
            await self.expect(m.FinishConfiguration)
            registries = {}
        place = m.Respawn("overworld", "overworld", m.GameMode.SURVIVAL)
        await self.send(m.JoinGame(1, place, 8, secure, registries), *[SPAWN] * spawn)

    async def admit(self, **options):
        await self.log_in()
        await self.join(**options)

    async def kick(self, reason, key=None):
        await self.send(m.Kick(reason, key))
        await self.stream.aclose()

    async def keep_alive(self, seconds):
        for _ in range(math.ceil(seconds / 10)):
            await trio.sleep(10)
            await self.send(m.KeepAlive(1))


class Call:
    """An ask that runs beside the test."""

    def __init__(self, nursery, ask):
        self.scope = trio.CancelScope()
        self.done = trio.Event()
        self._reply = self._error = None
        nursery.start_soon(self._run, ask)

    async def _run(self, ask):
        with self.scope:
            try:
                self._reply = await ask()
            except BodyError as error:
                self._error = error
        self.done.set()

    async def reply(self):
        await self._finished()
        if self._error:
            raise self._error
        return self._reply

    async def error(self):
        await self._finished()
        assert self._error, f"it succeeded with {self._reply}"
        return self._error

    async def _finished(self):
        with trio.fail_after(300):
            await self.done.wait()


class Rig:
    def __init__(self, nursery, settings, inhabit, streams, folder=None):
        self.nursery = nursery
        self.events = EventLog()
        self.plays = []
        self.received = []
        self.bodies_alive = 0
        self.dialled_at = []
        self.dial_error = None
        self.dial_seconds = 0
        self.identity = OfflineIdentity("Bot")
        self._streams = streams
        self._arrive, self._arrivals = trio.open_memory_channel(math.inf)
        self.connection = Connection(
            self.events, inhabit or self.inhabit, settings, self.dial, folder
        )
        self.ask = self.connection.ask

    @property
    def state(self):
        return self.connection.state

    def lines(self, kind=EventKind.LIFECYCLE):
        return [event.text for event in self.events.recent([kind])]

    async def dial(self, host, port):
        self.dialled_at.append(trio.current_time())
        await trio.sleep(self.dial_seconds)
        if self.dial_error:
            raise self.dial_error
        ours, theirs = self._streams()
        self._arrive.send_nowait(Peer(ours, (host, port)))
        return theirs

    async def inhabit(self, play, *, task_status):
        self.plays.append(play)
        self.bodies_alive += 1
        try:
            async for message in play.incoming:
                self.received.append(message)
                if isinstance(message, m.Teleport):
                    task_status.started()
        finally:
            self.bodies_alive -= 1
            play.send(m.TickEnd())

    async def identify(self):
        return self.identity

    def call(self, request):
        return Call(self.nursery, lambda: self.ask(request))

    def connect(self, version=VERSION, host=HOST, account="bot", force=False, **target):
        target = Target(host, version=version, **target)
        return self.call(Connect(target, self.identify, account, force))

    async def accept(self):
        with trio.fail_after(100):
            peer = await self._arrivals.receive()
        await peer.greet()
        return peer

    async def joined(self, version=VERSION, **options):
        call = self.connect(version)
        peer = await self.accept()
        await peer.admit(**options)
        await call.reply()
        await peer.drain()
        return peer


async def settle():
    await trio.testing.wait_all_tasks_blocked()


@asynccontextmanager
async def open_rig(inhabit=None, streams=trio.testing.memory_stream_pair, folder=None, **settings):
    assert in_virtual_time(), "the test needs the autojump_clock fixture"
    async with trio.open_nursery() as nursery:
        rig = Rig(nursery, ConnectionSettings(**settings), inhabit, streams, folder)
        nursery.start_soon(rig.connection.run)
        yield rig
        nursery.cancel_scope.cancel()
