"""A job as the public API shows it."""

import copy
from collections.abc import Mapping
from typing import Any

import attrs

from actors.events import one_line
from actors.jobs.record import JobRecord, JobStatus, StepRecord
from actors.jobs.retry import last_error
from actors.runtime import BodyError
from actors.world import Progress


@attrs.frozen
class Step:
    id: str
    op: str | None
    """None for something that the caller does itself."""
    args: Mapping[str, Any]
    status: str
    note: str | None
    """What it did, why it failed, or what it waits for."""

    @classmethod
    def of(cls, step: StepRecord) -> "Step":
        args = step.args if isinstance(step.args, dict) else {}
        return cls(step.id, _text(step.op), args, _text(step.status) or "pending", _text(step.note))


@attrs.frozen
class Job:
    """A snapshot."""

    id: str | None
    """None for work that ended within its call, and was never in the ledger."""
    kind: str
    goal: str
    status: JobStatus
    phase: str
    done: int
    total: int
    unit: str
    remark: str | None
    """How it ended, or what it waits for."""
    confirmed: bool
    """It is done, and the server showed so: nobody merely marked it."""
    error: BodyError | None
    """The last failure."""
    result: Mapping[str, Any]
    deeds: Progress
    """What it has dug, placed and gained, in this process."""
    steps: tuple[Step, ...]
    history: tuple[str, ...]
    wake_seq: int | None
    """Of the event in which its end woke the model."""
    stepwise: bool = False
    """Its steps run only through `Jobs.advance`."""

    @classmethod
    def of(cls, record: JobRecord, deeds: Progress, wake_seq: int | None) -> "Job":
        counts, meta = record.progress, record.meta
        return cls(
            record.id,
            record.kind,
            record.title,
            record.status,
            _text(record.phase) or "planning",
            counts.done,
            counts.total,
            unit="items" if counts.unit == "个" else one_line(counts.unit),
            remark=_text(record.waits_for if record.status.live else meta.summary),
            confirmed=meta.confirmed,
            error=last_error(record),
            result=copy.deepcopy(meta.result),
            deeds=deeds,
            steps=tuple(map(Step.of, record.steps)),
            history=tuple(one_line(entry.text) for entry in record.history),
            wake_seq=wake_seq,
            stepwise=record.is_stepwise,
        )


def _text(value: str | None) -> str | None:
    return one_line(value) if value else None
