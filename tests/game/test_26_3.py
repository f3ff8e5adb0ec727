"""26.3 is derived from 26.2 by our own table. The ids here are minecraft-data's for the release."""

import pytest

from actors.game import Box, game_data


@pytest.fixture
def game():
    return game_data("26.3")


@pytest.mark.parametrize(
    ("name", "block_id", "first_state", "default_state"),
    [
        ("poplar_planks", 23, 27, 27),
        ("poplar_sapling", 35, 86, 86),
        ("poplar_log", 60, 166, 167),
        ("stripped_poplar_wood", 93, 264, 265),
        ("yellow_poplar_leaves", 105, 575, 602),
        ("straw_bed", 135, 2286, 2289),
        ("red_shrub", 144, 2367, 2367),
        ("red_wool_stairs", 181, 3545, 3556),
        ("moving_piston", 199, 3801, 3801),
        ("poplar_shelf", 233, 4732, 4741),
        ("poplar_wall_hanging_sign", 302, 8407, 8408),
        ("poplar_trapdoor", 374, 9360, 9375),
        ("shelf_mushroom", 447, 11227, 11227),
        ("potted_poplar_sapling", 472, 12381, 12381),
        ("poplar_stairs", 574, 14139, 14150),
        ("sandstone_slab", 666, 15255, 15258),
        ("smooth_stone_slab", 678, 15322, 15325),
        ("poplar_door", 710, 16483, 16494),
        ("purpur_slab", 716, 16688, 16691),
        ("white_concrete_slab", 800, 18307, 18310),
        ("firefly_bush", 1285, 35722, 35722),
    ],
)
def test_block_ids(game, name, block_id, first_state, default_state):
    block = game.blocks.named(name)
    assert (block.id, block.first_state, block.default_state) == (
        block_id,
        first_state,
        default_state,
    )


def test_item_ids(game):
    expected = {
        "poplar_planks": 72,
        "stripped_poplar_wood": 199,
        "white_wool_slab": 282,
        "shelf_mushroom": 319,
        "poplar_shelf": 385,
        "black_concrete_slab": 736,
        "poplar_chest_boat": 994,
        "armadillo_scute": 1003,
        "black_cushion": 1185,
        "straw_bed": 1235,
        "swamp_hut_map": 1243,
        "shears": 1255,
        "ominous_bottle": 1657,
    }
    assert {name: game.items.named(name).id for name in expected} == expected


def test_entity_ids(game):
    expected = {"creeper": 32, "cushion": 33, "poplar_chest_boat": 107, "fishing_bobber": 160}
    assert {name: game.entities.named(name).id for name in expected} == expected


def test_nothing_follows_the_last_ids(game):
    counts = game.blocks.state_count, len(game.items.all), len(game.entities.all)
    assert counts == (35723, 1658, 161)


def test_poplar_is_a_wood_of_its_own(game):
    assert "poplar_log" in game.block_tags["mineable/axe"] & game.block_tags["poplar_logs"]
    assert "poplar_log" not in game.block_tags["birch_logs"]
    assert "poplar_planks" in game.item_tags["planks"]
    assert game.blocks.named("red_poplar_leaves").drops == ("poplar_sapling", "stick")


def test_concrete_stairs_need_a_pickaxe_and_wool_ones_do_not(game):
    stairs = [game.blocks.named(f"red_{material}_stairs") for material in ("concrete", "wool")]
    pickaxe = game.block_tags["mineable/pickaxe"]
    facts = [(block.hardness, block.needs_tool, block.name in pickaxe) for block in stairs]
    assert facts == [(1.8, True, True), (0.8, False, False)]


@pytest.mark.parametrize("facing", ["north", "south", "west", "east"])
def test_a_shelf_mushroom_clings_to_the_same_wall_as_a_ladder(game, facing):
    (ladder,) = game.blocks.collision(game.blocks.state("ladder", facing=facing))
    for age in "01":
        shape = game.blocks.collision(game.blocks.state("shelf_mushroom", age=age, facing=facing))
        assert [box.intersects(ladder) for box in shape] == [True, True]


def test_a_straw_bed_is_low_with_a_pillow_at_its_head(game):
    straw, pillow = Box(0, 0, 0, 1, 4 / 16, 1), Box(0.5, 4 / 16, 0, 1, 5 / 16, 1)
    states = [game.blocks.state("straw_bed", facing="east", part=p) for p in ("foot", "head")]
    assert list(map(game.blocks.collision, states)) == [(straw,), (straw, pillow)]
