"""Which chest, block and supplies `obtain` chooses."""

from types import SimpleNamespace
from uuid import UUID

import pytest

from actors import Area, BlockPos, Limits, Stack, Vec3
from actors.obtain import prospecting, supplies
from actors.obtain.methods.hunt import Hunt
from actors.obtain.run import ObtainRun, ObtainState
from actors.obtain.sighting import targets_for
from actors.protocol.messages import SpawnEntity
from tests.obtain.test_obtaining import STORE, obtain, succeeds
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


@virtual
async def test_with_no_cornflower_to_be_found_blue_dye_comes_from_lapis():
    limits = Limits(max_action_distance=24)
    async with playing(view_distance=2, settings={"limits": limits}) as game:
        await game.put((3, GROUND, 0), "lapis_ore")
        await game.give("crafting_table", cobblestone=3, stick=2)
        plan = await game.bot.jobs.preview("obtain", {"item": "blue_dye"})
        assert plan.materials == {"cornflower": 1}
        assert (await obtain(game, "blue_dye", seconds=90)).status == "done"
        assert "no cornflower" in (await obtain(game, "cornflower", seconds=90)).error.why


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


@virtual
async def test_ore_and_prey_that_monsters_guard_are_passed_over_and_routes_go_round():
    async with playing(view_distance=2) as game:
        near, far = BlockPos(14, GROUND, 0), BlockPos(-24, GROUND, 0)
        for cell in (near, far):
            await game.put(cell, "coal_ore")
        mobs = ("skeleton", 24, 0), ("creeper", 26, 3), ("skeleton", 0, -40), ("creeper", -12, 0)
        for number, (name, x, z) in enumerate(mobs, 9000):
            kind = game.server.game.entities.named(name)
            game.player.send(SpawnEntity(number, UUID(int=number), kind, Vec3(x, FEET, z)))
        await game.settle(0.2)
        assert await targets_for(game.world, new_run(), mining("coal_ore"), lambda *_: True) == [
            far
        ]
        prey = Hunt().targets(game.world, new_run(), mining("skeleton"))
        assert [mob.position.z for mob in prey] == [-40]
        await game.give("stone_pickaxe")
        job, closest = await game.bot.jobs.start("obtain", {"item": "coal"}), 12.0
        while (job := await game.bot.jobs.wait(job.id, 0.25)).status in ("running", "waiting"):
            closest = min(closest, game.player.position.distance(Vec3(-12, FEET, 0)))
        assert job.status == "done" and game.at(*far) == "air" and closest > 7


@virtual
async def test_clay_is_taken_from_the_top_of_a_river_bed():
    async with playing(profile="anticheat") as game:
        await game.fill((3, GROUND - 3, -4), (11, GROUND - 1, 4), "clay")
        await game.fill((2, GROUND, -5), (12, GROUND, 5), "water")
        await succeeds(game, "clay_ball", 4, seconds=20)
        dug = [game.at(x, GROUND - 1, z) for x in range(3, 12) for z in range(-4, 5)]
        assert dug.count("water") == 1
