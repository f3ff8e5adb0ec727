"""Whether a job that has failed is tried again."""

from actors.jobs.record import JobRecord, JobStatus
from actors.runtime import BodyError, Reason

HOPELESS = frozenset(
    {
        Reason.BAD_ARGUMENT,
        Reason.UNKNOWN_NAME,
        Reason.NOT_ALLOWED,
        Reason.PROTECTED,
        Reason.WRONG_MODE,
        Reason.OUT_OF_WORLD,
    }
    | {
        Reason.NO_TOOL,
        Reason.NO_ITEM,
        Reason.FULL,
        Reason.UNOBTAINABLE,
        Reason.NOT_FOUND,
        Reason.CRASHED,
    }
    | {Reason.NOT_NIGHT, Reason.NO_FUEL, Reason.ASTRAY, Reason.BROKEN_FILE}
)
"""Reasons that trying again cannot change."""
_MOST_SETBACKS = 20
"""Picking things up on the way excuses a failure, but not for ever."""


def note_progress(task: JobRecord, before: tuple[int, int], *, gained: bool) -> None:
    """Forgive earlier failures if the shift that began with the counts `before` got further."""
    (done, total), meta = task.counts, task.part("meta")
    advanced = done > before[0] or 0 < total - done < before[1] - before[0]
    if advanced or gained:
        task.forgive()
    best = meta.get("best")
    if not isinstance(best, int) or done > best:
        meta |= {"best": done, "setbacks": 0}


def record_failure(task: JobRecord, error: BodyError) -> int:
    """Record a failure, and block the task if that is due. Returns how often it has counted."""
    hopeless, meta = error.reason in HOPELESS, task.part("meta")
    count = task.fail(task.kind, error, retryable=not hopeless)
    meta["setbacks"] = (meta.get("setbacks") or 0) + bool(count)
    if hopeless or count >= task.most_attempts or meta["setbacks"] >= _MOST_SETBACKS:
        task.block(task.kind, error, count)
    return count


def reset(task: JobRecord) -> None:
    """Someone has asked for it again."""
    task.forgive()
    task.part("meta")["setbacks"] = 0
    task.update(lastError=None)
    task.become(JobStatus.WAITING)
