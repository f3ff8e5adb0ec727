"""Obtaining what has to be grown."""

import pytest

from actors.game import game_data
from actors.obtain.methods import ways_of
from actors.planning import make_plan
from actors.sim.server.blocks.world import cells_between
from tests.obtain.test_obtaining import obtain
from tests.support.playing import FEET, GROUND, playing, virtual, wild_logs


def pond(server):
    server.fill((5, GROUND, -4), (7, GROUND, 4), "water")


def count_of(game, block, y=FEET):
    return sum(game.at(*cell) == block for cell in cells_between((-9, y, -9), (14, y, 9)))


async def gets(game, item, count):
    job = await obtain(game, item, count, seconds=150)
    assert job.status == "done" and game.player.count(item) >= count, job


def test_a_field_is_sown_first_and_harvested_last():
    plan = make_plan(ways_of(game_data("1.21.11")), {"stone_axe": 1, "bread": 20}, {})
    order = [step.item for step in plan.steps]
    assert order.index("wheat") < order.index("cobblestone") < order.index("bread")
    assert plan.materials["wheat_seeds"] == 16


@pytest.mark.slow
@virtual
async def test_bread_is_grown_by_water_and_a_neighbours_wheat_is_left():
    async with playing(view_distance=2, random_tick_speed=1500) as game:
        pond(game.server)
        game.server.fill((-9, GROUND, 0), (-9, GROUND, 2), "farmland", moisture=7)
        game.server.fill((-9, FEET, 0), (-9, FEET, 2), "wheat", age=7)
        await game.give("wooden_hoe", "crafting_table", wheat_seeds=3)
        await gets(game, "bread", 1)
        assert all(change.pos.x > -6 for change in game.server.block_log)
        assert count_of(game, "wheat") >= 6


@virtual
async def test_other_jobs_run_while_a_crop_grows():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        pond(game.server)
        await game.give("wooden_hoe", carrot=1)
        growing = await game.bot.jobs.start("obtain", {"item": "carrot", "count": 2})
        walk = await game.bot.jobs.start("goto", {"point": (0, FEET, 3)})
        assert (await game.bot.jobs.wait(walk.id, 20)).status == "done"
        growing = await game.bot.jobs.wait(growing.id, 0)
        assert growing.status == "waiting" and "are growing" in growing.remark


@virtual
async def test_wild_cane_in_sight_is_cut_sooner_than_grown():
    async with playing(view_distance=2) as game:
        pond(game.server)
        game.server.fill((8, FEET, 0), (8, FEET + 2, 0), "sugar_cane")
        await game.give(sugar_cane=30, oak_sapling=3)
        wild_logs(game.server, (-5, FEET, 0), (-5, FEET + 1, 0))
        await game.settle()
        spec = {"items": {"sugar_cane": 32, "oak_log": 1}}
        steps = (await game.bot.jobs.preview("obtain", spec)).steps
        assert steps == ["mine 2 sugar_cane", "mine 1 oak_log"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "count", "given", "speed"),
    [
        ("paper", 15, {"sugar_cane": 12, "crafting_table": 1}, 4000),
        ("baked_potato", 2, {"potato": 1, "bone": 3, "stone_hoe": 1, "furnace": 1, "coal": 2}, 0),
        ("pumpkin", 2, {"pumpkin_seeds": 16, "stone_hoe": 1}, 1500),
        ("cherry_log", 2, {"cherry_sapling": 1, "bone_meal": 20}, 0),
        ("dark_oak_log", 1, {"dark_oak_sapling": 4}, 1500),
        ("red_mushroom", 2, {"red_mushroom": 1, "bone_meal": 12}, 0),
        ("cocoa_beans", 3, {"cocoa_beans": 1, "jungle_log": 1, "bone_meal": 4}, 0),
        ("sweet_berries", 3, {"sweet_berries": 2}, 1500),
        ("cactus", 5, {"cactus": 4, "sand": 4}, 4000),
        ("bamboo", 5, {"bamboo": 1, "bone_meal": 5}, 0),
        ("peony", 3, {"peony": 1, "bone_meal": 2}, 0),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@virtual
async def test_it_multiplies_what_it_carries(item, count, given, speed):
    async with playing(view_distance=2, random_tick_speed=speed) as game:
        pond(game.server)
        game.server.set_block((-3, GROUND, 0), "podzol")
        await game.give(**given)
        await gets(game, item, count)


@virtual
async def test_a_shared_field_is_harvested_and_sown_again():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        game.server.fill((3, GROUND, 0), (3, GROUND, 1), "farmland", moisture=7)
        await game.fill((3, FEET, 0), (3, FEET, 1), "carrots", age=7)
        assert (await game.bot.jobs.preview("obtain", {"item": "carrot"})).shortages
        await game.bot.recall.share((3, FEET, 0))
        await gets(game, "carrot", 1)
        assert count_of(game, "carrots") == 2
