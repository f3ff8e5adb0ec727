"""A slice of the soak, and each of its checks made to fail."""

import logging
import random
from contextlib import asynccontextmanager

import attrs
import numpy as np
import pytest
import trio

from actors import game_data
from actors.jobs.scheduler import Scheduler
from actors.runtime import Priority
from actors.sim.server import Rule, ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from actors.skills.travel import goto
from benchmarks.soak import caller, director, errands, hosts, memory
from benchmarks.soak.findings import Check, Findings
from benchmarks.soak.stage import Stage
from tests.support.playing import virtual

pytestmark = pytest.mark.slow


@asynccontextmanager
async def directing(folder):
    config = ServerConfig(view_distance=2, spawn=(0, 64, 0))
    async with (
        open_server(config, FlatTerrain(game_data(config.version), 63)) as server,
        hosts.embedded(server, folder) as host,
    ):
        soak = director.Director(host, Stage(server, random.Random(1)), Findings())
        await soak.caller.call("mc_connect", **host.address)
        yield soak


async def failed_by(soak, make):
    soak.findings.failures.clear()
    errand = make(soak.stage)
    await soak.stage.settle()
    await soak.caller.run(make.__name__, errand)
    soak.collect()
    return soak.findings.failed_checks


async def forever(*_, **__):
    await trio.sleep_forever()


@virtual
async def test_a_few_game_minutes_break_nothing():
    findings = await director.soak(hosts.embedded, 120, seed=3, samples=0, upset_every=20)
    assert not findings.failures
    assert findings.judged >= 5 and len(findings.upsets) >= 2


@pytest.mark.parametrize("name", ["obtain", "build", "goto", "explore", "hunt", "store", "sleep"])
@virtual
async def test_a_goal_that_only_says_it_is_done_is_caught(monkeypatch, tmp_path, name):
    async def boast(self, shift):
        shift.result["found"] = {"x": 0, "y": 70, "z": 0}
        return "explored around 0,64,0"

    monkeypatch.setattr(f"actors.jobs.kinds.{name}.{name.title()}Job.run", boast)
    async with directing(tmp_path) as soak:
        soak.stage.server.sky.set_time(14000)
        assert await failed_by(soak, getattr(errands, name)) == {Check.FALSE_SUCCESS}


@virtual
async def test_a_crash_is_caught_in_the_answer_and_in_the_log(monkeypatch, tmp_path):
    async with directing(tmp_path) as soak:
        logging.getLogger("actors").error("on purpose")
        assert await failed_by(soak, errands.say) == {Check.CRASH}
        monkeypatch.setattr(goto, "walk_to", None)
        assert await failed_by(soak, errands.move) == {Check.CRASH}
        assert len(soak.findings.failures) == 2


@virtual
async def test_a_late_answer_and_an_objection_are_caught(monkeypatch, tmp_path):
    async with directing(tmp_path) as soak:
        soak.stage.player.violate(Rule.REACH, "on purpose")
        assert await failed_by(soak, errands.say) == {Check.OBJECTION}
        monkeypatch.setattr("gateway.calls.actor.Gateway.call", forever)
        monkeypatch.setattr(caller, "_HUNG_SECONDS", 1)
        assert await failed_by(soak, errands.say) == {Check.BUDGET}


@virtual
async def test_a_job_that_gets_nowhere_is_caught(monkeypatch, tmp_path):
    monkeypatch.setattr(caller, "STALL_SECONDS", 5)
    monkeypatch.setattr(goto, "walk_to", forever)
    async with directing(tmp_path) as soak:
        assert await failed_by(soak, errands.goto) == {Check.STALL}


@virtual
async def test_a_holder_that_never_lets_go_is_caught(monkeypatch, tmp_path):
    async def hog(self):
        async with self._bot.body_lock.take(Priority.EMERGENCY, "hogging"):
            await trio.sleep_forever()

    monkeypatch.setattr(caller, "STALL_SECONDS", 5)
    monkeypatch.setattr(Scheduler, "_keep_saved", hog)
    async with directing(tmp_path) as soak:
        with trio.move_on_after(35):
            await soak.watch()
        assert soak.findings.failed_checks == {Check.LEASE}


@pytest.mark.parametrize(
    ("megabytes", "tasks", "failed"),
    [
        ((10, 30, 31, 29, 31, 30, 31, 30), (9, 9, 20, 9, 9, 9, 9, 20), set()),
        ((10, 30, 31, 32, 33, 34, 35, 36), (9,) * 8, {Check.MEMORY}),
        ((30,) * 8, range(9, 25, 2), {Check.PILE}),
        ((30,) * 3, (9,) * 3, {Check.MEMORY}),
    ],
)
@virtual
async def test_steady_growth_fails_but_warming_up_and_noise_do_not(megabytes, tasks, failed):
    pairs = enumerate(zip(megabytes, tasks, strict=True), 1)
    samples = [memory.Sample(600 * n, {"heap": size}, {"tasks": t}) for n, (size, t) in pairs]
    memory.judge(findings := Findings(samples=samples), {"heap": 3})
    assert findings.failed_checks == failed


@virtual
async def test_growth_during_one_long_job_is_caught(monkeypatch, tmp_path):
    def measure():
        return {"level": 100, "growing": max(soak.findings.seconds, 20)}, {}

    async def long_round(*_):
        await trio.sleep(40)

    monkeypatch.setattr(errands, "PICTURES", ())
    monkeypatch.setattr(director.Director, "_round", long_round)
    async with directing(tmp_path) as soak:
        allowances = {"level": 3, "growing": 3}
        soak.host = attrs.evolve(
            soak.host, measure=measure, allowances=allowances, quick_to_measure=True
        )
        await soak.run(40, samples=24, upset_every=1e9)
        ((check, text),) = soak.findings.failures
        assert check == Check.MEMORY and text.startswith("growing rose")


@virtual
async def test_a_leak_is_laid_at_the_right_door():
    async with open_server(ServerConfig(), FlatTerrain(game_data("1.21.11"))) as server:
        before = memory.heap(server)
        server.leak, ours = np.ones(9_000_000, np.uint8), [np.ones(5_000_000, np.uint8)[:1]]
        after = memory.heap(server)
        growth = [after[name] - before[name] for name in (memory.OURS, memory.SIMULATORS)]
        assert ours and growth == pytest.approx((5, 9), abs=0.5)
