"""`bot.jobs`: work that goes on between calls."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import trio

from actors.auto import Reflexes
from actors.connection.address import Address
from actors.context import BotContext
from actors.events import quoted
from actors.jobs import steps as stepping
from actors.jobs.admission import check_live
from actors.jobs.context import JobView
from actors.jobs.kind import JobKind, Preview, Spec
from actors.jobs.kinds import KINDS, plan
from actors.jobs.ledger import Ledger
from actors.jobs.nightly import keep_nights
from actors.jobs.record import JobRecord, JobStatus
from actors.jobs.requests import Attempt, Cancel, Edit, Resume, Start
from actors.jobs.scheduler import Scheduler
from actors.jobs.snapshot import Job
from actors.jobs.steps import STEP_STATES, StepReader, StepRunner
from actors.recall import Recall
from actors.runtime import BodyError, Reason
from actors.watchdog import Cause
from actors.world import Progress


class Jobs:
    """Jobs run one at a time, yield to actions, and outlast a death, a drop and the process.

    Where `job_id` may be None, that means the running job, else the live one changed last.
    An unknown id raises `BodyError`. So does ending, noting or planning a job if that cannot be
    saved, though it then holds until the process ends.
    """

    def __init__(
        self,
        context: BotContext,
        recall: Recall,
        read_step: StepReader,
        reflexes: Callable[[], Reflexes],
    ) -> None:
        self._context, folder = context, context.settings.memory_dir
        kinds = {kind.name: kind for kind in KINDS}
        self._view = JobView(context, recall, kinds, read_step, reflexes)
        notify = partial(context.watchdog.trigger, Cause.NOTICE)
        self._ledger = Ledger(folder / "tasks.json" if folder else None, notify)
        self._scheduler = Scheduler(self._ledger, self._view)
        context.session_tasks["nights"] = partial(keep_nights, self._scheduler, self._view)

    async def run(self) -> None:
        """As long as the bot lives."""
        await self._scheduler.run()

    # Starting

    async def start(self, kind: str, spec: Spec) -> Job:
        """Queue a job, or return the live one that has this very spec, resumed if it was blocked.

        A live job that differs only in its means, such as a build's `replace`, takes the new ones.
        Raises `BodyError` or `UnknownName` for one that cannot start.
        """
        record = await self._scheduler.ask(Start(await self._prepared(kind, spec)))
        return self._scheduler.snapshot(record)

    async def preview(self, kind: str, spec: Spec) -> Preview:
        """What `start` would do, without doing it."""
        return await self._view.preview(await self._prepared(kind, spec))

    async def attempt(
        self, kind: str, spec: Spec, seconds: float, progress: Progress, *, record: bool = False
    ) -> Job:
        """Do it now, as an action, and let what is left after `seconds` go on as the job.

        Until then a failure ends it, and so does cancelling. It enters the ledger only if it goes
        on, or with `record`. A live job with this spec is moved to the front and waited for.
        """
        deadline = trio.current_time() + seconds
        prepared = await self._prepared(kind, spec)
        return await self._scheduler.ask(Attempt(prepared, deadline, progress, record))

    # Looking

    @property
    def current(self) -> Job | None:
        """The one that is running."""
        recorded = [record for record in self._scheduler.active if record.id]
        return self._scheduler.snapshot(recorded[-1]) if recorded else None

    @property
    def problems(self) -> Sequence[str]:
        """With the ledger's file."""
        return self._ledger.problems

    @property
    def unsaved(self) -> Sequence[str]:
        """Those of the `problems` for which no job would outlast the process."""
        return self._ledger.unsaved

    async def all(self) -> Sequence[Job]:
        """Newest first, those that have ended included."""
        await self._ledger.sync()
        return list(map(self._scheduler.snapshot, reversed(self._ledger.records)))

    async def get(self, job_id: str | None = None) -> Job:
        """With no id: one that has just ended or blocked, once; else a live one; else the last."""
        return self._reported(await self._find(job_id, or_ended=True))

    async def wait(self, job_id: str | None = None, seconds: float = math.inf) -> Job:
        """`get`, once it ends or is blocked, or after `seconds`. Cancelling leaves it running."""
        record, scheduler = await self._find(job_id, or_ended=True), self._scheduler
        await scheduler.changed.until(lambda: scheduler.has_stopped(record), seconds)
        return self._reported(record)

    # Steering

    async def resume(self, job_id: str | None = None, *, force: bool = False) -> Job:
        """Forgive its failures and queue it. One that names no server takes the present one.

        If we doubt that this is its world, this says that it is. With `force` it says so even of
        one that looks different.
        """
        record = await self._find_live(job_id)
        await self._context.settled()
        here, venue = self._view.here(), record.venue
        is_stray = venue and here.suits(venue) and not here.is_world_of(venue)
        if venue and is_stray and (force or here.may_be_world_of(venue)):
            await self._view.recall.same_world(venue.key)
        await self._scheduler.ask(Resume(record))
        await self._ledger.sync()
        return self._scheduler.snapshot(record)

    async def cancel(self, job_id: str | None = None, why: str | None = None) -> Job:
        """Returns once it has let go of the body."""
        record = await self._find_live(job_id)
        await self._scheduler.ask(Cancel([record], why))
        return await self._saved(record)

    async def finish(self, job_id: str | None = None, why: str | None = None) -> Job:
        """Declare it done, whatever the server says."""
        record, summary = (
            await self._find_live(job_id),
            f"marked as done{f': {why}' if why else ''}",
        )
        if job_id is None and sum(each.status.live for each in self._ledger.records) > 1:
            raise _unnamed("several jobs are unfinished", record)
        await self._scheduler.ask(Cancel([record], summary, JobStatus.DONE))
        return await self._saved(record)

    async def stop(self, why: str) -> Sequence[Job]:
        """Cancel every job that would run by itself for this player on this server."""
        await self._ledger.sync()
        here, scheduler = self._view.last_here(), self._scheduler
        queued = [
            record
            for record in self._ledger.records
            if here and (venue := record.venue) and venue.player == here.venue.player
            if here.is_world_of(venue) or str(Address.read(venue.server)) == here.venue.server
            if record.status is not JobStatus.BLOCKED
        ]
        records = [each for each in dict.fromkeys(scheduler.active + queued) if each.status.live]
        await scheduler.ask(Cancel(records, why, stops_all=True))
        recorded = [record for record in records if record.id]
        await (self._ledger.save() if recorded else self._ledger.sync())
        return list(map(scheduler.snapshot, recorded))

    async def halt(self, why: str) -> Sequence[Job]:
        """`stop`, and also interrupt every action and close any window."""
        context = self._context
        try:
            return await self.stop(why)
        finally:
            await context.body_lock.evict(why)
            if context.in_world and context.world.slots.open:
                await context.act(why, lambda body: body.close_window())

    async def forget(self, job_id: str | None = None) -> Job:
        """Remove it from the ledger, cancelling it first if need be."""
        record = await self._find(job_id)
        await self._scheduler.ask(Cancel([record], "forgotten"))
        self._ledger.records = [each for each in self._ledger.records if each is not record]
        self._reported(record)
        return await self._saved(record)

    async def note(self, job_id: str | None, text: str) -> Job:
        record = await self._find(job_id)
        record.note(text)
        return await self._saved(record)

    def held_off(self) -> AbstractContextManager[None]:
        """Keep jobs from taking the body between the actions of the block."""
        return self._scheduler.held_off()

    # Plans

    def read_steps_with(self, reader: StepReader) -> None:
        """Give plans other ops than the bot's own. Do it before joining, as plans then resume."""
        self._view.read_step = reader

    async def add_steps(self, job_id: str, steps: Sequence[Spec]) -> Job:
        """Append to a job of the kind "plan". If any step is bad, none is added."""
        record = await self._find_live(job_id)
        if not any(step.job for step in record.steps):
            raise stepping.bad(f"{record.id} ({record.title}) is not a plan that runs by itself")
        await self._context.settled()
        checked = await plan.checked(self._view, steps, record.steps)
        add = partial(plan.extend, record, steps, checked)
        await self._scheduler.ask(Edit(record, add, interrupts=lambda: False))
        return await self._saved(record)

    async def plan(self, job_id: str | None, steps: Sequence[Spec]) -> Job:
        """Replace its work by steps, each {id, op, args}, that only `advance` moves on."""
        record = await self._find_live(job_id)
        if job_id is None:
            raise _unnamed("a plan replaces the goal of a job", record)
        self._context.settings.limits.check_plan(len(steps))
        replace = partial(stepping.replace, record, stepping.read(steps))
        await self._scheduler.ask(Edit(record, replace, interrupts=lambda: True))
        return await self._saved(record)

    async def planned(self) -> str | None:
        """The id of the live job with steps that was changed last."""
        await self._ledger.sync()
        plans = [each for each in reversed(self._ledger.records) if each.status.live and each.steps]
        return max(plans, key=lambda each: each.updated_at).id if plans else None

    async def mark(
        self, job_id: str | None, step: str | None, status: str, note: str | None = None
    ) -> Job:
        """Set a step, or the current one, to one of `STEP_STATES`."""
        record = await self._find_live(job_id or await self.planned())
        meant = stepping.find(record, step)
        if status not in STEP_STATES:
            raise stepping.bad(f"a step is one of {', '.join(STEP_STATES)}")
        mark = partial(stepping.mark, record, meant, status, note)
        await self._scheduler.ask(Edit(record, mark, interrupts=lambda: meant.status == "running"))
        return await self._saved(record)

    async def advance(self, job_id: str | None, run: StepRunner, limit: int) -> Job:
        """Run up to `limit` steps that `plan` set. Raises the `BodyError` of one that fails."""
        record = await self._find_live(job_id or await self.planned())
        if record.is_stepwise:
            async with self._scheduler.driving(record):
                await stepping.advance(record, run, self._follow, limit)
        await self._ledger.sync()
        return self._scheduler.snapshot(record)

    async def _follow(self, job_id: str) -> None:
        job = await self.wait(job_id)
        if job.status is not JobStatus.DONE:
            raise job.error or BodyError(f"{job.id} was {job.status}", reason=Reason.CANCELLED)

    async def _prepared(self, kind: str, spec: Spec) -> JobKind[Any]:
        job = self._view.kind(kind, spec)
        await self._context.settled()
        return await job.prepare(self._view)

    async def _find(self, job_id: str | None, *, or_ended: bool = False) -> JobRecord:
        ledger, scheduler, active = self._ledger, self._scheduler, self._scheduler.active
        if job_id and (record := ledger.find(job_id)) and record in active:
            return record
        await ledger.sync()
        if job_id:
            record, why = ledger.find(job_id), f"there is no task {quoted(job_id, 60)}"
        else:
            record = max(
                reversed(ledger.records),
                key=lambda each: (each.status.live, each in active, each.updated_at),
                default=None,
            )
            why = "there is no live task"
            if or_ended:
                record = next(filter(scheduler.has_stopped, scheduler.unreported), record)
            elif record and not record.status.live:
                why += f"; the last, {record.id} ({record.title}), is {record.status}"
                record = None
        if record is None:
            raise BodyError(why, reason=Reason.NO_TASK, hint="list the jobs, the ended ones too")
        return record

    async def _find_live(self, job_id: str | None) -> JobRecord:
        check_live(record := await self._find(job_id))
        return record

    def _reported(self, record: JobRecord) -> Job:
        while record in self._scheduler.unreported:
            self._scheduler.unreported.remove(record)
        return self._scheduler.snapshot(record)

    async def _saved(self, record: JobRecord) -> Job:
        await self._ledger.save()
        return self._scheduler.snapshot(record)


def _unnamed(why: str, current: JobRecord) -> BodyError:
    return BodyError(
        f'{why}, so "taskId" must say which; the current one is {current.id} ({current.title})',
        reason=Reason.BAD_ARGUMENT,
        hint="list the jobs, or run the steps without a job",
    )
