"""Finding the task that a caller means, and admitting new ones."""

import math
from collections.abc import Callable

import attrs

from actors.events import one_line, quoted
from actors.jobs import retry
from actors.jobs.kind import JobKind
from actors.jobs.ledger import KEPT_TASKS, Ledger
from actors.jobs.record import Here, JobRecord, JobStatus
from actors.jobs.scheduler import Scheduler, objective_in
from actors.runtime import BodyError, Busy, Reason


class Clerk:
    def __init__(self, ledger: Ledger, runner: Scheduler, here: Callable[[], Here]) -> None:
        self._ledger, self._runner, self._here = ledger, runner, here

    async def find(self, job_id: str | None) -> JobRecord:
        task = self._ledger.find(job_id) if job_id else None
        if task is not None and task in self._runner.active:
            return task
        await self._ledger.sync()
        live = [task for task in reversed(self._ledger.tasks) if task.status.live]
        task = self._ledger.find(job_id) if job_id else max(live, key=self._recency, default=None)
        if task is None:
            raise BodyError(
                f"there is no task {quoted(job_id, 60)}" if job_id else self._none_live(),
                reason=Reason.NO_TASK,
                hint='mc_task lists them; "all" includes those that have ended',
            )
        return task

    def _none_live(self) -> str:
        """A job may end just before the call that meant to wait for it."""
        if (last := max(self._ledger.tasks, key=self._recency, default=None)) is None:
            return "there is no live task"
        return f"there is no live task; the last, {last.id} ({last.goal}), is {last.status}"

    async def find_live(self, job_id: str | None) -> JobRecord:
        task = await self.find(job_id)
        if not task.status.live:
            raise BodyError(
                f"{task.id} is already {task.status}", reason=Reason.ENDED, hint="start a new goal"
            )
        return task

    def _recency(self, task: JobRecord) -> tuple[bool, int]:
        return task in self._runner.active, task.record.get("updatedAt") or 0

    def new(self, kind: str, goal: JobKind) -> JobRecord:
        here = self._here()
        if sum(task.status.live and task.is_at(here) for task in self._ledger.tasks) >= KEPT_TASKS:
            raise Busy(f"{KEPT_TASKS} jobs are unfinished", hint="cancel some with mc_task")
        return JobRecord.new(kind, str(goal), goal.spec(), goal.outline(), goal.unit, here.home)

    async def twin_of(self, kind: str, goal: JobKind) -> JobRecord | None:
        """The live job that asking for `goal` repeats or amends, ready to go on."""
        await self._ledger.sync()
        for task in self._ledger.tasks:
            near = task.kind == kind and (task.home is None or task.is_at(self._here()))
            if not (near and task.status.live) or task.steps or not (old := _goal_of(task)):
                continue
            under_way = task.home is not None and task.status is not JobStatus.BLOCKED
            repeats = goal.is_met_by(old, under_way=under_way)
            if goal.amends(old) and not (repeats and under_way):
                self._amend(task, goal)
            elif not repeats:
                continue
            if not under_way:
                self.revive(task)
            return task
        return None

    def _amend(self, task: JobRecord, goal: JobKind) -> None:
        task.update(goal=one_line(str(goal)), params=task.read("params") | goal.spec())
        task.note("Amended.")
        if goal.amending_restarts:
            task.part("meta")["memo"] = {}
        # A shift under way has the old goal, and the next will read the new one.
        self._runner.desk(task).scope.cancel()

    def revive(self, task: JobRecord) -> None:
        self.settle_here(task)
        retry.reset(task)
        task.note("Resumed.")
        self._runner.desk(task).not_before = -math.inf

    def settle_here(self, task: JobRecord) -> None:
        here = self._here()
        if task.home and (why := here.why_not(task.home)):
            raise BodyError(
                f"{task.id} is paused: {why}",
                reason=Reason.ELSEWHERE,
                hint="only if this is that very world, resume with force",
            )
        if task.home and not task.is_at(here):
            raise BodyError(
                f"{task.id} was started as {task.home}, and we are {here.home}",
                reason=Reason.ELSEWHERE,
                hint="go back there, or cancel it",
            )
        task.part("meta")["home"] = attrs.asdict(here.home)


def _goal_of(task: JobRecord) -> JobKind | None:
    try:
        return objective_in(task)
    except BodyError:
        return None  # A malformed goal equals none.
