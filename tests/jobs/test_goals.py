"""Each goal through an MCP client, with the server as the judge."""

from collections import Counter

import pytest
import trio

from actors import BlockPos, Stack, Vec3
from tests.gateway.table import FEET, GROUND, HOST, at, settle
from tests.jobs.working import achieve, follow, joined, long_call, pursue

NIGHT = 14000
QUIET = {"auto": False}


def held_by(server, cell):
    totals = Counter()
    for stack in filter(None, server.contents(cell)):
        totals[stack.name] += stack.count
    return totals


async def share_bed(table, x, z):
    table.server.set_block((x, FEET, z), "red_bed", facing="east", part="foot")
    table.server.set_block((x + 1, FEET, z), "red_bed", facing="east", part="head")
    await settle()
    await table.gateway.session.bot.recall.share((x, FEET, z))


async def share_chest(table, x):
    await table.put((x, FEET, 0), "chest")
    await table.gateway.session.bot.recall.share((x, FEET, 0))


async def test_goto_goes_on_after_its_call_and_wakes_the_model(opened, autojump_clock):
    async with opened() as table:
        await table.ok("mc_events")
        job = await table.ok("mc_goal", action="goto", **at(80, FEET, 0))
        assert job["status"] == "running"
        assert 0 < job["progress"]["done"] < job["progress"]["total"] == 80
        assert job["taskId"] in (await table.ok("mc_status"))["text"]
        woken = await table.ok("mc_events", waitSec=10)
        assert f"[wake:job] {job['taskId']} (go to 80,{FEET},0) is done" in woken.block
        assert table.player.position.distance(Vec3(80.5, FEET, 0.5)) < 1.6


async def test_goto_takes_a_remembered_name(opened, autojump_clock):
    async with opened() as table:
        await table.gateway.session.bot.recall.name_place("Home", (9, FEET, 4))
        await table.fails("mc_goal", "no-target", action="goto", place="castle")
        job = await achieve(table, "goto", place="home")
        assert table.player.position.cell == (9, FEET, 4)
        assert "wakeups" not in job


async def test_follow_keeps_up_gives_way_and_ends_only_when_stopped(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (6.5, FEET, 0.5)) as alex:
        job = await table.ok("mc_goal", action="follow", who="alex", waitSec=0)
        await alex.walk_to((25, FEET, 10))
        await trio.sleep(2)
        assert table.player.position.distance(alex.status().position) < 5
        await achieve(table, "goto", **at(10, FEET, 10))
        await trio.sleep(5)
        assert table.player.position.distance(alex.status().position) < 5
        assert (await table.ok("mc_goal", action="stop"))["killedJobs"] == [job["taskId"]]
        await alex.walk_to((10, FEET, 10))
        assert table.player.position.distance(alex.status().position) > 9


async def test_hunt_kills_as_many_as_asked_and_takes_the_drops(opened, autojump_clock):
    async with opened() as table:
        await table.give(iron_sword=1)
        cows = [table.server.summon("cow", (x, FEET, 3.5)) for x in (5.5, 9.5, -14.5)]
        job = await achieve(table, "hunt", who="cow", count=2)
        assert sum(not cow.alive for cow in cows) == job["progress"]["done"] == 2
        assert table.player.count("beef") >= 2
        assert not table.server.items


async def test_hunt_searches_when_none_is_in_sight(opened, autojump_clock):
    async with opened() as table:
        await table.give(iron_sword=1)
        chicken = table.server.summon("chicken", (70.5, FEET, 0.5))
        await settle()
        assert (await table.ok("mc_status"))["nearby"] == []
        await achieve(table, "hunt", who="chicken")
        assert not chicken.alive


async def test_a_kill_by_a_reflex_counts_towards_the_hunt(opened, autojump_clock):
    async with opened(world={"difficulty": "normal", "spawn_mobs": False}) as table:
        table.server.sky.set_time(NIGHT)
        await table.give(diamond_sword=1)
        zombie = table.server.summon("zombie", (6.5, FEET, 0.5))
        await achieve(table, "hunt", who="zombie")
        assert not zombie.alive


async def test_deliver_makes_what_is_missing_and_sees_it_picked_up(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (12.5, FEET, 5.5)):
        await table.give(oak_planks=2, stick=1)
        await achieve(table, "deliver", item="stick", count=3, who="alex")
        assert table.server.players["Alex"].count("stick") == 3
        assert table.player.count("stick") == 2


@pytest.mark.slow
async def test_deliver_brews_a_potion_that_is_asked_for_by_name(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (5.5, FEET, 5.5)):
        await table.fill((-3, GROUND, 0), (-2, GROUND, 1), "water")
        await table.give(brewing_stand=1, glass_bottle=1, blaze_powder=1, fermented_spider_eye=1)
        await achieve(table, "deliver", item="potion of weakness", who="alex")
        assert [s.potion for s in table.server.players["Alex"].slots if s] == ["weakness"]
        await table.fails("mc_goal", "bad-argument", action="obtain", item="weakness II")
        plan = await table.ok("mc_knowledge", kind="materials", query="long fire resistance")
        assert {"blaze_rod", "nether_wart"} <= plan["elsewhere"].keys()


@pytest.mark.parametrize("footing", ["water", "stone"])
async def test_deliver_reaches_a_swimmer_and_someone_on_a_mound(opened, autojump_clock, footing):
    async with opened() as table:
        if footing == "water":
            await table.fill((3, GROUND - 2, -12), (24, GROUND, 12), "water")
        else:
            await table.fill((7, FEET, -1), (9, FEET, 1), "stone")
            await table.fill((8, FEET + 1, 0), (8, FEET + 1, 0), "stone")
        async with joined(table, "Alex", (8.5, FEET + 2, 0.5)):
            await table.give(diamond=1)
            await achieve(table, "deliver", item="diamond", who="Alex")
            assert table.server.players["Alex"].count("diamond") == 1


async def test_deliver_is_not_confirmed_if_the_player_has_no_room(opened, autojump_clock):
    async with opened(environment=QUIET) as table, joined(table, "Alex", (1.5, FEET, 0.5)):
        table.server.players["Alex"].give("dirt", 36 * 64)
        await table.give(diamond=2)
        job = await pursue(table, "deliver", item="diamond", count=2, who="Alex")
        assert (job["status"], job["reason"]) == ("blocked", "not-taken")
        assert table.player.count("diamond") == 2


async def test_deliver_does_not_keep_throwing_to_a_thief(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (6.5, FEET, 0.5)):
        table.server.players["Alex"].give("dirt", 36 * 64)
        await table.give(diamond=5)
        async with joined(table, "Thief", (6.5, FEET, 0.9)):
            job = await pursue(table, "deliver", item="diamond", count=1, who="Alex")
        assert (job["status"], job["reason"], job["progress"]["done"]) == ("blocked", "astray", 0)
        assert table.player.count("diamond") == 4


async def test_store_keeps_tools_food_and_some_blocks(opened, autojump_clock):
    async with opened() as table:
        await share_chest(table, 7)
        await table.give(iron_pickaxe=1, bread=5, cobblestone=100, raw_iron=9, rotten_flesh=2)
        job = await achieve(table, "store")
        put = {"cobblestone": 36, "raw_iron": 9, "rotten_flesh": 2}
        assert held_by(table.server, (7, FEET, 0)) == job["result"]["stored"] == put
        assert [table.player.count(n) for n in ("iron_pickaxe", "bread", "raw_iron")] == [1, 5, 0]


async def test_store_puts_a_chest_down_and_later_prefers_it_to_a_nearer_one(opened, autojump_clock):
    async with opened() as table:
        await table.give(coal=3)
        assert (await pursue(table, "store"))["reason"] == "not-found"
        await table.give(chest=1)
        await achieve(table, "store")
        [ours] = [change.pos for change in table.server.block_log]
        await achieve(table, "goto", **at(22, FEET, 0))
        await table.put((24, FEET, 0), "chest")
        await table.give(coal=4)
        await achieve(table, "store")
        assert held_by(table.server, ours) == {"coal": 7}


async def test_store_goes_on_to_the_next_chest_when_one_is_full(opened, autojump_clock):
    async with opened() as table:
        for x in (3, 6):
            await share_chest(table, x)
        dirt = Stack(table.server.game.items.named("dirt"), 64)
        table.server.set_contents((3, FEET, 0), [dirt] * 26)
        await table.give(coal=100)
        await achieve(table, "store")
        assert [held_by(table.server, (x, FEET, 0))["coal"] for x in (3, 6)] in ([64, 36], [36, 64])


@pytest.mark.parametrize(("carried", "version"), [(False, "1.20.1"), (True, "1.21.11")])
async def test_sleep_passes_the_night(opened, autojump_clock, carried, version):
    async with opened(world={"version": version}) as table:
        table.server.sky.set_time(NIGHT)
        if carried:
            table.player.give("red_bed")
        else:
            await share_bed(table, 9, 3)
        await settle()
        await achieve(table, "sleep")
        assert table.server.sky.is_day and table.player.bed is None
        await table.ok("mc_move", **at(-4, FEET, -4))


async def test_sleep_says_why_not(opened, autojump_clock):
    world = {"difficulty": "normal", "spawn_mobs": False}
    async with opened(world=world, environment=QUIET) as table:
        await table.fails("mc_goal", "not-night", action="sleep")
        table.server.sky.set_time(NIGHT)
        await settle()
        await table.fails("mc_goal", "not-found", action="sleep")
        await share_bed(table, 2, 0)
        await table.fill((5, FEET, -1), (7, FEET + 2, 1), "stone")
        await table.fill((6, FEET, 0), (6, FEET + 1, 0), "air")
        zombie = table.server.summon("zombie", (6.5, FEET, 0.5))
        job = await pursue(table, "sleep")
        assert (job["status"], job["reason"]) == ("blocked", "unsafe")
        await table.ok("mc_goal", action="sleep", waitSec=0)
        await trio.sleep(40)
        zombie.vanish()
        assert await table.server.ticked.until(lambda: table.server.sky.is_day, 15)


async def test_stopping_a_sleeper_gets_it_up(opened, autojump_clock):
    async with opened() as table, joined(table, "Awake", (9.5, FEET, 9.5)):
        table.server.sky.set_time(NIGHT)
        await share_bed(table, 2, 0)
        await settle()
        job = await table.ok("mc_goal", action="sleep")
        assert job["status"] == "running" and table.player.bed
        await table.ok("mc_goal", action="stop")
        await settle()
        assert table.player.bed is None


async def test_farm_takes_only_what_is_ripe_and_sows_it_again(opened, autojump_clock):
    async with opened(world={"random_tick_speed": 0}) as table:
        server, rows = table.server, {4: ("wheat", 7), 5: ("carrots", 7), 6: ("wheat", 3)}
        server.fill((4, GROUND, 0), (6, GROUND, 2), "farmland", moisture=7)
        for x, (crop, age) in rows.items():
            server.fill((x, FEET, 0), (x, FEET, 2), crop, age=age)
        await settle()
        job = await achieve(table, "farm")
        assert job["progress"]["done"] == 6 and table.player.count("wheat") == 3
        for x, (crop, age) in rows.items():
            sown = server.game.blocks.state(crop, age=str(age % 7))
            assert [server.world.get(BlockPos(x, FEET, z)) for z in range(3)] == [sown] * 3


@pytest.mark.parametrize("x", [15, 7], ids=["far", "beside it"])
async def test_farm_gets_out_of_a_pit_on_the_way_to_the_field(opened, autojump_clock, x):
    async with opened(world={"random_tick_speed": 0}) as table:
        table.server.set_block((x, GROUND, 0), "farmland", moisture=7)
        table.server.set_block((x, FEET, 0), "wheat", age=7)
        await table.fill((0, GROUND - 1, 0), (0, GROUND, 0), "air")
        await trio.sleep(1)
        assert (await achieve(table, "farm"))["progress"]["done"] == 1


async def test_farm_walks_round_a_bank_that_would_be_quicker_to_dig(opened, autojump_clock):
    async with opened(world={"random_tick_speed": 0}) as table:
        table.server.set_block((8, GROUND, 0), "farmland", moisture=7)
        table.server.set_block((8, FEET, 0), "wheat", age=7)
        await table.fill((2, FEET, -14), (2, FEET + 1, 14), "dirt")
        await table.give(diamond_shovel=1)
        job = await achieve(table, "farm")
        assert job["progress"]["done"] == 1 and not table.player.count("dirt")


async def test_a_smelt_leaves_the_body_to_other_jobs_and_then_fetches(opened, autojump_clock):
    async with opened() as table:
        await table.put((2, FEET, 0), "furnace")
        await table.give(raw_iron=3, coal=1)
        smelt = await table.ok("mc_furnace", name="raw_iron", count=3)
        await achieve(table, "goto", **at(-12, FEET, 0))
        assert table.player.count("iron_ingot") == 0
        assert (await follow(table, smelt))["status"] == "done"
        assert table.player.count("iron_ingot") == 3


async def test_obtain_shows_its_plan_then_works_and_sends_progress(opened, autojump_clock):
    async with opened() as table:
        await table.fill((5, FEET, 0), (5, FEET + 3, 0), "oak_log")
        table.server.set_block((5, FEET + 4, 0), "oak_leaves", distance=1)
        plan = await table.ok("mc_goal", action="obtain", item="Wooden Pickaxe", dryRun=True)
        assert plan["possible"] and plan["materials"] and "wooden_pickaxe" in plan["steps"][-1]
        assert (await table.ok("mc_task"))["total"] == 0 and not table.server.block_log
        heard = []

        async def progress(done, total, message):
            heard.append(done)

        job = await long_call(table, "mc_goal", progress, action="obtain", item="wooden_pickaxe")
        assert job["status"] == "done" and table.player.count("wooden_pickaxe") == 1
        assert len(heard) > 5 and heard == sorted(set(heard))


async def test_what_cannot_be_obtained_is_named(opened, autojump_clock):
    async with opened() as table:
        plan = await table.ok("mc_goal", action="obtain", item="bedrock", dryRun=True)
        assert not plan["possible"] and "bedrock" in plan["shortages"][0]
        job = await table.fails("mc_goal", "unobtainable", action="obtain", item="bedrock")
        assert job["status"] == "blocked"
        await table.fails("mc_goal", "unknown-name", action="obtain", item="bedrok")


async def test_explore_finds_a_block_beyond_sight(opened, autojump_clock):
    async with opened() as table:
        table.server.set_block((90, FEET, 0), "pumpkin")
        job = await achieve(table, "explore", find="pumpkin", radius=64)
        assert job["result"]["found"] == at(90, FEET, 0)


async def test_explore_does_not_see_through_rock(opened, autojump_clock):
    async with opened() as table:
        await table.put((3, GROUND - 9, 0), "diamond_ore")
        job = await pursue(table, "explore", find="diamond_ore", radius=12)
        assert job["reason"] == "not-found"


async def test_a_delivery_cut_off_after_the_throw_is_not_thrown_twice(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (6.5, FEET, 0.5)):
        await table.give(diamond=5)
        job = await table.ok("mc_goal", action="deliver", item="diamond", who="Alex", waitSec=0)
        assert await table.server.ticked.until(lambda: table.server.items, 9)
        await table.ok("mc_disconnect")
        await trio.sleep(3)
        await table.ok("mc_connect", host=HOST)
        job = await follow(table, job)
        assert (job["status"], job["reason"]) == ("blocked", "astray")
        assert (table.player.count("diamond"), table.server.players["Alex"].count("diamond")) == (
            4,
            1,
        )


async def test_store_passes_over_a_chest_that_does_not_open(opened, autojump_clock):
    async with opened() as table:
        for x in (2, 6):
            await share_chest(table, x)
        await table.put((2, FEET + 1, 0), "stone")
        await table.give(coal=3)
        await achieve(table, "store")
        assert held_by(table.server, (6, FEET, 0)) == {"coal": 3}


@pytest.mark.parametrize("radius", [32, 128])
async def test_explore_claims_nothing_when_walled_in(opened, autojump_clock, radius):
    async with opened() as table:
        await table.fill((-1, GROUND, -1), (1, FEET + 2, 1), "bedrock")
        await table.fill((0, FEET, 0), (0, FEET + 1, 0), "air")
        job = await pursue(table, "explore", radius=radius)
        assert (job["status"], job["reason"]) == ("blocked", "unreachable")
