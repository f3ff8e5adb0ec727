from collections import Counter

import pytest

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.sim.server.blocks import trees
from actors.sim.server.blocks.world import cells_between
from tests.sim.server.scripted import scene
from tests.sim.server.test_crops import CROP, SOIL, number

EVERY_TICK = 40_000


def blocks_in(server, low, high):
    return Counter(map(server.block_name, cells_between(low, high)))


async def test_each_plant_grows_as_far_as_it_may(autojump_clock):
    async with scene(random_tick_speed=EVERY_TICK) as stage:
        client, server = await stage.join(), stage.server
        for x, name in ((2, "sugar_cane"), (4, "cactus"), (6, "bamboo_sapling")):
            server.set_block((x, 64, 4), name)
        server.set_block((8, 64, 4), "sweet_berry_bush")
        server.set_block((10, 64, 4), "cocoa")
        server.fill((-3, 63, 4), (-3, 63, 5), "farmland", moisture=7)
        server.set_block((-3, 63, 5), "water")
        server.set_block((-3, 64, 4), "melon_stem")
        await client.ticks(15)
        assert server.block_name((2, 65, 4)) == "air"
        await client.ticks(1)
        assert server.block_name((2, 65, 4)) == "sugar_cane"
        await client.ticks(130)
        grown = blocks_in(server, (-4, 64, 3), (10, 90, 5))
        assert grown["sugar_cane"] == 3 and 12 <= grown["bamboo"] <= 16
        assert grown["cactus"] == 3 or grown["cactus_flower"] == 1
        assert (number(server, (8, 64, 4)), number(server, (10, 64, 4))) == (3, 2)
        assert (grown["melon"], grown["attached_melon_stem"]) == (1, 1)
        server.fill((-4, 64, 3), (-2, 64, 3), "air")
        for cell in ((-4, 64, 4), (-2, 64, 4), (2, 66, 4)):
            server.set_block(cell, "air")
        assert (server.block_name((-3, 64, 4)), number(server, (-3, 64, 4))) == ("melon_stem", 7)
        await client.ticks(16)
        assert server.block_name((2, 66, 4)) == "sugar_cane"


async def test_crops_need_light_and_mushrooms_shade(autojump_clock):
    async with scene(random_tick_speed=EVERY_TICK) as stage:
        client, server = await stage.join(), stage.server
        server.fill((2, 61, 2), (6, 61, 6), "air")
        server.set_block((2, 60, 2), "farmland")
        server.set_block((2, 61, 2), "wheat")
        server.set_block((5, 61, 5), "red_mushroom")
        server.set_block((5, 64, 5), "red_mushroom")
        await client.ticks(150)
        assert number(server, (2, 61, 2)) == 0
        assert 2 <= blocks_in(server, (2, 61, 2), (6, 61, 6))["red_mushroom"] <= 5
        assert blocks_in(server, (2, 64, 2), (8, 64, 8))["red_mushroom"] == 1
        server.set_block((1, 61, 2), "torch")
        await client.ticks(60)
        assert number(server, (2, 61, 2)) > 0


async def test_every_sapling_makes_its_tree(autojump_clock, client, server):
    level = server.overworld
    for index, name in enumerate(n for n in trees.SPECIES if n in server.game.blocks):
        root, wood = BlockPos(8 * index - 40, 64, 9), trees.SPECIES[name].wood
        server.set_block(root, name)
        for _ in range(30):
            if server.block_name(root) == name:
                trees.hasten_sapling(level, root)
        if name in ("dark_oak_sapling", "pale_oak_sapling"):
            assert server.block_name(root) == name
            server.fill(root, root.offset(1, 0, 1), name, stage=1)
            while server.block_name(root) == name:
                trees.hasten_sapling(level, root)
        tree = blocks_in(server, root.offset(-3, 0, -3), root.offset(3, 14, 3))
        assert tree[f"{wood}_log"] >= 2 and tree[name] == 0
        assert sum(n for block, n in tree.items() if block.endswith("_leaves")) > 10


async def test_a_felled_trees_leaves_decay_and_drop_saplings(autojump_clock):
    async with scene(random_tick_speed=1000) as stage:
        client, server = await stage.join(), stage.server
        server.fill((6, 64, 0), (6, 64, 0), "oak_sapling")
        await client.ticks(300)
        box = (3, 64, -3), (9, 72, 3)
        leaves = blocks_in(server, *box)["oak_leaves"]
        assert 4 <= blocks_in(server, *box)["oak_log"] <= 6 and leaves == 53
        server.set_block((7, 64, 0), "oak_leaves", persistent=True, distance=1)
        trunk = [c for c in cells_between(*box) if server.block_name(c) == "oak_log"]
        for cell in trunk:
            server.set_block(cell, "air")
        server.update(trunk[0], trunk[-1])
        await client.ticks(50)
        assert blocks_in(server, *box)["oak_leaves"] == 1
        assert {"oak_sapling"} <= server.census().keys() <= {"oak_sapling", "stick", "apple"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("brown_mushroom", {"brown_mushroom_block": 45}),
        ("red_mushroom", {"red_mushroom_block": 45}),
        ("fern", {"large_fern": 2}),
    ],
)
async def test_bone_meal_makes_it_large(autojump_clock, client, server, name, expected):
    client.player.give("bone_meal", 20)
    server.set_block((4, 64, 0), name)
    while server.block_name((4, 64, 0)) == name and client.player.held:
        await client.use_on((4, 64, 0))
    assert expected.items() <= blocks_in(server, (1, 64, -3), (7, 77, 3)).items()


async def test_bone_meal_on_grass_flowers_and_berries(autojump_clock, client, server):
    client.player.give("bone_meal", 9)
    await client.use_on(SOIL)
    lawn = blocks_in(server, (-5, 64, -7), (9, 64, 7))
    assert lawn["short_grass"] + lawn["grass"] > 10 and lawn["poppy"] + lawn["dandelion"]
    for name, clicks in (("peony", 1), ("sweet_berry_bush", 4), ("sugar_cane", 1)):
        server.set_block(CROP, name)
        for _ in range(clicks):
            await client.use_on(CROP)
    census = server.census()
    assert (census["bone_meal"], census["peony"]) == (4, 1) and census["sweet_berries"] in (2, 3)


async def test_seven_pies_fill_a_composter(autojump_clock, client, server):
    client.player.give("pumpkin_pie", 8)
    client.player.give("poisonous_potato")
    server.set_block(CROP, "composter")
    for index, clicks in ((1, 1), (0, 8)):
        await client.do(m.SelectHotbar(index))
        for _ in range(clicks):
            await client.use_on(CROP)
    assert number(server, CROP, "level") == 7
    await client.ticks(20)
    await client.use_on(CROP)
    assert server.census() == {"pumpkin_pie": 1, "poisonous_potato": 1, "bone_meal": 1}
    assert number(server, CROP, "level") == 0
