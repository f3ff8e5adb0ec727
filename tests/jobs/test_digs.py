"""Digging that outlasts its call."""

import pytest
import trio

from actors.protocol import messages as m
from tests.gateway.table import FEET, GROUND, at
from tests.jobs.working import follow, ledger_path, stored
from tests.support.playing import playing, virtual, wild_logs


def dig_actions(server):
    sent = (entry.message for entry in server.trace if entry.direction == "in")
    return [message.action for message in sent if isinstance(message, m.PlayerAction)]


@pytest.mark.parametrize("tool", [{"mode": "break"}, {}], ids=["mc_act", "mc_dig"])
async def test_a_slow_dig_is_never_restarted(opened, autojump_clock, tool):
    async with opened(world={"trace": True}) as table:
        await table.put((1, FEET, 0), "cobweb" if tool else "obsidian")
        await table.give(diamond_pickaxe=1)
        if not tool:
            table.player.teleport(table.player.position.offset(-9, 0, 0))
        name, arguments = "mc_act" if tool else "mc_dig", tool | at(1, FEET, 0)
        first = await table.call(name, **arguments)
        assert (first["reason"], first["status"]) == ("budget", "running")
        again = await table.call(name, **arguments)
        assert again["taskId"] == first["taskId"]
        assert (await follow(table, again))["status"] == "done"
        assert dig_actions(table.server) == [m.Action.START_DIG, m.Action.FINISH_DIG]
        assert table.block(1, FEET, 0) == "air"
        assert tool or table.player.count("obsidian") == 1


@pytest.mark.slow
@pytest.mark.parametrize("ask_for_the_rest", [False, True])
async def test_a_repeated_call_joins_the_job_instead_of_doubling_it(
    opened, autojump_clock, ask_for_the_rest
):
    async with opened() as table:
        wild_logs(table.server, (2, FEET, -4), (2, FEET, 4))
        await trio.sleep(0.2)
        result, dug = {"remaining": 6}, []
        while result.get("outcome") != "confirmed":
            count = result["remaining"] if ask_for_the_rest else 6
            result = await table.call("mc_dig", name="oak_log", count=count or 1)
            assert result["outcome"] != "failed", result
            dug += result.get("changes", {}).get("dug", [])
        await trio.sleep(10)
        assert (
            table.player.count("oak_log") == result["collected"] == len(set(dug)) == len(dug) == 6
        )
        assert (await table.ok("mc_task", all=True))["total"] == 1


async def test_only_four_or_more_open_a_task(opened, autojump_clock, tmp_path):
    async with opened() as table:
        await table.give(diamond_shovel=1)
        assert "taskId" not in await table.ok("mc_dig", name="grass_block", count=3)
        await trio.sleep(2)
        assert not ledger_path(tmp_path).exists()
        result = await table.ok("mc_dig", name="grass_block", count=4, maxDistance=9)
        await trio.sleep(2)
        [task] = stored(tmp_path)["tasks"]
        assert (task["taskId"], task["kind"], task["status"]) == (result["taskId"], "dig", "done")
        assert task["params"].items() >= {"item": "grass_block", "maxDistance": 9}.items()
        assert task["goalSpec"]["type"] == "obtain_item"


async def test_a_dig_interrupts_the_job_and_what_is_left_of_it_goes_first(opened, autojump_clock):
    async with opened() as table:
        wild_logs(table.server, (2, FEET, -2), (2, FEET, 2))
        await trio.sleep(0.2)
        trip = await table.ok("mc_goal", action="goto", waitSec=0, **at(-40, FEET, 0))
        dig = await table.call("mc_dig", name="oak_log", count=4)
        assert (await follow(table, dig))["status"] == "done"
        assert table.player.count("oak_log") == 4 and table.player.position.x > -5
        assert (await follow(table, trip))["status"] == "done"


async def test_cancelling_the_call_within_its_budget_ends_the_task(opened, autojump_clock):
    async with opened() as table:
        with trio.move_on_after(0.5):
            await table.call("mc_dig", name="grass_block", count=9)
        await trio.sleep(5)
        assert not table.server.block_log
        assert (await table.ok("mc_task", all=True))["tasks"][0]["status"] == "cancelled"


async def test_a_job_reports_a_full_inventory(opened, autojump_clock):
    async with opened() as table:
        wild_logs(table.server, (2, FEET, -3), (2, FEET, 3))
        await trio.sleep(0.2)
        await table.give(dirt=35 * 64, oak_log=60)
        job = await follow(table, await table.call("mc_dig", name="oak_log", count=7))
        assert (job["status"], job["reason"], job["progress"]["done"]) == ("blocked", "full", 4)
        assert table.player.count("oak_log") == 64


async def test_a_job_counts_gains_and_lets_sand_settle(opened, autojump_clock):
    async with opened() as table:
        await table.fill((3, FEET, 0), (3, FEET + 5, 1), "sand")
        job = await follow(table, await table.call("mc_dig", name="sand", count=12))
        assert job["status"] == "done" and table.player.count("sand") == 12
        assert table.player.health == 20 and table.block(3, GROUND, 0) == "grass_block"


async def test_a_job_names_the_tier_when_its_tool_breaks(opened, autojump_clock):
    async with opened() as table:
        await table.fill((2, FEET, -5), (2, FEET, 5), "iron_ore")
        table.player.give("stone_pickaxe", damage=131 - 8)
        await trio.sleep(0.3)
        job = await follow(table, await table.call("mc_dig", name="iron_ore", count=11))
        assert (job["status"], job["reason"]) == ("blocked", "no-tool")
        assert "stone_pickaxe" in job["why"]
        assert job["progress"]["done"] == table.player.count("raw_iron") > 0


@pytest.mark.slow
async def test_a_drop_that_cannot_be_reached_is_reported_and_not_counted(opened, autojump_clock):
    async with opened() as table:
        await table.fill((1, GROUND - 12, -3), (7, GROUND, 3), "bedrock")
        await table.fill((2, GROUND - 11, -2), (6, GROUND, 2), "air")
        await table.put((4, FEET, 0), "pumpkin")
        result = await table.call("mc_dig", name="pumpkin")
        assert result["collected"] == table.player.count("pumpkin") == 0
        assert result["outcome"] == "failed" and "could not be reached" in result.block


@virtual
async def test_our_own_stock_found_again_after_a_death_is_not_counted_as_dug():
    async with playing(view_distance=2) as game:
        await game.give(oak_log=20)
        wild_logs(game.server, (9, FEET, -1), (9, FEET + 1, 1))
        await game.teleport(7, FEET, 0)
        job = await game.bot.jobs.start("dig", {"item": "oak_log", "count": 3})
        await trio.sleep(1)
        game.player.kill()
        job = await game.bot.jobs.wait(job.id)
        assert (job.status, job.done, game.player.count("oak_log")) == ("done", 3, 23)
