"""How wake-ups reach the model, and mc_watch and mc_config."""

import json

import pytest
import trio
from mcp import MCPError, types

from actors import EVENTS_KEPT, Cause
from gateway.calls.wakeups import LONGEST_LINE
from gateway.transports.resources import WAKE_LOG
from tests.gateway.table import FEET, GROUND, HOST, NAME, STILL, at, settle

BATCH_SECONDS = 2.1
pytestmark = pytest.mark.filterwarnings("ignore::mcp.MCPDeprecationWarning")


def wake(table, text, cause=Cause.EMERGENCY):
    table.gateway.session.bot.watchdog.trigger(cause, text)


async def test_any_result_carries_a_wakeup_once(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        for tool in ("mc_status", "mc_scan", "mc_move", "mc_nonsense"):
            table.server.say("Alex", f"{NAME}, come")
            await trio.sleep(BATCH_SECONDS)
            result = await table.call(tool)
            assert result["wakeups"] == f'[mention] "Alex" (unverified) said "{NAME}, come"'
            assert result.block.count("[mention]") == 1
            assert "wakeups" not in await table.call(tool)
        assert "[wake" not in (await table.ok("mc_events")).block


async def test_the_line_is_bounded_with_the_most_urgent_first(opened, autojump_clock):
    async with opened(join=False) as table:
        for number in range(40):
            wake(table, f"notice {number} " + "x" * 90, Cause.NOTICE)
            if number == 20:
                wake(table, "drowning")
        line = (await table.ok("mc_sessions"))["wakeups"]
        first, *notices, rest = line.split(" | ")
        assert first == "[emergency] drowning" and notices[0].startswith("[notice] notice 39")
        assert rest.startswith(f"and {40 - len(notices)} more") and len(line) <= LONGEST_LINE


@pytest.mark.parametrize("tool", ["mc_status", "mc_events"])
async def test_a_call_cancelled_at_any_moment_loses_no_wakeup(opened, autojump_clock, tool):
    async def cancel_after(turns, scope):
        for _ in range(turns):
            await trio.lowlevel.checkpoint()
        scope.cancel()

    async with opened(join=False) as table:
        answered = set()
        for turns in [*range(25)] * 4:
            wake(table, "drowning")
            text = ""
            async with trio.open_nursery() as nursery:
                nursery.start_soon(cancel_after, turns, nursery.cancel_scope)
                reply = await table.gateway.call(tool, {})
                # A client that has cancelled never sees the reply.
                text = "" if nursery.cancel_scope.cancel_called else reply.text
            answered.add(bool(text))
            assert (text + (await table.ok(tool)).block).count("drowning") == 1
        assert answered == {True, False}


async def test_events_show_a_wakeup_once_and_a_peek_leaves_it(opened, autojump_clock):
    async with opened(join=False) as table:
        for text in ("first", "second"):
            wake(table, text)
        for arguments in ({"peek": True}, {"peek": True, "kind": "chat"}, {"limit": 1}):
            block = (await table.ok("mc_events", **arguments)).block
            assert (block.count("first"), block.count("second")) == (1, 1), arguments
        assert (await table.ok("mc_events")).block == "No unread events"


@pytest.mark.parametrize("arguments", [{"kind": "damage"}, {"kind": "block", "since": 0}])
async def test_a_wakeup_ends_a_wait_for_any_kind(opened, autojump_clock, arguments):
    async with opened(environment=STILL) as table:
        table.server.say("Alex", "hello")
        started = trio.current_time()
        result = await table.ok("mc_events", waitSec=10, **arguments)
        assert trio.current_time() - started <= BATCH_SECONDS
        assert result["events"] == [] and "hello" in result["wakeups"]
        assert "wakeups" not in await table.ok("mc_events", **arguments)


@pytest.mark.parametrize("arguments", [{}, {"kind": "chat"}])
async def test_an_idle_prompt_ends_a_wait_and_is_returned(opened, autojump_clock, arguments):
    async with opened() as table:
        await table.ok("mc_events")
        result = await table.ok("mc_events", waitSec=10, **arguments)
        assert result.block.count("idle for 5 s") == 1


async def test_calls_put_off_idle_prompts_and_make_old_ones_moot(opened, autojump_clock):
    async with opened() as table:
        for _ in range(3):
            await trio.sleep(4)
            assert (await table.ok("mc_watch"))["lastWakeKind"] is None
        await trio.sleep(6)
        result = await table.ok("mc_watch")
        assert result["lastWakeKind"] == "idle" and "wakeups" not in result


async def test_a_budget_spent_behind_a_reflex_says_so(opened, autojump_clock):
    async with opened() as table:
        await table.fill((-9, GROUND - 3, -9), (9, GROUND, 9), "lava")
        await trio.sleep(0.4)
        result = await table.call("mc_move", budgetMs=200, **at(20, FEET, 0))
        assert (result["reason"], result["doing"]) == ("budget", "leaving lava")
        assert "and a reflex holds the body: leaving lava" in result["why"]
        assert result["wakeups"].startswith("[emergency] in lava")


async def test_a_cursor_replays_without_consuming_and_counts_the_missed(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.ok("mc_watch", action="disarm")
        start = (await table.ok("mc_events"))["cursor"]
        for number in range(EVENTS_KEPT + 7):
            table.server.say("Alex", f"line {number}")
        await settle()
        first = await table.ok("mc_events", since=start, limit=100)
        assert (first["missed"], first["events"][0]["text"]) == (7, "<Alex> line 7")
        assert f"next cursor {first['cursor']}" in first.block
        second = await table.ok("mc_events", since=first["cursor"], limit=100)
        assert (second["missed"], second["events"][0]["text"]) == (0, "<Alex> line 107")
        assert (await table.ok("mc_events", since=second["cursor"]))["events"] == []
        assert (await table.ok("mc_events"))["total"] == EVENTS_KEPT
        await table.fails("mc_events", "bad-argument", since=second["cursor"] + 1)


async def test_fine_events_come_only_on_request(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.ok("mc_events")
        table.server.summon("cow", (5.5, FEET, 0.5))
        await table.put((2, FEET, 0), "stone")
        assert (await table.ok("mc_events"))["events"] == []
        assert "2,64,0 is stone" in (await table.ok("mc_events", kind="block")).block
        assert "cow came into range" in (await table.ok("mc_events", kind="entity")).block


async def test_the_tools_agree_on_whether_we_are_watching(opened, autojump_clock):
    async def watching():
        return {
            (await table.ok("mc_watch"))["armed"],
            (await table.ok("mc_status", verbose=True))["watch"]["armed"],
            (await table.ok("mc_sessions"))["sessions"][0]["watching"],
            (await table.ok("mc_diag"))["watching"],
        }

    async with opened(join=False) as table:
        assert await watching() == {False}
        for leave in ("mc_disconnect", "mc_stop"):
            assert (await table.ok("mc_connect", host=HOST))["watchdog"] == "armed"
            assert await watching() == {True}
            assert (await table.ok(leave))["watchdog"] == "disarmed"
            assert await watching() == {False}


async def test_a_disarmed_watchdog_lets_chat_pass(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        assert "busy" in (await table.ok("mc_watch", action="disarm", reason="busy"))["wakeups"]
        assert (await table.ok("mc_watch", action="disarm"))["alreadyOff"]
        for action, wakes in (("status", False), ("arm", True)):
            await table.ok("mc_watch", action=action)
            table.server.say("Alex", "hello")
            await trio.sleep(BATCH_SECONDS)
            log = await table.ok("mc_watch", action="log")
            assert ("wakeups" in log, "hello" in log["recent"][-1]["text"]) == (wakes, wakes)
        table.player.kill()
        await trio.sleep(1)
        stats = (await table.ok("mc_diag"))["stats"]
        assert (stats["chats"], stats["deaths"]) == (2, 1)


async def test_a_patch_changes_what_wakes_and_reset_undoes_it(opened, autojump_clock):
    patch = {"wakeOn.anyChat": False, "wakeOn": {"pushed": "true"}, "observeWindowMs": 0}
    async with opened(environment=STILL) as table:
        config = (await table.ok("mc_config", patch=patch | {"mentionPatterns": ["b.t"]}))["config"]
        assert [config["wakeOn"][key] for key in ("anyChat", "pushed", "death")] == [0, 1, 1]
        for text, wakes in (("hello", False), ("hey BOT", True)):
            table.server.say("Alex", text)
            await settle()
            assert ("wakeups" in await table.ok("mc_sessions")) == wakes
        result = await table.ok("mc_config", reset=True, patch=patch)
        assert result["config"] == result["defaults"] != config


async def test_one_bad_key_refuses_the_whole_patch(opened, autojump_clock):
    async with opened(join=False) as table:
        for bad, saying in [
            ({"nearRadus": 5}, "did you mean nearRadius"),
            ({"itemPickup": True}, "did you mean wakeOn.itemPickup"),
            ({"wakeOn": {"deth": True}}, "did you mean wakeOn.death"),
            ({"wakeOn.emergency": False}, "unknown key"),
            ({"wakeOn": True}, '"wakeOn" must be an object'),
            ({"wakeOn.death": None}, '"wakeOn.death" is null'),
            ({"heartbeatSec": 0}, '"heartbeatSec" must be from 5'),
            ({"mentionPatterns": ["("]}, "cannot be used"),
            ({"mentionPatterns": [" "]}, "empty pattern"),
        ]:
            result = await table.fails("mc_config", "bad-argument", patch={"autoArm": False} | bad)
            assert saying in result["why"]
        result = await table.ok("mc_config")
        assert result["config"] == result["defaults"]


async def test_the_wake_log_is_newest_first_and_consumes_nothing(opened, autojump_clock):
    async with opened(join=False) as table:
        assert WAKE_LOG in [each.uri for each in (await table.client.list_resources()).resources]
        for text in ("first", "second"):
            wake(table, text)
            rows = json.loads((await table.client.read_resource(WAKE_LOG)).contents[0].text)
        assert [row["text"] for row in rows] == ["second", "first"]
        assert set(rows[0]) == {"at", "kind", "running", "text"}
        assert "first" in (await table.ok("mc_status"))["wakeups"]
        with pytest.raises(MCPError, match="no resource"):
            await table.client.read_resource("mc://other")


async def test_an_older_client_is_sent_what_it_asked_for(opened, autojump_clock):
    received = []

    async def receive(message):
        received.append(message)

    async def pushed():
        received.clear()
        wake(table, "drowning")
        await settle()
        return [type(each) for each in received]

    logged, updated = types.LoggingMessageNotification, types.ResourceUpdatedNotification
    async with opened(join=False, mode="legacy", client={"message_handler": receive}) as table:
        capabilities = table.client.server_capabilities
        assert capabilities.resources.subscribe and capabilities.logging is not None
        await settle()
        assert await pushed() == [logged]
        params = received[0].params
        assert (params.level, params.logger) == ("warning", "mcp-mc-agent")
        assert params.data == "[wake:emergency] drowning"
        await table.client.subscribe_resource(WAKE_LOG)
        await table.client.set_logging_level("error")
        assert await pushed() == [updated]
        await table.client.unsubscribe_resource(WAKE_LOG)
        assert await pushed() == []


async def test_a_new_client_hears_by_listening(opened, autojump_clock):
    async with opened(join=False) as table:
        assert table.client.server_capabilities.resources.subscribe
        async with table.client.listen(resource_subscriptions=[WAKE_LOG]) as updates:
            wake(table, "drowning")
            assert (await anext(aiter(updates))).uri == WAKE_LOG


@pytest.mark.parametrize("gone", [False, True])
async def test_a_stuck_or_gone_client_holds_up_nothing(opened, autojump_clock, monkeypatch, gone):
    attempts = []

    async def send(session, notification):
        attempts.append(notification)
        if gone:
            raise BrokenPipeError
        await trio.sleep_forever()

    monkeypatch.setattr("mcp.server.session.ServerSession.send_notification", send)
    async with opened(join=False, mode="legacy") as table:
        for number in range(60):
            await settle()
            wake(table, f"alarm {number}")
            assert (await table.ok("mc_sessions"))["wakeups"] == f"[emergency] alarm {number}"
        assert attempts
