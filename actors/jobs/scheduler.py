"""Running the ledger's jobs, one at a time."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn
from weakref import WeakKeyDictionary

import attrs
import trio

from actors.game import UnknownName
from actors.jobs import refused, retry
from actors.jobs.context import JobContext, Resting
from actors.jobs.kind import JobKind, objective_of
from actors.jobs.ledger import Ledger
from actors.jobs.record import UNCOUNTED, JobRecord, JobStatus
from actors.jobs.scene import Scene
from actors.runtime import TICK, BodyError, Priority, Reason, Signal, plain_failure
from actors.watchdog import Cause, Watchdog
from actors.world import Progress

SAVE_SECONDS = 1.0
AFTER_CALL_SECONDS = 3.0
"""A model's calls come in runs, and a job that took the body between them would undo them."""
_RETRY_SECONDS = 2.0
_QUEUED = (JobStatus.RUNNING, JobStatus.WAITING, JobStatus.PAUSED)

logger = logging.getLogger(__name__)


@attrs.define(eq=False)
class Desk:
    """What only this process knows about a task."""

    shift: JobContext | None = None
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)
    not_before: float = -math.inf
    rank: float = -math.inf
    """The highest runs first; equals go oldest first."""
    endless: bool | None = None
    deeds: Progress = attrs.Factory(Progress)
    """Of the shifts that have ended."""
    error: BodyError | None = None
    """What ended the last shift."""
    wake_seq: int | None = None
    began_at: float | None = None
    """When its latest shift did."""
    advancing: bool = False
    """A call is running the steps of its plan."""
    elsewhere: bool = False
    """Another process has claimed it."""
    told_in: str | None = None
    """The world where we last said that it is in the wrong one."""

    @property
    def attended(self) -> bool:
        return self.shift is not None and self.shift.priority is Priority.CALL


class Scheduler:
    def __init__(self, ledger: Ledger, scene: Scene, watchdog: Watchdog) -> None:
        self._ledger, self._scene, self._dog = ledger, scene, watchdog
        self._desks = WeakKeyDictionary[JobRecord, Desk]()
        self._active: list[JobRecord] = []
        self._nursery: trio.Nursery | None = None
        self._holds = 0
        self._stirred = trio.Event()
        self.changed = Signal()

    @property
    def active(self) -> list[JobRecord]:
        """The job, and any that calls are doing as their own action."""
        return list(self._active)

    def desk(self, task: JobRecord) -> Desk:
        return self._desks.setdefault(task, Desk())

    def deeds(self, task: JobRecord) -> Progress:
        desk, deeds = self.desk(task), Progress()
        deeds.merge(desk.deeds)
        deeds.merge(desk.shift.deeds if desk.shift else Progress())
        return deeds

    def obstacle(self, task: JobRecord) -> str | None:
        """Why a live task is not running here."""
        if task in self._active or not task.status.live or task.status is JobStatus.BLOCKED:
            return None
        if task.next_step:
            return "its plan goes on with mc_task run"
        if task.home is None:
            return "it names no server, so it waits for mc_task resume"
        if not self._is_here(task):
            here = self._scene.here()
            return (here and here.why_not(task.home)) or f"it goes on when we are {task.home}"
        if self.desk(task).elsewhere:
            return "another process is running it"
        ahead = [each.id for each in self._active if each.id]
        if ahead and self._is_due(task):
            return f"queued behind {ahead[0]}"
        # We are back, so whatever paused it is over.
        return "it goes on by itself now" if task.status is JobStatus.PAUSED else None

    def stir(self) -> None:
        """A task has changed."""
        self._stirred.set()
        self.changed.fire()

    async def run(self) -> NoReturn:
        try:
            async with trio.open_nursery() as self._nursery:
                self.changed.fire()
                self._nursery.start_soon(self._keep_saved)
                while True:
                    self._stirred = trio.Event()
                    await self.schedule()
                    with trio.move_on_after(SAVE_SECONDS):
                        await self._stirred.wait()
        finally:
            self._nursery = None
            with trio.CancelScope(shield=True):
                await self._ledger.sync()
                await self._ledger.release_all_but(list)
        raise AssertionError("the loop ends only by an exception")

    async def schedule(self) -> None:
        """Stop what should no longer run, and start what should."""
        for task in self._active:
            recorded = task.id is not None
            if recorded and not (self._is_due(task) and task in self._ledger.tasks):
                self.desk(task).scope.cancel()
        await self._pause_strays()
        queue = sorted(filter(self._is_due, self._ledger.tasks), key=self._place, reverse=True)
        for task in queue:
            if task in self._active:
                return
            if current := [each for each in self._active if not self.desk(each).attended]:
                if self._place(task) > self._place(current[0]):
                    self.desk(current[0]).scope.cancel()
                return
            if self._active:
                return
            desk = self.desk(task)
            desk.elsewhere = not await self._ledger.claim(task)
            if self._nursery and not desk.elsewhere and self._is_due(task) and not self._active:
                self._begin(task, Priority.JOB)
                return

    async def _pause_strays(self) -> None:
        """Wake the model for each job that would run, were this its world."""
        for task in list(self._ledger.tasks):
            desk, here, home = self.desk(task), self._scene.here(), task.home
            if here is None or home is None or task in self._active:
                continue
            why = here.why_not(home) if task.status in _QUEUED else None
            told_in, desk.told_in = desk.told_in, why and here.world.key
            is_news = why and told_in != desk.told_in
            if is_news and await self._ledger.claim(task) and task.status in _QUEUED:
                task.become(JobStatus.PAUSED, why)
                self._wake(task, f"is paused: {why}")

    async def attend(self, task: JobRecord) -> None:
        """Start it now, beside the job, with a call's right to the body."""
        await self.changed.until(lambda: self._nursery)
        self._begin(task, Priority.CALL)

    def detach(self, task: JobRecord) -> None:
        """Its call is over, so it becomes the job. If it has the body, it carries straight on."""
        desk = self.desk(task)
        desk.rank = trio.current_time()
        if desk.shift and desk.shift.lease and desk.shift.lease.held:
            desk.shift.priority = Priority.JOB
            self._scene.body_lock.demote(desk.shift.lease, Priority.JOB)
            for other in self._active:
                if other is not task and not self.desk(other).attended:
                    self.desk(other).scope.cancel()
        else:
            desk.scope.cancel()
        self._note_activity()

    async def halt(self, task: JobRecord) -> None:
        """End its shift, and wait until it has let go of the body."""
        self.desk(task).scope.cancel()
        self.stir()
        await self.changed.until(lambda: task not in self._active)
        task.tidy()

    @contextmanager
    def held_off(self) -> Iterator[None]:
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1

    def _place(self, task: JobRecord) -> tuple[bool, float, bool]:
        desk = self.desk(task)
        if desk.endless is None:
            try:
                desk.endless = objective_in(task).endless
            except BodyError:
                desk.endless = False  # Its shift will say what is wrong with it.
        return not desk.endless, desk.rank, task in self._active

    def _is_due(self, task: JobRecord) -> bool:
        return (
            task.status in _QUEUED
            and task.next_step is None
            and (task in self._active or self._is_here(task))
            and trio.current_time() >= self.desk(task).not_before
        )

    def _is_here(self, task: JobRecord) -> bool:
        return task.is_at(self._scene.here())

    def _begin(self, task: JobRecord, priority: Priority) -> None:
        assert self._nursery is not None
        desk = self.desk(task)
        desk.shift = JobContext(self._scene, task, self._ledger.sync, self._wait_for_turn, priority)
        desk.scope = trio.CancelScope()
        self._active.append(task)
        task.become(JobStatus.RUNNING)
        self._nursery.start_soon(self._work, task, desk)
        self._note_activity()

    async def _work(self, task: JobRecord, desk: Desk) -> None:
        """JobContext after shift, until it is no longer this task's turn."""
        try:
            with desk.scope:
                while (pause := await self._shift(task, desk)) is not None:
                    await trio.sleep(pause)
                    desk.shift = JobContext(
                        self._scene, task, self._ledger.sync, self._wait_for_turn
                    )
        finally:
            if task.status is JobStatus.RUNNING:
                task.become(JobStatus.WAITING)
            task.tidy()
            desk.shift = None
            self._active.remove(task)
            self._note_activity()

    async def _shift(self, task: JobRecord, desk: Desk) -> float | None:
        """Returns how long to wait before the next, or None if there is to be none for now."""
        shift, before = desk.shift, task.counts
        assert shift is not None
        desk.error, asked = None, task.read("params")
        try:
            try:
                await shift.check_world()
                self._take_up(task, desk, shift)
                with plain_failure():
                    summary = await objective_in(task).run(shift)
            finally:
                attended, desk.shift = desk.attended, None
                shift.measure()
                desk.deeds.merge(shift.deeds)
                retry.note_progress(task, before, gained=bool(shift.deeds.gained))
        except Resting as rest:
            desk.not_before = trio.current_time() + max(rest.seconds, TICK)
            if task.status.live:
                task.become(JobStatus.WAITING, rest.why)
            return None
        except Exception as error:  # noqa: BLE001 (logged by `_explained`)
            failure = _explained(task, error)
            if task.read("params") != asked:
                return None
            desk.error = failure
            return self._setback(task, failure, attended=attended)
        # A shift that was amended too late to be cancelled says nothing of the new goal.
        if task.status.live and task.read("params") == asked:
            task.update(lastError=None)
            task.part("meta")["confirmed"] = shift.confirms
            summary += refused.remark(task)
            task.become(JobStatus.DONE, summary)
            if not attended:
                self._wake(task, f"is done: {summary}")
        return None

    def _take_up(self, task: JobRecord, desk: Desk, shift: JobContext) -> None:
        if desk.began_at is None:
            refused.recall(task, shift.world.refusals)
        else:
            shift.follows_outage = self._scene.rejoined_at() > desk.began_at
        desk.began_at = trio.current_time()

    def _setback(self, task: JobRecord, error: BodyError, *, attended: bool) -> float | None:
        if not task.status.live:
            return None
        if attended and (task.id is None or error.reason not in UNCOUNTED):
            task.fail(task.kind, error, retryable=False)
            task.become(JobStatus.FAILED, error.why)
            return None
        count = retry.record_failure(task, error)
        if task.status is JobStatus.BLOCKED:
            self._wake(task, f"is blocked: {error.why}")
        elif error.reason == Reason.OFFLINE or not self._is_here(task):
            task.become(JobStatus.PAUSED, error.why)
            self.desk(task).not_before = trio.current_time() + TICK
        elif not attended:
            return TICK if error.reason == Reason.PREEMPTED else max(count, 1) * _RETRY_SECONDS
        return None

    def _wake(self, task: JobRecord, news: str) -> None:
        self._dog.trigger(Cause.JOB, f"{task.id} ({task.goal}) {news}")
        self.desk(task).wake_seq = self._dog.wakeups[-1].seq

    def _note_activity(self) -> None:
        self._dog.job_running = any(not self.desk(task).attended for task in self._active)
        self.stir()

    async def _wait_for_turn(self) -> None:
        body_lock = self._scene.body_lock
        while (  # noqa: ASYNC110 (it waits on the clock as much as on any event)
            self._holds
            or (body_lock.holder is not None and body_lock.holder.priority > Priority.JOB)
            or trio.current_time() < body_lock.last_call_ended + AFTER_CALL_SECONDS
        ):
            await trio.sleep(TICK)

    async def _keep_saved(self) -> NoReturn:
        while True:
            for task in self._active:
                if shift := self.desk(task).shift:
                    shift.measure()
            await self._ledger.sync()
            await self._ledger.release_all_but(self._wanted)
            self.changed.fire()
            await trio.sleep(SAVE_SECONDS)

    def _wanted(self) -> list[JobRecord]:
        busy = [task for task in self._ledger.tasks if self.desk(task).advancing]
        return [*self._active, *busy, *filter(self._is_due, self._ledger.tasks)]


def objective_in(task: JobRecord) -> JobKind:
    """Raises `BodyError`. Older digs keep their count only in their progress."""
    return objective_of(task.kind, {"count": task.counts[1]} | task.read("params"))


def _explained(task: JobRecord, error: Exception) -> BodyError:
    if isinstance(error, BodyError):
        # It is kept as long as its task, and its frames would keep a world that we have left.
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)
    if isinstance(error, UnknownName):
        return BodyError(str(error), reason=Reason.UNKNOWN_NAME)
    logger.error("%s crashed", task.goal, exc_info=error)
    return BodyError(f"internal error: {type(error).__name__}: {error}", reason=Reason.CRASHED)
