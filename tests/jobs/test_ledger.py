"""tasks.json: other people's, broken ones, and two processes at once."""

import json

import pytest
import trio

from actors.jobs import file
from actors.jobs.kinds.goto import GotoJob
from actors.jobs.ledger import KEPT_JOBS, Ledger
from actors.jobs.record import JobStatus
from actors.jobs.venue import Venue
from tests.gateway.table import FEET, at
from tests.jobs.working import achieve, follow, ledger_path, stored
from tests.support.needs import shared
from tests.support.playing import wild_logs

ROW = {"taskId": "t-1", "status": "paused"}


def new_task():
    return GotoJob((0, 0, 0)).new_record(Venue("sim:25565", "Tester", "overworld"))


def plant(workspace, content):
    path = ledger_path(workspace)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def sample():
    [path] = shared("contract/samples/workspace").rglob("tasks.json")
    return json.loads(path.read_text(encoding="utf-8"))


async def test_the_sample_opens_whole_waits_and_survives_a_rewrite(
    opened, autojump_clock, tmp_path
):
    document = sample() | {"future": [1]}
    document["tasks"][1]["future"] = {"key": "值"}
    plant(tmp_path, document)
    async with opened() as table:
        listed = await table.ok("mc_task", all=True)
        assert [(t["status"], t["progress"]["done"]) for t in listed["tasks"]] == [
            ("blocked", 0),
            ("paused", 5),
            ("done", 4),
        ]
        assert "No clay in range." in listed["text"]
        job = await achieve(table, "goto", **at(3, FEET, 0))
        assert job["taskId"].endswith("-04") and not table.server.block_log
    after = stored(tmp_path)
    assert after | {"tasks": after["tasks"][:3]} == document | {"seq": 4}


async def test_the_samples_tasks_go_on_when_asked(opened, autojump_clock, tmp_path):
    _, logs, clay = (task["taskId"] for task in sample()["tasks"])
    plant(tmp_path, sample())
    async with opened() as table:
        await table.give(diamond_axe=1, diamond_shovel=1)
        await table.fill((2, FEET, 0), (2, FEET, 1), "clay")
        wild_logs(table.server, (-2, FEET, -6), (-2, FEET, 5))
        await trio.sleep(0.2)
        await table.fails("mc_task", "no-target", action="run", taskId=clay)
        job = await follow(table, await table.ok("mc_task", action="resume", taskId=clay))
        assert job["status"] == "done" and table.player.count("clay_ball") == 8
        for _ in range(3):
            result = await table.ok("mc_task", action="run", taskId=logs)
        assert "Do replant yourself" in result["text"] and table.player.count("oak_log") == 12


@pytest.mark.parametrize(
    "content",
    [
        b'{"version": 1, "tasks": [{"taskId": "t-',
        b"\x80\x81\xff",
        [],
        {"tasks": 3},
        {"tasks": [ROW, ROW]},
        {"tasks": [ROW | {"status": "asleep"}]},
        {"tasks": [ROW | {"progress": {"done": "half"}}]},
        {"tasks": [ROW | {"meta": {"memo": []}}]},
    ],
)
async def test_a_corrupt_ledger_is_set_aside_and_reported(autojump_clock, tmp_path, content):
    path, reports = plant(tmp_path, content), []
    ledger, original = Ledger(path, reports.append), path.read_bytes()
    await ledger.add(new_task())
    path.write_bytes(original)
    await ledger.sync()
    asides = sorted(path.parent.glob("tasks.json.corrupt-*"))
    assert [aside.read_bytes() for aside in asides] == [original] * 2
    assert all(aside.name in report for aside, report in zip(asides, reports, strict=True))
    assert len(stored(tmp_path)["tasks"]) == 1


async def test_the_model_hears_of_a_corrupt_ledger(opened, autojump_clock, tmp_path):
    plant(tmp_path, b"{broken")
    async with opened(join=False) as table:
        result = await table.ok("mc_task")
        assert "set aside as tasks.json.corrupt-" in result["notes"][0]
        assert "not valid JSON" in result["wakeups"]


async def test_a_later_releases_ledger_is_left_alone(opened, autojump_clock, tmp_path):
    path = plant(tmp_path, {"version": 2, "jobs": {}})
    async with opened() as table:
        await achieve(table, "goto", **at(3, FEET, 0))
        assert "not being saved" in (await table.ok("mc_task"))["notes"][0]
    assert json.loads(path.read_text()) == {"version": 2, "jobs": {}}


async def test_two_ledgers_on_one_file_lose_nothing(autojump_clock, tmp_path):
    one, other = (Ledger(ledger_path(tmp_path), pytest.fail) for _ in range(2))
    mine, theirs = new_task(), new_task()
    await one.add(mine)
    await other.add(theirs)
    assert mine.id != theirs.id and not await one.claim(theirs)
    mine.phase = "walking"
    other.find(mine.id).note("hurry")
    for ledger in (other, one, other):
        await ledger.sync()
    seen = file.row_of(other.find(mine.id))
    assert seen == file.row_of(mine) and (seen["phase"], seen["history"][-1]["text"]) == (
        "walking",
        "hurry",
    )
    other.find(mine.id).become(JobStatus.CANCELLED)
    mine.become(JobStatus.RUNNING)
    for ledger in (other, one):
        await ledger.sync()
    assert mine.status is JobStatus.CANCELLED


async def test_pruning_spares_live_tasks(autojump_clock, tmp_path):
    ledger, live = Ledger(ledger_path(tmp_path), pytest.fail), new_task()
    await ledger.add(live)
    for _ in range(KEPT_JOBS + 3):
        await ledger.add(task := new_task())
        task.become(JobStatus.DONE)
    assert len(stored(tmp_path)["tasks"]) == KEPT_JOBS and live in ledger.records


async def test_it_is_written_about_once_a_second(opened, autojump_clock, tmp_path, monkeypatch):
    writes, write = [], file.write_json
    monkeypatch.setattr(file, "write_json", lambda *given: (writes.append(1), write(*given)))
    async with opened() as table:
        await table.ok("mc_goal", action="goto", **at(300, FEET, 0))
        assert 9 <= len(writes) <= 13
        await table.ok("mc_goal", action="stop")
        await trio.sleep(2)
        writes.clear()
        await trio.sleep(5)
        assert not writes
        assert not list(ledger_path(tmp_path).parent.glob(".job-*"))


async def test_a_job_runs_in_one_process_and_the_other_can_cancel_it(opened, autojump_clock):
    async with opened() as first, opened() as second:
        job = await first.ok("mc_goal", action="goto", waitSec=0, **at(300, FEET, 0))
        await trio.sleep(4)
        assert first.player.position.x > 10 > 1 > second.player.position.x
        seen = await second.ok("mc_task", action="get")
        assert seen["progress"]["done"] > 5 and "another process" in seen["text"]
        await second.ok("mc_task", action="cancel")
        await trio.sleep(2)
        assert (await first.ok("mc_status"))["doing"] is None
        assert (await first.ok("mc_task", action="get", taskId=job["taskId"]))[
            "status"
        ] == "cancelled"


@pytest.mark.parametrize("key", ["server", "player", "dimension"])
async def test_a_job_runs_only_where_it_was_started(opened, autojump_clock, tmp_path, key):
    task = file.row_of(new_task()) | {"taskId": "t-1", "params": {"point": [9, FEET, 0]}}
    elsewhere = json.loads(json.dumps(task)) | {"taskId": "t-0", "params": {"point": [0, FEET, 9]}}
    elsewhere["meta"]["home"][key] = "other"
    plant(tmp_path, {"tasks": [elsewhere, task]})
    async with opened() as table:
        await trio.sleep(8)
        assert table.player.position.cell == (9, FEET, 0)
        refusal = await table.fails("mc_task", "elsewhere", action="resume", taskId="t-0")
        assert "other" in refusal["why"]
