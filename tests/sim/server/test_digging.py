import pytest

from actors.game import VERSIONS, BlockPos, Stack, game_data
from actors.protocol import messages as m
from actors.sim.server import Server, ServerConfig
from actors.sim.server.blocks import loot
from actors.sim.server.terrain import FlatTerrain
from tests.sim.server.scripted import scene

CELL = BlockPos(3, 64, 0)


def dropped(server):
    return sorted((item.stack.name, item.stack.count) for item in server.items)


async def ticks_until_broken(client, server):
    """Finish at once, and count the ticks until the server lets the block go."""
    start = server.tick
    await client.do(*(client.action(a, CELL) for a in (m.Action.START_DIG, m.Action.FINISH_DIG)))
    assert await server.ticked.until(lambda: server.block_log, 20)
    return server.block_log[0].tick - start + 1


@pytest.mark.parametrize(
    ("block", "tool", "enchantments", "ticks"),
    [
        ("stone", None, {}, 150),
        ("stone", "wooden_pickaxe", {}, 23),
        ("stone", "diamond_pickaxe", {}, 6),
        ("dirt", None, {}, 15),
        ("oak_log", "iron_axe", {}, 10),
        ("iron_ore", "wooden_pickaxe", {}, 150),
        ("iron_ore", "stone_pickaxe", {}, 23),
        ("obsidian", "diamond_pickaxe", {}, 188),
        ("cobblestone", "diamond_pickaxe", {"efficiency": 5}, 2),
        ("dirt", "diamond_pickaxe", {"efficiency": 5}, 15),
    ],
)
async def test_a_block_never_breaks_before_its_time(
    autojump_clock, client, server, block, tool, enchantments, ticks
):
    server.set_block(CELL, block)
    if tool:
        client.player.give(tool, enchantments=enchantments)
    await client.ticks()  # Efficiency counts from the next tick.
    assert await ticks_until_broken(client, server) == ticks


@pytest.mark.parametrize(
    ("conditions", "ticks"),
    [("water", 75), ("air", 75), ("water air", 375), ("water helmet", 15), ("haste", 11)],
)
async def test_conditions_change_the_time(autojump_clock, client, server, conditions, ticks):
    server.set_block(CELL, "dirt")
    if "water" in conditions:
        server.fill((0, 64, 0), (0, 65, 0), "water")
    if "helmet" in conditions:
        helmet = server.game.items.named("iron_helmet")
        client.player.slots[5] = Stack(helmet, enchantments={"aqua_affinity": 1})
    if "haste" in conditions:
        client.player.effects.add("haste", 1)
    await client.step(on_ground="air" not in conditions)
    assert await ticks_until_broken(client, server) == ticks


async def test_a_finish_on_time_is_acknowledged_after_the_update(
    autojump_clock, stage, client, server
):
    server.set_block(CELL, "dirt")
    await client.dig(CELL, 15)
    answers = client.got(m.BlockChanges | m.BlockAck)
    assert answers[-2:] == [m.BlockChanges(((CELL, 0),)), m.BlockAck(2)]
    assert server.block_log[0][1:] == ("Alex", CELL, server.game.blocks.state("dirt"), 0)
    assert stage.broken == []


async def test_a_finish_that_vanilla_would_tolerate_is_still_too_early(
    autojump_clock, stage, client, server
):
    server.set_block(CELL, "oak_log")
    await client.dig(CELL, 45)
    assert server.block_name(CELL) == "oak_log"
    assert client.got(m.BlockAck)[-1].sequence == 2
    assert stage.broken == ["dig_time"]


async def test_ticks_spent_in_the_air_are_not_forgotten(autojump_clock, stage, client, server):
    server.set_block(CELL, "dirt")
    await client.step(on_ground=False)
    await client.do(client.action(m.Action.START_DIG, CELL))
    await client.ticks(12)
    await client.step(on_ground=True)
    await client.do(client.action(m.Action.FINISH_DIG, CELL))
    assert stage.broken == ["dig_time"]


async def test_lag_that_ends_during_a_dig_is_allowed_for(autojump_clock, stage, client, server):
    server.set_block(CELL, "oak_log")
    server.faults.lag = 0.5
    await client.do(client.action(m.Action.START_DIG, CELL))
    server.faults.lag = 0
    await client.ticks(58)
    await client.do(client.action(m.Action.FINISH_DIG, CELL))
    assert server.block_name(CELL) == "air"
    assert stage.broken == []


async def test_an_aborted_dig_cannot_be_finished(autojump_clock, stage, client, server):
    server.set_block(CELL, "dirt")
    await client.do(client.action(m.Action.START_DIG, CELL))
    assert client.player.digging == CELL
    await client.do(m.PlayerAction(m.Action.ABORT_DIG, CELL))
    assert client.player.digging is None
    await client.ticks(20)
    await client.do(client.action(m.Action.FINISH_DIG, CELL))
    assert server.block_name(CELL) == "dirt"
    assert stage.broken == ["dig"]


@pytest.mark.parametrize(
    ("version", "cell", "reached"),
    [
        ("1.21.11", (5, 65, 0), True),
        ("1.21.11", (6, 65, 0), False),
        ("1.21.11", (0, 71, 0), True),
        ("1.21.11", (0, 59, 0), False),
        ("1.20.1", (5, 65, 3), True),
        ("1.20.1", (6, 65, 0), False),
    ],
)
async def test_reach_is_measured_from_the_eyes(autojump_clock, version, cell, reached):
    async with scene(version=version) as stage:
        client = await stage.join()
        stage.server.set_block(cell, "slime_block")
        await client.dig(cell, 1)
        assert stage.server.block_name(cell) == ("air" if reached else "slime_block")
        assert stage.broken == ([] if reached else ["reach"])
        assert client.got(m.BlockAck) == [m.BlockAck(1)]


@pytest.mark.parametrize(
    ("mode", "held", "breaks"),
    [
        (m.GameMode.CREATIVE, "stick", True),
        (m.GameMode.CREATIVE, "iron_sword", False),
        (m.GameMode.ADVENTURE, "stick", False),
    ],
)
async def test_the_game_mode_decides(autojump_clock, stage, client, server, mode, held, breaks):
    server.set_block(CELL, "slime_block" if mode is m.GameMode.ADVENTURE else "bedrock")
    client.player.set_mode(mode)
    client.player.give(held)
    await client.dig(CELL, 1)
    assert (server.block_name(CELL) == "air") == breaks
    assert stage.broken == ([] if breaks else ["dig"])
    assert server.items == []


async def test_a_repeated_sequence_is_noted(autojump_clock, stage, client):
    await client.do(*[m.PlayerAction(m.Action.START_DIG, BlockPos(1, 63, 0), sequence=1)] * 2)
    assert stage.broken == ["sequence"]


async def test_a_tool_wears_and_breaks(autojump_clock, client, server):
    client.player.give("golden_pickaxe", damage=30)
    for damage in (31, None):
        server.set_block(CELL, "stone")
        await client.dig(CELL, 4)
        held = client.got(m.SetSlot)[-1].stack
        assert (held and held.damage) == damage
    assert sum(count for _, count in dropped(server)) == 2


@pytest.mark.parametrize(
    ("block", "tool", "enchantments", "drops"),
    [
        ("stone", "iron_pickaxe", {}, [("cobblestone", 1)]),
        ("stone", "iron_pickaxe", {"silk_touch": 1}, [("stone", 1)]),
        ("stone", "stick", {}, []),
        ("diamond_ore", "stone_pickaxe", {}, []),
        ("clay", "iron_shovel", {}, [("clay_ball", 4)]),
        ("oak_leaves", "shears", {}, [("oak_leaves", 1)]),
        ("wall_torch", "stick", {}, [("torch", 1)]),
    ],
)
async def test_drops_follow_the_tool(
    autojump_clock, client, server, block, tool, enchantments, drops
):
    server.set_block(CELL, block)
    client.player.give(tool, enchantments=enchantments)
    await ticks_until_broken(client, server)
    assert dropped(server) == drops


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
def test_every_loot_table_gives_what_the_block_is_known_for(version):
    game = game_data(version)
    server = Server(ServerConfig(version=version.name), FlatTerrain(game))
    silk = Stack(game.items.named("iron_pickaxe"), enchantments={"silk_touch": 1})
    for block in game.blocks:
        server.world.set(CELL, block.default_state)
        names = {stack.name for stack in loot.drops(server.overworld, CELL, None)}
        assert names <= {*block.drops, block.item}, block.name
        loot.drops(server.overworld, CELL, silk)
    server.set_block(CELL, "glass")
    assert [len(loot.drops(server.overworld, CELL, tool)) for tool in (None, silk)] == [0, 1]


def test_chances_match_the_games():
    game = game_data("1.21.11")
    server = Server(ServerConfig(), FlatTerrain(game))

    def mean(block, item, **enchantments):
        server.set_block(CELL, block)
        tool = Stack(game.items.named("iron_pickaxe"), enchantments=enchantments)
        stacks = [stack for _ in range(2000) for stack in loot.drops(server.overworld, CELL, tool)]
        return sum(stack.count for stack in stacks if stack.name == item) / 2000

    assert mean("gravel", "flint") == pytest.approx(0.1, abs=0.02)
    assert mean("diamond_ore", "diamond", fortune=3) == pytest.approx(2.2, abs=0.1)
    assert mean("lapis_ore", "lapis_lazuli") == pytest.approx(6.5, abs=0.15)


async def test_a_waterlogged_block_leaves_its_water(autojump_clock, client, server):
    server.set_block(CELL, "oak_leaves", waterlogged=True)
    await client.dig(CELL, 6)
    assert server.block_name(CELL) == "water"


async def test_a_plant_breaks_off_with_its_soil(autojump_clock, client, server):
    server.set_block(CELL, "poppy")
    await client.dig(CELL.offset(0, -1, 0), 18)
    assert dropped(server) == [("dirt", 1), ("poppy", 1)]


@pytest.mark.parametrize("half", [0, 1])
async def test_either_half_of_a_tall_flower_drops_one(autojump_clock, client, server, half):
    server.set_block(CELL, "lilac", half="lower")
    server.set_block(CELL.offset(0, 1, 0), "lilac", half="upper")
    await client.dig(CELL.offset(0, half, 0), 1)
    assert [server.block_name(CELL.offset(0, y, 0)) for y in (0, 1)] == ["air", "air"]
    assert dropped(server) == [("lilac", 1)]


@pytest.mark.parametrize(
    ("below", "column", "drops"),
    [("air", ["sand", "sand", "air", "air"], 1), ("torch", ["torch", "air", "air", "air"], 3)],
)
async def test_sand_falls_and_breaks_on_a_torch(
    autojump_clock, client, server, below, column, drops
):
    server.set_block(CELL, below)
    server.set_block(CELL.offset(0, 1, 0), "slime_block")
    server.fill(CELL.offset(0, 2, 0), CELL.offset(0, 3, 0), "sand")
    await client.dig(CELL.offset(0, 1, 0), 1)
    await client.ticks(25)
    assert [server.block_name(CELL.offset(0, y, 0)) for y in range(4)] == column
    assert sum(count for _, count in dropped(server)) == drops
