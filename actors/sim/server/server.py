"""The server: its tick, its connections, and what tests use to arrange and judge a scene."""

import contextlib
import random
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable

import trio
import trio.testing

from actors.game import BlockPos, Stack, Vec3, game_data
from actors.protocol import messages as m
from actors.protocol import render
from actors.runtime import Signal, plain_failure
from actors.sim.server.blocks import neighbours
from actors.sim.server.blocks.border import Border
from actors.sim.server.blocks.containers import Containers, census
from actors.sim.server.blocks.crops import FIELD_BLOCKS, Crops
from actors.sim.server.blocks.fluids import Fluids
from actors.sim.server.blocks.world import Cell, Chunk, World, cells_between
from actors.sim.server.clock import Clock
from actors.sim.server.config import Difficulty, Faults, ServerConfig
from actors.sim.server.datapack import data_pack
from actors.sim.server.entities import items
from actors.sim.server.entities.damage import damage_type_named
from actors.sim.server.entities.items import ItemEntity
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs import Mob, Spawner, summon
from actors.sim.server.entities.tracking import Entities
from actors.sim.server.net import chat, play
from actors.sim.server.net.connection import Connection
from actors.sim.server.net.login import offline_uuid
from actors.sim.server.player import lifecycle
from actors.sim.server.player.player import Player
from actors.sim.server.records import BlockChange, ChatLine, Injury, Traced, Violation
from actors.sim.server.sky import Sky
from actors.sim.server.terrain import Terrain

FREE_COLUMNS_EVERY = 100
PAUSE_AFTER_COLUMN = 0.003
"""Seconds left to everything else in the process after making one column."""
SHUTDOWN_SECONDS = 1.0


class Server:
    """Messages are handled as they arrive; what follows from them is sent at the tick's end."""

    def __init__(self, config: ServerConfig, terrain: Terrain) -> None:
        self.config = config
        self.game = game_data(config.version)
        self.pack = data_pack(self.game)
        self.random = random.Random(config.seed)
        self.peaceful = config.difficulty is Difficulty.PEACEFUL
        self.tick = 0
        self.age = 0
        """The ticks in which the world was not frozen."""
        self.accepting = True
        self.faults = Faults()
        self.players: dict[str, Player] = {}
        self.departed: dict[str, Player] = {}
        self.entities = Entities(self)
        self.world = World(self.game, terrain, self.pack.plains, self._block_changed)
        self.containers = Containers(self)
        self.clock = Clock(self)
        self.border = Border(self)
        self.sky = Sky(self)
        self.fluids = Fluids(self)
        self.crops = Crops(self)
        self.spawner = Spawner(self, terrain)
        self.spawn = config.spawn or BlockPos(*terrain.spawn())
        self.violations: list[Violation] = []
        self.block_log: list[BlockChange] = []
        self.chat_log: list[ChatLine] = []
        self.damage_log: list[Injury] = []
        self.trace: list[Traced] | None = [] if config.trace else None
        self.ticked = Signal()
        """Fires after each tick: `await server.ticked.until(condition, timeout)`."""
        self.chunks_wanted = Signal()
        self._connections: list[Connection] = []
        self._scheduled: dict[int, list[Callable[[], None]]] = {}
        self._nursery: trio.Nursery | None = None

    # Running.

    async def run(self, *, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Tick until cancelled, which also ends the connections made by `dial`."""
        self.clock.start()
        try:
            async with trio.open_nursery() as self._nursery:
                self._nursery.start_soon(self._prepare_columns)
                task_status.started()
                while True:
                    await self.clock.wait()
                    self._tick()
        finally:
            self._nursery = None

    async def dial(self, host: str = "localhost", port: int = 25565) -> trio.abc.Stream:
        """A connection in memory. Raises ConnectionRefusedError unless running and `accepting`."""
        await trio.lowlevel.checkpoint()
        if self._nursery is None or not self.accepting:
            raise ConnectionRefusedError(f"the simulator at {host}:{port} is not accepting")
        ours, theirs = trio.testing.memory_stream_pair()
        self._nursery.start_soon(self.serve_stream, ours)
        return theirs

    async def serve_stream(self, stream: trio.abc.Stream) -> None:
        """Serve one client until either side ends it, then close the stream."""
        if not self.accepting:
            await trio.aclose_forcefully(stream)
            return
        connection = Connection(self, stream)
        self._connections.append(connection)
        try:
            await connection.link.run()
        finally:
            self._connections.remove(connection)
            connection.close()

    async def shut_down(self) -> None:
        """Turn everyone away, and give the goodbyes a moment to leave."""
        self.accepting = False
        for connection in list(self._connections):
            connection.kick_for("multiplayer.disconnect.server_shutdown")
        await self.ticked.until(lambda: not self._connections, SHUTDOWN_SECONDS)

    # Arranging and judging. These change exactly the cells named: nothing reacts until `update`.

    def set_block(self, pos: Cell, name: str, /, **properties: object) -> None:
        self.fill(pos, pos, name, **properties)

    def fill(self, a: Cell, b: Cell, name: str, /, **properties: object) -> None:
        spelled = {key: str(value).lower() for key, value in properties.items()}
        state = self.game.blocks.state(name, **spelled)
        for cell in cells_between(a, b):
            self.world.set(cell, state)

    def update(self, a: Cell, b: Cell | None = None) -> None:
        """Let a cell or a box, and what is beside it, react: flow, fall or break off."""
        for cell in cells_between(a, b or a):
            neighbours.changed(self, cell)

    def block_name(self, pos: Cell) -> str:
        return self.world.name(pos)

    def drop(self, stack: Stack, position: tuple[float, float, float]) -> ItemEntity:
        """An item that falls straight down, and can be picked up after ten ticks."""
        return items.spawn(self, stack, Vec3(*map(float, position)))

    @property
    def items(self) -> list[ItemEntity]:
        return [each for each in self.entities.by_id.values() if isinstance(each, ItemEntity)]

    def contents(self, pos: Cell) -> list[Stack | None]:
        """The slots of a chest (one half), a barrel or a furnace (input, fuel, output)."""
        return list(self.containers.slots(BlockPos(*pos)))

    def set_contents(self, pos: Cell, stacks: Iterable[Stack | None]) -> None:
        """From the first slot; the rest are emptied. Raises ValueError if it cannot hold them."""
        self.containers.put(BlockPos(*pos), list(stacks))

    def census(self) -> Counter[str]:
        """Every item: carried (offline too), on cursors and grids, in containers, on the ground."""
        return census(self)

    def summon(self, name: str, position: tuple[float, float, float]) -> Mob:
        """It never despawns. Raises ValueError for an unknown kind, or a monster on peaceful."""
        return summon(self, name, Vec3(*map(float, position)))

    @property
    def mobs(self) -> list[Mob]:
        """The dead stay in it for 20 ticks."""
        return [each for each in self.entities.by_id.values() if isinstance(each, Mob)]

    def say(self, sender_name: str, text: str) -> None:
        """Public chat from a player, who need not be online."""
        chat.say(self, sender_name, offline_uuid(sender_name), text)

    def kill(
        self, player: Player, damage_type: str = "generic_kill", attacker: Living | None = None
    ) -> None:
        lifecycle.kill(player, damage_type_named(damage_type), attacker)

    def set_mode(self, player: Player, mode: m.GameMode) -> None:
        lifecycle.set_mode(player, mode)

    def set_tick_rate(self, rate: float) -> None:
        """As `/tick rate`. Raises ValueError unless it is from 1 to 10,000."""
        self.clock.set_rate(rate)

    def freeze(self, frozen: bool = True) -> None:
        self.clock.freeze(frozen)

    # For the rules.

    @property
    def spawn_point(self) -> Vec3:
        return self.spawn.centre.offset(0.0, -0.5, 0.0)

    def is_ticked(self, cell: BlockPos) -> bool:
        """Furnaces and crops stand still in a chunk that no player has."""
        chunk = cell.chunk
        return any(chunk in player.view.sent for player in self.players.values())

    def schedule(self, ticks: int, action: Callable[[], None]) -> None:
        self._scheduled.setdefault(self.age + max(ticks, 1), []).append(action)

    def translate(self, key: str, *arguments: object) -> str:
        return render({"translate": key, "with": list(map(str, arguments))}, self.game.language)

    def broadcast(self, message: m.Message) -> None:
        for player in self.players.values():
            player.send(message)

    def announce(self, key: str, *arguments: object) -> None:
        self.broadcast(m.SystemChat(self.translate(key, *arguments), key=key))

    def _block_changed(self, cell: BlockPos, old: int) -> None:
        self.entities.wake_near(cell)
        for connection in self._connections:
            if connection.anticheat:
                connection.anticheat.block_changed(cell, old)
        name = self.world.name(cell)
        if name in FIELD_BLOCKS:
            self.crops.watch(cell)
        if name != self.game.blocks.of_state(old).name:
            self.containers.block_replaced(cell, old)

    def _tick(self) -> None:
        for connection in list(self._connections):
            connection.link.deliver_backlog()
        self.tick += 1
        if running := self.clock.advance():
            self.age += 1
            self.sky.tick()
            self.border.tick()
        self.sky.report()
        for action in self._scheduled.pop(self.age, ()):
            action()
        for player in list(self.players.values()):
            play.tick(player)
        if running:
            self.containers.tick()
            self.spawner.tick()
        self._send_block_changes()
        if running:
            self.entities.tick()
        self.entities.report_players()
        for player in self.players.values():
            play.report(player)
        for connection in self._connections:
            connection.tick()
        for connection in self._connections:
            connection.link.flush()
        if self.tick % FREE_COLUMNS_EVERY == 0:
            views = [player.view for player in self.players.values()]
            self.world.keep_only(chunk for view in views for chunk in view.sent | view.pending)
        self.ticked.fire()

    def _send_block_changes(self) -> None:
        for chunk, changes in self.world.take_changes().items():
            message = m.BlockChanges(tuple(changes.items()))
            for player in self.players.values():
                if chunk in player.view.sent:
                    player.send(message)

    async def _prepare_columns(self) -> None:
        """Make columns one at a time between ticks, for each player in turn."""
        while True:
            idle = True
            for player in list(self.players.values()):
                if (chunk := self._first_unready(player)) is not None:
                    idle = False
                    self.world.encoded(chunk)
                    await trio.sleep(PAUSE_AFTER_COLUMN)
            if idle:
                await self.chunks_wanted.wait()

    def _first_unready(self, player: Player) -> Chunk | None:
        return next((each for each in player.view.pending if not self.world.is_ready(each)), None)


@contextlib.asynccontextmanager
async def open_server(config: ServerConfig, terrain: Terrain) -> AsyncIterator[Server]:
    """A running server. Leaving the block stops it and closes its connections."""
    server = Server(config, terrain)
    with plain_failure():
        async with trio.open_nursery() as nursery:
            await nursery.start(server.run)
            yield server
            nursery.cancel_scope.cancel()
