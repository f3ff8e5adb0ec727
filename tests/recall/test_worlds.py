"""Places, claims and jobs belong to a world, wherever it answers."""

import json
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing

import attrs
import numpy as np
import pytest
import trio

from actors import BodyError, ConnectionSettings, Reflexes, Settings, Vec3, open_bot
from actors.connection.address import Address
from actors.game import game_data
from actors.recall import schema
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.actions import moving
from actors.sim.server.player import lifecycle
from actors.sim.server.terrain import FlatTerrain, SeededTerrain
from tests.support.playing import FEET, GROUND, NAME, virtual

GAME = game_data("1.21.11")
PIT = {"origin": [3, FEET, 3], "text": "box air 0,-1,0 3,-1,3"}
HOME, CHEST = (5, FEET, 5), (-2, FEET, 0)


class Uneven(FlatTerrain):
    """A plain on the bedrock of a seed."""

    def __init__(self, seed):
        super().__init__(GAME, GROUND)
        self._seed = seed

    def column(self, x, z):
        column = super().column(x, z)
        rolls = np.random.default_rng([self._seed, x % 999, z % 999]).random((4, 16, 16))
        column[1:5][rolls < 0.5] = GAME.blocks.state("bedrock")
        return column


@attrs.define
class Saves:
    """Servers, of which the last one opened answers at every address."""

    stack: AsyncExitStack
    folder: object
    current: object = None

    async def open(self, terrain=None, **config):
        config = ServerConfig(view_distance=2, **{"seed": 1} | config)
        terrain = terrain or FlatTerrain(GAME, GROUND)
        self.current = await self.stack.enter_async_context(open_server(config, terrain))
        return self.current

    def bot(self, host="localhost", port=25565, name=NAME):
        settings = Settings(
            name,
            connection=ConnectionSettings(view_distance=2),
            reflexes=Reflexes(enabled=False),
            memory_dir=self.folder,
        )
        return open_bot(host, port, settings=settings, dial=lambda *to: self.current.dial(*to))

    async def begin(self, bot):
        """Name a spot, place a chest, and get well into a job."""
        self.current.players[NAME].give("chest", 1)
        await trio.sleep(0.5)
        await bot.recall.name_place("home", HOME)
        await bot.place(CHEST, "chest")
        job = await bot.jobs.start("build", PIT)
        await self.current.ticked.until(lambda: len(self.current.block_log) > 4)
        await trio.sleep(0.2)
        return job.id

    async def begun(self, *address):
        async with self.bot(*address) as bot:
            return await self.begin(bot)


@asynccontextmanager
async def saves(folder=None):
    async with AsyncExitStack() as stack:
        yield Saves(stack, folder)


def woken(bot):
    return [each.text for each in bot.watchdog.log if "is paused" in each.text]


async def spots(bot):
    return [place.name for place in await bot.recall.places("spot")]


async def assert_at_home(bot, job):
    assert await spots(bot) == ["home"]
    assert [place.position for place in await bot.recall.places("chest", ours=True)] == [CHEST]
    assert (await bot.jobs.wait(job, 90)).status == "done"


async def assert_elsewhere(bot, server, job, why):
    changes, start = len(server.block_log), server.players[NAME].position
    await trio.sleep(8)
    assert (len(server.block_log), server.players[NAME].position) == (changes, start)
    assert await spots(bot) == []
    if why:
        assert (await bot.jobs.get(job)).status == "paused"
        [news] = woken(bot)
        assert why in news


@pytest.mark.slow
@pytest.mark.parametrize("hide_seed", [False, True])
@pytest.mark.parametrize("address", [("127.0.0.1", 25565), ("::1", 4000), ("192.168.1.7", 4001)])
@virtual
async def test_one_world_at_another_address(tmp_path, address, hide_seed):
    async with saves(tmp_path) as world:
        await world.open(Uneven(1), hide_seed=hide_seed)
        job = await world.begun()
        async with world.bot(*address) as bot:
            await assert_at_home(bot, job)
            assert not woken(bot)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second", "why"),
    [
        ({}, {"seed": 2}, "the seed is different"),
        ({}, {}, "is undone"),
        ({"hide_seed": True}, {}, "is undone"),
        ({"hide_seed": True}, {"terrain": FlatTerrain(GAME, GROUND + 1)}, "terrain is different"),
        ({"hide_seed": True, "terrain": Uneven(1)}, {"terrain": Uneven(2)}, "terrain is different"),
        ({"hide_seed": True}, {"spawn": (900, FEET, 0)}, "nothing here"),
    ],
)
@virtual
async def test_another_save_at_the_address_gets_nothing_and_costs_nothing(
    tmp_path, first, second, why
):
    async with saves(tmp_path) as world:
        ours = await world.open(**first)
        job = await world.begun()
        other = await world.open(**first | second)
        async with world.bot() as bot:
            await assert_elsewhere(bot, other, job, why)
        world.current = ours
        async with world.bot() as bot:
            await assert_at_home(bot, job)


@virtual
async def test_two_hosts_with_one_seed_share_nothing(tmp_path):
    async with saves(tmp_path) as world:
        await world.open(Uneven(1))
        async with world.bot("one.example") as bot:
            await bot.recall.name_place("home", HOME)
            job = await bot.jobs.start("goto", {"point": [90, FEET, 0]})
            await bot.say("said in the first")
        other = await world.open(Uneven(1))
        async with world.bot("two.example") as bot:
            await assert_elsewhere(bot, other, job.id, None)
            assert (await bot.recall.history("said in")).total == 0
            with pytest.raises(BodyError, match=r"one\.example"):
                await bot.jobs.resume(job.id)


@virtual
async def test_a_world_stays_itself_through_edits_and_a_randomised_seed(tmp_path):
    async with saves(tmp_path) as world:
        server = await world.open(Uneven(1))
        job = await world.begun()
        server.fill((-30, FEET, -30), (-4, FEET + 1, 30), "stone")
        server.config = attrs.evolve(server.config, seed=77)
        server.departed[NAME].position = Vec3(0.5, FEET, -8.5)
        async with world.bot() as bot:
            await assert_at_home(bot, job)


@pytest.mark.parametrize("hide_seed", [False, True])
@virtual
async def test_a_login_far_from_anywhere_we_have_been(tmp_path, hide_seed):
    async with saves(tmp_path) as world:
        server = await world.open(hide_seed=hide_seed)
        await world.begun()
        server.departed[NAME].position = Vec3(900.5, FEET, 0.5)
        async with world.bot() as bot:
            assert await spots(bot) == ["home"]


@pytest.mark.slow
@pytest.mark.parametrize("by", ["resume", "word", "sight"])
@virtual
async def test_a_doubt_is_settled_and_both_memories_hold(tmp_path, by):
    async with saves(tmp_path) as world:
        server = await world.open(Uneven(1), hide_seed=True)
        job = await world.begun()
        server.spawn = server.spawn.offset(900, 0, 0)
        server.departed[NAME].position = Vec3(900.5, FEET, 0.5)
        async with world.bot() as bot:
            with pytest.raises(BodyError, match="a world that this may be"):
                await bot.recall.locate("home")
            await bot.recall.name_place("camp")
            if by != "sight":
                await (bot.jobs.resume(job) if by == "resume" else bot.recall.same_world())
                assert await spots(bot) == ["camp", "home"]
            server.players[NAME].teleport(Vec3(0.5, FEET, -3.5))
            await trio.sleep(3)
            assert await bot.recall.forget("camp")
            await assert_at_home(bot, job)
        async with world.bot() as bot:
            assert (await spots(bot), bot.recall.doubt) == (["home"], None)


@virtual
async def test_a_reset_shows_when_our_work_comes_into_view(tmp_path):
    async with saves(tmp_path) as world:
        ours = await world.open()
        job = await world.begun()
        reset = await world.open(spawn=(80, FEET, 0))
        async with world.bot() as bot:
            assert await spots(bot) == ["home"]
            reset.players[NAME].teleport(Vec3(24.5, FEET, 0.5))
            await trio.sleep(15)
            assert (len(reset.block_log), await spots(bot)) == (0, [])
            assert (await bot.jobs.get(job)).status == "paused"
        world.current = ours
        async with world.bot() as bot:
            await assert_at_home(bot, job)


def respawn_into(server, position, **config):
    """As a proxy does that keeps its client in play."""
    player = server.players[NAME]
    server.config = attrs.evolve(server.config, **config)
    place = lifecycle._place(player)
    player.send(attrs.evolve(place, dimension="the_end", dimension_type="the_end"))
    player.send(place)
    moving.teleport(player, position, (0.0, 0.0))
    player.view.forget()
    server.overworld.entities.remove(player)
    lifecycle._enter_world(player)


@pytest.mark.slow
@pytest.mark.parametrize(("hide_seed", "why"), [(False, "seed is different"), (True, "moved us")])
@virtual
async def test_a_respawn_into_another_world_with_no_memory_folder(hide_seed, why):
    async with saves() as world:
        server = await world.open(hide_seed=hide_seed)
        async with world.bot() as bot:
            job = await world.begin(bot)
            left = server.players[NAME].position
            respawn_into(server, Vec3(200.5, FEET, 0.5), seed=2)
            await assert_elsewhere(bot, server, job, why)
            respawn_into(server, left, seed=1)
            await trio.sleep(1)
            await assert_at_home(bot, job)


@virtual
async def test_calls_under_way_or_queued_do_not_go_on_in_another_world():
    async with saves() as world:
        server, reasons = await world.open(), []

        async def walk(z):
            with pytest.raises(BodyError) as caught:
                await bot.walk_to((0, FEET, z))
            reasons.append(caught.value.reason)

        async with world.bot() as bot, trio.open_nursery() as nursery:
            nursery.start_soon(walk, 25)
            nursery.start_soon(walk, -25)
            await trio.sleep(1)
            respawn_into(server, Vec3(9.5, FEET, 0.5), seed=2)
            await trio.sleep(8)
            assert server.players[NAME].position == (9.5, FEET, 0.5)
        assert reasons == ["respawned"] * 2


@virtual
async def test_a_switch_between_twins_that_hide_their_seeds():
    async with saves() as world:
        server = await world.open(hide_seed=True)
        async with world.bot() as bot:
            await bot.recall.name_place("home", HOME)
            job = await bot.jobs.start("goto", {"point": [60, FEET, 0]})
            await trio.sleep(4)
            server.players[NAME].reconfigure()
            (server.departed.get(NAME) or server.players[NAME]).position = Vec3(0.5, FEET, 0.5)
            await trio.sleep(2)
            await assert_elsewhere(bot, server, job.id, "moved us")


@virtual
async def test_a_death_and_a_second_bot_leave_the_world_the_same(tmp_path):
    async with saves(tmp_path) as world:
        server = await world.open(hide_seed=True)
        async with world.bot() as bot:
            job = await world.begin(bot)
            server.players[NAME].kill()
            await trio.sleep(3)
            await assert_at_home(bot, job)
            async with world.bot("127.0.0.1", name="Second") as second:
                assert await spots(second) == ["home"]


@virtual
async def test_generated_worlds_are_told_apart_by_their_terrain_alone(tmp_path):
    async with saves(tmp_path) as world:
        for seed, expected in ((1, []), (2, []), (1, ["in 1"])):
            await world.open(SeededTerrain(GAME, seed), hide_seed=True)
            async with world.bot() as bot:
                assert await spots(bot) == expected
                await bot.recall.name_place(f"in {seed}")


TABLES = [(x, FEET, -4) for x in range(4)]


def store_as_first_release(folder, server, spot=HOME, at=1):
    rows = [("spot", "home", *spot, None, "home")]
    rows += [("crafting_table", str(cell), *cell, "crafting_table", None) for cell in TABLES]
    with closing(sqlite3.connect(folder / "memory.db")) as db, db:
        if not schema.version_of(db):
            db.executescript(f"{schema.STEPS[0]} PRAGMA user_version = 1;")
        db.executemany(
            "INSERT INTO places VALUES (?, 'overworld', ?, ?, ?, ?, ?, NULL, ?, ?, NULL, 0, ?)",
            [(server, *row, at) for row in rows],
        )
    home = {"server": server, "player": NAME, "dimension": "overworld"}
    task = {"taskId": "t-1", "kind": "goto", "status": "running", "meta": {"home": home}}
    tasks = [task | {"params": {"point": [9, FEET, 0]}}]
    (folder / "tasks.json").write_text(json.dumps({"tasks": tasks}), encoding="utf-8")


@pytest.mark.parametrize("port", [25565, 4000])
@virtual
async def test_what_was_kept_by_address_waits_for_the_world_that_it_fits(tmp_path, port):
    store_as_first_release(tmp_path, "localhost:3000", spot=(1, 2, 3), at=1)
    store_as_first_release(tmp_path, "127.0.0.1:25565", at=2)
    async with saves(tmp_path) as world:
        other = await world.open(seed=2)
        async with world.bot() as bot:
            await assert_elsewhere(bot, other, "t-1", "may not be")
        ours = await world.open()
        ours.fill(TABLES[0], TABLES[-1], "crafting_table")
        async with world.bot(port=port) as bot:
            assert await spots(bot) == ["home", "home at 1,2,3"]
            assert await bot.recall.locate("home") == HOME
            assert (await bot.jobs.wait("t-1", 30)).status == "done"


@pytest.mark.parametrize(
    ("stored", "written", "is_local"),
    [
        ("[::1]:4", "localhost:4", True),
        ("::ffff:127.0.0.2:4", "localhost:4", True),
        ("Play.Example.:4/Lobby", "play.example:4/lobby", False),
        ("10.0.0.2:4", "10.0.0.2:4", True),
        ("other", "other:25565", True),
    ],
)
def test_addresses(stored, written, is_local):
    assert (str(Address.read(stored)), Address.read(stored).is_local) == (written, is_local)


def move_as_minestom_does(server, cells, block):
    """Other chunks in place of ours and a teleport, with no respawn and no block update."""
    player = server.players[NAME]
    player.view.forget()
    for cell in cells:
        server.set_block(cell, block)
    player.teleport((0.5, FEET, 0.5))


@virtual
@pytest.mark.parametrize("differs", [True, False])
async def test_other_chunks_with_no_respawn_may_be_another_world(differs):
    async with saves() as worlds:
        server = await worlds.open(hide_seed=True)
        async with worlds.bot() as bot:
            await assert_at_home(bot, job := await worlds.begin(bot))
            await trio.sleep(4)
            pit = [(x, GROUND, z) for x in range(3, 7) for z in range(3, 7)]
            move_as_minestom_does(server, pit * differs, "grass_block")
            await trio.sleep(4)
            if differs:
                await assert_elsewhere(bot, server, job, None)
                move_as_minestom_does(server, pit, "air")
                await trio.sleep(4)
            await assert_at_home(bot, job)
