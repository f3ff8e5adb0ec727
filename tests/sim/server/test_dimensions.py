"""The Nether and the End as levels: where their terrain comes from, and their rules."""

import pytest
import trio

from actors import BodyError
from actors.game import VERSIONS, game_data
from actors.protocol import messages as m
from actors.sim.scenarios.suites.trial import joined
from actors.sim.scenarios.worlds import terrain_of
from actors.sim.server import Server, ServerConfig
from actors.sim.server.datapack import data_pack
from actors.sim.server.dimensions import DIMENSIONS
from actors.sim.server.terrain import AnvilTerrain, FlatTerrain
from tests.sim.server.handling import BLOCK
from tests.sim.server.scripted import SPAWN
from tests.support.needs import shared

GAME = game_data("1.21.11")


def flat_server():
    return Server(ServerConfig(), FlatTerrain(GAME))


def saved_level(dimension, name):
    terrain = AnvilTerrain(GAME, shared(f"vanilla/dimensions/{name}"), dimension)
    return flat_server().add_level(dimension, terrain)


def test_a_level_is_made_when_first_wanted():
    server = flat_server()
    assert list(server.levels) == ["overworld"]
    nether, end = server.level("the_nether"), server.level("the_end")
    assert server.level("the_nether") is nether
    assert [each.block_name((0, 63, 0)) for each in (nether, end)] == ["netherrack", "end_stone"]
    assert [each.world.biome((0, 63, 0)) for each in (nether, end)] == ["nether_wastes", "the_end"]
    with pytest.raises(ValueError, match="no dimension type 'moon'"):
        server.level("moon")


def test_the_rules_are_those_of_the_games_dimension_types():
    types = data_pack(game_data(VERSIONS[0].name)).registries["dimension_type"]
    keys = "min_y height logical_height coordinate_scale ultrawarm bed_works respawn_anchor_works"
    for name, it in DIMENSIONS.items():
        theirs = [types[name][key] for key in (*keys.split(), "has_skylight", "has_ceiling")]
        sizes = it.heights[0], len(it.heights), it.logical_height, it.scale
        flags = it.ultrawarm, it.beds_work, it.anchors_work, it.has_sky, it.has_ceiling
        assert [*sizes, *flags] == theirs


def test_a_saved_nether_has_its_spawner_and_its_fortress():
    level = saved_level("the_nether", "nether-1.21.8")
    assert level.block_name((-30, 56, -41)) == "spawner"
    assert level.terrain.spawner_kind((-30, 56, -41)) == "blaze"
    assert [level.is_inside("fortress", (-30, y, -40)) for y in (57, 90)] == [True, False]
    x, y, z = level.terrain.spawn()
    assert y < 122
    assert [level.block_name((x, y + up, z)) == "air" for up in (-1, 1)] == [False, True]


def test_a_saved_end_has_its_crystals():
    terrain = saved_level("the_end", "end-1.20").terrain
    found = [each for x in range(-3, 3) for z in range(-3, 3) for each in terrain.entities((x, z))]
    crystals = [feet for name, feet in found if name == "end_crystal"]
    assert len(crystals) == 10
    assert (42.5, 83.0, 0.5) in crystals


async def go_to(client, dimension):
    level = client.server.level(dimension)
    if level is not client.player.level:
        client.player.teleport(SPAWN, level=level)
        await client.ticks(10)
        await client.step()
    return level


async def test_in_the_nether_water_evaporates_and_lava_runs_seven_blocks(autojump_clock, client):
    nether = await go_to(client, "the_nether")
    client.player.give("water_bucket")
    await client.do(m.UseItem(client.next_sequence(), -90, 42))
    assert (nether.block_name(BLOCK), client.player.held.name) == ("air", "bucket")
    nether.set_block((12, 64, 0), "lava")
    nether.update((12, 64, 0))
    for ticks, reached in ((35, 3), (60, 7)):
        await client.ticks(ticks)
        assert sum(nether.block_name((x, 64, 0)) == "lava" for x in range(13, 24)) == reached


@pytest.mark.parametrize(
    ("dimension", "block"), [("the_nether", "bed"), ("the_end", "bed"), ("overworld", "anchor")]
)
async def test_a_bed_or_an_anchor_explodes_out_of_place(autojump_clock, client, dimension, block):
    level = await go_to(client, dimension)
    if block == "bed":
        level.set_block(BLOCK, "red_bed", part="head", facing="east")
        level.set_block((1, 64, 0), "red_bed", part="foot", facing="east")
    else:
        level.set_block(BLOCK, "respawn_anchor", charges=1)
    await client.use_on(BLOCK)
    assert len(client.got(m.Explosion)) == 1
    assert level.block_name(BLOCK) in ("air", "fire")
    assert (client.player.alive, client.player.respawn_bed) == (False, None)


async def test_an_anchor_gives_a_life_in_the_nether_for_each_charge(autojump_clock, client):
    nether, player = await go_to(client, "the_nether"), client.player
    nether.set_block(BLOCK, "respawn_anchor")
    player.give("glowstone")
    for _ in ("charge", "set"):
        await client.use_on(BLOCK)
    assert (player.held, nether.world.properties(BLOCK)["charges"]) == (None, "1")
    for level in (nether, client.server.overworld):
        player.kill()
        await client.do(m.RequestRespawn())
        assert player.level is level
        assert nether.world.properties(BLOCK)["charges"] == "0"


def test_the_nethers_plants_fall_with_what_holds_them():
    nether = flat_server().level("the_nether")
    nether.set_block((0, 63, 0), "crimson_nylium")
    nether.set_block((0, 64, 0), "crimson_roots")
    nether.set_block((0, 68, 0), "netherrack")
    nether.set_block((0, 67, 0), "weeping_vines_plant")
    nether.set_block((0, 66, 0), "weeping_vines")
    for left in (3, 0):
        nether.update((0, 63, 0), (0, 68, 0))
        assert sum(nether.block_name((0, y, 0)) != "air" for y in (64, 66, 67)) == left
        for y in (63, 68):
            nether.set_block((0, y, 0), "air")


async def test_a_bench_starts_in_the_nether_and_the_bot_keeps_its_places_apart(autojump_clock):
    config, terrain = ServerConfig(view_distance=2), terrain_of(1, "the_nether")
    async with joined(config, terrain, reflexes=False, dimension="the_nether") as game:
        bot, feet = game.bot, terrain.spawn()
        assert (bot.status().dimension, bot.status().position.cell) == ("the_nether", feet)
        roof = feet[0], 127, feet[2]
        assert GAME.blocks.of_state(bot.read_blocks(roof, roof, xray=True).item()).name == "bedrock"
        await bot.recall.name_place("camp")
        game.player.teleport(SPAWN, level=game.server.overworld)
        await trio.sleep(2)
        with pytest.raises(BodyError, match="there is one in the_nether"):
            await bot.recall.locate("camp")
        assert game.objections == ()
