"""A client that says exactly what a test tells it to, on a plain whose grass is at y=63."""

import contextlib

import trio

from actors.game import BlockPos, Face, Feature, Vec3, game_data
from actors.protocol import Side, Wire
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain

SPAWN = Vec3(0.5, 64.0, 0.5)
HALF_WIDTH = 0.30000001192092896


class Client:
    """It answers by itself whatever is not in `ignores`, and keeps all that it is sent."""

    def __init__(self, server, stream, name, ignores=(), packs=()):
        self.server = server
        self.name = name
        self.ignores = set(ignores)
        self.packs = packs
        self.wire = Wire(server.game, Side.CLIENT, thorough=True)
        self.heard = []
        self.closed = False
        self.position = SPAWN
        self.sequence = 0
        self.state_id = 0
        self.stream = stream
        self._outbox, self._queued = trio.open_memory_channel(float("inf"))

    @property
    def player(self):
        return self.server.players[self.name]

    @property
    def kick(self):
        return next((kick.key or kick.reason for kick in self.got(m.Kick)), None)

    @property
    def texts(self):
        return [message.text for message in self.got(m.SystemChat)]

    def got(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]

    @property
    def health(self):
        return self.got(m.Health)[-1].health

    @property
    def injuries(self):
        return [each for each in self.server.damage_log if each.victim == self.name]

    def told(self, entity, name):
        """Each value of a metadata entry that has arrived."""
        index = entity.type.metadata.index(name)
        about = (data.entries for data in self.got(m.EntityData) if data.id == entity.id)
        return [entries[index][1] for entries in about if index in entries]

    def send(self, *messages):
        self.send_bytes(b"".join(map(self.wire.send, messages)))

    def send_bytes(self, data):
        if data:
            self._outbox.send_nowait(data)

    def log_in(self, protocol=None, intent=m.Intent.LOGIN):
        protocol = protocol or self.server.game.version.protocol
        self.send(m.Handshake(protocol, "localhost", 25565, intent), m.LoginStart(self.name, None))

    async def ticks(self, count=1):
        await trio.sleep(count * TICK)

    async def do(self, *messages):
        """Send them, and wait for the tick that answers."""
        self.send(*messages)
        await self.ticks()

    async def step(self, x=0.0, y=0.0, z=0.0, on_ground=True):
        await self.move_to(self.position.offset(x, y, z), on_ground)

    async def move_to(self, position, on_ground=True):
        self.position = Vec3(*position)
        await self.do(m.Move(self.position, None, on_ground), m.TickEnd())

    async def look(self, yaw, pitch=0.0):
        await self.do(m.Move(None, (yaw, pitch), True), m.TickEnd())

    async def put_at(self, position, on_ground=True):
        self.player.teleport(position)
        await self.ticks()
        await self.step(on_ground=on_ground)

    def next_sequence(self):
        self.sequence += 1
        return self.sequence

    def action(self, action, cell):
        return m.PlayerAction(action, BlockPos(*cell), Face.UP, self.next_sequence())

    async def dig(self, cell, ticks):
        """Finish on the tick numbered `ticks`, the start being the first."""
        self.send(self.action(m.Action.START_DIG, cell))
        if ticks > 1:
            await self.ticks(ticks - 1)
            self.send(self.action(m.Action.FINISH_DIG, cell))
        await self.ticks()

    async def use_on(self, cell, face=Face.UP, cursor=None, off_hand=False):
        cursor = Vec3(*(cursor or (0.5 + along / 2 for along in face.normal)))
        await self.do(m.UseItemOn(BlockPos(*cell), face, cursor, self.next_sequence(), off_hand))

    async def use_item(self, off_hand=False):
        player = self.player
        await self.do(m.UseItem(self.next_sequence(), player.yaw, player.pitch, off_hand))

    async def fall_to(self, y):
        speed = 0.0
        while self.position.y > y:
            speed = (speed + 0.08) * 0.98
            level = max(self.position.y - speed, y)
            await self.move_to(self.position._replace(y=level), on_ground=level == y)

    async def command(self, line):
        """The texts that came back."""
        before = len(self.texts)
        await self.do(m.ChatCommand(line))
        return self.texts[before:]

    async def run(self):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._write)
            with contextlib.suppress(trio.ClosedResourceError):
                async for data in self.stream:
                    self.wire.feed(data)
                    while (message := self.wire.next_message()) is not None:
                        self.heard.append(message)
                        if type(message) not in self.ignores:
                            self.send(*self._answers(message))
            self.closed = True
            nursery.cancel_scope.cancel()

    async def _write(self):
        with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
            async for data in self._queued:
                await self.stream.send_all(data)

    def _answers(self, message):
        match message:
            case m.LoginSuccess() if self.server.game.version.has(Feature.CONFIGURATION):
                yield m.LoginAcknowledged()
            case m.KnownPacks():
                yield m.KnownPacks(self.packs)
            case m.FinishConfiguration() | m.KeepAlive():
                yield message
            case m.Ping(id=number):
                yield m.Pong(number)
            case m.StartConfiguration():
                yield m.ConfigurationAcknowledged()
            case m.ChunkBatchFinished():
                yield m.ChunkBatchReceived(64.0)
            case m.SpawnPosition():
                yield m.PlayerLoaded()
            case m.WindowItems() | m.SetSlot():
                self.state_id = message.state_id
            case m.Teleport(id=number, position=position, yaw=yaw, pitch=pitch):
                self.position = position
                yield m.ConfirmTeleport(number, position, (yaw, pitch))
                if not self.server.game.version.has(Feature.CONFIRM_POSITION):
                    yield m.Move(position, (yaw, pitch), False)


class Scene:
    def __init__(self, server, nursery):
        self.server = server
        self._nursery = nursery

    @property
    def broken(self):
        """The rules broken so far, each once."""
        return list(dict.fromkeys(violation.rule for violation in self.server.violations))

    async def connect(self, name="Alex", **options):
        client = Client(self.server, await self.server.dial("localhost", 25565), name, **options)
        self._nursery.start_soon(client.run)
        return client

    async def join(self, name="Alex", **options):
        """In the world with its chunks, and on the ground. It acts between the server's ticks."""
        client = await self.connect(name, **options)
        client.log_in()
        await client.ticks(10)
        await client.step()
        return client


@contextlib.asynccontextmanager
async def scene(terrain=None, **settings):
    config = ServerConfig(**{"view_distance": 2} | settings)
    terrain = terrain or FlatTerrain(game_data(config.version))
    async with open_server(config, terrain) as server, trio.open_nursery() as nursery:
        await trio.sleep(TICK / 2)
        yield Scene(server, nursery)
        nursery.cancel_scope.cancel()
