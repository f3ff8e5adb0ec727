"""The Nether and the End as levels: where their terrain comes from, and their rules."""

import pytest

from actors.game import VERSIONS, game_data
from actors.sim.server import Server, ServerConfig
from actors.sim.server.datapack import data_pack
from actors.sim.server.dimensions import DIMENSIONS
from actors.sim.server.terrain import AnvilTerrain, FlatTerrain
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
