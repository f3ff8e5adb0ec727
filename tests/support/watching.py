"""A client for the mirror, which objects to what the game's own client would."""

from contextlib import asynccontextmanager
from uuid import UUID

import attrs
import trio

from actors import ConnectionSettings, Reflexes, Settings, open_bot
from actors.game import Feature, game_data
from actors.protocol import Side, State, Wire, decode_sections
from actors.protocol import messages as m
from actors.protocol.codec.cursor import Cursor
from actors.protocol.schema import schema_for
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from tests.support.playing import FEET, GROUND, NAME, Game


@asynccontextmanager
async def mirrored(version="1.21.11", **config):
    """A game and its mirror."""
    settings = Settings(NAME, ConnectionSettings(view_distance=2), reflexes=Reflexes(enabled=False))
    config = ServerConfig(version=version, view_distance=2, spawn=(0, FEET, 0), **config)
    async with (
        open_server(config, FlatTerrain(game_data(version), GROUND)) as server,
        open_bot(settings=settings, dial=server.dial) as bot,
        bot.spectate(0) as mirror,
    ):
        await bot.connect("sim", version=version)
        yield Game(server, bot), mirror


class Watcher:
    def __init__(self, stream, version):
        self.stream, self.game = stream, game_data(version)
        self.wire = Wire(self.game, Side.CLIENT, thorough=True)
        self.wire.tap = self
        self.packets, self.messages = [], []
        """Each packet's name and fields, and each message."""
        self.ended = False
        self._forget_world()

    def _forget_world(self):
        self.chunks, self.changes, self.entities = {}, {}, {}
        self.camera = self.at = None

    def received(self, state, packet):
        cursor = Cursor(packet)
        kind = schema_for(self.game.version).find(Side.SERVER, state, cursor.varint())
        is_bulky = kind.name in ("map_chunk", "registry_data")
        self.packets.append((kind.name, {} if is_bulky else kind.read(cursor)))
        if kind.name == "camera":
            entity_id = self.packets[-1][1]["cameraId"]
            assert entity_id in (self.id, *self.entities), "a camera needs its entity"
            self.camera = self.entities[entity_id].uuid if entity_id != self.id else None

    def sent(self, message):
        pass

    @property
    def names(self):
        return [name for name, _ in self.packets]

    def of(self, kind):
        return [message for message in self.messages if isinstance(message, kind)]

    def positions(self, kind):
        return [each.position for each in self.entities.values() if each.type.name == kind]

    def block(self, x, y, z):
        if (state := self.changes.get((x, y, z))) is None:
            index = (y + 64) // 16
            blocks = decode_sections(self.chunks[x >> 4, z >> 4], index + 1, self.game)[-1].blocks
            state = blocks if isinstance(blocks, int) else blocks[y & 15, z & 15, x & 15]
        return self.game.blocks.of_state(int(state)).name

    async def send(self, *messages):
        await self.stream.send_all(b"".join(map(self.wire.send, messages)))

    async def until(self, condition):
        with trio.fail_after(20):
            while not condition():  # noqa: ASYNC110
                await trio.sleep(0.02)

    async def run(self):
        while data := await self.stream.receive_some():
            self.wire.feed(data)
            while (message := self.wire.next_message()) is not None:
                self.messages.append(message)
                if reply := self._apply(message):
                    await self.send(reply)
        self.ended = True

    def _apply(self, message):
        match message:
            case m.Undecoded():
                raise AssertionError(message)
            case m.LoginSuccess():
                self.uuid, self.listed = message.uuid, {}
                return self.game.version.has(Feature.CONFIGURATION) and m.LoginAcknowledged()
            case m.StartConfiguration():
                self.listed = {}
                return m.ConfigurationAcknowledged()
            case m.FinishConfiguration() | m.KeepAlive():
                return message
            case m.Ping():
                return m.Pong(message.id)
            case m.JoinGame():
                assert self.wire.outgoing is State.PLAY
                self.id, self.place = message.entity_id, message.place
                self._forget_world()
            case m.Respawn():
                if message.dimension != self.place.dimension:
                    self._forget_world()
                self.place = message
            case m.Teleport():
                self.at = message
                return m.ConfirmTeleport(message.id, message.position, (message.yaw, message.pitch))
            case _:
                self._apply_to_world(message)
        return None

    def _apply_to_world(self, message):
        match message:
            case m.PlayerInfo():
                self.listed |= {each.uuid: each for each in message.entries if each.name}
            case m.PlayersLeft():
                self.listed = {k: v for k, v in self.listed.items() if k not in message.uuids}
            case m.ChunkData():
                self.chunks[message.x, message.z] = message.sections
            case m.UnloadChunk():
                self.chunks.pop((message.x, message.z), None)
            case m.BlockChanges():
                self.changes |= message.changes
            case m.SpawnEntity():
                assert message.type.name != "player" or message.uuid in self.listed
                assert message.id != self.id and message.uuid != self.uuid
                self.entities[message.id] = message
            case m.RemoveEntities():
                self.entities = {k: v for k, v in self.entities.items() if k not in message.ids}
            case m.MoveEntity() | m.PlaceEntity() if entity := self.entities.get(message.id):
                is_step = isinstance(message, m.MoveEntity)
                to = entity.position.offset(*message.delta) if is_step else message.position
                self.entities[message.id] = attrs.evolve(entity, position=to)


@asynccontextmanager
async def watching(stream, version, *, arrives=True):
    watcher = Watcher(stream, version)
    hello = m.Handshake(watcher.game.version.protocol, "localhost", 1, m.Intent.LOGIN)
    await watcher.send(hello, m.LoginStart(NAME, UUID(int=1)))
    async with stream, trio.open_nursery() as nursery:
        nursery.start_soon(watcher.run)
        await watcher.until(lambda: watcher.camera if arrives else watcher.of(m.Kick))
        yield watcher
        nursery.cancel_scope.cancel()
