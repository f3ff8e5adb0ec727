"""Plans that run by themselves."""

import random
import re
from functools import partial

import pytest
import trio

from actors import BlockPos, BodyError, ConnectionSettings, Reflexes, Settings, game_data, open_bot
from actors.sim.scenarios import run_virtually
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from actors.workshop import Site
from tests.gateway.table import FEET, GROUND, NAME, NORMAL, at
from tests.jobs.scenes import tree
from tests.jobs.working import follow, joined, long_call, stored
from tests.support.playing import playing, virtual

CHEST = (12, FEET, 2)
CHORES = [
    {"op": "mc_goal", "args": {"action": "obtain", "item": "stick", "count": 8}},
    {"op": "goto", "args": at(10, FEET, 0)},
    {"op": "mc_chest", "args": {"action": "put", "name": "stick", "count": 5, **at(*CHEST)}},
    {"op": "mc_say", "args": {"message": "all done"}},
]
WALK = {"op": "goto", "args": at(6, FEET, 0)}


def say(message, **keys):
    return {"op": "say", "args": {"message": message}, **keys}


async def begin(table, *steps, **arguments):
    return await table.ok("mc_goal", action="plan", steps=list(steps), waitSec=0, **arguments)


def news(table):
    return [w.text for w in table.gateway.session.bot.watchdog.wakeups if w.cause == "job"]


def statuses(job):
    return [step["status"] for step in job["steps"]]


def arrange(server):
    tree(server, 3, 0)
    server.set_block(CHEST, "chest")


async def test_a_plan_ends_with_no_further_call_and_wakes_the_model_once(opened, autojump_clock):
    async with opened() as table:
        arrange(table.server)
        await trio.sleep(0.3)
        job = await begin(table, *CHORES)
        await trio.sleep(25)
        assert (table.player.count("stick"), table.server.census()["stick"]) == (3, 8)
        assert table.heard() == ["all done"] and not table.server.violations
        [wakeup] = news(table)
        told = r"\(1\) we have 8 stick \(2\) arrived at .* \(3\) Stored 5 stick \(4\) .*all done"
        assert re.search(told, wakeup), wakeup
        ended = await table.ok("mc_task", action="get")
        assert (ended["taskId"], ended["outcome"]) == (job["taskId"], "confirmed")
        assert statuses(ended) == ["done"] * 4 and "Stored 5 stick" in ended["text"]
        assert (await table.ok("mc_task", all=True))["total"] == 1


BAD_STEPS = [
    ({"op": "mc_fly"}, "no tool named"),
    ({"args": {}}, '"op" is missing'),
    ({"op": "obtain", "args": {"item": "stik"}}, "stick"),
    ({"op": "obtain", "args": {"item": "stick", "cuont": 3}}, "cuont"),
    ({"op": "obtain", "args": {"item": "stick", "dryRun": True}}, "dryRun"),
    ({"op": "goto", "x": 1, "y": FEET, "z": 1, "speed": 2}, "speed"),
    ({"action": "sleep"}, '{"op":'),
    ({"op": "goto", "args": {"place": "narnia"}}, "narnia"),
    ({"op": "mc_move", "args": at(0, 9999, 0)}, "9999"),
    ({"op": "mc_chest", "args": {"action": "put"}}, '"name" is missing'),
    ({"op": "take", "args": {"name": "stik"}}, "stik"),
    ({"op": "craft", "args": {"name": "stik"}}, "stik"),
    ({"op": "smelt", "args": {"name": "stick"}}, "nothing is smelted"),
    ({"op": "dig", "args": {"name": "stonk"}}, "stonk"),
    ({"op": "place", "args": {"name": "dirt"}}, '"x"'),
    ({"op": "toss", "args": {}}, '"name" is missing'),
    ({"op": "equip", "args": {"name": "stik"}}, "stik"),
    ({"op": "mc_give", "args": {}}, '"name" is missing'),
    ({"op": "mc_sequence", "args": {"steps": [{"op": "plase"}]}}, "plase"),
    (
        {"op": "build", "args": {**at(3, FEET, 3), "blueprint": "box stonk 0,0,0 1,1,1"}},
        "stonk",
    ),
    ({"op": "mc_command", "args": {"command": "/stop"}}, "whitelist"),
    (say("/op me"), "cannot start with"),
    ({"op": "mc_status"}, "does not act"),
    ({"op": "mc_disconnect"}, "does not act"),
    ({"op": "mc_goal", "args": {"action": "stop"}}, "cannot be a step"),
    ({"op": "mc_goal", "args": {"action": "plan", "steps": [WALK]}}, "cannot be a step"),
]


async def test_a_bad_last_step_keeps_the_plan_from_starting(opened, autojump_clock):
    async with opened() as table:
        for step, cause in BAD_STEPS:
            result = await table.call("mc_goal", action="plan", steps=[say("off"), WALK, step])
            assert result["outcome"] == "failed" and result["why"].startswith("step 3: "), step
            assert cause in result["why"]
        await trio.sleep(1)
        assert not table.heard() and (await table.ok("mc_task", all=True))["total"] == 0


async def test_an_unknown_op_is_told_the_known_ones(opened, autojump_clock):
    async with opened(environment={"tools": ("core",)}) as table:
        refusal = await table.fails("mc_goal", "unknown-tool", action="plan", steps=[{"op": "put"}])
        assert "mc_say" in refusal["hint"] and "mc_chest" not in refusal["hint"]


async def test_arguments_may_stand_beside_op_and_actions_follow_at_once(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=3)
        steps = [{"op": "place", "name": "dirt", **at(2, FEET, z)} for z in range(3)]
        await begin(table, *steps)
        await trio.sleep(2.5)
        assert [table.block(2, FEET, z) for z in range(3)] == ["dirt"] * 3


async def test_a_named_block_is_looked_at_when_its_step_begins(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=1)
        await table.put((2, FEET, 1), "sand")
        steps = [{"op": op, "name": "dirt", **at(2, FEET, 0)} for op in ("place", "dig")]
        swap = [
            {"op": "break", **at(2, FEET, 1)},
            {"op": "place", "name": "dirt", **at(2, FEET, 1)},
        ]
        late = {"op": "dig", "name": "sand", **at(2, FEET, 1)}
        job = await follow(table, await begin(table, *steps, *swap, late))
        assert statuses(job) == [*["done"] * 4, "failed"] and "holds dirt" in job["why"]
        assert table.block(2, FEET, 1) == "dirt"


async def test_a_wakeup_that_cuts_notes_short_leaves_no_quotation_open(opened, autojump_clock):
    async with opened() as table:
        steps = [say("la " * 70), {"op": "jump"}, say("da " * 70)]
        ended = await follow(table, await begin(table, *steps))
        [wakeup] = news(table)
        assert "la" not in re.sub(r'"[^"]*"|plan', "", wakeup) and "(2) unconfirmed" in wakeup
        assert re.sub(r'"[^"]*"', "", wakeup).count("(3)") == ended["text"].count(": jump") == 1


async def test_a_plan_cannot_be_confirmed_by_taking_its_steps_away(opened, autojump_clock):
    async with opened() as table:
        job = await begin(table, {"op": "goto", "args": at(20, FEET, 0)})
        await table.fails("mc_task", "bad-argument", action="plan", taskId=job["taskId"], steps=[])
        assert (await follow(table, job))["status"] == "done" and table.player.position.x > 18


async def test_a_job_that_blocks_comes_before_the_next_one_once(opened, autojump_clock):
    async with opened() as table:
        first = await begin(table, WALK, {"op": "toss", "name": "dirt"})
        second = await begin(table, {"op": "goto", "args": at(60, FEET, 0)})
        await trio.sleep(4)
        seen = [await table.call("mc_task", action="get") for _ in range(2)]
        expected = [(first["taskId"], "blocked"), (second["taskId"], "running")]
        assert [(job["taskId"], job["status"]) for job in seen] == expected


async def test_bad_orders_of_steps_are_refused(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (4.5, FEET, 0.5)):
        for steps, cause in [
            ([], '"steps" is missing'),
            ([WALK] * 25, "at most 24"),
            ([WALK | {"id": "a"}] * 2, "same id"),
            ([WALK | {"after": ["b"]}, WALK | {"id": "b"}], "no earlier step"),
            ([WALK, WALK | {"after": 0}], 'their ids are "1"'),
            ([WALK | {"x": 2}], "both in"),
            ([{"op": "follow", "args": {"who": "Alex"}}, WALK], "never ends"),
        ]:
            refusal = await table.fails("mc_goal", "bad-argument", action="plan", steps=steps)
            assert cause in refusal["why"]


async def test_a_furnace_burns_while_a_later_step_works(opened, autojump_clock):
    async with opened() as table:
        await table.give(raw_iron=2, coal=1, furnace=1)
        smelt = {"id": "iron", "op": "smelt", "args": {"name": "raw_iron", "count": 2}}
        job = await begin(table, smelt, {**WALK, "after": []}, say("ready"))
        await trio.sleep(9)
        waiting = await table.ok("mc_task", action="get")
        assert statuses(waiting) == ["waiting", "done", "pending"] and not table.heard()
        assert (await follow(table, job))["outcome"] == "confirmed"
        assert table.player.count("iron_ingot") == 2 and table.heard() == ["ready"]
        assert "(iron) took 2 iron_ingot" in news(table)[0]
        assert len(news(table)) == (await table.ok("mc_task", all=True))["total"] == 1


@pytest.mark.parametrize("mended_by", ["resume", "step"])
async def test_a_blocked_step_holds_back_only_those_that_need_it(opened, autojump_clock, mended_by):
    async with opened() as table:
        throw = {"id": "throw", "op": "toss", "args": {"name": "dirt", "count": 2}}
        job = await begin(table, throw, say("free", after=[]), say("thrown", after="throw"))
        await trio.sleep(10)
        blocked = await table.fails("mc_task", "no-item", action="get")
        assert (blocked["status"], statuses(blocked)) == ("blocked", ["failed", "done", "pending"])
        [wakeup] = news(table)
        assert "step throw failed" in wakeup and "held back: 3" in wakeup and "free" in wakeup
        await table.give(dirt=5)
        await table.ok("mc_task", action=mended_by, taskId=job["taskId"])
        ended = await long_call(table, "mc_task", action="get", taskId=job["taskId"])
        assert ended["status"] == "done" and table.heard() == ["free", "thrown"]
        # A step that was only marked is not confirmed.
        expected = (3, "confirmed") if mended_by == "resume" else (5, None)
        assert (table.player.count("dirt"), ended.get("outcome")) == expected


async def test_a_step_that_moves_too_few_blocks_and_later_moves_only_the_rest(
    opened, autojump_clock
):
    async with opened() as table:
        await table.put((2, FEET, 0), "chest")
        await table.give(coal=3)
        put = {"action": "put", "name": "coal", "count": 5, **at(2, FEET, 0)}
        job = await follow(table, await begin(table, {"op": "chest", "args": put}, say("in")))
        assert job["status"] == "blocked" and "2 too few" in job["why"] and not table.heard()
        await table.give(coal=10)
        await follow(table, await table.ok("mc_task", action="resume"))
        assert table.player.count("coal") == 8 and table.heard() == ["in"]


async def test_steps_are_added_while_it_runs_or_not_at_all(opened, autojump_clock):
    async with opened() as table:
        job = await begin(table, {"op": "goto", "args": at(30, FEET, 0)})
        more = {"action": "plan", "taskId": job["taskId"]}
        await table.fails("mc_goal", "unknown-tool", steps=[say("no"), {"op": "x"}], **more)
        added = await begin(table, say("there"), taskId=job["taskId"])
        assert (added["goal"], statuses(added)) == ("a plan of 2 steps", ["running", "pending"])
        assert (await follow(table, added))["progress"]["done"] == 2
        assert table.heard() == ["there"] and table.player.position.x > 28
        await table.fails("mc_goal", "ended", steps=[say("late")], **more)
        trip = await table.ok("mc_goal", action="goto", waitSec=0, **at(99, FEET, 0))
        more["taskId"] = trip["taskId"]
        await table.fails("mc_goal", "bad-argument", steps=[say("no")], **more)


async def test_a_tool_in_a_plan_gives_way_to_calls_and_outlasts_a_budget(opened, autojump_clock):
    async with opened() as table:
        await table.give(cobblestone=64)
        box = {"x1": 2, "y1": FEET, "z1": -4, "x2": 7, "y2": FEET, "z2": 5, "name": "cobblestone"}
        job = await begin(table, {"op": "mc_build", "args": box})
        await trio.sleep(2)
        started = trio.current_time()
        await table.ok("mc_move", mode="jump")
        assert trio.current_time() - started < 1.5
        ended = await follow(table, job)
        assert (ended["outcome"], ended["changes"]["placed"]) == ("confirmed", 60)


async def test_what_must_not_be_done_twice_is_not_repeated_unasked(opened, autojump_clock):
    async with opened() as table:
        steps = [{"op": "say", "text": "once"}, {"op": "wait", "sec": 5}]
        job = await begin(table, {"op": "mc_sequence", "args": {"steps": steps}}, say("after"))
        await trio.sleep(2)
        await table.ok("mc_task", action="step", step="1", status="pending")
        blocked = await follow(table, job)
        assert (blocked["status"], blocked["reason"]) == ("blocked", "unconfirmed")
        assert table.heard() == ["once"]
        await follow(table, await table.ok("mc_task", action="resume"))
        assert table.heard() == ["once", "once", "after"]


async def test_following_at_the_end_goes_on_as_a_job_of_its_own(opened, autojump_clock):
    async with opened() as table, joined(table, "Alex", (-9.5, FEET, 0.5)):
        job = await follow(
            table, await begin(table, WALK, {"op": "follow", "args": {"who": "Alex"}})
        )
        assert job["status"] == "done"
        await trio.sleep(6)
        assert (await table.ok("mc_status"))["job"]["goal"] == "follow Alex"
        assert table.player.position.x < -4


async def test_a_plan_passes_the_users_limits_and_the_view_gate(opened, autojump_clock, tmp_path):
    variables = {"MCP_MC_AGENT_VIEW_GATE": "1"}
    async with opened(environment={"max_plan_steps": 2, "variables": variables}) as table:
        await table.fails("mc_goal", "not-allowed", action="plan", steps=[WALK] * 3)
        await table.fails("mc_goal", "look-first", action="plan", steps=[WALK, {"op": "jump"}])
        job = await begin(table, {"op": "goto", "args": at(40, FEET, 0)}, WALK)
        more = {"taskId": job["taskId"], "steps": [WALK]}
        await table.fails("mc_goal", "not-allowed", action="plan", **more)


async def test_a_dry_run_lists_the_steps_and_starts_nothing(opened, autojump_clock, tmp_path):
    async with opened() as table:
        shown = await table.ok("mc_goal", action="plan", steps=CHORES, dryRun=True)
        put = 'mc_chest {"action":"put","name":"stick","count":5,"x":12,"y":64,"z":2}'
        line = 'mc_say {"message":"all done"}'
        assert shown["steps"] == ["obtain 8 stick", f"go to 10,{FEET},0", put, line]
        assert (await table.ok("mc_task", all=True))["total"] == 0


async def test_the_end_of_a_job_comes_before_the_next_one_once(opened, autojump_clock):
    async with opened() as table:
        go = partial(table.ok, "mc_goal", action="goto", waitSec=0)
        first, second = await go(**at(4, FEET, 0)), await go(**at(60, FEET, 0))
        await trio.sleep(4)
        seen = [await table.ok("mc_task", action="get") for _ in range(2)]
        expected = [(first["taskId"], "done"), (second["taskId"], "running")]
        assert [(job["taskId"], job["status"]) for job in seen] == expected
        await trio.sleep(15)
        for _ in range(2):
            ended = await table.ok("mc_task", action="get", waitSec=5)
            assert (ended["taskId"], ended["outcome"]) == (second["taskId"], "confirmed")
        await table.fails("mc_task", "no-task", action="cancel")


async def test_a_job_that_is_fighting_says_so(opened, autojump_clock):
    async with opened(world=NORMAL) as table:
        table.server.sky.set_time(14000)
        await table.put((0, FEET, 1), "obsidian")
        await table.give(diamond_sword=1)
        await table.call("mc_act", mode="break", budgetMs=500, **at(0, FEET, 1))
        table.server.summon("zombie", (7.5, FEET, 0.5))
        await trio.sleep(0.6)
        job = await table.ok("mc_task", action="get")
        assert job["phase"] == "defending" and "defending; then on with: digging" in job["text"]


async def test_the_ledger_keeps_no_child_of_a_plan_that_has_ended(opened, autojump_clock, tmp_path):
    async with opened() as table:
        job = await begin(table, {"op": "goto", "args": at(20, FEET, 0)})
        await trio.sleep(2)
        assert stored(tmp_path)["tasks"][0]["meta"]["children"]["1"]["meta"]["memo"]["distance"]
        await follow(table, job)
        await trio.sleep(1.5)
        assert not stored(tmp_path)["tasks"][0]["meta"]["children"]


# From Python

OWN_CHORES = [
    {"op": "obtain", "args": {"item": "stick", "count": 8}},
    {"op": "goto", "args": {"point": (10, FEET, 0)}},
    {"op": "workshop.put", "args": {"name": "stick", "count": 5, "site": {"at": CHEST}}},
    {"op": "say", "args": {"text": "all done"}},
]


@virtual
async def test_the_library_checks_its_own_ops_and_fetches_from_a_furnace():
    async with playing(view_distance=2) as game:
        jobs = game.bot.jobs
        for op, args, cause in [
            ("disconnect", {}, "there is no op"),
            ("action", {"op": "disconnect", "args": {}}, "there is no op"),
            ("say", {}, "text"),
            ("say", {"text": "/op me"}, "cannot start"),
            ("toss", {"name": "stik"}, "stik"),
            ("toss", {"name": "stick", "count": "many"}, "many"),
            ("command", {"text": "/stop", "limits": {}}, "limits"),
        ]:
            with pytest.raises(BodyError, match=f"step 2: .*{cause}"):
                await jobs.start("plan", {"steps": [OWN_CHORES[3], {"op": op, "args": args}]})
        await game.give("furnace", raw_iron=2, coal=1)
        steps = [
            {"op": "workshop.smelt", "args": {"name": "iron_ingot", "count": 2}},
            {"op": "toss", "args": {"name": "iron_ingot"}},
        ]
        job = await jobs.wait((await jobs.start("plan", {"steps": steps})).id, 60)
        assert job.confirmed and game.player.count("iron_ingot") == 1


async def killed_at(moments, folder):
    reflexes, connection = Reflexes(enabled=False), ConnectionSettings(view_distance=2)
    settings = Settings(NAME, connection, reflexes=reflexes, memory_dir=folder)
    config = ServerConfig(view_distance=2, spawn=(0, FEET, 0), random_tick_speed=0)
    ledger, job = folder / "tasks.json", None
    async with open_server(config, FlatTerrain(game_data(config.version), GROUND)) as server:
        server.faults.lag = 0.05
        arrange(server)
        for moment in [*moments, None]:
            with trio.CancelScope() as process:
                async with open_bot("sim", settings=settings, dial=server.dial) as bot:
                    job = job or await bot.jobs.start("plan", {"steps": OWN_CHORES})
                    if moment is None:
                        job = await bot.jobs.wait(job.id, 90)
                        assert job.status == "done", job
                        await trio.sleep(0.5)
                        inside = await bot.workshop.look_inside(Site(BlockPos(*CHEST)))
                        assert inside.totals == {"stick": 5}
                        return
                    await moment(server.players[NAME])
                    last_saved = ledger.read_bytes()
                    server.players[NAME].cut()
                    process.cancel()
                    await trio.sleep_forever()
            ledger.write_bytes(last_saved)  # A killed process writes nothing on its way out.


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_that_is_killed_goes_on_and_moves_nothing_twice(seed, tmp_path):
    chance = random.Random(seed)

    async def any_time(player):
        await trio.sleep(chance.uniform(0, 3))

    async def as_the_sticks_go_in(player):
        await player.server.ticked.until(
            lambda: player.window.id and player.count("stick") == 3, 60
        )

    run_virtually(partial(killed_at, [any_time, as_the_sticks_go_in], tmp_path), seed=seed)


async def dropped_as_the_coal_goes_in():
    async with playing(view_distance=2) as game:
        game.server.faults.lag = 0.1
        await game.put((2, FEET, 0), "chest")
        await game.give(coal=100)
        put = {"op": "workshop.put", "name": "coal", "count": 70, "site": {"at": (2, FEET, 0)}}
        job = await game.bot.jobs.start("plan", {"steps": [put]})
        await game.server.ticked.until(lambda: game.player.count("coal") < 100, 20)
        game.player.cut()
        job = await game.bot.jobs.wait(job.id, 40)
        assert (job.status, job.confirmed, game.player.count("coal")) == ("done", False, 30)


@pytest.mark.parametrize("seed", range(4))
def test_a_link_that_drops_as_items_go_in_has_none_moved_twice(seed):
    """The seed decides whether the step hears of it before the bot has left the world."""
    run_virtually(dropped_as_the_coal_goes_in, seed=seed)
