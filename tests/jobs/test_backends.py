"""A job keeps to its world, where several answer at one address."""

from contextlib import asynccontextmanager

import attrs
import pytest
import trio

from actors import BodyError, ConnectionSettings, Reflexes, Settings, open_bot
from actors.game import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from tests.support.playing import FEET, NAME, playing, virtual

FAR = {"point": [40, FEET, 0]}


async def under_way(bot):
    job = await bot.jobs.start("goto", FAR)
    await trio.sleep(4)
    return job


async def status_after(seconds, bot, job):
    await trio.sleep(seconds)
    assert bot.connection.online
    return (await bot.jobs.get(job.id)).status


def reseed(server, seed):
    server.config = attrs.evolve(server.config, seed=seed)


@virtual
async def test_a_job_waits_in_another_world_and_goes_on_when_back():
    async with playing(seed=1) as game:
        job = await under_way(game.bot)
        reseed(game.server, 2)
        game.player.reconfigure()
        assert await status_after(30, game.bot, job) == "paused"
        assert game.player.position.x < 30

        reseed(game.server, 1)
        game.player.reconfigure()
        assert await status_after(30, game.bot, job) == "done"


@pytest.mark.slow
@pytest.mark.parametrize(("how", "seed"), [("reconfigure", 1), ("cut", 1), ("cut", 2)])
@virtual
async def test_a_job_goes_on_where_we_left_off_even_if_logins_randomise_the_hash(how, seed):
    async with playing(seed=1) as game:
        job = await under_way(game.bot)
        reseed(game.server, seed)
        getattr(game.player, how)()
        assert await status_after(30, game.bot, job) == "done"


@asynccontextmanager
async def opened(seed):
    config = ServerConfig(seed=seed, view_distance=3, spawn=(0, FEET, 0))
    async with open_server(config, FlatTerrain(game_data(config.version))) as server:
        yield server


@virtual
async def test_a_job_waits_to_be_resumed_when_a_reconnect_lands_in_the_lobby():
    settings = Settings(
        NAME, connection=ConnectionSettings(view_distance=3), reflexes=Reflexes(enabled=False)
    )
    async with opened(1) as mine, opened(2) as lobby:
        landing = mine
        async with open_bot("sim", settings=settings, dial=lambda *to: landing.dial(*to)) as bot:
            job = await under_way(bot)
            landing = lobby
            mine.players[NAME].cut()
            assert await status_after(30, bot, job) == "paused"
            assert lobby.players[NAME].position.cell == (0, FEET, 0)

            with pytest.raises(BodyError, match="the seed is different"):
                await bot.jobs.resume(job.id)
            await bot.jobs.resume(job.id, force=True)
            assert await status_after(30, bot, job) == "done"
            assert lobby.players[NAME].position.x > 38
