"""What holds for a call of any tool: cancelling, queueing and crashing."""

import math

import pytest
import trio

from actors.protocol.messages import Keys
from actors.runtime import TICK
from gateway.calls.actor import MOST_CALLS
from gateway.calls.tool import NoArguments, Tool
from gateway.tools import TOOLS
from tests.gateway.table import FEET, at
from tests.support.playing import wild_logs

FAR = at(200, FEET, 0)
PROTOCOLS = pytest.mark.parametrize("mode", ["auto", "legacy"])


@PROTOCOLS
async def test_cancelling_a_walk_releases_the_keys(opened, autojump_clock, mode):
    async with opened(mode=mode) as table:
        with trio.move_on_after(2):
            await table.call("mc_move", **FAR)
        assert table.player.position.x > 5
        await trio.sleep(2 * TICK + 0.01)
        assert table.player.keys == Keys()
        assert (await table.ok("mc_status"))["doing"] is None


@PROTOCOLS
async def test_cancelling_a_dig_aborts_it(opened, autojump_clock, mode):
    async with opened(mode=mode) as table:
        wild_logs(table.server, (1, FEET, 0), (1, FEET, 0))
        await trio.sleep(0.2)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(lambda: table.call("mc_dig", name="oak_log"))
            assert await table.server.ticked.until(lambda: table.player.digging, 3)
            nursery.cancel_scope.cancel()
        await trio.sleep(2 * TICK)
        assert table.player.digging is None
        await trio.sleep(5)
        assert table.block(1, FEET, 0) == "oak_log"


@PROTOCOLS
async def test_a_cancelled_calls_cleanup_does_not_halt_the_next(opened, autojump_clock, mode):
    async with opened(mode=mode) as table:
        with trio.move_on_after(1):
            await table.call("mc_move", **FAR)
        result = await table.ok("mc_move", **at(-5, FEET, 0))
        assert table.player.position.cell == (-5, FEET, 0)
        assert "repathCount" not in result


async def test_stop_ends_running_and_queued_actions_at_once(opened, autojump_clock):
    async with opened() as table:
        async with trio.open_nursery() as nursery:
            for _ in range(2):
                nursery.start_soon(lambda: table.fails("mc_move", "offline", **FAR))
            await trio.sleep(1)
            started = trio.current_time()
            assert (await table.ok("mc_stop"))["interrupted"].startswith("walking")
        assert trio.current_time() - started < 0.5


async def test_a_kick_mid_action_still_reports_what_was_dug(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:

        async def kick_after_one():
            await table.server.ticked.until(lambda: table.player.count("dirt"))
            table.player.kick("You are banned")

        nursery.start_soon(kick_after_one)
        result = await table.fails("mc_dig", "offline", name="grass_block", count=9)
        assert result["changes"]["dug"] == [f"grass_block at {table.server.block_log[0].pos}"]


async def test_reading_never_waits_for_an_action(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:
        nursery.start_soon(lambda: table.call("mc_move", **FAR))
        await trio.sleep(1)
        started = trio.current_time()
        for tool in ("mc_scan", "mc_inventory", "mc_events", "mc_diag", "mc_capabilities"):
            await table.ok(tool)
        assert (await table.ok("mc_status"))["doing"].startswith("walking")
        assert trio.current_time() - started < TICK
        nursery.cancel_scope.cancel()


async def test_time_in_the_queue_counts_towards_the_budget(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:
        nursery.start_soon(lambda: table.call("mc_move", **FAR))
        await trio.sleep(0.1)
        result = await table.call("mc_act", mode="break", budgetMs=2000, **at(0, FEET - 1, 0))
        assert (result["reason"], result["mode"], result["broken"]) == ("budget", "break", False)
        nursery.cancel_scope.cancel()


async def test_a_flood_of_calls_is_refused_beyond_the_mailbox(opened, autojump_clock):
    async with opened(join=False) as table:
        async with trio.open_nursery() as nursery:
            for _ in range(MOST_CALLS):
                nursery.start_soon(lambda: table.ok("mc_events", waitSec=5))
            await trio.sleep(1)
            await table.fails("mc_status", "busy")
        await table.ok("mc_status")


async def crash(call, _):
    raise ZeroDivisionError("on purpose")


async def return_nan(call, _):
    return {"distance": math.nan}


async def crash_while_explaining(call, _):
    call.so_far = lambda: 1 / 0
    await trio.sleep_forever()


@pytest.mark.parametrize(
    ("run", "reason"),
    [(crash, "crashed"), (return_nan, "crashed"), (crash_while_explaining, "budget")],
)
async def test_a_crash_is_logged_and_fails_only_its_call(
    opened, autojump_clock, caplog, run, reason
):
    tools = [*TOOLS, Tool("mc_faulty", "", NoArguments, run, reference="")]
    async with opened(join=False, tools=tools) as table:
        assert (await table.call("mc_faulty"))["reason"] == reason
        await table.ok("mc_status")
    assert [record.levelname for record in caplog.records if record.exc_info] == ["ERROR"]
