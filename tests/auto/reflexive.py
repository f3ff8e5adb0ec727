from contextlib import asynccontextmanager

from actors import Cause, Reflexes
from actors.sim.server import Difficulty
from tests.support.playing import playing


@asynccontextmanager
async def reflexive(*, settings=None, config=None, **reflexes):
    """A bot with its reflexes on, on normal difficulty, with no mobs but those a test summons."""
    settings = {"reflexes": Reflexes(**{"idle_wake": False} | reflexes), **(settings or {})}
    config = {"difficulty": Difficulty.NORMAL, "spawn_mobs": False, "view_distance": 2} | (
        config or {}
    )
    async with playing(settings=settings, **config) as game:
        yield game


async def nightfall(game):
    game.server.sky.set_time(15000)
    await game.settle(0.1)


def told(game, cause=Cause.EMERGENCY):
    return [wakeup.text for wakeup in game.bot.watchdog.wakeups if wakeup.cause is cause]
