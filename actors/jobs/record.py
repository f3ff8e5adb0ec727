"""What is kept of a job. `file.py` turns these into rows of tasks.json."""

import enum
import math
from typing import Any

import attrs

from actors.events import now_ms, one_line
from actors.jobs.venue import Venue
from actors.runtime.text import shortened

Json = dict[str, Any]

_KEPT_HISTORY = 40


class JobStatus(enum.StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    PAUSED = "paused"
    BLOCKED = "blocked"
    FAILED = "failed"
    DONE = "done"
    CANCELLED = "cancelled"

    @property
    def live(self) -> bool:
        return self not in (JobStatus.FAILED, JobStatus.DONE, JobStatus.CANCELLED)


@attrs.define(eq=False)
class Stored:
    extra: Json = attrs.field(factory=dict, kw_only=True)
    """The keys that we do not know. Like the fields of type `Any`, they are only kept."""


@attrs.define
class Outline(Stored):
    """The goal, as mcp-mc-agent describes one."""

    type: Any = "custom"
    item: Any = None
    count: Any = 0
    unit: Any = None


@attrs.define
class Counts(Stored):
    done: int = 0
    total: int = 0
    unit: str = "items"


@attrs.define
class Entry(Stored):
    at: Any = None
    text: str = ""


@attrs.define
class Failure(Stored):
    kind: str | None = None
    """The format has fewer kinds than we have reasons."""
    why: str = ""
    reason: str | None = None
    hint: str | None = None
    """None if another program wrote this, and `reason` is then not one of ours."""
    action: Any = None
    at: Any = None
    retryable: Any = None


@attrs.define
class Failures(Stored):
    """Those of one action for one reason, since the job last got further."""

    count: int = 0
    first_at: Any = None
    at: Any = None
    last_reason: Any = None
    uncounted: Any = None


@attrs.define
class Loop(Stored):
    """The failure that blocked a job."""

    key: Any = None
    count: Any = None
    reason: Any = None
    at: Any = None


@attrs.define
class Checkpoint(Stored):
    at: Any = None
    position: Any = None
    have: Any = None


@attrs.define(eq=False)
class StepRecord(Stored):
    id: str = ""
    op: str | None = None
    args: Any = None
    after: list[str] | None = None
    """The steps that it waits for. None means all earlier ones."""
    status: str = "pending"
    attempts: int = 0
    note: str | None = None
    at: Any = None
    job_id: str | None = None
    """Of the separate job that it went on as."""
    job: tuple[str, Json] | None = None
    """In a plan that runs by itself: the kind and spec of the child that does it."""
    rests_until: float = attrs.field(default=-math.inf, init=False)

    @property
    def is_over(self) -> bool:
        return self.status in ("done", "skipped")


@attrs.define
class Meta(Stored):
    """What mcp-mc-agent's format has no key for."""

    venue: Venue | None = None
    state: Json = attrs.Factory(dict)
    children: "dict[str, JobRecord]" = attrs.Factory(dict)
    result: Json = attrs.Factory(dict)
    best: int = -1
    setbacks: int = 0
    """Failures since `best`, the most that has been done."""
    summary: str | None = None
    confirmed: bool = False
    own_goal: str | None = None
    """From before steps replaced it."""


def _stamp(record: "JobRecord", field: "attrs.Attribute[Any]", value: Any) -> Any:
    if field.name != "updated_at" and getattr(record, field.name) != value:
        record.updated_at = now_ms()
    return value


@attrs.define(eq=False, on_setattr=_stamp)
class JobRecord(Stored):
    id: str | None
    """None until it is in the ledger, and for a child."""
    status: JobStatus
    kind: str = "custom"
    goal: str = ""
    phase: str = "planning"
    spec: Json = attrs.Factory(dict)
    outline: Outline | None = None
    progress: Counts = attrs.Factory(Counts)
    steps: list[StepRecord] = attrs.Factory(list)
    most_attempts: int = 3
    attempts: dict[str, Failures] = attrs.Factory(dict)
    failure: Failure | None = None
    loop: Loop | None = None
    checkpoint: Checkpoint | None = None
    waits_for: str | None = None
    history: list[Entry] = attrs.Factory(list)
    meta: Meta = attrs.Factory(Meta)
    epoch: int = 1
    epoch_why: Any = None
    epoch_at: Any = None
    started_at: Any = None
    ended_at: Any = None
    updated_at: int = 0

    @property
    def title(self) -> str:
        return one_line(self.goal or self.kind)

    @property
    def venue(self) -> Venue | None:
        return self.meta.venue

    @property
    def next_step(self) -> StepRecord | None:
        return next((step for step in self.steps if not step.is_over), None)

    @property
    def is_stepwise(self) -> bool:
        """It has steps left that run only while a caller drives them."""
        return any(step.job is None and not step.is_over for step in self.steps)

    def note(self, text: str) -> None:
        self.history = [*self.history, Entry(now_ms(), one_line(text))][-_KEPT_HISTORY:]

    def become(self, status: JobStatus, why: str | None = None) -> None:
        """`why` is what it waits for, or why it ended."""
        self.status, self.waits_for = status, why if status.live else None
        if not status.live:
            self.ended_at, self.meta.summary = now_ms(), shortened(why or status)
            if status is not JobStatus.CANCELLED:
                self.phase = status.value
            self.new_epoch(f"{status.title()}{f': {why}' if why else '.'}")

    def tidy(self) -> None:
        """Drop what only running it needs, once it has ended and nothing is working on it."""
        if not self.status.live:
            self.meta.state, self.meta.children = {}, {}

    def new_epoch(self, why: str) -> None:
        self.epoch, self.epoch_why, self.epoch_at = self.epoch + 1, one_line(why), now_ms()
        self.note(why)


attrs.resolve_types(Meta)
