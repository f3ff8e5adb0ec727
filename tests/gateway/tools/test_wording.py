"""The text block, which is all that many models read."""

import json

import trio

from tests.gateway.table import FEET, HOST, STILL, at, settle


async def test_settings_are_told_once_and_a_change_alone(opened, autojump_clock):
    async with opened() as table:
        assert 'onThreat "defend"' in (await table.ok("mc_auto")).block
        changed = await table.ok("mc_auto", action="set", patch={"pickup": False})
        assert changed.block == "Reflexes are on\npickup false"


async def test_stacks_are_in_words_and_keys_keep_their_form(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.give(iron_pickaxe=1)
        for tool in ("mc_status", "mc_inventory"):
            result = await table.ok(tool)
            assert result["held"] == "iron_pickaxex1" not in result.block
            assert "1 iron_pickaxe" in result.block


async def test_the_status_says_when_it_is_night(opened, autojump_clock):
    async with opened(environment=STILL, world={"op": True}) as table:
        assert "; day (" in (await table.ok("mc_status")).block
        sent = await table.ok("mc_command", command="/time set 18000")
        assert "judge by the replies" in sent.block
        assert "; night (180" in (await table.ok("mc_status")).block


async def test_tools_that_programs_read_as_json_stay_json(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        for tool in ("mc_config", "mc_watch", "mc_capabilities", "mc_scan", "mc_connect"):
            result = await table.ok(tool, **{"host": HOST} if tool == "mc_connect" else {})
            assert json.loads(result.block) == result


async def test_whoever_arrives_is_told_of_unfinished_jobs(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        job = await table.ok("mc_goal", action="goto", waitSec=0, **at(500, FEET, 0))
        await table.ok("mc_disconnect")
        assert job["taskId"] in (await table.ok("mc_status")).block
        assert job["taskId"] in (await table.ok("mc_connect", host=HOST)).block
        assert (await table.ok("mc_task", action="cancel")).block.lower().count("cancelled") == 1


async def test_a_jobs_result_is_json_and_leaves_out_zeros(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.give(stick=3, dirt=1)
        await table.put((2, FEET, 0), "chest")
        await table.gateway.session.bot.recall.share((2, FEET, 0))
        assert 'stored: {"stick":3}' in (await table.ok("mc_goal", action="store")).block
        plan = "line dirt 0,0,0 0,0,0"
        built = await table.ok("mc_goal", action="build", blueprint=plan, **at(0, FEET, 3))
        assert "\nplaced: 1\n" in built.block and built["result"]["skipped"] == 0


async def test_entities_are_a_line_each_and_those_far_below_only_counted(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.fill((2, FEET - 30, 2), (4, FEET - 28, 4), "air")
        table.server.summon("cow", (3.5, FEET - 30, 3.5))
        table.server.summon("pig", (3.5, FEET, 0.5))
        await settle()
        heading, pig, cow = (await table.ok("mc_query", kind="entities")).block.splitlines()
        assert (heading, pig[:4], cow[:4]) == ("2 of 2 entities", "pig ", "cow ")
        seen = (await table.ok("mc_observe", image=False)).block
        assert "pig" in seen and "cow" not in seen and "1 more entities" in seen


async def test_one_call_waits_for_most_of_a_minute(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        started = trio.current_time()
        reply = await table.client.call_tool("mc_events", {"kind": "chat", "waitSec": 60})
        assert round(trio.current_time() - started) == 50
        assert reply.content[0].text == (
            'No unread events\nnotes: "waitSec" was clamped from 60 to 50'
        )


async def test_twilight_is_not_called_day(opened, autojump_clock):
    async with opened(environment=STILL, world={"op": True}) as table:
        for time, word in ((12200, "dusk"), (23200, "dawn")):
            await table.ok("mc_command", command=f"/time set {time}")
            for tool in ("mc_status", "mc_query"):
                assert f"; {word} (" in (await table.ok(tool)).block


async def test_a_missing_choice_lists_the_choices(opened, autojump_clock):
    async with opened(join=False) as table:
        result = await table.fails("mc_knowledge", "bad-argument", query="torch")
        assert result["why"].startswith('"kind" is missing; it is one of item, block')


async def test_waiting_for_a_job_that_has_just_ended_names_it(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        job = await table.ok("mc_goal", action="goto", **at(2, FEET, 0))
        assert (await table.ok("mc_task", action="get", waitSec=5))["taskId"] == job["taskId"]
        result = await table.fails("mc_task", "no-task", action="cancel")
        assert result["why"].endswith(f"the last, {job['taskId']} ({job['goal']}), is done")


async def test_rejoining_says_that_a_paused_job_goes_on(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.ok("mc_goal", action="goto", **at(30, FEET, 0), waitSec=1)
        await table.ok("mc_disconnect")
        await settle()
        [note] = (await table.ok("mc_connect", host=HOST))["notes"]
        assert note.endswith("it goes on by itself now")
