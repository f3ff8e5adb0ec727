import random

import pytest

from actors.game import Box

CUBE = (Box(0, 0, 0, 1, 1, 1),)


def test_a_state_survives_the_trip_through_its_properties(game):
    blocks, chance = game.blocks, random.Random(1)
    for block in blocks:
        for state in {block.states[0], block.states[-1], chance.choice(block.states)}:
            assert blocks.of_state(state) is block
            assert blocks.state(block.name, **blocks.properties(state)) == state


def test_properties_left_out_keep_their_default(game):
    state = game.blocks.state("oak_stairs", facing="east")
    expected = {"facing": "east", "half": "bottom", "shape": "straight", "waterlogged": "false"}
    assert game.blocks.properties(state) == expected


@pytest.mark.parametrize(("key", "value"), [("axis", "w"), ("colour", "red")])
def test_a_wrong_property_is_refused_by_name(game, key, value):
    with pytest.raises(ValueError, match=f"oak_log has no state {key}={value}"):
        game.blocks.state("oak_log", **{key: value})


def test_a_state_that_the_version_lacks_is_unknown(game):
    blocks = game.blocks
    last = blocks.state_count - 1
    assert [blocks.known(state) for state in (0, last)] == [0, last]
    assert {blocks.known(state) for state in (-1, last + 1, last + 2)} == {blocks.unknown_state}


def test_unknown_unloaded_and_outside_are_three_things_and_none_is_air(game):
    blocks = game.blocks
    states = [blocks.unknown_state, blocks.unloaded_state, blocks.outside_state]
    assert [blocks.of_state(s).name for s in states] == ["unknown", "unloaded", "out_of_world"]
    assert [blocks.collision(s) for s in states] == [CUBE, CUBE, ()]
    assert not blocks.is_air[states].any()


def test_there_are_three_kinds_of_air(game):
    names = {game.blocks.of_state(state).name for state in game.blocks.is_air.nonzero()[0]}
    assert names == {"air", "cave_air", "void_air"}


def test_kelp_and_waterlogged_blocks_count_as_water(game):
    state = game.blocks.state
    wet = [state("water"), state("kelp"), state("oak_fence", waterlogged="true")]
    dry = [state("lava"), state("ice"), state("oak_fence", waterlogged="false")]
    assert game.blocks.is_water[wet].all()
    assert not game.blocks.is_water[dry].any()


@pytest.mark.parametrize(
    ("name", "properties", "top"),
    [
        ("oak_slab", {"type": "bottom"}, 0.5),
        ("oak_slab", {"type": "double"}, 1.0),
        ("oak_fence", {}, 1.5),
        ("farmland", {}, 15 / 16),
        ("snow", {"layers": "3"}, 0.25),
    ],
)
def test_collision_height_depends_on_the_state(game, name, properties, top):
    shape = game.blocks.collision(game.blocks.state(name, **properties))
    assert max(box.y1 for box in shape) == top


def test_a_torch_can_be_aimed_at_but_not_walked_into(game):
    torch = game.blocks.state("torch")
    assert game.blocks.outline(torch)
    assert not game.blocks.collision(torch)


# As azalea computes them.
@pytest.mark.parametrize(
    ("name", "x", "z", "expected"),
    [
        ("bamboo", 0, 0, (-0.25, -0.25)),
        ("bamboo", 1, 0, (0.11666667461395264, -0.01666666567325592)),
        ("bamboo", 5, -3, (0.21666666865348816, -0.18333332985639572)),
        ("bamboo", -700, 41, (0.18333333730697632, -0.18333332985639572)),
        ("bamboo", 29999999, -29999999, (-0.14999999850988388, -0.0833333283662796)),
        ("pointed_dripstone", 5, -3, (0.125, -0.125)),
        ("pointed_dripstone", -12345, -67890, (0.11666667461395264, 0.125)),
        ("stone", 5, -3, (0.0, 0.0)),
    ],
)
def test_some_blocks_stand_off_centre_by_position(game, name, x, z, expected):
    assert game.blocks.offset(game.blocks.state(name), x, z) == expected


def test_shapes_are_centred_before_their_offset(game):
    for name in ("bamboo", "pointed_dripstone"):
        (box,) = game.blocks.collision(game.blocks.state(name))
        assert (box.x0 + box.x1, box.z0 + box.z1) == (1, 1)


@pytest.mark.parametrize(
    ("name", "drops", "sure"),
    [
        ("stone", {"cobblestone"}, True),
        ("deepslate_iron_ore", {"raw_iron"}, True),
        ("gravel", {"flint", "gravel"}, True),
        ("oak_leaves", {"oak_sapling", "stick", "apple"}, False),
        ("dead_bush", {"stick"}, False),
        ("oak_door", {"oak_door"}, True),
        ("red_bed", {"red_bed"}, True),
        ("wall_torch", {"torch"}, True),
        ("oak_wall_hanging_sign", {"oak_hanging_sign"}, True),
        ("glass", set(), False),
        ("bedrock", set(), False),
    ],
)
def test_drops_are_those_of_an_ordinary_tool(game, name, drops, sure):
    block = game.blocks.named(name)
    assert (set(block.drops), block.sure_drop) == (drops, sure)


def test_blocks_name_only_items_of_their_version(game):
    named = {name for block in game.blocks for name in (block.item, *block.drops) if name}
    assert named - set(game.items.by_name) == set()
