"""One turn of a job, and what follows from how it ends. Only the scheduler uses this."""

import math

import attrs
import trio

from actors.jobs import dug_drops, refused, retry
from actors.jobs.context import JobContext, JobView, Resting, Turn
from actors.jobs.record import JobRecord, JobStatus
from actors.runtime import (
    TICK,
    BodyError,
    Priority,
    Reason,
    Recovery,
    plain_failure,
)
from actors.runtime.text import shortened
from actors.watchdog import Cause
from actors.world import Progress

_TITLE_TOLD = 50
"""A wake-up may be cut at its end, and must still say how the job ended."""


@attrs.define(eq=False)
class Running:
    """What only this process knows about a job."""

    turn: Turn | None = None
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)
    not_before: float = -math.inf
    rank: float = -math.inf
    """The highest runs first; equals go oldest first."""
    progress: Progress = attrs.Factory(Progress)
    """Of the turns that have ended."""
    error: BodyError | None = None
    """What ended the last turn."""
    wake_seq: int | None = None
    began_at: float | None = None
    """When its latest turn did."""
    driven: bool = False
    """A call is running its steps."""
    elsewhere: bool = False
    """Another process has claimed it."""
    told_in: str | None = None
    """The world where we last said that it is in the wrong one."""

    @property
    def attended(self) -> bool:
        return self.turn is not None and self.turn.priority is Priority.CALL

    async def take_turn(self, view: JobView, record: JobRecord) -> float | None:
        """Run the job once. Returns the pause before the next turn, or None for none now."""
        turn, before, asked, self.error = self.turn, record.progress, record.spec, None
        assert turn is not None
        follows_outage = self.began_at is not None and view.bot.rejoined_at > self.began_at
        job = JobContext.within(view, turn, record, follows_outage)
        try:
            try:
                await job.check_world()
                if self.began_at is None:
                    refused.recall(record, job.world.refusals)
                    dug_drops.recall(record, job.world)
                self.began_at = trio.current_time()
                with plain_failure():
                    summary = await job.run(job.kind(record.kind, asked))
            finally:
                attended, self.turn, progress = self.attended, None, turn.progress
                turn.measure()
                self.progress.merge(progress)
                retry.note_progress(record, before, gained=bool(progress.gained))
        except Resting as rest:
            self.not_before = trio.current_time() + max(rest.seconds, TICK)
            if record.status.live:
                record.become(JobStatus.WAITING, rest.why)
            return None
        except Exception as error:  # noqa: BLE001 (logged by `explained`)
            failure = retry.explained(record.title, error)
            if record.spec != asked:
                return None
            self.error = failure
            return self._after_failure(view, record, failure, attended=attended)
        # A turn that was amended too late to be cancelled says nothing of the new spec.
        if record.status.live and record.spec == asked and not record.is_stepwise:
            record.failure, record.meta.confirmed = None, job.confirms
            summary += refused.remark(record)
            record.become(JobStatus.DONE, summary)
            if not attended:
                left = ", ".join(f"{n} {name}" for name, n in self.progress.left.most_common(3))
                self.wake(view, record, f"is done: {summary}{left and f'; left lying: {left}'}")
        return None

    def _after_failure(
        self, view: JobView, record: JobRecord, error: BodyError, *, attended: bool
    ) -> float | None:
        if not record.status.live:
            return None
        if attended and (record.id is None or error.recovery is not Recovery.INTERRUPTED):
            retry.note_failure(record, record.kind, retry.Final.of(error))
            record.become(JobStatus.FAILED, error.why)
            return None
        count = retry.record_failure(record, error)
        if record.status is JobStatus.BLOCKED:
            self.wake(view, record, f"is blocked: {error.why}")
        elif error.reason == Reason.OFFLINE or not view.can_reach(record.venue):
            record.become(JobStatus.PAUSED, error.why)
            self.not_before = trio.current_time() + TICK
        elif not attended:
            return TICK if error.reason == Reason.PREEMPTED else max(count, 1) * retry.RETRY_SECONDS
        return None

    def wake(self, view: JobView, record: JobRecord, news: str) -> None:
        watchdog = view.bot.watchdog
        watchdog.trigger(Cause.JOB, f"{record.id} ({shortened(record.title, _TITLE_TOLD)}) {news}")
        self.wake_seq = watchdog.wakeups[-1].seq
