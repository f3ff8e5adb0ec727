import pytest

from actors.game import Stack
from actors.protocol import messages as m


def level(server, cell):
    return server.game.blocks.properties(server.world.get(cell)).get("level")


def row(server, count, y=64, z=10):
    return "".join(level(server, (x, y, z)) or "." for x in range(count))


def pour(server, cell, name):
    server.set_block(cell, name)
    server.update(cell)


@pytest.mark.parametrize(
    ("name", "delay", "levels"), [("water", 5, "01234567."), ("lava", 30, "0246.....")]
)
async def test_a_fluid_spreads_a_block_at_a_time_and_recedes(
    autojump_clock, client, server, name, delay, levels
):
    pour(server, (0, 64, 10), name)
    await client.ticks(2 * delay - 1)
    assert row(server, 3) == levels[:2] + "."
    await client.ticks()
    assert row(server, 3) == levels[:3]
    await client.ticks(6 * delay)
    assert row(server, 9) == levels
    assert any((3, 64, 10) in dict(told.changes) for told in client.got(m.BlockChanges))
    pour(server, (0, 64, 10), "air")
    await client.ticks(10 * delay)
    assert row(server, 9) == "." * 9


async def test_arranged_water_stands_until_a_player_digs_beside_it(autojump_clock, client, server):
    server.set_block((2, 64, 0), "water")
    await client.ticks(20)
    assert server.block_name((3, 64, 0)) == "air"
    await client.dig((2, 63, 0), 18)
    await client.ticks(5)
    assert level(server, (2, 63, 0)) == "8"


@pytest.mark.parametrize(("hole", "other_way"), [(5, "air"), (6, "water")])
async def test_water_runs_only_towards_a_hole_within_five_blocks(
    autojump_clock, client, server, hole, other_way
):
    server.set_block((hole, 63, 10), "air")
    pour(server, (0, 64, 10), "water")
    await client.ticks(40)
    assert server.block_name((-1, 64, 10)) == other_way
    assert level(server, (hole, 63, 10)) == "8"


@pytest.mark.parametrize(("name", "middle"), [("water", "0"), ("lava", "2")])
async def test_only_water_makes_a_source_between_two(autojump_clock, client, server, name, middle):
    server.fill((0, 63, 10), (2, 63, 10), name)
    pour(server, (1, 63, 10), "air")
    await client.ticks(31)
    assert level(server, (1, 63, 10)) == middle


@pytest.mark.parametrize(
    ("lava", "lava_level", "water", "cell", "made"),
    [
        ((0, 63, 10), 0, (2, 64, 10), (0, 63, 10), "obsidian"),
        ((0, 64, 10), 2, (2, 64, 10), (0, 64, 10), "cobblestone"),
        ((0, 65, 10), 0, (0, 63, 10), (0, 63, 10), "stone"),
    ],
)
async def test_water_and_lava_make_rock(
    autojump_clock, client, server, lava, lava_level, water, cell, made
):
    server.set_block(lava, "lava", level=lava_level)
    server.update(lava)
    pour(server, water, "water")
    await client.ticks(61)
    assert server.block_name(cell) == made


async def test_water_washes_plants_away_and_carries_them_but_a_sign_stops_it(
    autojump_clock, client, server
):
    server.set_block((1, 64, 10), "poppy")
    server.set_block((-1, 64, 10), "oak_sign")
    pour(server, (0, 64, 10), "water")
    await client.ticks(200)
    (poppy,) = server.items
    assert poppy.stack.name == "poppy"
    assert poppy.position.distance((0.5, 64, 10.5)) > 5
    assert server.block_name((-1, 64, 10)) == "oak_sign"
    assert server.overworld.entities.awake == {}


async def test_a_waterlogged_slab_leaks_sideways_but_not_down(autojump_clock, client, server):
    server.set_block((0, 66, 10), "oak_slab", waterlogged=True)
    server.update((0, 66, 10))
    await client.ticks(6)
    assert (level(server, (1, 66, 10)), server.block_name((0, 65, 10))) == ("1", "air")


async def test_items_burn_in_fire(autojump_clock, client, server):
    server.set_block((5, 64, 0), "fire")
    server.drop(Stack(server.game.items.named("dirt")), (5.5, 66, 0.5))
    await client.ticks(20)
    assert server.items == []


@pytest.mark.parametrize("name", ["water", "lava"])
async def test_a_bucket_takes_a_source_and_pours_it_where_the_player_looks(
    autojump_clock, client, server, name
):
    server.set_block((0, 63, 2), name)
    client.player.give("bucket")
    await client.look(0, 42)
    await client.use_item()
    assert (server.block_name((0, 63, 2)), client.player.held.name) == ("air", f"{name}_bucket")
    await client.do(m.UseItem(client.next_sequence(), -90, 42))
    assert (server.block_name((2, 64, 0)), client.player.held.name) == (name, "bucket")
    await client.ticks(30)
    assert server.block_name((1, 64, 0)) == name


@pytest.mark.parametrize(("z", "water_level", "pitch"), [(2, 3, 42), (5, 0, 19)])
async def test_a_bucket_takes_nothing_running_or_out_of_reach(
    autojump_clock, client, server, z, water_level, pitch
):
    server.set_block((0, 63, z), "water", level=water_level)
    client.player.give("bucket")
    await client.look(0, pitch)
    await client.use_item()
    assert client.player.held.name == "bucket"


async def test_a_bucket_waterlogs_a_slab(autojump_clock, client, server):
    server.set_block((0, 63, 2), "oak_slab", type="top")
    client.player.give("water_bucket")
    await client.look(0, 42)
    await client.use_item()
    assert server.game.blocks.properties(server.world.get((0, 63, 2)))["waterlogged"] == "true"
