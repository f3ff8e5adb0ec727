"""The dry run says what the job then does, and both prepare for no more than they will meet."""

import re

import pytest

from actors import BlockPos, Stack
from actors.obtain import meat
from tests.obtain.test_obtaining import (
    STORE,
    carried,
    obtain,
    plant,
    pocket,
    quarry,
    with_ingots_stored,
)
from tests.support.playing import FEET, GROUND, playing, virtual

NORMAL = {"difficulty": "normal", "spawn_mobs": False, "view_distance": 2}
GEAR = ("sword", "shield", "chestplate", "leggings", "boots", "helmet", "torch", "_beef")


async def preview(game, item, count=1):
    return await game.bot.jobs.preview("obtain", {"item": item, "count": count})


async def extras(game, item, count=1):
    """The gear and food among the steps."""
    steps = (await preview(game, item, count)).steps
    made = {re.sub(r"^\w+ \d+ (\w+ into )?(\w+).*", r"\2", step) for step in steps}
    return {name for name in made if name.endswith(GEAR) and " " not in name}


@virtual
async def test_our_chest_counts_and_what_has_not_been_seen_is_named():
    async with with_ingots_stored(view_distance=2) as game:
        plan = await preview(game, "shears")
        fetch = f"take 2 iron_ingot from the chest at {STORE}"
        assert plan.steps == [fetch, "craft 1 shears from 2 iron_ingot"] and not plan.notes
        await plant(game, -6, 0, "birch")
        plan = await preview(game, "iron_ingot", 6)
        assert plan.steps[0] == fetch.replace("2", "5", 1) and plan.materials["raw_iron"] == 1
        assert "no iron_ore has been seen nearby; it will search near y=14" in plan.notes
        assert "birch_log" in plan.materials and not any("_log" in note for note in plan.notes)
        assert "water_bucket" not in (await preview(game, "water_bucket")).materials


@virtual
async def test_on_peaceful_nothing_is_prepared_and_a_monsters_drop_is_refused_for_that():
    async with playing(view_distance=2) as game:
        await plant(game, 5, 0)
        await game.give("iron_pickaxe", iron_ingot=30, coal=9)
        assert await extras(game, "diamond") == set()
        assert any("stick from" in step for step in (await preview(game, "diamond")).steps)
        job = await obtain(game, "tnt", seconds=2)
        assert job.status == "blocked" and "the difficulty is peaceful" in job.error.why


@virtual
async def test_with_monsters_it_prepares_as_far_as_the_job_is_long():
    async with quarry(**NORMAL) as game:
        await plant(game, 5, 0)
        game.show("zombie", (-30, FEET, 0))
        for z in (0.5, 2.5, 4.5):
            game.server.summon("cow", (20.5, FEET, z))
        await game.settle(0.2)
        assert await extras(game, "logs", 4) == set()
        assert await extras(game, "bone") == {"stone_sword", "shield", "cooked_beef"}
        assert (await preview(game, "bone")).steps[-1].startswith("hunt skeleton")
        assert "shield" in await extras(game, "string")
        game.server.sky.set_time(14000)
        await game.settle(0.1)
        assert "shield" not in await extras(game, "string")
        game.server.sky.set_time(0)
        await game.give("iron_pickaxe", iron_ingot=10, coal=6, stick=16, oak_planks=16)
        assert await extras(game, "raw_iron") == {"stone_sword", "cooked_beef"}
        await game.give("iron_sword", bread=8)
        assert await extras(game, "diamond") == {"shield", "iron_chestplate"}
        assert await extras(game, "iron_block") == set()
        assert "shield" in await extras(game, "iron_armor")
        await game.give(
            "shield", "diamond_chestplate", "iron_leggings", "iron_boots", "iron_helmet"
        )
        assert await extras(game, "diamond") == {"torch"}
        await pocket(game, 3, GROUND - 1, 3, "diamond_ore")
        assert await extras(game, "diamond") == set()


@virtual
async def test_gear_and_food_for_a_fight_come_from_our_chest():
    async with playing(**NORMAL) as game:
        await game.put(STORE, "chest")
        stock = {"wooden_sword": 1, "iron_sword": 1, "iron_helmet": 1, "bread": 9, "coal": 3}
        game.server.set_contents(
            STORE, [Stack(game.server.game.items.named(name), n) for name, n in stock.items()]
        )
        await game.bot.recall.share(STORE)
        await game.bot.workshop.look_inside()
        await game.settle(3)
        assert not any(step.startswith("take") for step in (await preview(game, "dirt")).steps)
        taken = {"iron_sword": 1, "bread": 5, "iron_helmet": 1}
        assert (await preview(game, "string")).steps == [
            *(f"take {n} {name} from the chest at {STORE}" for name, n in taken.items()),
            "hunt spider for 1 string",
        ]
        job = await obtain(game, "string", seconds=4)
        assert carried(game) == taken and "hunt spider" in job.phase


@virtual
async def test_for_provisions_it_leaves_a_pair_of_cows_and_goes_far_only_by_day_and_unfed():
    async with playing(**NORMAL) as game:

        async def on_offer(fed=0, in_need=False):
            await game.settle(1.2)
            return len(meat.distances(game.world, ["cow"], fed, in_need=in_need))

        for x in (6.5, 26.5, 28.5, 30.5):
            game.server.summon("cow", (x, FEET, 0.5))
        assert [await on_offer(), await on_offer(fed=12)] == [2, 1]
        game.server.sky.set_time(18000)
        assert [await on_offer(), await on_offer(in_need=True)] == [1, 4]


@pytest.mark.slow
@virtual
async def test_iron_in_passing_becomes_a_shield_in_the_off_hand():
    async with quarry(view_distance=2) as game:
        await game.put(BlockPos(3, GROUND, 0), "iron_ore")
        await game.give("iron_pickaxe", "iron_sword", "furnace", bread=8, oak_planks=16, stick=16)
        game.show("zombie", (30, FEET, 0))
        await game.settle(0.2)
        job = await obtain(game, "diamond", seconds=25)
        assert job.phase.startswith("searching") and game.player.slots[45].name == "shield"


@virtual
async def test_a_pickaxe_comes_first_when_it_is_the_supplies_that_take_tunnels():
    async with playing() as game:
        game.show("zombie", (-30, FEET, 0))
        await game.put((6, FEET, 0), "coal_ore")
        await game.give("wooden_pickaxe", "stone_sword", "crafting_table", "furnace")
        await game.give(cobblestone=3, stick=21, cooked_mutton=8)
        preview = await game.bot.jobs.preview("obtain", {"item": "diamond_pickaxe"})
        assert preview.steps[0].startswith("craft 1 stone_pickaxe")
