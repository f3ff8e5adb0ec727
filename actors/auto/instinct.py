"""The actor that notices an urge and takes the body for it."""

import logging
import math
from collections.abc import Callable, Iterator
from typing import NoReturn

import attrs
import trio

from actors.auto import perils, threats
from actors.auto.habits import Habits
from actors.auto.prompts import Prompter
from actors.auto.settings import OnThreat, Reflexes
from actors.auto.urge import Urge
from actors.movement import TravelRules
from actors.runtime import BodyError, Disconnected, Lessor, Preempted, Priority
from actors.skills import Perform, Performer
from actors.watchdog import Cause, Watchdog
from actors.world import Progress

ATTACKING = "attacking"
"""The purpose of a fight that the model asked for, which needs no defending from."""
LOOKING = "looking"
"""The purpose of taking aim, which the next call probably relies on."""

_AIM_SECONDS = 120.0
_HABIT_TICKS = 5
_RETRY_SECONDS, _HABIT_RETRY_SECONDS = 3.0, 10.0
_REPEAT_SECONDS = 15.0
"""The same alarm is not raised again within this time."""

logger = logging.getLogger(__name__)


@attrs.define(eq=False)
class _Running:
    urge: Urge
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)


class Instinct:
    """Looks at the world every tick. At most one urge runs; a stronger one replaces it."""

    def __init__(
        self,
        performer: Performer,
        lessor: Lessor,
        dog: Watchdog,
        reflexes: Callable[[], Reflexes],
        rules: Callable[[], TravelRules],
    ) -> None:
        self._performer, self._lessor, self._dog = performer, lessor, dog
        self._world, self._motor = performer.organs.world, performer.organs.motor
        self._reflexes, self._rules = reflexes, rules
        self._habits = Habits(performer.organs)
        self._threats = threats.Threats(self._world)
        self._prompter = Prompter(self._world, dog)
        self._running: _Running | None = None
        self._retry_at: dict[str, float] = {}
        self._told_at: dict[str, float] = {}
        self._busy_at = trio.current_time()

    async def run(self) -> NoReturn:
        async with trio.open_nursery() as nursery:
            while True:
                await self._motor.tick()
                if (urge := self._choose(self._reflexes())) is not None:
                    self._stop()
                    self._running = _Running(urge)
                    nursery.start_soon(self._follow, self._running)
        raise AssertionError("the loop ends only by an exception")

    def _choose(self, settings: Reflexes) -> Urge | None:
        if not settings.enabled:
            self._stop()
            return None
        if not self._motor.loaded or self._world.vitals.dead:
            return None
        holder, running, now = self._lessor.holder, self._running, trio.current_time()
        working = holder is not None and holder.priority is Priority.CALL
        self._busy_at = max(self._busy_at, self._acted_at(working), self._dog.attended_at)
        if running and running.urge.name == "following" and not settings.follow:
            self._stop()
        for urge in self._urges(settings, working):
            stronger = running is None or _strength(urge) > _strength(running.urge)
            outranks = holder is None or urge.priority > holder.priority or running is not None
            if stronger and outranks and now >= self._retry_at.get(urge.name, -math.inf):
                return urge
        return None

    def _urges(self, settings: Reflexes, working: bool) -> Iterator[Urge]:
        world, holder = self._world, self._lessor.holder
        peril = perils.peril(world, idle=not working)
        if peril and peril.rank:
            yield peril
        seen = self._threats.seen()
        attacking = holder is not None and holder.purpose == ATTACKING
        unanswered = working or settings.on_threat is OnThreat.WAKE
        if seen and unanswered and not attacking and not world.vitals.may_fly:
            self._tell(Cause.THREAT, "threat", threats.describe(world, seen[0]))
        if response := self._threats.response(seen, settings, attacking=attacking):
            yield response
        if peril:
            yield peril
        if self._motor.ticks % _HABIT_TICKS:
            return
        pause = settings.quiet_after_tool_ms / 1000
        self._prompter.warn()
        self._prompter.prompt_if_idle(settings, self._acted_at(working or self._dog.job_running))
        if holder is not None and holder.priority is Priority.JOB:
            yield from self._habits.breaks(settings, holder.purpose)
        if self._dog.job_running:
            return
        if holder is None:
            rested = trio.current_time() - self._lessor.last_call_ended >= pause
            yield from self._habits.needs(settings, rested=rested)
        quiet = trio.current_time() - self._busy_at
        if holder is None and quiet >= pause:
            aimed = self._lessor.last_call == LOOKING
            yield from self._habits.pastimes(settings, keep_aim=aimed and quiet < _AIM_SECONDS)

    def _acted_at(self, working: bool) -> float:
        return trio.current_time() if working else self._lessor.last_call_ended

    def _stop(self) -> None:
        if self._running is not None:
            self._running.scope.cancel()
            self._running = None

    async def _follow(self, running: _Running) -> None:
        urge, progress = running.urge, Progress()
        grave = urge.priority is Priority.EMERGENCY
        cause = Cause.EMERGENCY if grave else Cause.THREAT
        # Nobody asked for this, so only an emergency may change the world.
        rules = attrs.evolve(self._rules(), longest_dig=math.inf, urgent=grave or bool(urge.alarm))
        rules = rules if grave else attrs.evolve(rules, dig=False, place=False, open_doors=False)
        if urge.alarm:
            self._tell(cause, f"{cause} {urge.name}", f"{urge.alarm}: {urge.name}")
        try:
            with running.scope:
                if urge.check:
                    await urge.check(self._performer.organs, rules)
                async with self._lessor.take(urge.priority, urge.name) as lease:
                    await self._performer.ask(Perform(urge.skill, lease, progress, rules))
                self._retry_at[urge.name] = trio.current_time() + (0.0 if urge.alarm else 0.2)
        except (Preempted, Disconnected) as error:
            logger.debug("%s", error.why)
        except BodyError as error:
            pause = _RETRY_SECONDS if grave or urge.alarm else _HABIT_RETRY_SECONDS
            self._retry_at[urge.name] = trio.current_time() + pause
            logger.info("%s failed: %s", urge.name, error.why)
            if urge.alarm and error.reason != "died":
                self._tell(cause, f"{urge.name} failed", f"{urge.name} failed: {error.why}")
        finally:
            if self._running is running:
                self._running = None
        if changes := [f"{c.block} at {c.position}" for c in progress.dug + progress.placed]:
            self._dog.trigger(cause, f"{urge.name} dug or placed {', '.join(changes)}")

    def _tell(self, cause: Cause, subject: str, text: str) -> None:
        now = trio.current_time()
        if now - self._told_at.get(subject, -math.inf) >= _REPEAT_SECONDS:
            self._told_at[subject] = now
            self._dog.trigger(cause, text)


def _strength(urge: Urge) -> tuple[int, int]:
    return urge.priority, urge.rank
