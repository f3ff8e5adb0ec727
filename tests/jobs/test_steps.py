"""mc_sequence, and the plans of mc_task."""

import re

import pytest
import trio

from tests.gateway.table import FEET, GROUND, at
from tests.jobs.working import follow
from tests.support.playing import wild_logs


async def planned(table, *steps):
    job = await table.ok("mc_goal", action="goto", waitSec=0, **at(300, FEET, 0))
    return await table.ok("mc_task", action="plan", taskId=job["taskId"], steps=list(steps))


async def test_a_sequence_runs_its_steps_in_order(opened, autojump_clock):
    async with opened() as table:
        await table.give(cobblestone=1)
        result = await table.ok(
            "mc_sequence",
            steps=[
                {"op": "move", **at(3, FEET, 0)},
                {"op": "Place", "name": "cobblestone", **at(5, FEET, 0)},
                {"op": "wait", "ms": 200},
                {"op": "dig", "pos": at(3, GROUND, 2)},
                {"op": "say", "text": "done"},
                {"op": "jump"},
            ],
        )
        counts = [result[key] for key in ("requested", "attempted", "succeeded", "failed")]
        assert counts == [6, 6, 6, 0]
        assert result["results"][4].items() >= {"i": 4, "op": "say", "said": "done"}.items()
        assert result["changes"]["placed"] == [f"cobblestone at 5,{FEET},0"]
        assert (table.block(5, FEET, 0), table.player.count("dirt")) == ("cobblestone", 1)
        assert any("done" in line for line in table.heard())


async def test_a_failed_step_ends_the_sequence_unless_told_otherwise(opened, autojump_clock):
    steps = [{"op": "toss", "name": "diamond"}, {"op": "move", **at(3, FEET, 0)}]
    async with opened() as table:
        result = await table.fails("mc_sequence", "no-item", steps=steps)
        assert (result["stoppedAt"], result["remaining"], result["attempted"]) == (0, 2, 1)
        assert table.player.position.cell == (0, FEET, 0)
        result = await table.fails("mc_sequence", "no-item", steps=steps, stopOnError=False)
        assert [row["ok"] for row in result["results"]] == [False, True]
        assert table.player.position.cell == (3, FEET, 0)


async def test_a_sequence_out_of_time_says_where_to_resend_from(opened, autojump_clock):
    async with opened() as table:
        steps = [{"op": "jump"}, {"op": "move", **at(200, FEET, 0)}, {"op": "jump"}]
        result = await table.call("mc_sequence", steps=steps, budgetMs=2000)
        assert (result["outcome"], result["reason"], result["stoppedAt"]) == (
            "unknown",
            "budget",
            1,
        )
        assert result["elapsedMs"] < 2500


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([], '"steps" is missing'),
        ([{"op": "jump"}] * 65, "the most is 64"),
        (["jump"], "list of objects"),
        ([{"op": "move", **at(3, FEET, 0)}, {"op": "plase"}], "step 1: .* did you mean place"),
        ([{"op": "move", **at(3, FEET, 0)}, {"op": "move", "x": "east"}], 'step 1: "x"'),
        ([{"op": "say"}], "step 0"),
    ],
)
async def test_a_slip_in_any_step_is_refused_before_the_first_runs(
    opened, autojump_clock, steps, cause
):
    async with opened(join=False) as table:
        result = await table.fails("mc_sequence", "bad-argument", steps=steps)
        assert re.search(cause, result["why"])


async def test_a_job_keeps_off_during_a_sequences_pauses(opened, autojump_clock):
    async with opened() as table:
        await table.ok("mc_goal", action="goto", waitSec=0, **at(300, FEET, 0))
        await table.ok(
            "mc_sequence", steps=[{"op": "move", **at(0, FEET, 2)}, {"op": "wait", "sec": 6}]
        )
        assert table.player.position.cell == (0, FEET, 2)


async def test_a_plan_runs_its_tools_and_hands_back_the_rest(opened, autojump_clock):
    async with opened() as table:
        await planned(
            table,
            {"id": "go", "op": "goto", "args": at(0, FEET, 5)},
            {"id": "think"},
            {"id": "tell", "op": "mc_say", "args": {"message": "there"}},
        )
        result = await table.ok("mc_task", action="run")
        assert [step["status"] for step in result["steps"]] == ["done", "pending", "pending"]
        assert "Do think yourself" in result["text"]
        await trio.sleep(5)
        assert table.player.position.cell == (0, FEET, 5)
        await table.ok("mc_task", action="step", text="thought")
        assert (await table.ok("mc_task", action="run"))["status"] == "done"
        assert any("there" in line for line in table.heard())


async def test_the_third_failure_of_a_step_blocks_the_task(opened, autojump_clock):
    async with opened() as table:
        await planned(table, {"id": "throw", "op": "toss", "args": {"name": "dirt"}})
        tries = [await table.fails("mc_task", "no-item", action="run") for _ in range(3)]
        assert [each["status"] for each in tries] == ["waiting", "waiting", "blocked"]
        await table.give(dirt=1)
        await table.fails("mc_task", "no-item", action="run")
        assert (await table.ok("mc_task", action="run", force=True))["status"] == "done"


async def test_a_step_that_became_a_job_is_not_done_twice(opened, autojump_clock):
    async with opened() as table:
        wild_logs(table.server, (2, FEET, -4), (2, FEET, 4))
        await trio.sleep(0.2)
        task = await planned(table, {"op": "dig", "args": {"name": "oak_log", "count": 4}})
        assert (await table.ok("mc_task", action="run"))["steps"][0]["status"] == "running"
        await follow(table, await table.ok("mc_task", action="get"))
        assert (await table.ok("mc_task", action="run", taskId=task["taskId"]))["status"] == "done"
        assert table.player.count("oak_log") == 4


async def test_a_bad_plan_leaves_the_old_one(opened, autojump_clock):
    async with opened() as table:
        task = (await planned(table, {"id": "a"}))["taskId"]
        for steps in ([{"op": "mc_task"}], [{"id": "b"}] * 2, [{}] * 25, [{"args": 3}]):
            await table.fails("mc_task", "bad-argument", action="plan", taskId=task, steps=steps)
        await table.fails("mc_task", "unknown-tool", action="plan", steps=[{"op": "mc_fly"}])
        assert [s["id"] for s in (await table.ok("mc_task", action="plan"))["steps"]] == ["a"]


async def test_a_task_can_be_noted_declared_done_and_forgotten(opened, autojump_clock):
    async with opened() as table:
        job = await table.ok("mc_goal", action="goto", waitSec=0, **at(300, FEET, 0))
        assert "the river" in (await table.ok("mc_task", action="note", text="the river")).block
        await table.ok("mc_task", action="DONE", text="near enough")
        ended = await table.ok("mc_task", action="get", taskId=job["taskId"])
        assert ended["status"] == "done" and "outcome" not in ended
        assert (await table.ok("mc_status"))["doing"] is None
        await table.fails("mc_task", "ended", action="resume", taskId=job["taskId"])
        await table.ok("mc_task", action="forget", taskId=job["taskId"])
        assert (await table.ok("mc_task", all=True))["total"] == 0


async def test_a_job_is_replaced_or_declared_done_only_by_name(opened, autojump_clock):
    async with opened() as table:
        trip = await table.ok("mc_goal", action="goto", waitSec=0, **at(300, FEET, 0))
        steps = [{"op": "status"}]
        refusal = await table.fails("mc_task", "bad-argument", action="plan", steps=steps)
        assert trip["taskId"] in refusal["why"]
        other = await table.ok("mc_goal", action="goto", waitSec=0, **at(0, FEET, 300))
        await table.fails("mc_task", "bad-argument", action="done")
        await table.ok("mc_task", action="plan", taskId=other["taskId"], steps=steps)
        ran = await table.ok("mc_task", action="run")
        assert (ran["taskId"], ran["status"]) == (other["taskId"], "done")
        assert "go to" not in ran.block
        assert (await table.ok("mc_task", action="get", taskId=trip["taskId"]))["status"] != "done"
