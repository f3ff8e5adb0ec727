"""The server: its tick, its connections, and what tests use to arrange and judge a scene."""

import contextlib
import itertools
import random
from collections import Counter
from collections.abc import AsyncIterator, Callable

import trio

from actors.game import BlockPos, Vec3, game_data
from actors.protocol import messages as m
from actors.protocol import render
from actors.runtime import Signal, plain_failure, sleep_until
from actors.sim.server.config import Difficulty, Faults, ServerConfig
from actors.sim.server.datapack import data_pack
from actors.sim.server.dimensions import OVERWORLD, dimension_named
from actors.sim.server.entities.damage import damage_type_named
from actors.sim.server.entities.items import ItemEntity
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.mob import Mob
from actors.sim.server.entities.vehicles.vehicle import Vehicle
from actors.sim.server.level import Level
from actors.sim.server.net import chat, play
from actors.sim.server.net.clock import Clock
from actors.sim.server.net.connection import Connection
from actors.sim.server.net.login import offline_uuid
from actors.sim.server.net.streams import stream_pair
from actors.sim.server.player import lifecycle
from actors.sim.server.player.inventory import RESULT, Slots, totals
from actors.sim.server.player.player import Player
from actors.sim.server.records import BlockChange, ChatLine, Injury, Traced, Violation
from actors.sim.server.sky import Sky
from actors.sim.server.terrain import Terrain
from actors.sim.server.terrain.beyond import beyond
from actors.sim.server.windows.recipe_packs import RecipePack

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
        self.recipes = RecipePack(self)
        self.random = random.Random(config.seed)
        self.peaceful = config.difficulty is Difficulty.PEACEFUL
        self.tick = 0
        self.age = 0
        """The ticks in which the world was not frozen."""
        self.accepting = True
        self.faults = Faults()
        self.players: dict[str, Player] = {}
        self.departed: dict[str, Player] = {}
        self.entity_ids = itertools.count(1)
        self.clock = Clock(self)
        self.sky = Sky(self)
        self.overworld = overworld = Level(self, OVERWORLD, terrain)
        self.levels = {OVERWORLD: overworld}
        """Those that have been used."""
        # Most scenes need no other level, so the overworld is arranged and judged from here.
        self.world, self.border = overworld.world, overworld.border
        self.set_block, self.fill = overworld.set_block, overworld.fill
        self.update, self.block_name = overworld.update, overworld.block_name
        self.contents, self.set_contents = overworld.contents, overworld.set_contents
        self.drop, self.summon = overworld.drop, overworld.summon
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
        ours, theirs = stream_pair()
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

    # Arranging and judging.

    def level(self, name: str) -> Level:
        """A dimension, made when first wanted. Raises ValueError for an unknown name."""
        if name not in self.levels:
            dimension_named(name)
            terrain = beyond(self.game, self.overworld.terrain, name, self.config.seed)
            self.levels[name] = Level(self, name, terrain)
        return self.levels[name]

    def add_level(self, name: str, terrain: Terrain) -> Level:
        """Give "the_nether" or "the_end" a terrain, before its first use.

        Raises ValueError for a name that is taken or unknown, or a terrain of another height.
        """
        if name in self.levels:
            raise ValueError(f"there is already a level called {name}")
        level = Level(self, name, terrain)
        level.world.column(*BlockPos(*terrain.spawn()).chunk)  # Reading one checks its height.
        self.levels[name] = level
        return level

    @property
    def items(self) -> list[ItemEntity]:
        return self.overworld.items

    @property
    def mobs(self) -> list[Mob]:
        return self.overworld.mobs

    def census(self) -> Counter[str]:
        """Every item: carried (offline too), on cursors and grids, in containers, on the ground."""
        stacks: Slots = []
        for level in self.levels.values():
            stacks += (item.stack for item in level.items)
            stacks += (e.stack for e in level.entities.by_id.values() if isinstance(e, Vehicle))
            stacks += itertools.chain(*level.containers.by_cell.values())
        for player in (*self.players.values(), *self.departed.values()):
            stacks += (player.cursor, *player.slots[RESULT + 1 :])
            if player.window is not player.own_window:
                stacks += (player.window[slot] for slot in player.window.loose)
        return totals(stacks)

    def say(self, sender_name: str, text: str) -> None:
        """Public chat from a player, who need not be online."""
        chat.say(self, sender_name, offline_uuid(sender_name), text)

    def kill(
        self, player: Player, damage_type: str = "generic_kill", attacker: Living | None = None
    ) -> None:
        lifecycle.kill(player, damage_type_named(damage_type), attacker)

    def change_level(
        self, player: Player, level: Level, position: Vec3, rotation: tuple[float, float] | None
    ) -> None:
        lifecycle.change_level(player, level, position, rotation)

    def set_tick_rate(self, rate: float) -> None:
        """As `/tick rate`. Raises ValueError unless it is from 1 to 10,000."""
        self.clock.set_rate(rate)

    def freeze(self, frozen: bool = True) -> None:
        self.clock.freeze(frozen)

    # For the rules.

    @property
    def spawn_point(self) -> Vec3:
        return self.spawn.centre.offset(0.0, -0.5, 0.0)

    def sort_players(self) -> None:
        """Into their levels, after one has come, gone or changed level."""
        for level in self.levels.values():
            level.players = [each for each in self.players.values() if each.level is level]

    def schedule(self, ticks: int, action: Callable[[], None]) -> None:
        self._scheduled.setdefault(self.age + max(ticks, 1), []).append(action)

    def translate(self, key: str, *arguments: object) -> str:
        return render({"translate": key, "with": list(map(str, arguments))}, self.game.language)

    def broadcast(self, message: m.Message) -> None:
        for player in self.players.values():
            player.send(message)

    def announce(self, key: str, *arguments: object) -> None:
        self.broadcast(m.SystemChat(self.translate(key, *arguments), key=key))

    def _tick(self) -> None:
        for connection in list(self._connections):
            connection.link.deliver_backlog()
        self.tick += 1
        if running := self.clock.advance():
            self.age += 1
            self.sky.tick()
            for level in self.levels.values():
                level.border.tick()
        self.sky.report()
        for action in self._scheduled.pop(self.age, ()):
            action()
        for player in list(self.players.values()):
            play.tick(player)
        for level in list(self.levels.values()):
            level.tick(running)
        for player in self.players.values():
            play.report(player)
        for connection in self._connections:
            connection.tick()
        for connection in self._connections:
            connection.link.flush()
        if self.tick % FREE_COLUMNS_EVERY == 0:
            for level in self.levels.values():
                views = [player.view for player in level.players]
                level.world.keep_only(chunk for view in views for chunk in view.sent | view.pending)
        self.ticked.fire()

    async def _prepare_columns(self) -> None:
        """Make columns one at a time between ticks, for each player in turn."""
        while True:
            idle = True
            for player in list(self.players.values()):
                world = player.level.world
                if chunk := next((c for c in player.view.pending if not world.is_ready(c)), None):
                    idle = False
                    world.encoded(chunk)
                    await sleep_until(trio.current_time() + PAUSE_AFTER_COLUMN)
            if idle:
                await self.chunks_wanted.wait()


@contextlib.asynccontextmanager
async def open_server(config: ServerConfig, terrain: Terrain) -> AsyncIterator[Server]:
    """A running server. Leaving the block stops it and closes its connections."""
    server = Server(config, terrain)
    with plain_failure():
        async with trio.open_nursery() as nursery:
            await nursery.start(server.run)
            yield server
            nursery.cancel_scope.cancel()
