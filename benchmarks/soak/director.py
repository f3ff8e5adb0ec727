"""One soak, from joining to the verdict."""

import math
import random
import tempfile
import traceback
from pathlib import Path

import trio

from actors import BodyError, ConnectionSettings, Reflexes, Settings, game_data, open_bot
from actors.runtime import plain_failure
from actors.sim.server import Difficulty, ServerConfig, open_server
from actors.sim.server.terrain import SeededTerrain
from benchmarks.soak import caller, errands, memory
from benchmarks.soak.findings import Check, Findings
from benchmarks.soak.hosts import VIEW_DISTANCE
from benchmarks.soak.stage import KIT, UPSETS, Stage

MOST_IN_LEDGER = 24 + 2
"""Those that have ended, and ours."""
_WATCH_SECONDS = 10
_SAMPLE_SECONDS = 2


async def soak(
    open_host, seconds, seed, *, samples=24, upset_every=45, verbose=False, profile="vanilla"
):
    """With no `samples`, memory goes unmeasured."""
    config = ServerConfig(
        seed=seed, view_distance=VIEW_DISTANCE, difficulty=Difficulty.NORMAL, profile=profile
    )
    with tempfile.TemporaryDirectory(prefix="mcbody-soak-") as folder:
        async with (
            open_server(config, SeededTerrain(game_data(config.version), seed)) as server,
            open_host(server, Path(folder)) as host,
        ):
            director = Director(host, Stage(server, random.Random(seed)), Findings(verbose))
            await director.run(seconds, samples, upset_every)
            return director.findings


class Director:
    def __init__(self, host, stage, findings):
        self.host, self.stage, self.findings = host, stage, findings
        self.caller = caller.Caller(host, stage, findings)
        self._objections = 0

    async def run(self, seconds, samples, upset_every):
        findings, goals = self.findings, []
        while not self.stage.online:
            await self._join()
        for picture in errands.PICTURES:  # Their code is loaded on first use.
            while await self.caller.run("picture", picture) == "compiling":  # noqa: ASYNC110
                await trio.sleep(_WATCH_SECONDS)
        findings.started = trio.current_time()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._upset, upset_every)
            nursery.start_soon(self.watch)
            if samples and self.host.quick_to_measure:
                nursery.start_soon(self._keep_sampling)
            while findings.seconds < seconds:
                await self.stage.server.ticked.until(lambda: self.stage.online)
                due = min(int(findings.seconds / seconds * (samples + 1)), samples)
                if len(findings.samples) < due:
                    self._sample()
                goals = goals or self.stage.rng.sample(errands.GOALS, len(errands.GOALS))
                try:
                    await self._round(goals.pop(), seconds - findings.seconds)
                except (LookupError, TypeError):  # An answer lacks what its tool promises.
                    findings.require(False, Check.CRASH, traceback.format_exc())
                    await trio.sleep(1)
            nursery.cancel_scope.cancel()
        self.collect()
        findings.deaths = self.stage.player.deaths
        if samples:
            memory.judge(findings, self.host.allowances)

    async def _round(self, goal, seconds_left):
        rng = self.stage.rng
        if not self.stage.player.count("stone_sword") and rng.random() < 0.8:
            self.stage.supply(**KIT)
        for _ in range(rng.randrange(4)):
            await self._errand(rng.choice(errands.CALLS), seconds_left)
        pursue = self._with_friend if goal is errands.deliver else self._errand
        with plain_failure():
            async with trio.open_nursery() as nursery:
                if rng.random() < 0.4:
                    nursery.start_soon(self._interrupt, rng.uniform(1, 12))
                await pursue(goal, seconds_left)
        await self.stop()

    async def _interrupt(self, delay):
        await trio.sleep(delay)
        await self._errand(self.stage.rng.choice(errands.INTERRUPTIONS), 0)

    async def _errand(self, make, seconds_left):
        rng, errand = self.stage.rng, make(self.stage)
        await self.stage.settle()
        cancel_after = rng.uniform(0, 3) if rng.random() < 0.1 else math.inf
        patience = rng.uniform(0, 20) if rng.random() < 0.15 else seconds_left
        await self.caller.run(make.__name__.rstrip("_"), errand, cancel_after, patience)

    async def _with_friend(self, goal, seconds_left):
        connection = ConnectionSettings(view_distance=2)
        settings = Settings(errands.FRIEND, connection, reflexes=Reflexes(enabled=False))
        async with open_bot(settings=settings, dial=self.stage.server.dial) as friend:
            try:
                await friend.connect("simulator")
            except BodyError as error:
                self.findings.endings["deliver", f"nobody came ({error.reason})"] += 1
            else:
                await self._errand(goal, seconds_left)

    async def stop(self):
        """Afterwards no job is live or holds the body, and the ledger is pruned."""
        call, require = self.caller.call, self.findings.require
        await call("mc_goal", action="stop")
        ledger = await call("mc_task", action="list", all=True, limit=100)
        require(ledger["total"] <= MOST_IN_LEDGER, Check.PILE, f"{ledger['total']} in the ledger")
        doing = await self._doing()
        for job in ledger["tasks"]:
            require(job["status"] not in caller.LIVE, Check.PILE, f"not stopped: {job}")
            require(job["goal"] != doing, Check.LEASE, f"{doing} holds the body after its end")
            if job["status"] == "blocked":
                await call("mc_task", action="forget", taskId=job["taskId"])

    async def _doing(self):
        return (await self.caller.call("mc_diag")).get("scheduler", {}).get("doing")

    async def _join(self):
        result = await self.caller.call("mc_connect", **self.host.address)
        self.findings.note(f"mc_connect: {result.get('why', 'joined')}")
        await trio.sleep(1)

    async def _upset(self, every):
        while True:
            await trio.sleep(self.stage.rng.expovariate(1 / every))
            kind = self.stage.rng.choice(UPSETS)
            self.findings.upsets[kind] += 1
            self.findings.note(f"! {kind}")
            await self.stage.upset(kind)
            self.findings.note(f"! over; lag {self.stage.server.faults.lag} s")

    async def watch(self):
        """Rejoins once mcbody has had its chance to, and looks for a holder that gets nowhere."""
        holder, pulse, away = None, None, 0
        while True:
            await trio.sleep(_WATCH_SECONDS)
            self.collect()
            away = away + 1 if self.stage.server.accepting and not self.stage.online else 0
            if away >= 2:
                await self._join()
            doing = await self._doing()
            if doing != holder or doing is None:
                holder, pulse = doing, caller.Pulse(self.stage)
            elif (idle := pulse.still_for()) > caller.STALL_SECONDS:
                self.findings.require(False, Check.LEASE, f"{doing}: still for {idle:.0f} s")
                holder = None

    def collect(self):
        complaints, violations = self.host.complaints(), self.stage.server.violations
        self.findings.require(not complaints, Check.CRASH, complaints)
        for violation in violations[self._objections :]:
            self.findings.require(False, Check.OBJECTION, str(violation))
        self._objections = len(violations)

    async def _keep_sampling(self):
        """One long job would leave its whole length unmeasured."""
        while True:
            await trio.sleep(_SAMPLE_SECONDS)
            self._sample()

    def _sample(self):
        """Only with every chunk in view sent, so that one sample is like another."""
        if self.stage.online and not self.stage.player.view.pending:
            sample = memory.Sample(self.findings.seconds, *self.host.measure())
            self.findings.samples.append(sample)
            self.findings.note(str(sample))
