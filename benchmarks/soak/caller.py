"""Making calls as a model would, and judging each answer."""

import math
from contextlib import asynccontextmanager

import attrs
import trio

from actors.runtime import CALL_SECONDS, plain_failure
from benchmarks.soak.findings import Check
from gateway.transports.server import fields_of

STALL_SECONDS = 120
"""Longer than any smelt or search that the soak asks for."""
LONGEST_JOB = 20 * 60
LIVE = ("running", "waiting", "paused")
_CONNECT_SECONDS = 60
_HUNG_SECONDS = 30
_NEWS_SECONDS = 2.0
"""How long the server's word may take to reach us."""


@attrs.define
class Witness:
    """Watches the server for as long as an errand lasts."""

    held_at: float = -math.inf
    unfinished_at: float = attrs.Factory(trio.current_time)
    """When the work was last known not to have ended."""


class Caller:
    def __init__(self, host, stage, findings):
        self._host, self._stage, self._findings = host, stage, findings

    async def call(self, tool, /, **arguments):
        """The result, having checked what every call promises."""
        findings, started = self._findings, trio.current_time()
        budget = max(CALL_SECONDS, arguments.get("waitSec", 0) + 1)
        budget = _CONNECT_SECONDS if tool == "mc_connect" else budget
        result = {"outcome": "unknown", "reason": "no answer"}
        with trio.move_on_after(budget + _HUNG_SECONDS):
            result = fields_of(await self._host.client.call_tool(tool, arguments))
        took = trio.current_time() - started
        findings.calls[tool] += 1
        findings.least_margin = min(findings.least_margin, budget - took)
        findings.require(took <= budget, Check.BUDGET, f"{tool} {arguments} took {took:.1f} s")
        crashed = result.get("reason") == "crashed"
        findings.require(not crashed, Check.CRASH, f"{tool} {arguments}: {result.get('why')}")
        return result

    async def run(self, name, errand, cancel_after=math.inf, patience=math.inf):
        """Make the call, hanging up after `cancel_after`; follow its job, for `patience`.

        Returns a word for how it ended.
        """
        findings, server = self._findings, self._stage.server
        findings.note(f"{name} {errand.arguments}")
        result, changes = {"status": "hung up"}, len(server.block_log)
        async with self._witnessed(errand) as witness:
            with trio.move_on_after(cancel_after):
                result = await self.call(errand.tool, **errand.arguments)
            self._check_changes(result, changes)
            if result.get("taskId") and result["status"] in LIVE:
                result = await self._follow(result, witness, trio.current_time() + patience)
        if result.get("outcome") == "confirmed":
            self._judge(errand, witness, result)
        if result.get("status") == "blocked":
            await self.call("mc_task", action="cancel", taskId=result["taskId"])
        ending = result.get("reason") or result.get("outcome") or result.get("status", "answered")
        findings.endings[name, ending] += 1
        findings.note(f"  {name} {ending}: {result.get('why') or result.get('text', '')[:150]!r}")
        return ending

    @asynccontextmanager
    async def _witnessed(self, errand):
        witness = Witness()

        def look():
            if errand.holds and errand.holds():
                witness.held_at = trio.current_time()

        with plain_failure():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._stage.server.ticked.until, look)
                yield witness
                look()
                nursery.cancel_scope.cancel()

    def _judge(self, errand, witness, result):
        held = not errand.holds or witness.held_at >= witness.unfinished_at - _NEWS_SECONDS
        agreed = not errand.agrees or errand.agrees(result)
        self._findings.judged += 1
        self._findings.require(
            held and agreed and (errand.holds or errand.agrees),
            Check.FALSE_SUCCESS,
            f"{errand.tool} {errand.arguments} answered {result}",
        )

    def _check_changes(self, result, since):
        """A call lists each block that it changed; a job only counts them."""
        server = self._stage.server
        block = server.game.blocks.of_state
        for verb, side in (("dug", "old"), ("placed", "new")):
            if isinstance(listed := result.get("changes", {}).get(verb), list):
                log = server.block_log[since:]
                done = {f"{block(getattr(change, side)).name} at {change.pos}" for change in log}
                false = set(listed) - done
                self._findings.require(not false, Check.FALSE_SUCCESS, f"never {verb}: {false}")

    async def _follow(self, job, witness, give_up_at):
        began, task_id, pulse = trio.current_time(), job["taskId"], Pulse(self._stage)
        while job.get("status") in LIVE:
            witness.unfinished_at = now = trio.current_time()
            idle = pulse.still_for(job.get("progress", {}).get("done"))
            stalled = idle > STALL_SECONDS or now > began + LONGEST_JOB
            self._findings.require(
                not stalled,
                Check.STALL,
                f"{job.get('text')}; still for {idle:.0f} of {now - began:.0f} s",
            )
            if stalled or now >= give_up_at:
                return await self.call("mc_task", action="cancel", taskId=task_id)
            wait = min(self._stage.rng.choice((2, 5, 15)), give_up_at - now)
            job = await self.call("mc_task", action="get", taskId=task_id, waitSec=wait)
            await trio.sleep(0.1)
        return job


class Pulse:
    """Whether anything new happens to the player. Pacing to and fro is nothing new."""

    def __init__(self, stage):
        self._stage, self._seen, self._since = stage, set(), trio.current_time()

    def still_for(self, also=None):
        player, server = self._stage.player, self._stage.server
        place = tuple(axis // 4 for axis in player.position.cell)
        carried = tuple(stack and (stack.name, stack.count) for stack in player.slots)
        blows = sum(hurt.attacker == player.name for hurt in server.damage_log)
        signs = {place, carried, ("blocks", len(server.block_log)), ("blows", blows), also}
        if not signs <= self._seen or not self._stage.online:
            self._since = trio.current_time()
        self._seen |= signs
        return trio.current_time() - self._since
