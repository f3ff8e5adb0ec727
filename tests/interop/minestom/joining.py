"""A bot on Minestom."""

from contextlib import asynccontextmanager

import attrs
import trio

from actors import Bot, ConnectionSettings, Settings, TravelRules, open_bot
from tests.interop.minestom.launcher import Minestom

HOST, NAME, FEET, VIEW = "127.0.0.1", "Tester", 64, 3
SETTINGS = Settings(
    username=NAME,
    connection=ConnectionSettings(view_distance=VIEW, reconnect=False, thorough=True),
    travel=TravelRules(dig=False, place=False),
)
CHEST_SLOTS = 54


@attrs.frozen
class Game:
    server: Minestom
    bot: Bot

    @property
    def world(self):
        return self.bot._context.parts.world

    def send(self, message):
        self.world._play.send(message)

    async def until(self, condition):
        """For the bot's side. It polls, since the world is replaced when the server moves us."""
        deadline = trio.current_time() + 10
        while not condition():
            assert trio.current_time() < deadline, self.bot.connection
            await trio.sleep(0.02)

    async def teleport(self, *position):
        await self.server.ask("teleport", to=position)
        await self.until(lambda: self.world.pose.position == position and self.world.pose.on_ground)

    async def fill(self, low, high, block):
        await self.server.ask("fill", low=low, high=high, block=block)
        await self.until(lambda: self.bot.block_at(high) == block.partition("[")[0])

    async def give(self, slot, name, **more):
        await self.server.ask("give", slot=slot, id=name, **more)
        await self.until(lambda: name in self.bot.belongings().totals)

    async def open_chest(self, items):
        """Our view of a new chest that holds `items`, and Minestom's."""
        slots, before = self.world.slots, self.world.slots.open
        theirs = await self.server.ask("chest", title="Chest", items=items)
        await self.until(
            lambda: slots.uncertain or (slots.open not in (None, before) and slots.open.slots)
        )
        assert not slots.uncertain, (self.bot.connection.undecoded, items)
        return slots.open.slots[: len(items)], theirs["chest"][: len(items)]


@asynccontextmanager
async def visiting(server):
    """A bot that has yet to join. Neither side may meet anything that it cannot read."""
    await server.ask("forget")
    try:
        async with open_bot(settings=SETTINGS) as bot:
            yield Game(server, bot)
            assert bot.connection.undecoded == {}
    finally:
        await server.until(lambda player: player is None, "player")
        problems = await server.ask("notes", kind="problem")
        print(*problems, sep="\n")  # pytest shows them, whatever else has failed
    assert problems == []


@asynccontextmanager
async def playing(server):
    async with visiting(server) as game:
        await game.bot.connect(HOST, server.port)
        yield game
        assert game.bot.connection.online, game.bot.connection.last_error
