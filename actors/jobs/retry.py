"""Whether a job that has failed is tried again."""

import logging
from types import MappingProxyType

from actors.events import now_ms, one_line, quoted
from actors.game import UnknownName
from actors.jobs.record import Counts, Failure, Failures, JobRecord, JobStatus, Loop
from actors.runtime import BodyError, Reason, Recovery, sole_error
from actors.runtime.text import shortened

RETRY_SECONDS = 2.0
"""The pause after a failure, for each time that it has counted."""
_MOST_SETBACKS = 20
"""Picking things up on the way excuses a failure, but not for ever."""
_KINDS = MappingProxyType[str, str](
    {kind: kind for kind in ("no-tool", "no-target", "unreachable", "server-refused", "full")}
    | {kind: kind for kind in ("budget", "timeout", "preempted")}
    | dict.fromkeys((Reason.STUCK, Reason.UNLOADED, Reason.OUT_OF_REACH), "unreachable")
    | dict.fromkeys((Reason.OFFLINE, Reason.RESPAWNED, Reason.DIED), "aborted")
)

logger = logging.getLogger(__name__)


class Final(BodyError):
    """A failure that blocks its job at once, whatever the reason."""

    @classmethod
    def of(cls, error: BodyError, why: str | None = None) -> "Final":
        return cls(why or error.why, reason=error.reason, hint=error.hint)

    @property
    def recovery(self) -> Recovery:
        return Recovery.GIVE_UP


def explained(work: str, error: Exception) -> BodyError:
    """Any failure of `work`, as one to report. One that nobody meant is logged."""
    error = sole_error(error)
    if isinstance(error, BodyError):
        # It is kept as long as its job, and its frames would keep a world that we have left.
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)
    if isinstance(error, UnknownName):
        hint = "correct the arguments and call again"
        return BodyError(str(error), reason=Reason.UNKNOWN_NAME, hint=hint)
    logger.error("%s crashed", quoted(work, 60), exc_info=error)
    return BodyError(
        f"internal error: {type(error).__name__}: {error}",
        reason=Reason.CRASHED,
        hint="see the bot's status before trying again; the log has the details",
    )


def note_progress(record: JobRecord, before: Counts, *, gained: bool) -> None:
    """Forgive earlier failures if the job has got further than it was `before`."""
    now, meta = record.progress, record.meta
    if gained or now.done > before.done or 0 < now.total - now.done < before.total - before.done:
        record.attempts, record.loop = {}, None
    if now.done > meta.best:
        meta.best, meta.setbacks = now.done, 0


def note_failure(record: JobRecord, action: str, error: BodyError) -> int:
    """Write it down, and return how often in a row it has counted."""
    now, why, kind = now_ms(), shortened(error.why), _KINDS.get(error.reason, "unknown")
    retryable = error.recovery is not Recovery.GIVE_UP
    record.failure = Failure(kind, why, error.reason, one_line(error.hint), action, now, retryable)
    row = record.attempts.setdefault(f"{action}:{error.reason}", Failures(first_at=now))
    row.count, row.last_reason, row.at = row.count + 1, why, now
    if error.recovery is Recovery.INTERRUPTED:
        row.uncounted = True
        return 0
    record.note(f"Failed: {why}")
    return row.count


def record_failure(record: JobRecord, error: BodyError) -> int:
    """`note_failure`, and block the job if that is due."""
    count, meta = note_failure(record, record.kind, error), record.meta
    meta.setbacks += bool(count)
    is_spent = count >= record.most_attempts or meta.setbacks >= _MOST_SETBACKS
    if is_spent or error.recovery is Recovery.GIVE_UP:
        block(record, record.kind, error, count)
    return count


def block(record: JobRecord, action: str, error: BodyError, count: int) -> None:
    record.loop = Loop(f"{action}:{error.reason}", count, one_line(error.why), now_ms())
    record.become(JobStatus.BLOCKED)
    record.note("Blocked.")


def reset(record: JobRecord) -> None:
    """Forgive every failure, and queue the job."""
    record.attempts, record.loop, record.failure, record.meta.setbacks = {}, None, None, 0
    record.become(JobStatus.WAITING)


def last_error(record: JobRecord) -> BodyError | None:
    if (failure := record.failure) is None:
        return None
    reason = (failure.reason if failure.hint is not None else None) or failure.kind
    why = one_line(failure.why) or "no cause was recorded"
    return BodyError(why, reason=reason and one_line(reason), hint=one_line(failure.hint or ""))
