"""The actor that admits jobs and runs them, one at a time."""

import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import attrs
import trio

from actors.jobs import admission, leftovers
from actors.jobs.context import JobView, Turn
from actors.jobs.kind import JobKind
from actors.jobs.ledger import Ledger
from actors.jobs.record import JobRecord, JobStatus
from actors.jobs.requests import Attempt, Cancel, Edit, Resume, Start
from actors.jobs.running import Running
from actors.jobs.snapshot import Job
from actors.runtime import (
    Actor,
    Busy,
    Mailbox,
    Priority,
    Signal,
    WhenFull,
    supervise,
)
from actors.world import Progress

SAVE_SECONDS = 1.0
AFTER_CALL_SECONDS = 3.0
"""A model's calls come in runs, and a job that took the body between them would undo them."""
_QUEUED = (JobStatus.RUNNING, JobStatus.WAITING, JobStatus.PAUSED)


class Scheduler(Actor):
    """Requests are handled side by side. When the mailbox is full, askers wait."""

    def __init__(self, ledger: Ledger, view: JobView) -> None:
        super().__init__(Mailbox("the jobs", capacity=256, when_full=WhenFull.WAIT))
        self._ledger, self._view, self._bot = ledger, view, view.bot
        self._known = WeakKeyDictionary[JobRecord, Running]()
        self._active: list[JobRecord] = []
        self._nursery: trio.Nursery | None = None
        self._admitting = trio.Lock()
        self._holds = 0
        self._stirred = trio.Event()
        self.changed = Signal()
        self.unreported: list[JobRecord] = []
        """Those that have ended or blocked since a job was last started, oldest first."""

    async def run(self) -> NoReturn:
        handlers: dict[type, Any] = {Start: self._start, Attempt: self._attempt}
        handlers |= {Cancel: self._cancel, Resume: self._resume, Edit: self._edit}
        async with trio.open_nursery() as nursery:
            nursery.start_soon(supervise, "the jobs", self._keep_running)
            await self._mailbox.serve(handlers)

    # Reading

    @property
    def active(self) -> list[JobRecord]:
        """The job, and any that calls are doing as their own action."""
        return list(self._active)

    @property
    def queued(self) -> list[JobRecord]:
        """The jobs that go on by themselves in this world, resting or not."""
        own = (each for each in self._ledger.records if not each.is_stepwise)
        return [each for each in own if each.status in _QUEUED and self._view.can_reach(each.venue)]

    def has_stopped(self, record: JobRecord) -> bool:
        return record not in self._active and record.status not in _QUEUED

    def snapshot(self, record: JobRecord) -> Job:
        running, holder = self._of(record), self._bot.body_lock.holder
        if running.turn:
            running.turn.measure()
        job = Job.of(record, self._progress(record), running.wake_seq)
        is_reflex = holder and holder.priority in (Priority.NEED, Priority.EMERGENCY)
        if holder and is_reflex and record.status is JobStatus.RUNNING and record in self._active:
            return attrs.evolve(job, phase=holder.purpose, remark=f"then on with: {job.phase}")
        return attrs.evolve(job, remark=self._obstacle(record) or job.remark)

    def _of(self, record: JobRecord) -> Running:
        return self._known.setdefault(record, Running())

    def _progress(self, record: JobRecord) -> Progress:
        running, total = self._of(record), Progress()
        total.merge(running.progress)
        total.merge(running.turn.progress if running.turn else Progress())
        return total

    def _obstacle(self, record: JobRecord) -> str | None:
        """Why a queued job is not running here."""
        if record in self._active or record.status not in _QUEUED:
            return None
        if record.is_stepwise:
            return "its steps go on when it is told to run them"
        if record.venue is None:
            return "it names no server, so it waits to be resumed"
        if not self._view.can_reach(record.venue):
            why = self._bot.in_world and self._view.here().why_not(record.venue)
            return why or f"it goes on when we are {record.venue}"
        if self._of(record).elsewhere:
            return "another process is running it"
        ahead = [each.id for each in self._active if each.id]
        if ahead and self._is_due(record):
            return f"queued behind {ahead[0]}"
        # We are back, so whatever paused it is over.
        return "it goes on by itself now" if record.status is JobStatus.PAUSED else None

    def _is_due(self, record: JobRecord) -> bool:
        return (
            record.status in _QUEUED
            and not record.is_stepwise
            and (record in self._active or self._view.can_reach(record.venue))
            and trio.current_time() >= self._of(record).not_before
        )

    # Requests

    async def _start(self, request: Start) -> JobRecord:
        async with self._admitting:
            if (record := await self._twin_of(request.kind)) is None:
                await self._view.check(request.kind)
                record = admission.new_record(self._view, self._ledger, request.kind)
                await self._ledger.add(record)
            if request.first:
                self._of(record).rank = trio.current_time()
        await self._schedule()
        return record

    async def _attempt(self, request: Attempt) -> Job:
        async with self._admitting:
            twin = await self._twin_of(request.kind)
            record = twin or admission.new_record(self._view, self._ledger, request.kind)
            if twin:
                self._of(record).rank = trio.current_time()
                self._stir()
            else:
                await self.changed.until(lambda: self._nursery)
                self._begin(record, Priority.CALL)
        before = self._progress(record) if twin else None
        try:
            if request.recorded and not twin:
                await self._ledger.add(record)
            with trio.move_on_at(request.deadline):
                await self.changed.until(
                    lambda: self.has_stopped(record) if twin else record not in self._active
                )
            if not twin and record.status.live:
                if record.id is None:
                    await self._ledger.add(record)
                self._detach(record)
        except trio.Cancelled:
            if not twin and record.status.live:
                with trio.CancelScope(shield=True):
                    await self._cancel(Cancel([record], "its call was cancelled"))
                    await self._ledger.sync()
            raise
        finally:
            request.progress.merge(self._progress(record), before)
        job = self.snapshot(record)
        return attrs.evolve(job, error=self._of(record).error or job.error)

    async def _twin_of(self, kind: JobKind[Any]) -> JobRecord | None:
        """The live job that asking for `kind` repeats or amends, ready to go on."""
        await self._ledger.sync()
        self.unreported.clear()
        self._bot.body_lock.reserve(0)
        record, amends = admission.twin_of(self._view, self._ledger, kind)
        if record and amends:
            admission.amend(record, kind)
            # A turn under way has the old spec, and the next will read the new one.
            self._of(record).scope.cancel()
        if record and not admission.is_under_way(record):
            self._revive(record)
        return record

    async def _cancel(self, request: Cancel) -> None:
        parts = [list(leftovers.parts_of(record)) for record in request.records]
        for record in request.records:
            if record.status.live:
                record.become(request.status, request.why)
        for record in request.records:
            await self._halt(record)
        for record, own in zip(request.records, parts, strict=True):
            for sequel in await leftovers.hand_over(
                self._view, self._ledger, record, own, at_once=not request.stops_all
            ):
                self._of(sequel).rank = trio.current_time()
                self._stir()

    async def _resume(self, request: Resume) -> None:
        self._bot.body_lock.reserve(0)
        record = request.record
        if record.status is JobStatus.RUNNING and record.venue is not None:
            admission.settle_here(self._view, record)
        else:
            self._revive(record)
        await self._schedule()
        self._stir()

    def _revive(self, record: JobRecord) -> None:
        admission.revive(self._view, record)
        self._of(record).not_before = -math.inf

    async def _edit(self, request: Edit) -> None:
        record = request.record
        if any(step.job for step in record.steps) and not await self._ledger.claim(record):
            raise Busy(f"another process is running {record.id}")
        admission.check_live(record)
        interrupts = request.interrupts()
        request.change()
        self._of(record).not_before = -math.inf
        if interrupts:
            await self._halt(record)
        elif record in self._active and record.status is JobStatus.WAITING:
            record.become(JobStatus.RUNNING)
        self._stir()

    @asynccontextmanager
    async def driving(self, record: JobRecord) -> AsyncIterator[None]:
        """For a caller that runs a job's steps itself. Raises `Busy` if another does."""
        running = self._of(record)
        if running.driven:
            raise Busy(f"another call is running the steps of {record.id}")
        running.driven = True
        try:
            if not await self._ledger.claim(record):
                raise Busy(f"another process is running {record.id}")
            admission.settle_here(self._view, record)
            record.become(JobStatus.RUNNING)
            yield
        finally:
            running.driven = False
            if record.status is JobStatus.RUNNING:
                record.become(JobStatus.WAITING)
            self._stir()

    @contextmanager
    def held_off(self) -> Iterator[None]:
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self._bot.body_lock.changed.fire()

    # Taking turns

    def _stir(self) -> None:
        self._bot.watchdog.job_running = any(not self._of(each).attended for each in self._active)
        self._stirred.set()
        self.changed.fire()

    async def _keep_running(self) -> None:
        try:
            async with trio.open_nursery() as self._nursery:
                self.changed.fire()
                self._nursery.start_soon(self._keep_saved)
                while True:
                    self._stirred = trio.Event()
                    await self._schedule()
                    with trio.move_on_after(SAVE_SECONDS):
                        await self._stirred.wait()
        finally:
            self._nursery = None
            with trio.CancelScope(shield=True):
                await self._ledger.sync()
                await self._ledger.release_all_but(list)

    async def _keep_saved(self) -> NoReturn:
        while True:
            for record in self._active:
                if turn := self._of(record).turn:
                    turn.measure()
            await self._ledger.sync()
            await self._ledger.release_all_but(self._wanted)
            self.changed.fire()
            await trio.sleep(SAVE_SECONDS)

    def _wanted(self) -> list[JobRecord]:
        kept = (
            each for each in self._ledger.records if self._of(each).driven or self._is_due(each)
        )
        return [*self._active, *kept]

    async def _schedule(self) -> None:
        """Stop what should no longer run, and start what should."""
        for record in self._active:
            if record.id and not (self._is_due(record) and record in self._ledger.records):
                self._of(record).scope.cancel()
        await self._pause_strays()
        queue = sorted(filter(self._is_due, self._ledger.records), key=self._place, reverse=True)
        for record in queue:
            if record in self._active:
                return
            if current := [each for each in self._active if not self._of(each).attended]:
                if self._place(record) > self._place(current[0]):
                    self._of(current[0]).scope.cancel()
                return
            if self._active:
                return
            is_ours = await self._ledger.claim(record)
            self._of(record).elsewhere = not is_ours
            if self._nursery and is_ours and self._is_due(record) and not self._active:
                self._begin(record, Priority.JOB)
                return

    def _place(self, record: JobRecord) -> tuple[bool, float, bool]:
        kind = self._view.kinds.get(record.kind)
        is_endless = kind and kind.never_ends(record.spec)
        return not is_endless, self._of(record).rank, record in self._active

    async def _pause_strays(self) -> None:
        """Wake the model for each job that would run, were this its world."""
        for record in list(self._ledger.records):
            if not self._bot.in_world or record.venue is None or record in self._active:
                continue
            running, here = self._of(record), self._view.here()
            why = here.why_not(record.venue) if record.status in _QUEUED else None
            told_in, running.told_in = running.told_in, why and here.world.key
            is_news = why and told_in != running.told_in
            if is_news and await self._ledger.claim(record) and record.status in _QUEUED:
                record.become(JobStatus.PAUSED, why)
                running.wake(self._view, record, f"is paused: {why}")

    def _detach(self, record: JobRecord) -> None:
        """Its call is over, so it becomes the job. If it has the body, it carries straight on."""
        running = self._of(record)
        running.rank, turn = trio.current_time(), running.turn
        if turn and turn.lease and turn.lease.held:
            turn.priority = Priority.JOB
            self._bot.body_lock.demote(turn.lease, Priority.JOB)
            for other in self._active:
                if other is not record and not self._of(other).attended:
                    self._of(other).scope.cancel()
        else:
            running.scope.cancel()
        self._stir()

    async def _halt(self, record: JobRecord) -> None:
        """End its turn, and wait until it has let go of the body."""
        scope = self._of(record).scope
        scope.cancel()
        self._stir()
        await self.changed.until(
            lambda: record not in self._active or self._of(record).scope is not scope
        )
        record.tidy()

    async def _wait_for_body(self) -> None:
        lock = self._bot.body_lock

        def is_free() -> bool:
            return not self._holds and not (lock.holder and lock.holder.priority > Priority.JOB)

        while True:
            await lock.changed.until(is_free)
            due = max(lock.last_call_ended + AFTER_CALL_SECONDS, lock.reserved_until)
            if trio.current_time() >= due:
                return
            with trio.move_on_at(due):
                await lock.changed.wait()

    # One job's turns

    def _new_turn(self, record: JobRecord, priority: Priority = Priority.JOB) -> Turn:
        return Turn(
            record, self._ledger.sync, self._wait_for_body, lambda k: self.ask(Start(k)), priority
        )

    def _begin(self, record: JobRecord, priority: Priority) -> None:
        assert self._nursery is not None
        running = self._of(record)
        running.turn, running.scope = self._new_turn(record, priority), trio.CancelScope()
        self._active.append(record)
        record.become(JobStatus.RUNNING)
        self._nursery.start_soon(self._work, record, running)
        self._stir()

    async def _work(self, record: JobRecord, running: Running) -> None:
        woken = running.wake_seq
        try:
            with running.scope:
                while (pause := await running.take_turn(self._view, record)) is not None:
                    await trio.sleep(pause)
                    running.turn = self._new_turn(record)
        finally:
            if record.status is JobStatus.RUNNING:
                record.become(JobStatus.WAITING)
            if running.wake_seq != woken:
                self.unreported.append(record)
            record.tidy()
            running.turn = None
            self._active.remove(record)
            self._stir()
