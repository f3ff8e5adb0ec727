import pytest
import trio

from actors.game import Stack
from actors.hands.speed import best_tool, estimate_all, weakest_tool_for
from actors.protocol import messages as m
from tests.support.bare_world import bare_world
from tests.support.playing import FEET, GROUND, playing, virtual

BESIDE = (1, FEET, 0)
FIGURES = [
    ("stone", None, 151),
    ("stone", "wooden_pickaxe", 23),
    ("stone", "stone_pickaxe", 12),
    ("stone", "iron_pickaxe", 8),
    ("stone", "diamond_pickaxe", 6),
    ("dirt", None, 15),
    ("dirt", "wooden_shovel", 8),
    ("dirt", "iron_shovel", 3),
    ("oak_log", None, 61),
    ("oak_log", "wooden_axe", 30),
    ("oak_log", "stone_axe", 15),
    ("oak_log", "iron_axe", 10),
    ("iron_ore", "wooden_pickaxe", 151),
    ("iron_ore", "stone_pickaxe", 23),
    ("iron_ore", "iron_pickaxe", 15),
    ("iron_ore", "diamond_pickaxe", 12),
    ("deepslate", "iron_pickaxe", 15),
    ("obsidian", "diamond_pickaxe", 188),
]
"""Summed in single precision, as the game does, which adds a tick to the 150s and the 60."""


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "1.21.11"])
@virtual
async def test_dig_times_are_the_games(version):
    async with playing(version, view_distance=2, trace=True) as game:
        for block, tool, ticks in FIGURES:
            game.player.slots[:] = [None] * 46
            await game.give(*filter(None, [tool]))
            await game.put(BESIDE, block)
            game.server.trace.clear()
            dug = await game.bot.break_block(BESIDE)
            start, finish = (
                e.tick for e in game.server.trace if isinstance(e.message, m.PlayerAction)
            )
            assert (block, tool, dug.ticks) == (block, tool, ticks)
            assert abs(finish - start - ticks) <= 1


@virtual
async def test_efficiency_five_digs_cobblestone_in_two_ticks():
    async with playing() as game:
        game.player.give("diamond_pickaxe", enchantments={"efficiency": 5})
        await game.put(BESIDE, "cobblestone")
        assert (await game.bot.break_block(BESIDE)).ticks == 2


@virtual
async def test_haste_adds_a_fifth_a_level():
    async with playing(op=True) as game:
        await game.bot.command("/effect give @s haste 100 1")
        await game.put(BESIDE, "dirt")
        assert (await game.bot.break_block(BESIDE)).ticks == 11


@virtual
async def test_penalties_count_only_on_the_ticks_they_hold():
    async with playing() as game, trio.open_nursery() as nursery:

        async def hop():
            await trio.sleep(0.3)
            game.player.send(m.EntityVelocity(game.world.entity_id, (0.0, 0.42, 0.0)))

        await game.put(BESIDE, "dirt")
        nursery.start_soon(hop)
        # Eleven ticks in the air do the work of 2.2.
        assert (await game.bot.break_block(BESIDE)).ticks == 24


@virtual
async def test_floating_under_water_is_25_times_slower():
    async with playing() as game:
        await game.fill((-1, GROUND - 6, -1), (1, GROUND - 2, 1), "water")
        await game.give("iron_shovel")
        await game.put((0, GROUND - 1, 0), "dirt")
        await game.teleport(0, GROUND - 3, 0)
        assert (await game.bot.break_block((0, GROUND - 1, 0))).ticks == 63


def carrying(*names):
    world = bare_world()
    for slot, name in enumerate(names, start=9):
        world.slots.own.slots[slot] = Stack(world.game.items.named(name))
    return world


@pytest.mark.parametrize(
    ("block", "chosen"),
    [("iron_ore", "stone_pickaxe"), ("stone", "golden_pickaxe"), ("dirt", None), ("torch", None)],
)
def test_the_tool_that_yields_the_drop_beats_the_faster_one(block, chosen):
    world = carrying("golden_pickaxe", "stone_pickaxe", "iron_sword")
    stack = best_tool(world, world.game.blocks.named(block)).stack
    assert (stack and stack.name) == chosen


@pytest.mark.parametrize(
    ("block", "tool"),
    [("stone", "wooden_pickaxe"), ("diamond_ore", "iron_pickaxe"), ("snow", "wooden_shovel")],
)
def test_the_weakest_sufficient_tool_is_known(block, tool):
    world = bare_world()
    assert weakest_tool_for(world, world.game.blocks.named(block)) == tool


@pytest.mark.parametrize(("block", "tool", "ticks"), FIGURES)
def test_the_planners_estimates_agree(block, tool, ticks):
    world = carrying(*filter(None, [tool]))
    assert estimate_all(world)[world.game.blocks.named(block).id] == pytest.approx(ticks, abs=1.01)
