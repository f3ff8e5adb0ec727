"""Taking turns with calls, reflexes and other jobs; failing; stopping."""

import trio

from actors.protocol import messages as m
from actors.runtime import TICK
from tests.gateway.table import FEET, GROUND, HOST, NORMAL, at, settle, write_config
from tests.jobs.working import achieve, follow, joined, long_call, pursue, stored
from tests.support.playing import wild_logs

FAR = at(300, FEET, 0)


async def start(table, action="goto", **arguments):
    return await table.ok("mc_goal", action=action, waitSec=0, **arguments)


async def status_of(table, job):
    return (await table.call("mc_task", action="get", taskId=job["taskId"]))["status"]


async def test_jobs_run_one_at_a_time_in_order(opened, autojump_clock):
    async with opened() as table:
        first, second = [await start(table, **at(x, FEET, 0)) for x in (15, -6)]
        assert (first["status"], second["status"]) == ("running", "waiting")
        assert f"queued behind {first['taskId']}" in second["text"]
        await follow(table, first)
        assert table.player.position.x > 14
        await follow(table, second)
        assert table.player.position.cell == (-6, FEET, 0)


async def test_a_repeated_goal_joins_its_job_and_a_cancelled_call_leaves_it_running(
    opened, autojump_clock
):
    async with opened() as table:
        with trio.move_on_after(1):
            await table.call("mc_goal", action="goto", **at(30, FEET, 0))
        await trio.sleep(2)
        assert table.player.position.x > 10
        await achieve(table, "goto", **at(30, FEET, 0))
        assert (await table.ok("mc_task", all=True))["total"] == 1


async def test_a_run_of_calls_is_not_fought(opened, autojump_clock):
    async with opened() as table:
        job = await start(table, **at(40, FEET, 0))
        await trio.sleep(1)
        await table.ok("mc_move", **at(0, FEET, 5))
        for _ in range(4):
            await trio.sleep(2)
            assert table.player.position.cell == (0, FEET, 5)
            await table.ok("mc_act", mode="look", **at(0, FEET, 9))
        assert (await follow(table, job))["status"] == "done"


async def test_waiting_ends_when_someone_speaks_to_us(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:

        async def speak():
            await trio.sleep(3)
            table.server.say("Alex", "Tester, come back")

        nursery.start_soon(speak)
        started = trio.current_time()
        job = await long_call(table, "mc_goal", action="goto", **FAR)
        assert trio.current_time() - started < 6
        assert job["status"] == "running" and "come back" in job["wakeups"]


async def test_three_identical_failures_block_it_and_resume_tries_again(
    opened, autojump_clock, tmp_path
):
    async with opened() as table:
        await table.put((1, FEET + 4, 0), "bedrock")
        job = await start(table, **at(1, FEET + 5, 0))
        await trio.sleep(15)
        blocked = await table.fails("mc_task", "unreachable", action="get")
        assert blocked["status"] == "blocked"
        [task] = stored(tmp_path)["tasks"]
        assert (task["loopDetected"]["count"], task["lastError"]["kind"]) == (3, "unreachable")
        wakeups = table.gateway.session.bot.watchdog.wakeups
        assert sum("is blocked: no route" in wakeup.text for wakeup in wakeups) == 1
        await table.give(dirt=9)
        resumed = await table.ok("mc_task", action="resume", taskId=job["taskId"], waitSec=9)
        assert resumed["status"] == "done"


async def test_interruptions_never_block_it(opened, autojump_clock):
    async with opened() as table:
        await table.put((1, FEET, 0), "obsidian")
        await table.give(diamond_pickaxe=1)
        write = await table.call("mc_act", mode="break", budgetMs=500, **at(1, FEET, 0))
        for _ in range(5):
            await table.ok("mc_move", mode="jump")
            await trio.sleep(4)
            assert await status_of(table, write) == "running"
        assert (await follow(table, write))["status"] == "done"
        assert table.block(1, FEET, 0) == "air"


async def test_a_job_stops_to_eat_and_dress(opened, autojump_clock):
    async with opened(world=NORMAL) as table:
        job = await start(table, **FAR)
        table.player.food, table.player.saturation = 8, 0.0
        await table.give(bread=3, iron_helmet=1)
        await trio.sleep(12)
        assert table.player.food > 14 and table.player.slots[5].name == "iron_helmet"
        assert await status_of(table, job) == "running" and table.player.position.x > 15


async def test_a_job_makes_way_for_defence_before_the_first_blow(opened, autojump_clock):
    async with opened(world=NORMAL) as table:
        table.server.sky.set_time(14000)
        await table.put((0, FEET, 1), "obsidian")
        await table.give(diamond_sword=1)
        await table.call("mc_act", mode="break", budgetMs=500, **at(0, FEET, 1))
        table.server.summon("zombie", (7.5, FEET, 0.5))
        await trio.sleep(0.6)
        assert (await table.ok("mc_status"))["doing"] == "defending"
        assert table.player.health == 20


async def test_idle_prompts_are_quiet_while_a_job_runs(opened, autojump_clock):
    async with opened() as table:
        watchdog = table.gateway.session.bot.watchdog
        await start(table, **at(90, FEET, 0))
        await trio.sleep(14)
        assert not watchdog.wakeups
        await trio.sleep(14)
        assert [str(wakeup.cause) for wakeup in watchdog.wakeups][:2] == ["job", "idle"]


async def test_stop_halts_jobs_and_calls_and_stays_online(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:
        jobs = [await start(table, **at(x, FEET, 0)) for x in (300, -300)]
        for _ in range(2):
            nursery.start_soon(lambda: table.fails("mc_move", "preempted", **FAR))
        await trio.sleep(1)
        stopped = await table.ok("mc_goal", action="stop")
        assert stopped["killedJobs"] == [job["taskId"] for job in jobs]
        assert "/300 blocks" in stopped["text"]
        await trio.sleep(2 * TICK + 0.01)
        assert table.player.keys == m.Keys()
        await settle()
        here = table.player.position
        await trio.sleep(6)
        assert table.player.position.distance(here) < 0.1


async def test_stop_aborts_a_dig_and_closes_a_window(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:
        await table.put((1, FEET, 0), "obsidian")
        await table.call("mc_act", mode="break", budgetMs=500, **at(1, FEET, 0))
        assert table.player.digging
        await table.ok("mc_goal", action="stop")
        await trio.sleep(2 * TICK)
        assert table.player.digging is None
        await table.put((0, FEET, 2), "chest")
        await table.gateway.session.bot.recall.share((0, FEET, 2))
        await table.give(coal=1)
        table.server.faults.lag = 0.2
        nursery.start_soon(lambda: table.call("mc_goal", action="store"))
        assert await table.server.ticked.until(lambda: table.player.window.id, 9)
        await table.ok("mc_goal", action="stop")
        await trio.sleep(1)
        assert not table.player.window.id


async def test_mc_stop_ends_jobs_and_mc_disconnect_pauses_them(opened, autojump_clock):
    async with opened() as table:
        job = await start(table, **FAR)
        await table.ok("mc_disconnect")
        await settle()
        assert await status_of(table, job) == "paused"
        await table.ok("mc_connect", host=HOST)
        await trio.sleep(3)
        assert table.player.position.x > 5
        await table.ok("mc_disconnect")
        assert (await table.ok("mc_stop"))["killedJobs"] == [job["taskId"]]
        await table.ok("mc_connect", host=HOST)
        here = table.player.position
        await trio.sleep(3)
        assert table.player.position.distance(here) < 0.5


async def test_the_users_limits_refuse_goals_before_they_start(opened, autojump_clock, tmp_path):
    limits = {"allow_drop_items": False, "max_action_distance": 20, "max_plan_steps": 2}
    async with opened(environment=limits) as table, joined(table, "Alex", (4.5, FEET, 0.5)):
        await table.give(dirt=1)
        for arguments, setting in [
            ({"action": "goto", **at(21, FEET, 0)}, "MAX_ACTION_DISTANCE"),
            ({"action": "explore"}, "MAX_ACTION_DISTANCE"),
            ({"action": "obtain", "item": "stone_pickaxe"}, "MAX_PLAN_STEPS"),
            ({"action": "deliver", "item": "dirt", "who": "Alex"}, "ALLOW_DROP_ITEMS"),
            ({"action": "hunt", "who": "Alex"}, "ALLOW_PVP"),
        ]:
            assert setting in (await table.fails("mc_goal", "not-allowed", **arguments)).block
        await table.fails("mc_dig", "not-allowed", **at(25, GROUND, 0))
        await table.fails("mc_act", "not-allowed", mode="toss", name="dirt")
        await table.fails("mc_sequence", "not-allowed", steps=[{"op": "jump"}] * 3)
        assert (await table.ok("mc_task", all=True))["total"] == 0


async def test_nothing_is_dug_or_placed_in_a_protected_area(opened, autojump_clock, tmp_path):
    write_config(tmp_path, protectedAreas=["2,0,-2,4,99,2"])
    async with opened() as table:
        await table.give(dirt=1)
        for x in (3, 7):
            wild_logs(table.server, (x, FEET, 0), (x, FEET, 0))
            await trio.sleep(0.2)
        await table.fails("mc_dig", "protected", **at(3, FEET, 0))
        await table.fails("mc_act", "protected", mode="break", **at(3, FEET, 0))
        await table.fails("mc_act", "protected", mode="place", name="dirt", **at(2, FEET, 1))
        await table.ok("mc_dig", name="oak_log")
        assert [change.pos for change in table.server.block_log] == [(7, FEET, 0)]


async def test_a_bad_goal_names_the_argument(opened, autojump_clock):
    async with opened() as table:
        for arguments, named in [
            ({}, '"action"'),
            ({"action": "obtian"}, "did you mean obtain"),
            ({"action": "obtain"}, '"item"'),
            ({"action": "goto", "x": 1}, '"z"'),
            ({"action": "farm", "radius": 900}, '"radius"'),
        ]:
            assert named in (await table.fails("mc_goal", "bad-argument", **arguments))["why"]
        await table.fails("mc_task", "no-task", action="get", taskId="t-0")
        assert (await pursue(table, "farm"))["status"] == "done"
