"""Which chest, block and supplies `obtain` chooses."""

from types import SimpleNamespace

import pytest

from actors import Area, BlockPos, Limits, Stack
from actors.obtain import prospecting, supplies
from actors.obtain.run import ObtainRun, ObtainState
from actors.obtain.sighting import targets_for
from tests.obtain.test_obtaining import STORE, obtain
from tests.support.bare_world import bare_world
from tests.support.playing import FEET, GROUND, playing, virtual


def new_run():
    return ObtainRun(None, ObtainState(), None)


def mining(source, depth=None):
    tools, habitat = [SimpleNamespace(weakest="wooden_pickaxe")], SimpleNamespace(depth=depth)
    way = SimpleNamespace(source=source, tools=tools, habitat=habitat)
    return SimpleNamespace(way=way, sources=[source], item=source, count=1)


@virtual
async def test_a_shared_chest_is_drawn_on_for_what_others_put_in_it():
    async with playing(view_distance=2) as game:
        await game.put(STORE, "chest")
        game.server.set_contents(STORE, [Stack(game.server.game.items.named("iron_ingot"), 9)])
        await game.bot.recall.share(STORE)
        await game.bot.workshop.look_inside()
        await game.settle(3)
        assert (await obtain(game, "shears", seconds=20)).status == "done"
        assert game.server.contents(STORE)[0].count == 7


@virtual
async def test_a_walk_comes_before_a_shaft_and_a_spared_block_is_named_only_if_none_is_wild():
    async with playing(view_distance=2) as game:

        async def sight(source):
            run = new_run()
            targets = await targets_for(game.world, run, mining(source), lambda *_: True)
            return targets, list(run.state.spared)

        deep, far = BlockPos(0, GROUND - 8, 0), BlockPos(16, GROUND, 0)
        for cell in (deep, far):
            await game.put(cell, "clay")
        await game.put((-12, FEET, 0), "bricks")
        assert await sight("clay") == ([far, deep], [])
        assert await sight("bricks") == ([], ["bricks"])


def test_a_tunnel_does_not_head_into_a_protected_area():
    world = bare_world()
    world.limits = Limits(protected=(Area.parse("overworld 5,0,-3,9,70,3"),))
    is_open = [prospecting._is_open_to_us(world, BlockPos(x, 44, 0), new_run()) for x in (-6, 6)]
    assert is_open == [True, False]


@pytest.mark.parametrize(
    ("feet", "depth", "tunnels"), [(64, -20, True), (-10, -20, False), (64, 30, False)]
)
def test_rock_takes_tunnels_only_if_it_lies_far_below_us(feet, depth, tunnels):
    assert supplies.takes_tunnels(bare_world(feet=feet), mining("deepslate", depth)) == tunnels


@pytest.mark.parametrize(
    ("stone", "sticks", "tables", "is_made"),
    [(3, 2, 1, True), (2, 2, 1, False), (3, 1, 1, False), (3, 2, 0, False)],
)
def test_a_pickaxe_for_tunnels_is_made_only_with_all_its_parts(stone, sticks, tables, is_made):
    world = bare_world()
    parts = {"cobblestone": stone, "stick": sticks, "crafting_table": tables}
    for slot, (name, count) in enumerate(parts.items(), 9):
        world.slots.own.slots[slot] = Stack(world.game.items.named(name), count) if count else None
    assert supplies.has_digger(world, mining("coal_ore")) != is_made
