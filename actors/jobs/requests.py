"""What the scheduler can be asked."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from actors.jobs.kind import JobKind
from actors.jobs.record import JobRecord, JobStatus
from actors.jobs.snapshot import Job
from actors.runtime import (
    Request,
)
from actors.world import Progress


@attrs.frozen
class Start(Request[JobRecord]):
    """Queue a job, or find the live one that it repeats."""

    kind: JobKind[Any]
    first: bool = False
    """Ahead of the others, which go on after it."""


@attrs.frozen
class Attempt(Request[Job]):
    """Do it now, with a call's right to the body. What is left at the deadline is the job."""

    kind: JobKind[Any]
    deadline: float
    progress: Progress
    recorded: bool


@attrs.frozen
class Cancel(Request[None]):
    """End these jobs, and wait until they have let go of the body."""

    records: Sequence[JobRecord]
    why: str | None
    status: JobStatus = JobStatus.CANCELLED
    stops_all: bool = False
    """Nothing may follow by itself."""


@attrs.frozen
class Resume(Request[None]):
    record: JobRecord


@attrs.frozen
class Edit(Request[None]):
    """Change a job's steps, and have it look at them again."""

    record: JobRecord
    change: Callable[[], None]
    interrupts: Callable[[], bool]
    """Asked just before the change."""
