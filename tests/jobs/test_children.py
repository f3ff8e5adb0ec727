"""A job made of other jobs, and one that changes dimension."""

import attrs
import pytest
import trio

from actors import Settings, Vec3, open_bot
from actors.jobs import api, file
from actors.jobs.kind import JobKind
from actors.jobs.kinds.goto import GotoJob
from actors.sim.server.terrain import FlatTerrain
from tests.support.playing import FEET, GROUND, playing, virtual


@attrs.define
class State:
    tries: int = 0


@attrs.frozen
class ThereAndBack(JobKind):
    name = "trip"
    state_type = State

    def __str__(self):
        return "there and back"

    async def run(self, job):
        job.state.tries += 1
        there = await job.child("out", GotoJob((12, FEET, 0)))
        back = await job.child("back", GotoJob((-12, FEET, 0)), "going back")
        return f"{there}, {back}, try {job.state.tries}"


@pytest.fixture(autouse=True)
def kinds(monkeypatch):
    monkeypatch.setattr(api, "KINDS", (*api.KINDS, ThereAndBack, Crossing))


@virtual
async def test_two_children_run_unattended_and_a_restart_repeats_neither(tmp_path):
    async with playing(view_distance=2) as game:
        settings, server = Settings("Alex", memory_dir=tmp_path), game.server
        async with open_bot("sim", settings=settings, dial=server.dial) as bot:
            job = await bot.jobs.start("trip", {})
            await server.ticked.until(lambda: server.players["Alex"].position.x > 10, 9)
            await server.ticked.until(lambda: server.players["Alex"].position.x < 4, 9)
            assert bot.jobs.current.phase == "going back: travelling"
        await trio.sleep(1)
        async with open_bot("sim", settings=settings, dial=server.dial) as bot:
            assert not await server.ticked.until(lambda: server.players["Alex"].position.x > 5, 9)
            job = await bot.jobs.get(job.id)
            assert job.confirmed
            assert job.remark == f"arrived at 12,{FEET},0, arrived at -12,{FEET},0, try 2"


@virtual
async def test_a_malformed_state_blocks_its_job_and_names_the_key():
    async with playing(view_distance=2) as game:
        jobs = game.bot.jobs
        first = await jobs.start("goto", {"point": (3, FEET, 0)})
        job = await jobs.start("trip", {})
        jobs._ledger.find(job.id).meta.state["tries"] = "many"
        await jobs.wait(first.id)
        job = await jobs.wait(job.id, 5)
        assert job.status == "blocked" and "tries" in job.error.why


@pytest.mark.parametrize(
    ("kind", "memo", "material"),
    [
        ("deliver", {"errand": {"origin": [1, 2, 3]}}, None),
        (
            "build",
            {"fetching": {"item": "dirt", "count": 2, "errand": {"origin": [1, 2, 3]}}},
            "dirt",
        ),
    ],
)
def test_the_obtaining_of_an_older_ledger_becomes_a_child(kind, memo, material):
    row = {"taskId": "t-1", "status": "running", "kind": kind, "meta": {"memo": memo}}
    record = file.record_of(row)
    assert record.meta.children["obtain"].meta.state == {"origin": [1, 2, 3]}
    assert record.meta.state == {"material": material}
    assert file.row_of(file.record_of(file.row_of(record))) == file.row_of(record)


@attrs.frozen
class Crossing(JobKind):
    """It walks in the overworld, waits to be sent below, and walks there."""

    name = "crossing"

    allowed: bool

    def __str__(self):
        return "cross"

    async def run(self, job):
        async def wait(body):
            await body.world.until(lambda: body.world.dimension == "the_nether", 30)

        await job.child("above", GotoJob((3, FEET, 0)))
        if job.world.dimension != "the_nether":
            await job.act(wait, may_change_dimension=self.allowed)
        return await job.child("below", GotoJob((15, FEET, 0)))


@pytest.mark.parametrize("allowed", [True, False])
@virtual
async def test_a_job_belongs_where_an_action_that_may_cross_has_taken_it(allowed):
    async with playing(view_distance=2) as game:
        server, jobs = game.server, game.bot.jobs
        nether = server.add_level(
            "the_nether", FlatTerrain(server.game, GROUND, min_y=0, height=256)
        )
        job = await jobs.start("crossing", {"allowed": allowed})
        await trio.sleep(3)
        server.change_level(game.player, nether, Vec3(0.5, FEET, 0.5), None)
        if not allowed:
            assert (await jobs.wait(job.id, 9)).status == "paused" and game.player.position.x < 1
            return
        await server.ticked.until(lambda: game.player.position.x > 4, 9)
        server.change_level(game.player, server.levels["overworld"], Vec3(0.5, FEET, 0.5), None)
        assert "in the_nether" in (await jobs.wait(job.id, 5)).remark
        server.change_level(game.player, nether, Vec3(4.5, FEET, 0.5), None)
        assert (await jobs.wait(job.id, 15)).confirmed and game.player.position.x > 13
