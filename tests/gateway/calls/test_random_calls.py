"""Whatever a client calls, and whenever: every call ends in time with a true answer.

`MCBODY_CALL_SEEDS=100-150` plays other seeds. A failure's captured output lists its calls.
"""

import logging
import os
from collections import Counter
from random import Random

import jsonschema
import pytest
import trio

from actors import Bot
from actors.hands.evidence import BlockEvidence
from actors.runtime import TICK
from actors.sim.scenarios import run_virtually
from actors.sim.scenarios.invariants import check_mirror
from actors.sim.server import Profile
from tests.gateway.calls.claims import Answered, Evidence, Moment
from tests.gateway.calls.random_calls import RandomCalls, furnish
from tests.gateway.table import FEET, GROUND, HOST, NAME, at, open_table

FIRST, _, LAST = os.environ.get("MCBODY_CALL_SEEDS", "0-2").partition("-")
CALLS = 24
VERSIONS = ("1.21.11", "1.20.1", "26.3", "1.21.4")
LAGS = (0.0, 0.05, 0.15, 0.3)
LONGEST_STALL = 5.0
ROUND_TRIP_TICKS = round(2 * max(LAGS) / TICK) + 2


class Run:
    """One seed's calls, with the server's view of us at each tick."""

    def __init__(self, table, seed):
        self.table, self.server, self.random = table, table.server, Random(seed)
        self.moments, self.answered, self.stalled_ticks = [], [], set()

    async def play(self, script):
        furnish(self.server, self.table.player)
        await trio.sleep(1)
        async with trio.open_nursery() as watching:
            self._watch()
            watching.start_soon(self.server.ticked.until, self._watch)
            async with trio.open_nursery() as calls:
                await script(self, calls)
            self.server.faults.lag = 0.0
            await self.rejoin()
            await self.table.ok("mc_auto", action="off")
            await self.table.ok("mc_goal", action="stop")
            await trio.sleep(4)
            watching.cancel_scope.cancel()

    def _oldest_news(self, tick):
        """The first tick of which we may not have heard by this one."""
        oldest = tick - ROUND_TRIP_TICKS
        while held_back := self.stalled_ticks.intersection(range(oldest, tick)):
            tick = min(held_back)
            oldest = tick - ROUND_TRIP_TICKS
        return oldest

    def _watch(self):
        if self.server.faults.stall:
            self.stalled_ticks.add(self.server.tick)
        if player := self.server.players.get(NAME):
            self.moments.append(Moment.of(self.server, player))

    async def rejoin(self):
        while not (
            self.table.gateway.session.bot.connection.online and NAME in self.server.players
        ):
            await trio.sleep(1)
            await self.table.call("mc_connect", host=HOST)

    async def call(self, tool, arguments, ended=None):
        started = self.server.tick
        print(f"{started}: {tool} {arguments!s:.300}")
        result = await self.table.call(tool, **arguments)  # Which checks the time and the form.
        print(f"{self.server.tick}: {tool} of {started} -> {result!s:.700}")
        answer = Answered(tool, arguments, result, self._oldest_news(started), self.server.tick)
        self.answered.append(answer)
        if ended is not None:
            ended.set()

    async def disturb(self):
        faults, random = self.server.faults, self.random
        [mishap] = random.choices([None, "lag", "stall", "cut"], [14, 4, 2, 1])
        if mishap == "lag":
            faults.lag = random.choice(LAGS)
        if mishap:
            print(f"{self.server.tick}: {mishap}, with lag {faults.lag}")
        if mishap == "stall":
            faults.stall = True
            await trio.sleep(random.uniform(0.5, LONGEST_STALL))
            faults.stall = False
        if mishap == "cut" and NAME in self.server.players:
            self.table.player.cut()

    def judge(self):
        for call in self.answered:
            assert '"crashed"' not in call.result.block, call
            for claim, is_so in Evidence(self.server, self.moments, call).claims():
                assert is_so, f"untrue: {claim}, in {call}"
        assert not self.server.violations
        check_mirror(self.table.gateway.session.bot, self.server, self.table.player)


async def random_script(run, nursery):
    tools = (await run.table.client.list_tools()).tools
    calls = RandomCalls(run.random, tools, run.server, lambda: run.moments[-1].position.cell)
    for _ in range(CALLS):
        await run.rejoin()
        tool, arguments = calls.draw()
        jsonschema.Draft202012Validator(calls.schemas[tool]).validate(arguments)
        nursery.start_soon(run.call, tool, arguments, ended := trio.Event())
        with trio.move_on_after(run.random.uniform(0, 1.5)):
            await ended.wait()
        await run.disturb()
        if run.random.random() < 0.6:  # Otherwise the next call overlaps it.
            await ended.wait()


def play(folder, seed, script):
    world = {"seed": seed, "version": VERSIONS[seed % 4], "profile": list(Profile)[seed % 3]}

    async def main():
        async with open_table(folder, world=world) as table:
            run = Run(table, seed)
            await run.play(script)
            run.judge()
        return run

    return run_virtually(main, seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_overlapping_calls_on_a_bad_link_end_in_time_and_tell_the_truth(tmp_path, caplog, seed):
    run = play(tmp_path, seed, random_script)
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    reasons = Counter(call.result.get("reason") for call in run.answered)
    assert reasons["bad-argument"] < CALLS / 2, "most calls must get as far as the world"


async def _at_once(*_, **__):
    return True


async def _crash(*_, **__):
    raise KeyError("on purpose")


@pytest.mark.parametrize(
    ("owner", "method", "sabotage", "tool", "arguments", "complaint"),
    [
        (Bot, "walk_to", _at_once, "mc_move", at(0, FEET, -2), "untrue: arrived"),
        (Bot, "walk_to", _crash, "mc_move", at(0, FEET, -2), "crashed"),
        (BlockEvidence, "took_effect", _at_once, "mc_act", at(1, GROUND, 0), "untrue: dug"),
    ],
)
def test_a_sabotaged_client_is_caught(
    tmp_path, monkeypatch, owner, method, sabotage, tool, arguments, complaint
):
    async def script(run, _):
        run.server.faults.refuse_digs = lambda _: True
        await run.call(tool, arguments | {"mode": "break" if tool == "mc_act" else "walk"})

    monkeypatch.setattr(owner, method, sabotage)
    with pytest.raises(AssertionError, match=complaint):
        play(tmp_path, 0, script)
