"""A task as the public API shows it."""

import copy
from collections.abc import Mapping
from typing import Any

import attrs

from actors.events import one_line
from actors.jobs.record import JobRecord, JobStatus, Json
from actors.runtime import BodyError
from actors.world import Progress


@attrs.frozen
class Step:
    id: str
    op: str | None
    """A tool, or None for something that the caller does itself."""
    args: Mapping[str, Any]
    status: str
    note: str | None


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


def view_of(task: JobRecord, remark: str | None, deeds: Progress, wake_seq: int | None) -> Job:
    meta, failure, unit = (
        task.read("meta"),
        task.read("lastError"),
        task.read("progress").get("unit"),
    )
    error = BodyError(
        _text(failure.get("reason")) or "no cause was recorded",
        reason=_text((failure.get("detail") if "hint" in failure else None) or failure.get("kind")),
        hint=_text(failure.get("hint")),
    )
    ending = task.record.get("pauseReason") if task.status.live else meta.get("summary")
    return Job(
        task.id,
        task.kind,
        task.goal,
        task.status,
        _text(task.record.get("phase")) or "planning",
        *task.counts,
        unit="items" if unit in (None, "个") else one_line(str(unit)),
        remark=remark or _text(ending),
        confirmed=meta.get("confirmed") is True,
        error=error if failure else None,
        result=copy.deepcopy(meta.get("result") or {}),
        deeds=deeds,
        steps=tuple(map(step_of, task.steps)),
        history=tuple(_text(row.get("text")) or "" for row in task.record.get("history") or []),
        wake_seq=wake_seq,
    )


def step_of(row: Json) -> Step:
    args = row["args"] if isinstance(row.get("args"), dict) else {}
    status = _text(row.get("status")) or "pending"
    return Step(str(row.get("id")), _text(row.get("op")), args, status, _text(row.get("note")))


def _text(value: object) -> str | None:
    return one_line(str(value)) if value else None
