"""Playing one scenario."""

from collections import Counter
from functools import partial

import attrs
import trio

from actors import (
    BlockPos,
    BodyError,
    Bot,
    ConnectionSettings,
    Progress,
    Reflexes,
    Settings,
    open_bot,
)
from actors.game import game_data
from actors.runtime import BUDGET_SECONDS, CALL_SECONDS, TICK, plain_failure
from actors.sim.scenarios import invariants
from actors.sim.scenarios.calls import FILLER, KIT, Caller
from actors.sim.scenarios.clock import run_virtually
from actors.sim.scenarios.invariants import require
from actors.sim.scenarios.script import LAGS, Call, Scenario, Upset
from actors.sim.server import Rule, Server, open_server, trace_digest
from actors.sim.server.terrain import SeededTerrain

_NAME = "Scenario"
_VIEW = 2
_SETTLING_SECONDS = 4.0
_RACES = (Rule.MOVED_WRONGLY, Rule.GRAZED, Rule.PLACE, Rule.DIG, Rule.DIG_TIME, Rule.REACH)
"""What any client can be caught at when the world changed and the news was still on its way."""


@attrs.frozen
class Record:
    trace: str
    """A digest of every packet and its tick."""
    ticks: int
    outcomes: Counter[str]


def play(scenario: Scenario) -> Record:
    """Raises `Broken` naming the first invariant that fails."""
    with plain_failure():
        return run_virtually(lambda: _play(scenario), seed=scenario.seed)


async def _play(scenario: Scenario) -> Record:
    config = attrs.evolve(scenario.config, view_distance=_VIEW, trace=True, difficulty="normal")
    connection = ConnectionSettings(view_distance=_VIEW, thorough=True)
    settings = Settings(_NAME, connection, reflexes=Reflexes(enabled=scenario.reflexes))
    async with open_server(config, SeededTerrain(game_data(config.version), config.seed)) as server:
        server.faults.lag = scenario.lag
        async with open_bot(settings=settings, dial=server.dial) as bot:
            await trio.sleep(1)
            offline = invariants.living_tasks()
            run = _ScenarioRun(bot, server)
            await run.run(scenario.events)
            await bot.disconnect()
            await trio.sleep(_SETTLING_SECONDS)
            left = invariants.living_tasks() - offline
            require(not left, f"tasks outlive the connection: {left}")
        return Record(trace_digest(server.trace or ()), server.tick, run.outcomes)


class _ScenarioRun:
    def __init__(self, bot: Bot, server: Server) -> None:
        self._bot = bot
        self._server = server
        self._acting: list[Progress] = []
        self._begun = 0
        self._upset_ticks: list[int] = []
        self._refused_ticks: list[int] = []
        self.outcomes = Counter[str]()

    async def run(self, events: tuple[Call | Upset, ...]) -> None:
        bot, server = self._bot, self._server
        async with trio.open_nursery() as watching:
            watching.start_soon(self._watch_lease)
            async with trio.open_nursery() as calls:
                for event in events:
                    await self._join()
                    if isinstance(event, Upset):
                        await self._upset(event)
                        continue
                    ended = trio.Event()
                    calls.start_soon(self._call, event, ended)
                    with trio.move_on_after(
                        CALL_SECONDS if event.next_after is None else event.next_after
                    ):
                        await ended.wait()
            watching.cancel_scope.cancel()
        bot.reflexes = Reflexes(enabled=False)
        for mob in server.mobs:
            mob.hurt(1000)
        await trio.sleep(_SETTLING_SECONDS)
        await self._join()
        await trio.sleep(_SETTLING_SECONDS)
        require(bot.doing is None, f"{bot.doing} still holds the body")
        require(not bot.connection.undecoded, f"unreadable: {bot.connection.undecoded}")
        invariants.check_mirror(bot, server, server.players[_NAME])
        for violation in server.violations:
            raced = any(0 <= violation.tick - tick <= 30 for tick in self._upset_ticks)
            # The game's client, too, steps into a block that it dug until it hears the refusal.
            stepped_in = violation.rule is Rule.MOVED_WRONGLY and any(
                0 <= violation.tick - tick <= 30 for tick in self._refused_ticks
            )
            excused = stepped_in or (raced and violation.rule in _RACES)
            require(excused, f"the server objected: {violation}")

    async def _join(self) -> None:
        while not (self._bot.connection.online and _NAME in self._server.players):
            await trio.sleep(1)
            await self._bot.connect("simulator")
        player = self._server.players[_NAME]
        if player.alive and not any(player.slots):
            for name, count in (KIT | FILLER).items():
                player.give(name, count)
            # What arrives during a call is a gain of that call's.
            await trio.sleep(0.5 + 2 * self._server.faults.lag)

    async def _watch_lease(self) -> None:
        """With one holder at a time, only the oldest call still running can be getting anywhere."""
        while True:
            await trio.sleep(TICK)
            waiting = self._acting[1:]
            busy = [p for p in waiting if p.dug or p.placed or p.tossed or p.replans]
            require(not busy, "two calls hold the body at once")

    async def _call(self, call: Call, ended: trio.Event) -> None:
        bot, server = self._bot, self._server
        player, progress = server.players.get(_NAME), Progress()
        if player is None:
            ended.set()
            return
        caller = Caller(
            bot, server, player, call, player.position.cell.offset(*call.offset), progress
        )
        started, changes = trio.current_time(), len(server.block_log)
        self._begun += 1
        self._acting += [progress] if call.action != "say" else []
        outcome = "cancelled"
        with trio.move_on_after(BUDGET_SECONDS if call.cancel_after is None else call.cancel_after):
            try:
                await caller.make()
                outcome = "confirmed"
            except BodyError as error:
                outcome = error.reason
        self._acting = [other for other in self._acting if other is not progress]
        self.outcomes[outcome] += 1
        took = trio.current_time() - started
        require(took <= CALL_SECONDS, f"{call.action} took {took:.1f} s")
        invariants.check_changes(server, player, progress, changes)
        if outcome == "cancelled" and not self._acting:
            begun, lag = self._begun, server.faults.lag
            await trio.sleep(2 * TICK + lag + 0.001)
            alone = begun == self._begun and lag == server.faults.lag and bot.connection.online
            if (
                alone
                and bot.doing is None
                and server.players.get(_NAME) is player
                and not self._lately_upset()
            ):
                invariants.check_let_go(bot, player)
        ended.set()

    def _refuses_dig(self, from_x: int, cell: BlockPos) -> bool:
        if cell.x >= from_x:
            self._refused_ticks.append(self._server.tick)
        return cell.x >= from_x

    def _lately_upset(self) -> bool:
        return bool(self._upset_ticks) and self._server.tick - self._upset_ticks[-1] <= 30

    async def _upset(self, upset: Upset) -> None:
        server = self._server
        player = server.players[_NAME]
        cell = player.position.cell.offset(*upset.offset)
        self._upset_ticks.append(server.tick)
        match upset.kind:
            case "cut":
                player.cut()
            case "kick":
                player.kick("enough")
            case "leave":
                await self._bot.disconnect()
            case "kill":
                player.kill()
            case "teleport":
                player.teleport(server.spawn_point)
            case "edit" if not any(cell == part for part in player.box.grown(0.3, 0, 0.3).cells()):
                server.set_block(cell, ("air", "stone", "oak_fence")[upset.pick % 3])
            case "protect":
                server.faults.refuse_digs = partial(self._refuses_dig, cell.x)
                server.faults.refuse_places = lambda at: at.x >= cell.x
            case "zombie":
                server.summon("zombie", player.position)
            case "flood":
                for part in player.box.cells():
                    server.set_block(part, "water")
            case "lag":
                server.faults.lag = LAGS[upset.pick % len(LAGS)]
        await trio.sleep(0.7)
