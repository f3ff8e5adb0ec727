"""`obtain` at stations, to order and from merchants. The server's inventory is the judge."""

import json
from functools import partial
from itertools import product

import pytest

from actors import BodyError, Stack, UnknownName, game_data
from actors.obtain import enchantments, orders
from actors.obtain.methods import ways_of
from actors.planning import make_plan
from actors.sim.scenarios import run_virtually
from tests.gateway.table import STILL, open_table, write_config
from tests.jobs.test_resuming import BLOWS, Case, survive
from tests.obtain.test_obtaining import carried, obtain, succeeds
from tests.support.needs import shared
from tests.support.playing import FEET, playing, virtual


def stacks(player, name):
    return [stack for stack in player.slots if stack and stack.name == name]


def hand(player, name, **fields):
    player.inventory.add(Stack(player.server.game.items.named(name), **fields))


def villager(game, profession, z, *offers, job_site=None):
    mob = game.server.summon("villager", (5.5, FEET, z + 0.5))
    mob.ai.employ(profession, job_site=job_site)
    mob.ai.offer(*offers)
    return mob


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("iron pickaxe[Unbreaking II,silk touch]", "iron_pickaxe[silk_touch, unbreaking 2]"),
        ("book[minecraft:mending]", "enchanted_book[mending]"),
        ("iron_boots[gold_ingot coast trim, protection=1]", "iron_boots[protection, gold coast]"),
        ("red_banner[light gray border, red cross]", "red_banner[light_gray border, red cross]"),
    ],
)
def test_an_order_has_one_name(typed, name):
    order = orders.meant(game_data("1.21.11"), typed)
    assert order.name == name and orders.Order.named(name) == order


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("iron_pickaxe[mending]", "no enchanting table gives mending"),
        ("iron_pickaxe[sharpness]", "puts no sharpness on iron_pickaxe"),
        ("blaze_rod[lure]", "puts no lure"),
        ("diamond_sword[sharpness 5]", "takes an anvil"),
        ("book[unbreaking 4]", "up to level 3"),
        ("iron_pickaxe[fortune, silk_touch]", "do not go together"),
        ("iron_pickaxe[eficiency]", "efficiency"),
        ("stick[gold coast]", "only armour"),
        ("red_banner[border]", "a colour and a pattern"),
        ("red_banner[red cross" + ", red cross" * 6 + "]", "up to 6 layers"),
    ],
)
def test_an_impossible_order_is_refused_with_its_cause(typed, why):
    with pytest.raises((BodyError, UnknownName), match=why):
        orders.meant(game_data("1.21.11"), typed)


def test_the_figures_of_enchanting_and_stonecutting_are_the_games():
    theirs = json.loads(shared("vanilla/data/26.2/enchantments.json").read_text())
    for name in theirs.keys() & enchantments._KINDS:
        facts = theirs[name]
        figures = (facts["weight"], facts["max_level"], *facts["min_cost"].values())
        assert enchantments._KINDS[name][:4] == figures, name
    recipes = json.loads(shared("vanilla/data/26.2/recipes.json").read_text()).values()
    ours = game_data("26.2").recipes.stonecutting
    assert {(f"minecraft:{min(c.ingredient)}", f"minecraft:{c.result}", c.count) for c in ours} == {
        (each["ingredient"], each["result"]["id"], each["result"].get("count", 1))
        for each in recipes
        if each["type"] == "minecraft:stonecutting"
    }


def test_silk_touch_is_planned_from_nothing():
    assert [enchantments.points_for(level) for level in (7, 16, 30, 32)] == [91, 352, 1395, 1628]
    plan = make_plan(ways_of(game_data("1.21.11")), {"grass_block": 1}, {})
    made = {step.item: step.count for step in plan.steps}
    assert not plan.shortages
    assert (made["enchanting_table"], made["bookshelf"], made["grindstone"]) == (1, 7, 1)


@virtual
async def test_stations_are_put_down_used_and_taken_along():
    async with playing("1.20.1", view_distance=2, profile="anticheat") as game:
        await game.give("stonecutter", "smithing_table", "loom", "iron_pickaxe", cobblestone=6)
        await succeeds(game, "cobblestone_stairs", 4)
        assert carried(game)["cobblestone"] == 2

        await game.give("netherite_upgrade_smithing_template", "netherite_ingot", "diamond_helmet")
        await game.give("coast_armor_trim_smithing_template", "gold_ingot")
        await game.bot.equip("diamond_helmet")
        job = await obtain(game, "netherite_helmet[gold coast]")
        assert job.status == "done", job
        assert [s.trim for s in stacks(game.player, "netherite_helmet")] == [("gold", "coast")]

        await game.give("poppy", white_banner=3, blue_dye=2, red_dye=1)
        job = await obtain(game, "white_banner[red border, blue cross]", 2)
        assert job.status == "done", job
        woven = (("red", "border"), ("blue", "cross"))
        layers = [s.layers for s in stacks(game.player, "white_banner") for _ in range(s.count)]
        assert sorted(layers) == [(), woven, woven]
        assert [carried(game)[n] for n in ("stonecutter", "smithing_table", "loom")] == [1, 1, 1]


@pytest.mark.slow
async def test_it_builds_a_library_and_rolls_for_an_order(tmp_path, autojump_clock):
    write_config(tmp_path, **STILL)
    world = {"version": "1.20.1", "profile": "anticheat", "random_tick_speed": 0}
    async with open_table(tmp_path, world=world) as table:
        player = table.player
        hand(player, "wooden_hoe", enchantments={"efficiency": 1})
        hand(player, "iron_pickaxe", enchantments={"efficiency": 5})
        player.give_levels(60)
        await table.give(enchanting_table=1, grindstone=1, bookshelf=8, lapis_lazuli=64)
        await table.give(iron_pickaxe=1, wooden_hoe=1)
        order = {"action": "obtain", "item": "iron_pickaxe", "with": ["fortune"]}
        plan = await table.ok("mc_goal", **order, dryRun=True)
        assert plan["steps"][-1].startswith("enchant 1 iron_pickaxe[fortune] at a table with 7")
        job = await table.ok("mc_goal", **order)
        while job["status"] == "running":
            job = await table.ok("mc_task", action="get", taskId=job["taskId"])
        assert job["status"] == "done", job
        kept, got = sorted(
            stacks(player, "iron_pickaxe"), key=lambda s: "fortune" in s.enchantments
        )
        assert kept.enchantments == {"efficiency": 5} and "fortune" in got.enchantments
        assert all(name in job.block for name in got.enchantments)
        assert sorted(len(hoe.enchantments) for hoe in stacks(player, "wooden_hoe")) == [0, 1]
        assert player.count("bookshelf") == 1


@pytest.mark.slow
@virtual
async def test_the_levels_are_earned_by_breeding_smelting_and_mining():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        game.server.set_block((-2, FEET, 0), "enchanting_table")
        for x, z in product((3, 5), range(-3, 4)):
            game.server.set_block((x, FEET, z), "lapis_ore")
            game.server.set_block((x, FEET + 1, z), "redstone_ore")
        for z in (3.5, 4.5):
            game.server.summon("cow", (0.5, FEET, z))
        await game.give("iron_pickaxe", "grindstone", "wooden_hoe", "furnace", "coal", bow=2)
        await game.give(raw_gold=1, wheat=2, lapis_lazuli=8)
        job = await obtain(game, "bow[power]", 2, 300)
        assert job.status == "done", job
        assert ["power" in bow.enchantments for bow in stacks(game.player, "bow")] == [True, True]
        assert any(change.block.endswith("_ore") for change in job.deeds.dug)
        assert carried(game)["gold_ingot"] == 1 and len(game.server.mobs) == 3


@pytest.mark.slow
@virtual
async def test_it_sells_for_emeralds_buys_where_it_is_cheap_and_waits_for_a_restock():
    async with playing("26.3", view_distance=2, profile="anticheat") as game:
        game.server.set_block((6, FEET, 0), "fletching_table")
        sticks = "32 stick > 1 emerald 2 1", "1 diamond > 9 emerald 12 1"
        buyer = villager(game, "fletcher", 0, *sticks, job_site=(6, FEET, 0))
        dear = villager(game, "armorer", 2, "9 emerald > 1 bell 12 1")
        cheap = villager(game, "toolsmith", -4, "3 emerald > 1 bell 12 1")
        await game.give("diamond", stick=128)
        game.server.sky.set_time(1850)
        order = {"item": "bell"}
        assert (await game.bot.jobs.preview("obtain", order)).steps[0].startswith("ask the")
        since = game.bot.events.last_seq
        await succeeds(game, "bell")
        assert (dear.ai.trades[0].uses, cheap.ai.trades[0].uses) == (0, 1)
        # Selling out has raised the price from 32 to 35.
        assert (carried(game)["stick"], carried(game)["diamond"]) == (128 - 2 * 32 - 35, 1)
        assert all(mob.health == 20 for mob in (buyer, dear, cheap))
        assert not any("menu" in event.text for event in game.bot.events.recent(since=since))
        again = await game.bot.jobs.preview("obtain", order | {"count": 2})
        assert again.steps[-1].startswith("trade 3 emerald for 1 bell with the toolsmith")


@virtual
async def test_a_wandering_trader_is_not_waited_for():
    async with playing(view_distance=2) as game:
        trader = game.server.summon("wandering_trader", (3.5, FEET, 0.5))
        trader.ai.offer("5 emerald > 1 nautilus_shell 1 1", "1 emerald > 1 chainmail_boots 1 1")
        await game.give(emerald=9)
        await game.bot.workshop.trade()
        job = await obtain(game, "chainmail_boots", 2, 60)
        assert job.status == "blocked"
        assert (carried(game)["chainmail_boots"], carried(game)["emerald"]) == (1, 8)


def _market(server, player):
    mob = server.summon("villager", (6.5, FEET, 0.5))
    mob.ai.employ("toolsmith")
    mob.ai.offer("15 coal > 1 emerald 16 2", "2 emerald > 1 bell 12 5")
    player.give("coal", 60)


def _library(server, player):
    player.give_levels(30)
    for name in ("enchanting_table", "grindstone", "wooden_hoe", "bow"):
        player.give(name)
    player.give("bookshelf", 2)
    player.give("lapis_lazuli", 32)


def _has_two_bells(server, player):
    return player.count("bell") == 2 == server.census()["bell"]


def _has_a_lasting_bow(server, player):
    return ["unbreaking" in bow.enchantments for bow in stacks(player, "bow")] == [True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "blows"),
    [
        (Case("obtain", {"item": "bell", "count": 2}, 3, _market, _has_two_bells), BLOWS),
        (Case("obtain", {"item": "bow[unbreaking]"}, 3, _library, _has_a_lasting_bow), BLOWS[:2]),
    ],
)
def test_an_order_or_a_trade_that_is_cut_off_resumes(case, blows, tmp_path):
    run_virtually(partial(survive, case, [(blow, 1.2) for blow in blows], tmp_path))
