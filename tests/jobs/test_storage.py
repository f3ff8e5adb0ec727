"""Sorting chests, finding things in them, moving several kinds, and picking up drops."""

import itertools
import random
from collections import Counter
from functools import partial

import pytest
import trio

from actors import BlockPos, Stack, game_data
from actors.game.categories import category_of, loosely_meant
from actors.protocol.messages import Click
from actors.sim.scenarios import run_virtually
from actors.workshop import Site, shelving
from actors.workshop.shelving import Chest, Thing
from actors.world.claims import Claim, Maker
from tests.auto.reflexive import reflexive
from tests.gateway.table import FEET, GROUND, at, settle
from tests.jobs.test_resuming import BLOWS, Case, survive
from tests.jobs.working import achieve, pursue
from tests.support.chests import held, stock
from tests.support.playing import playing, virtual

A, B, C = (3, FEET, -1), (3, FEET, 1), (-3, FEET, 0)
FAR = (14, FEET, 0)
KINDS = {
    "ores and metals": "raw_iron iron_block deepslate_gold_ore redstone charcoal netherite_ingot",
    "wood": "oak_log stripped_birch_wood spruce_door stick oak_sapling dark_oak_planks",
    "stone and earth": "cobblestone dirt gravel stone_brick_stairs quartz_block glass grass_block",
    "food and crops": "bread wheat wheat_seeds golden_apple sugar_cane egg",
    "tools and armour": "iron_pickaxe diamond_helmet arrow water_bucket shield",
    "mob drops": "rotten_flesh bone string leather ender_pearl",
    "plants": "oak_leaves poppy cactus",
    "wool and dyes": "red_wool red_bed lime_dye",
    "redstone": "piston redstone_torch powered_rail",
    "other things": "paper furnace torch",
}


@pytest.mark.parametrize("version", ["1.20.1", "26.2"])
def test_items_have_the_kind_that_a_player_would_give_them(version):
    game = game_data(version)
    kinds = {name: kind for kind, names in KINDS.items() for name in names.split()}
    assert {name: category_of(game, name) for name in kinds} == kinds
    iron = "iron_ingot iron_nugget iron_block raw_iron raw_iron_block iron_ore deepslate_iron_ore"
    assert set(loosely_meant(game, "Iron")) == set(iron.split())
    assert loosely_meant(game, "iron ingots") == ("iron_ingot",)


@pytest.mark.parametrize("seed", range(20))
def test_a_layout_holds_everything_merged_and_is_left_as_it_is(seed):
    game, chance = game_data("1.21.11"), random.Random(seed)
    items = [game.items.named(name) for names in KINDS.values() for name in names.split()]
    chests = {}
    for x in range(chance.randint(1, 6)):
        chest = chests[BlockPos(x, 0, 0)] = Chest(chance.choice((27, 54)), Counter())
        for item in chance.choices(items, k=chance.choice((3, 20, chest.size))):
            chest.things[Thing(item.name, item.stack_size)] += chance.randint(1, item.stack_size)
    layout, everything = shelving.sorted_layout(game, chests, Counter()), shelving.all_in(chests)
    after = {cell: Chest(chests[cell].size, things) for cell, things in layout.items()}
    used = [shelving.slots_for(things) for things in layout.values()]
    assert shelving.all_in(after) == everything and sum(used) == shelving.slots_for(everything)
    assert all(slots <= chest.size for slots, chest in zip(used, chests.values(), strict=True))
    assert shelving.sorted_layout(game, after, Counter()) == layout


async def share(table, *cells):
    await settle()
    for cell in cells:
        await table.ok("mc_kit_memory", action="share", **at(*cell))


async def test_chests_are_sorted_searched_and_kept_sorted(opened, autojump_clock):
    async with opened(world={"version": "1.20.1", "profile": "anticheat"}) as table:
        server, player, item = table.server, table.player, table.server.game.items.named
        fine = Stack(item("iron_pickaxe"), enchantments={"efficiency": 3})
        stock(
            server, A, Stack(item("raw_iron"), 9), None, fine, oak_log=5, iron_ingot=70, raw_iron=1
        )
        stock(
            server,
            B,
            Stack(item("iron_pickaxe"), damage=9),
            oak_log=130,
            iron_nugget=4,
            raw_iron=60,
        )
        stock(server, C, bread=3, oak_log=1)
        stock(server, theirs := (0, FEET, 4), iron_ingot=1, oak_log=1)
        await table.give(iron_pickaxe=1, bread=5, coal=3, cobblestone=64)
        await share(table, A, B, C)
        job = await achieve(table, "sort")
        ores = {"raw_iron": 70, "iron_ingot": 70, "iron_nugget": 4, "coal": 3}
        sorted_ = [ores, {"oak_log": 136}, {"bread": 3, "iron_pickaxe": 2}]
        assert [held(server, cell) for cell in (A, B, C)] == sorted_
        assert len(list(filter(None, server.contents(A)))) == 6
        assert {
            (s.damage, bool(s.enchantments)) for s in server.contents(C) if s and s.is_gear
        } == {
            (0, True),
            (9, False),
        }
        assert held(server, theirs) == {"iron_ingot": 1, "oak_log": 1}
        assert [player.count(name) for name in ("iron_pickaxe", "bread", "cobblestone")] == [
            1,
            5,
            64,
        ]
        assert "3,64,-1 has ores and metals" in job.block and "3,64,1 has wood" in job.block
        dry = await table.ok("mc_goal", action="sort", dryRun=True)
        assert "keep wood in the chest at 3,64,1" in dry["steps"] and len(dry["steps"]) == 3

        await table.give(birch_log=2, gold_ingot=2, iron_block=1)
        await trio.sleep(1)
        found = await table.ok("mc_inventory", item="iron")
        assert (found["total"], found["carried"]) == (145, {"iron_block": 1})
        [row] = found["containers"]
        assert row["contents"] == {"raw_iron": 70, "iron_ingot": 70, "iron_nugget": 4}
        assert row["z"] == -1 and row["secondsAgo"] < 120 and "s ago" in found.block
        assert (await table.ok("mc_inventory", item="logs"))["total"] == 138
        await table.fails("mc_inventory", "unknown-name", item="unobtainium")

        await achieve(table, "store")
        assert held(server, A)["gold_ingot"] == held(server, B)["birch_log"] == 2


@pytest.mark.parametrize("lost", [(), (4,), (5, 9)])
@virtual
async def test_full_chests_are_sorted_with_one_free_slot_though_clicks_are_lost(lost):
    async with playing("26.2", profile="anticheat") as game:
        server = game.server
        stock(server, A, coal=24 * 64, bone=3 * 64)
        stock(server, B, bone=24 * 64, coal=3 * 64 - 7)
        clicks = itertools.count(1)
        server.faults.drop = lambda message: isinstance(message, Click) and next(clicks) in lost
        await game.give(wooden_hoe=35)
        for cell in (A, B):
            await game.bot.recall.share(cell)
        job = await game.bot.jobs.wait((await game.bot.jobs.start("sort", {})).id, 60)
        assert job.status == "done", job
        assert [held(server, A), held(server, B)] == [{"coal": 27 * 64 - 7}, {"bone": 27 * 64}]
        assert game.player.count("wooden_hoe") == 35 and not server.items


@virtual
async def test_what_somebody_put_in_our_chest_stays_theirs_when_it_is_moved():
    async with playing(view_distance=2) as game:
        server, claims, cells = game.server, game.world.claims, [BlockPos(*A), BlockPos(*B)]
        stock(server, A, oak_log=70, diamond=5)
        stock(server, B, coal=70)
        await game.give(diamond=2)
        claims.set_claims((cell, Claim("chest", Maker.US)) for cell in cells)
        await game.bot.workshop.put("diamond", site=Site(cells[0]))
        job = await game.bot.jobs.wait((await game.bot.jobs.start("sort", {})).id, 60)
        assert job.status == "done" and held(server, B) == {"coal": 70, "diamond": 7}
        assert claims.store_at(cells[0]) is None
        assert claims.stored_in(cells[1]) == {"diamond": 2}


@pytest.mark.parametrize("ending", ["cancel", "stop", "stop and sort"])
@virtual
async def test_what_it_took_out_is_not_worn_and_goes_back_after_a_cancel(ending):
    async with reflexive() as game:
        server, jobs = game.server, game.bot.jobs
        stock(server, C, coal=100, diamond_helmet=1)
        stock(server, FAR, coal=1, iron_sword=1)
        await game.settle()
        for cell in (C, FAR):
            await game.bot.recall.share(cell)
        plan = {"steps": [{"op": "sort"}]}
        job = await (jobs.start("plan", plan) if ending == "cancel" else jobs.start("sort", {}))
        assert await server.ticked.until(lambda: game.player.count("diamond_helmet"), 30)
        await trio.sleep(1)
        if ending == "cancel":
            job = await jobs.cancel(job.id)
        else:
            [job] = await jobs.halt("stop")
            await trio.sleep(6)
            assert game.bot.belongings().totals == {"diamond_helmet": 1}
        [sequel] = [each for each in await jobs.all() if each.status.live]
        assert sequel.id in job.remark
        if ending == "stop":
            await jobs.resume(sequel.id)
        elif ending == "stop and sort":
            assert (await jobs.start("sort", {})).id == sequel.id
        assert (await jobs.wait(sequel.id, 30)).status == "done"
        assert held(server, C, FAR) == {"coal": 101, "diamond_helmet": 1, "iron_sword": 1}
        assert not game.bot.belongings().totals and not game.world.slots.of_others
        assert ending != "stop and sort" or held(server, C) == {"coal": 101}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_sorting_loses_nothing_to_a_restart_a_drop_a_death_or_a_call(seed, tmp_path):
    def arrange(server, player):
        stock(server, C, coal=100, bread=9, iron_sword=1)
        stock(server, FAR, coal=5, bread=70, gold_ingot=3)
        player.give("bread", 2)

    def is_met(server, player):
        chests = sorted((held(server, C), held(server, FAR)), key=lambda chest: chest["coal"])
        food, ores = {"bread": 79, "iron_sword": 1}, {"coal": 105, "gold_ingot": 3}
        return chests == [food, ores] and player.count("bread") == 2

    chance = random.Random(seed)
    blows = [(blow, chance.uniform(3, 5)) for blow in chance.sample(BLOWS, len(BLOWS))]
    case = Case("sort", {"site": {"x": 5, "z": 0}}, 0, arrange, is_met, (C, FAR))
    run_virtually(partial(survive, case, blows, tmp_path), seed=seed)


@pytest.mark.slow
async def test_a_plan_ends_with_new_chests_in_the_hut(opened, autojump_clock):
    async with opened(world={"profile": "anticheat"}) as table:
        server = table.server
        await table.give(oak_planks=120, torch=2, oak_door=1, red_bed=1)
        await table.give(raw_iron=130, wheat=130, granite=250, bone=1)
        job = await achieve(table, "plan", steps=[{"op": "shelter"}, {"op": "sort"}])
        home, chests = BlockPos(**job["result"]["1"]["at"]), job["result"]["2"]["chests"]
        cells = [BlockPos(*map(int, chest["at"].split(","))) for chest in chests]
        assert len(cells) == 4 and all(
            abs(c.x - home.x - 0.5) < 2 > abs(c.z - home.z - 0.5) for c in cells
        )
        inside = [held(server, cell) for cell in cells]
        assert {"raw_iron": 130} in inside and {"wheat": 130} in inside
        await achieve(table, "goto", x=home.x + 9, z=home.z)
        assert (await achieve(table, "sort"))["result"]["chests"][0]["at"] in str(chests)
        assert [held(server, cell) for cell in cells] == inside


@pytest.mark.slow
@virtual
async def test_with_no_chest_and_no_free_slot_it_makes_room_and_chests():
    async with playing(view_distance=2) as game:
        await game.give(wooden_hoe=29, oak_log=30, raw_iron=9, gravel=3, sand=2, flint=1)
        await game.give(granite=5, feather=1)
        steps = [{"op": "sort"}, {"op": "workshop.take", "args": {"name": {"raw_iron": 2}}}]
        job = await game.bot.jobs.start("plan", {"steps": steps})
        job = await game.bot.jobs.wait(job.id, 60)
        assert job.status == "done" and job.result["1"]["placed"] == 2, job
        assert (await game.bot.recall.find("iron")).total == 9
        assert (game.player.count("raw_iron"), game.player.count("wooden_hoe")) == (2, 29)


async def test_several_kinds_move_in_one_call_and_in_a_step_that_is_cut_off(opened, autojump_clock):
    async with opened() as table:
        server, player = table.server, table.player
        stock(server, A, oak_log=3, coal=9, iron_helmet=1, bone=4, string=2)
        stock(server, (-7, FEET, 0), birch_log=20, coal=9)
        await settle()
        items = {"logs": 8, "coal": 2}
        await table.ok("mc_goal", action="plan", waitSec=0, steps=[{"op": "take", "items": items}])
        assert await server.ticked.until(lambda: player.count("coal"), 10)
        await table.ok("mc_act", mode="equip", name="coal")
        await trio.sleep(10)
        assert [player.count(name) for name in ("oak_log", "birch_log", "coal")] == [3, 5, 2]

        chest = partial(table.ok, "mc_chest", **at(*A))
        put = await chest(action="put", items={"birch log": 4, "coal": 5})
        assert (put["moved"], put["short"]) == ({"birch_log": 4, "coal": 2}, {"coal": 3})
        took = await chest(action="take", name="mob drops, iron_armor")
        assert took["moved"] == {"bone": 4, "string": 2, "iron_helmet": 1}
        dry = await chest(action="put", items={"bone": 1, "logs": 9}, dryRun=True)
        assert "1 bone, 3 oak_log, 1 birch_log" in dry.block
        for bad in ({"items": {"coal": 0}}, {"items": {"coal": 1}, "count": 2}):
            await table.fails("mc_chest", "bad-argument", action="take", **bad)
        await table.fails("mc_chest", "unknown-name", action="take", items={"nothingness": 1})


async def test_pickup_takes_what_it_may_and_says_what_it_left(opened, autojump_clock):
    async with opened(world={"profile": "anticheat"}) as table:
        server = table.server
        server.fill((-1, FEET, 7), (1, FEET + 9, 9), "bedrock")
        await table.give(wooden_hoe=34)
        await trio.sleep(2)
        for name, point in (
            ("apple", (5.5, FEET, 0.5)),
            ("apple", (-5.5, FEET, 0.5)),
            ("stick", (0.5, FEET, -4.5)),
            ("string", (9.5, FEET, -9.5)),
            ("diamond", (9.5, FEET, 9.5)),
            ("feather", (0.5, FEET + 10, 8.5)),
        ):
            server.drop(Stack(server.game.items.named(name), 2), point)
        await settle()
        dry = await table.ok("mc_goal", action="pickup", item="apples", dryRun=True)
        assert dry["steps"] == ["pick up 4 apple"]
        job = await achieve(table, "pickup", item="apples")
        assert job["result"] == {"pickedUp": {"apple": 4}} and table.player.count("apple") == 4
        job = await achieve(table, "pickup", item="feather", **at(0, FEET, 0))
        assert job["result"]["leftLying"] == ["2 feather near 0,74,8 (unreachable)"]
        job = await achieve(table, "pickup", **at(0, FEET, 0))
        assert job["result"]["pickedUp"] == {"stick": 2}
        left = "; ".join(job["result"]["leftLying"])
        assert "2 diamond near 9,64,9 (somebody's" in left and "(no room)" in left
        assert (await pursue(table, "pickup", item="string", **at(0, FEET, 0)))["reason"] == "full"
        server.set_block((-9, GROUND, -9), "lava")
        server.drop(Stack(server.game.items.named("bone")), (-8.5, FEET + 0.9, -8.5))
        await trio.sleep(0.1)
        dry = await table.ok("mc_goal", action="pickup", item="bone", **at(0, FEET, 0), dryRun=True)
        assert "(in lava)" in dry.block
        await table.fails("mc_goal", "unknown-name", action="pickup", item="nothingness")
