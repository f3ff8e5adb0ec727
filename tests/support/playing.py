"""A bot on the simulator, for tests in virtual time."""

import functools
from contextlib import asynccontextmanager
from uuid import UUID

import attrs
import trio

from actors import BlockPos, ConnectionSettings, Reflexes, Settings, TravelRules, Vec3, open_bot
from actors.game import game_data
from actors.protocol.messages import SpawnEntity
from actors.sim.scenarios import run_virtually
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain

GROUND = 63
FEET = GROUND + 1
NAME = "Tester"


def virtual(test):
    """Run an async test in virtual time, with Trio's scheduling seeded."""

    @functools.wraps(test)
    def run(*arguments, **named):
        run_virtually(functools.partial(test, *arguments, **named), wall_seconds=200)

    return run


def wild_logs(server, low, high):
    """Oak logs at one x, with grown leaves behind them so that they are nobody's timber."""
    behind = low[0] + (1 if low[0] > 0 else -1)
    server.fill((behind, *low[1:]), (behind, *high[1:]), "oak_leaves", distance=1)
    server.fill(low, high, "oak_log")


@attrs.frozen
class Game:
    server: object
    bot: object

    @property
    def player(self):
        """Us, as the server sees us."""
        return self.server.players[NAME]

    @property
    def parts(self):
        return self.bot._context.parts

    @property
    def world(self):
        return self.parts.world

    async def settle(self, seconds=0.5):
        await trio.sleep(seconds + 2 * self.server.faults.lag)

    async def give(self, *names, **counts):
        for name, count in {**dict.fromkeys(names, 1), **counts}.items():
            self.player.give(name, count)
        await self.settle()

    async def teleport(self, x, y, z):
        self.player.teleport(BlockPos(x, y, z).centre.offset(0, -0.5, 0))
        await self.settle()

    async def fill(self, a, b, name, **properties):
        self.server.fill(BlockPos(*a), BlockPos(*b), name, **properties)
        await self.settle(0.1)

    async def put(self, cell, name, **properties):
        await self.fill(cell, cell, name, **properties)

    def show(self, name, position):
        """Tell the bot of an entity that the simulator does not have, and return its id."""
        kind = self.server.game.entities.named(name)
        self.player.send(SpawnEntity(9000, UUID(int=9000), kind, Vec3(*position)))
        return 9000

    def sent(self, *kinds):
        """What we have sent of these kinds; needs `trace=True`."""
        return [
            entry.message
            for entry in self.server.trace
            if entry.direction == "in" and isinstance(entry.message, kinds)
        ]

    def at(self, *cell):
        return self.server.block_name(BlockPos(*cell))


@asynccontextmanager
async def playing(
    version="1.21.11", *, terrain=None, rules=None, legal=True, settings=None, **config
):
    """Reflexes are off and the world is flat unless asked for.

    If `legal`, the server may never object.
    """
    game = game_data(version)
    config = {"view_distance": 3, "spawn": None if terrain else (0, FEET, 0)} | config
    settings = Settings(
        username=NAME,
        connection=ConnectionSettings(view_distance=config["view_distance"], thorough=True),
        travel=TravelRules(**rules or {}),
        **{"reflexes": Reflexes(enabled=False)} | (settings or {}),
    )
    ground = terrain(game) if terrain else FlatTerrain(game, GROUND)
    async with (
        open_server(ServerConfig(version=version, **config), ground) as server,
        open_bot("sim", settings=settings, dial=server.dial) as bot,
    ):
        with trio.fail_after(3600):
            yield Game(server, bot)
        assert not legal or not server.violations, server.violations
