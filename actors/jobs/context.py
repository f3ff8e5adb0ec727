"""One try at a job, from taking it up until it ends or is interrupted."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import attrs
import trio

from actors.body import RunSkill, Skill
from actors.events import now_ms
from actors.game import BlockPos
from actors.jobs import refused
from actors.jobs.record import UNCOUNTED, JobRecord, Json
from actors.jobs.retry import HOPELESS
from actors.jobs.scene import Scene
from actors.runtime import BodyError, Lease, Priority, Reason
from actors.world import Progress, World
from actors.world.refusals import Refusals

Result = TypeVar("Result")

_REGARDLESS = HOPELESS | UNCOUNTED | {Reason.DIED}
"""Reasons that are the same whatever state the server is in."""
_LOOK_AGAIN_SECONDS = 3.0
_REJOINING_SECONDS = 600.0
"""How long others are given to come back after an outage."""


class Resting(Exception):
    def __init__(self, seconds: float, why: str) -> None:
        self.seconds, self.why = seconds, why


@attrs.define(eq=False)
class JobContext:
    """What a goal's `run` works with."""

    scene: Scene
    _task: JobRecord
    save: Callable[[], Awaitable[None]]
    """Write the memo now, as before something that must not be done twice."""
    _wait_for_turn: Callable[[], Awaitable[None]]
    priority: Priority = Priority.JOB
    """A call's, while one is waiting for this as its own action."""
    lease: Lease | None = None
    follows_outage: bool = False
    """The one before lost the server, and may have missed the answers to its last actions."""
    confirms: bool = True
    """Cleared by a goal that ends with part of its work unseen."""
    _began: float = attrs.Factory(trio.current_time)
    _first_seen: tuple[Refusals, BlockPos] | None = None
    _acts: list[Progress] = attrs.Factory(list)
    _gauge: Callable[[], None] | None = None

    @property
    def world(self) -> World:
        return self.scene.world

    @property
    def memo(self) -> Json:
        """Change it in place. It is saved about once a second, and the next shift gets it."""
        return self._task.part("meta", "memo")

    @property
    def result(self) -> Json:
        """Keys for the model, shown with the job however it ends. Keep them short."""
        return self._task.part("meta", "result")

    @property
    def done(self) -> int:
        """As last reported, by this shift or an earlier one."""
        return self._task.counts[0]

    @property
    def total(self) -> int:
        return self._task.counts[1]

    @property
    def deeds(self) -> Progress:
        """What this shift has changed."""
        deeds = Progress()
        for act in self._acts:
            deeds.merge(act)
        return deeds

    def report(self, phase: str, done: int, total: int) -> None:
        """A total of 0 means that nobody can say. Getting further forgives earlier failures."""
        counts = self._task.read("progress") | {"done": int(done), "total": int(total)}
        self._task.update(progress=counts)
        if self._task.status.live and not self._task.steps:
            self._task.update(phase=phase)

    @contextmanager
    def measuring(self, gauge: Callable[[], None]) -> Iterator[None]:
        """For a skill that does not report: `gauge` does, whenever someone wants to know."""
        self._gauge = gauge
        try:
            gauge()
            yield
        finally:
            self._gauge = None
            gauge()

    def measure(self) -> None:
        if self._gauge:
            self._gauge()
        if self._first_seen and self._task.status.live:
            refusals, start = self._first_seen
            refused.record(self._task, refusals, self._began, start)

    async def act(self, skill: Skill[Result], *, awaiting: str | None = None) -> Result:
        """Wait for the body, then run `skill` with it. Let its `BodyError` through.

        The job rests instead if the server is to blame, or if the one whom it is `awaiting` has
        not yet come back after an outage.
        """
        try:
            return await self._perform(skill)
        except BodyError as error:
            if self.priority is not Priority.JOB or error.reason in _REGARDLESS:
                raise
            world = self.world
            if world.answers_round_trips:
                await world.round_trip()  # A stall takes a moment to show.
            if world.is_held_up:
                why = "the server is frozen or stalled"
            elif awaiting and error.reason == Reason.NO_TARGET and self._is_soon_after_outage:
                why = f"{awaiting} is not back since the server went away"
            else:
                raise
        return await self.rest(_LOOK_AGAIN_SECONDS, why)

    @property
    def _is_soon_after_outage(self) -> bool:
        return trio.current_time() - self.scene.rejoined_at() < _REJOINING_SECONDS

    async def _perform(self, skill: Skill[Result]) -> Result:
        if self.priority is Priority.JOB:
            await self._wait_for_turn()
        scene, progress = self.scene, Progress()
        async with scene.body_lock.take(self.priority, self._task.goal) as self.lease:
            skill_runner = scene.skill_runner()
            await self.check_world()
            world = skill_runner.parts.world
            self._first_seen = self._first_seen or (world.refusals, world.pose.position.cell)
            self._acts.append(progress)
            request = RunSkill(skill, self.lease, progress, scene.rules(), world.arrival.moves)
            try:
                return await skill_runner.ask(request)
            finally:
                self._checkpoint(world)
                if progress == Progress():
                    self._acts.pop()

    async def check_world(self) -> None:
        """Raises `BodyError` unless we are where the job was started."""
        await self.scene.settled()
        here, home = self.scene.here(), self._task.home
        if here and home and not self._task.is_at(here):
            raise BodyError(
                here.why_not(home) or f"we are now {here.home}", reason=Reason.RESPAWNED
            )

    async def rest(self, seconds: float, why: str) -> NoReturn:
        """End this shift and let other jobs run. `run` starts again after at least `seconds`."""
        await trio.lowlevel.checkpoint()
        raise Resting(seconds, why)

    def _checkpoint(self, world: World) -> None:
        position = world.pose.position.cell._asdict()
        self._task.update(checkpoint={"at": now_ms(), "position": position, "have": self.done})
