"""The bot plays on two simulators through Infrarust, a proxy with its own codec."""

from contextlib import asynccontextmanager
from functools import partial

import pytest
import trio

from actors import ConnectionSettings, Reflexes, Settings, open_bot
from actors.game import game_data
from actors.protocol.messages import GameMode
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from tests.extended.infrarust import HOST, open_proxy, program
from tests.support.playing import NAME

pytestmark = [
    pytest.mark.extended,
    pytest.mark.parametrize("version", ["1.20.1", "1.21.11", "26.3"]),
]

SETTINGS = Settings(
    username=NAME,
    connection=ConnectionSettings(view_distance=2, thorough=True, reconnect=False),
    reflexes=Reflexes(enabled=False),
)
FEET = 64


@pytest.fixture
def network(version, tmp_path):
    return partial(open_network, program(), tmp_path, version)


@asynccontextmanager
async def open_backend(version, **config):
    config = ServerConfig(version=version, view_distance=2, **config)
    async with (
        open_server(config, FlatTerrain(game_data(version), FEET - 1)) as server,
        trio.open_nursery() as nursery,
    ):
        (listener,) = await nursery.start(
            partial(trio.serve_tcp, server.serve_stream, 0, host=HOST)
        )
        yield server, listener.socket.getsockname()[1]
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def open_network(command, folder, version, subserver=None):
    """The bot, the lobby and the mine. Neither server may ever object."""
    async with (
        open_backend(version, profile="paper", seed=1, spawn=(0, FEET, 0)) as (lobby, first),
        open_backend(version, profile="vanilla", seed=2, spawn=(20, FEET, 0)) as (mine, second),
        open_proxy(command, folder, {"lobby": first, "mine": second}) as port,
        open_bot(settings=SETTINGS) as bot,
    ):
        with trio.fail_after(180):
            await bot.connect(HOST, port, subserver=subserver)
            yield bot, lobby, mine
        assert (bot.connection.version.name, bot.connection.connects) == (version, 1)
        assert bot.connection.undecoded == {}
        assert lobby.violations == mine.violations == []


async def until(server, condition, seconds=20):
    assert await server.ticked.until(condition, seconds)


async def switch(bot, name, old, new):
    since = bot.connection.online_since
    await bot.command(f"/ir server {name}")
    await until(new, lambda: bot.connection.online_since not in (None, since))
    await until(old, lambda: NAME not in old.players)


async def play(bot, server, block, z):
    """Walk, dig, pick up, place and speak, as the server sees it."""
    player = server.players[NAME]
    server.set_block((12, FEET, z), block)
    await bot.walk_to((10, FEET, z))
    assert player.position.distance((10.5, FEET, z + 0.5)) < 2.5

    await bot.mine((12, FEET, z))
    assert (server.block_name((12, FEET, z)), player.count(block)) == ("air", 1)
    await bot.place((9, FEET, z + 1), block)
    assert (server.block_name((9, FEET, z + 1)), player.count(block)) == (block, 0)

    assert (await bot.say(f"I moved the {block}")).confirmed
    assert server.chat_log[-1][1:] == (NAME, f"I moved the {block}")


async def test_it_plays_in_each_world_and_back_in_the_first(network):
    async with network() as (bot, lobby, mine):
        await play(bot, lobby, "dirt", 0)
        await switch(bot, "mine", lobby, mine)
        await play(bot, mine, "sand", 4)
        await switch(bot, "lobby", mine, lobby)
        await play(bot, lobby, "coarse_dirt", 8)

        assert [bot.block_at((9, FEET, z)) for z in (1, 5, 9)] == ["dirt", "air", "coarse_dirt"]
        assert [line.text for line in mine.chat_log] == ["I moved the sand"]
        assert {change.pos.z for change in mine.block_log} == {4, 5}


async def test_nothing_of_the_first_world_is_left_in_the_second(network):
    async with network() as (bot, lobby, mine):

        def seen():
            status = bot.status()
            return (
                bot.block_at((10, FEET, 0)),
                bot.belongings().totals,
                [neighbour.name for neighbour in bot.neighbours(64)],
                (status.game_mode, list(status.effects), status.position.cell),
            )

        player = lobby.players[NAME]
        lobby.set_block((10, FEET, 0), "gold_block")
        lobby.summon("cow", (10.5, FEET, 6.5))
        player.give("compass", 1)
        player.effects.add("speed")
        player.set_mode(GameMode.CREATIVE)
        first = ("gold_block", {"compass": 1}, ["cow"], ("creative", ["speed"], (0, FEET, 0)))
        await until(lobby, lambda: seen() == first)

        await switch(bot, "mine", lobby, mine)
        await bot.walk_to((16, FEET, 0))
        assert seen() == ("air", {}, [], ("survival", [], mine.players[NAME].position.cell))


async def test_the_subserver_picks_the_world(network):
    async with network(subserver="mine") as (_, lobby, mine):
        assert (list(lobby.players), list(mine.players)) == ([], [NAME])


async def test_a_switch_that_the_proxy_refuses_leaves_it_playing(network):
    async with network() as (bot, lobby, _):
        (reply,) = (await bot.command("/ir server moon")).replies
        assert "Server 'moon' not found" in reply
        await play(bot, lobby, "dirt", 0)


async def test_a_job_waits_in_the_other_world_and_ends_in_its_own(network):
    async with network() as (bot, lobby, mine):
        job = await bot.jobs.start("goto", {"point": [0, FEET, 60]})
        await until(lobby, lambda: lobby.players[NAME].position.z > 2)
        await switch(bot, "mine", lobby, mine)
        await trio.sleep(5)
        assert mine.players[NAME].position.cell == (20, FEET, 0)
        assert (await bot.jobs.get(job.id)).status == "paused"

        await switch(bot, "lobby", mine, lobby)
        await until(lobby, lambda: lobby.players[NAME].position.z > 58, seconds=60)
        assert (await bot.jobs.wait(job.id)).status == "done"


async def test_a_dig_begun_in_one_world_changes_nothing_in_the_other(network):
    async with network() as (bot, lobby, mine):
        await bot.recall.name_place("home")
        pit = {"origin": [16, FEET, 2], "text": "box air 0,-1,0 2,-1,1"}
        job = await bot.jobs.start("build", pit)
        await until(lobby, lambda: lobby.block_log, seconds=60)
        await switch(bot, "mine", lobby, mine)
        await trio.sleep(5)
        assert (list(mine.block_log), mine.players[NAME].position.cell) == ([], (20, FEET, 0))
        assert await bot.recall.places("spot") == []
        assert any(f"{job.id} (" in each.text for each in bot.watchdog.log)

        await switch(bot, "lobby", mine, lobby)
        assert (await bot.jobs.wait(job.id, 90)).status == "done"
        assert await bot.recall.locate("home") == (0, FEET, 0)
