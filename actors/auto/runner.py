"""Noticing which reflex is called for, and taking the body for it."""

import logging
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NoReturn

import attrs
import trio

from actors.auto import dangers, fleeing, threats
from actors.auto.habits import Habits
from actors.auto.prompts import Prompter
from actors.auto.reflex import Reflex
from actors.auto.settings import OnThreat, Reflexes
from actors.body import RunSkill, SkillRunner
from actors.movement import TravelRules
from actors.protocol import messages as m
from actors.runtime import BodyError, BodyLock, Disconnected, Preempted, Priority, Reason
from actors.skills.combat.fireballs import incoming, parry
from actors.skills.riding import flights
from actors.watchdog import Cause, Watchdog
from actors.world import Progress

ATTACKING = "attacking"
"""The purpose of a fight that the model asked for, which needs no defending from."""
LOOKING = "looking"
"""The purpose of taking aim, which the next call probably relies on."""

_LANDING = "landing"
_AIM_SECONDS = 120.0
_HABIT_TICKS = 5
_RETRY_SECONDS, _HABIT_RETRY_SECONDS = 3.0, 10.0
_REPEAT_SECONDS = 15.0
"""The same alarm is not raised again within this time."""

logger = logging.getLogger(__name__)


@attrs.define(eq=False)
class _Running:
    reflex: Reflex
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)


class ReflexRunner:
    """Looks at the world every tick. At most one reflex runs; a stronger one replaces it."""

    def __init__(
        self,
        skill_runner: SkillRunner,
        body_lock: BodyLock,
        watchdog: Watchdog,
        reflexes: Callable[[], Reflexes],
        rules: Callable[[], TravelRules],
    ) -> None:
        self._skill_runner, self._body_lock, self._watchdog = skill_runner, body_lock, watchdog
        self._world, self._motor = skill_runner.parts.world, skill_runner.parts.motor
        self._reflexes, self._rules = reflexes, rules
        self._habits = Habits(skill_runner.parts)
        self._threats = threats.Threats(self._world)
        self._prompter = Prompter(self._world, watchdog)
        self._running: _Running | None = None
        self._retry_at: dict[str, float] = {}
        self._alarmed_at: dict[str, float] = {}
        self._busy_at = trio.current_time()

    async def run(self) -> NoReturn:
        async with trio.open_nursery() as nursery:

            def decide() -> None:
                if (reflex := self._choose(self._reflexes())) is not None:
                    self._stop()
                    self._running = _Running(reflex)
                    nursery.start_soon(self._perform, self._running)

            def hear(message: m.Message) -> None:
                # Only in the first tick of a blow do our feet have a floor to push against.
                world = self._world
                is_ours = isinstance(message, m.EntityVelocity) and message.id == world.entity_id
                if is_ours and dangers.thrown(self._skill_runner.parts, self._rules):
                    decide()

            with self._world.listening(hear):
                while True:
                    await self._motor.tick()
                    decide()
        raise AssertionError("the loop ends only by an exception")

    def _choose(self, settings: Reflexes) -> Reflex | None:
        if flights.is_under_way(self._skill_runner.parts):
            return self._landing()
        if not settings.enabled:
            self._stop()
            return None
        if not self._motor.loaded or self._world.vitals.dead:
            return None
        holder, running, now = self._body_lock.holder, self._running, trio.current_time()
        working = holder is not None and holder.priority is Priority.CALL
        self._busy_at = max(self._busy_at, self._acted_at(working), self._watchdog.attended_at)
        if working or self._watchdog.job_running or settings.follow:
            fleeing.give_up_post(self._world)
        if running and running.reflex.name == "following" and not settings.follow:
            self._stop()
        for reflex in self._candidates(settings, working):
            stronger = running is None or _strength(reflex) > _strength(running.reflex)
            outranks = holder is None or reflex.priority > holder.priority or running is not None
            if stronger and outranks and now >= self._retry_at.get(reflex.name, -math.inf):
                return reflex
        return None

    def _landing(self) -> Reflex | None:
        """Nothing else comes before the end of a flight, which no setting turns off."""
        is_running = self._running is not None and self._running.reflex.name == _LANDING
        is_due = trio.current_time() >= self._retry_at.get(_LANDING, -math.inf)
        if self._motor.wings.is_piloted or is_running or not (is_due and self._motor.loaded):
            return None
        return Reflex(_LANDING, Priority.EMERGENCY, flights.land, warns=True)

    def _candidates(self, settings: Reflexes, working: bool) -> Iterator[Reflex]:
        world, holder = self._world, self._body_lock.holder
        if thrown := dangers.thrown(self._skill_runner.parts, self._rules):
            yield thrown
        if fall := dangers.fall(self._skill_runner.parts, self._rules):
            yield fall
        danger = dangers.danger(world, idle=not working)
        if danger and danger.rank:
            yield danger
        on_guard = holder is not None and holder.on_guard
        self._threats.has_job = self._watchdog.job_running
        seen = [] if on_guard else self._threats.seen()
        attacking = holder is not None and holder.purpose == ATTACKING
        unanswered = working or settings.on_threat is OnThreat.WAKE
        if seen and unanswered and not attacking and not world.vitals.may_fly:
            self._raise_alarm(Cause.THREAT, "threat", threats.describe(world, seen[0]))
        if not (attacking or world.vitals.may_fly) and (ball := incoming(world, "fireball")):
            run = partial(parry, ball=ball)
            yield Reflex("parrying a fireball", Priority.EMERGENCY, run, "a ghast shoots at us", 3)
        if response := self._threats.response(seen, settings, attacking=attacking):
            yield response
        if danger:
            yield danger
        if self._motor.ticks % _HABIT_TICKS:
            return
        pause = settings.quiet_after_tool_ms / 1000
        self._prompter.warn(using_box=self._skill_runner.parts.inventory.using_box)
        self._prompter.tell_the_time(settings)
        self._prompter.prompt_if_idle(
            settings, self._acted_at(working or self._watchdog.job_running)
        )
        if holder is not None and holder.priority is Priority.JOB and not on_guard:
            yield from self._habits.during_job(settings, holder.purpose)
        if self._watchdog.job_running:
            return
        if holder is None:
            lock = self._body_lock
            rested = trio.current_time() >= max(lock.last_call_ended + pause, lock.reserved_until)
            yield from self._habits.needs(settings, rested=rested)
            yield from fleeing.going_back(world) if rested else ()
        quiet = trio.current_time() - self._busy_at
        if holder is None and quiet >= pause and not world.slots.menu:
            aimed = self._body_lock.last_call == LOOKING
            yield from self._habits.when_idle(settings, keep_aim=aimed and quiet < _AIM_SECONDS)

    def _acted_at(self, working: bool) -> float:
        return trio.current_time() if working else self._body_lock.last_call_ended

    def _stop(self) -> None:
        if self._running is not None:
            self._running.scope.cancel()
            self._running = None

    async def _perform(self, running: _Running) -> None:
        reflex, progress = running.reflex, Progress()
        emergency = reflex.priority is Priority.EMERGENCY
        cause = Cause.EMERGENCY if emergency else Cause.THREAT
        # Nobody asked for this, so only an emergency may change the world.
        rules = attrs.evolve(
            self._rules(), longest_dig=math.inf, urgent=emergency or bool(reflex.alarm)
        )
        rules = (
            rules if emergency else attrs.evolve(rules, dig=False, place=False, open_doors=False)
        )
        if reflex.alarm:
            self._raise_alarm(cause, f"{cause} {reflex.name}", f"{reflex.alarm}: {reflex.name}")
        try:
            with running.scope:
                if reflex.check:
                    await reflex.check(self._skill_runner.parts, rules)
                async with self._body_lock.take(reflex.priority, reflex.name) as lease:
                    await self._skill_runner.ask(RunSkill(reflex.skill, lease, progress, rules))
                self._retry_at[reflex.name] = trio.current_time() + (0.0 if reflex.alarm else 0.2)
        except (Preempted, Disconnected) as error:
            logger.debug("%s", error.why)
        except BodyError as error:
            pause = _RETRY_SECONDS if emergency or reflex.alarm else _HABIT_RETRY_SECONDS
            self._retry_at[reflex.name] = trio.current_time() + pause
            logger.info("%s failed: %s", reflex.name, error.why)
            if reflex.warns:
                self._raise_alarm(Cause.WARNING, reflex.name, error.why)
            if reflex.alarm and error.reason != Reason.DIED:
                self._raise_alarm(
                    cause, f"{reflex.name} failed", f"{reflex.name} failed: {error.why}"
                )
        finally:
            if self._running is running:
                self._running = None
        changes = [f"{c.block} at {c.position}" for c in progress.dug + progress.placed]
        if changes and (emergency or reflex.alarm):
            self._watchdog.trigger(cause, f"{reflex.name} dug or placed {', '.join(changes)}")

    def _raise_alarm(self, cause: Cause, subject: str, text: str) -> None:
        now = trio.current_time()
        if now - self._alarmed_at.get(subject, -math.inf) >= _REPEAT_SECONDS:
            self._alarmed_at[subject] = now
            self._watchdog.trigger(cause, text)


def _strength(reflex: Reflex) -> tuple[int, int]:
    return reflex.priority, reflex.rank
