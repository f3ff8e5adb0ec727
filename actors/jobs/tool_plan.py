"""A task's plan: steps that the model wrote, each a tool call or something it does itself."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from actors.events import now_ms, one_line, quoted
from actors.jobs import retry
from actors.jobs.record import UNCOUNTED, JobRecord, JobStatus, Json
from actors.jobs.view import Step, step_of
from actors.runtime import BodyError, Reason

MOST_STEPS = 24
_LARGEST_ARGS = 20_000
STEP_STATES = ("done", "running", "failed", "skipped", "pending")

StepRunner = Callable[[Step], Awaitable[str | None]]
"""Returns the id of a job if the step goes on as one. Raises `BodyError`."""
Follower = Callable[[str], Awaitable[None]]
"""Waits for that job. Raises `BodyError` unless it is done."""


def replace(task: JobRecord, steps: Sequence[Mapping[str, Any]]) -> None:
    """Raises `BodyError`, and then changes nothing."""
    if len(steps) > MOST_STEPS:
        raise _bad(f"a plan has at most {MOST_STEPS} steps, not {len(steps)}")
    rows = [_row(number, step) for number, step in enumerate(steps, 1)]
    if len({row["id"] for row in rows}) < len(rows):
        raise _bad("two steps have the same id")
    # Its steps may do anything, so their end must not read as that of the goal.
    goal = task.part("meta").setdefault("ownGoal", task.goal)
    task.update(goal=f"a plan of {len(rows)} steps" if rows else goal)
    task.update(steps=rows, phase=rows[0]["id"] if rows else "planning")
    retry.reset(task)
    task.new_epoch("Plan replaced.")


def _row(number: int, step: Mapping[str, Any]) -> Json:
    name, op, args = step.get("id", number), step.get("op"), step.get("args")
    if not (isinstance(name, str | int) and isinstance(op, str | None)):
        raise _bad(f'step {number} needs text for its "id" and its "op"')
    if not isinstance(args, dict | None):
        raise _bad(f'the "args" of step {number} must be an object')
    try:
        if len(json.dumps(args, allow_nan=False)) > _LARGEST_ARGS:
            raise _bad(f'the "args" of step {number} are over {_LARGEST_ARGS:,} characters')
    except (TypeError, ValueError):
        raise _bad(f'the "args" of step {number} are not JSON') from None
    row = {"id": one_line(str(name), 60), "op": op or None, "args": args, "status": "pending"}
    return row | {"attempts": 0, "note": None, "at": None}


def mark(task: JobRecord, step_id: str | None, status: str, note: str | None = None) -> None:
    """Set the state of a step, or of the current one."""
    row = (
        next((s for s in task.steps if s.get("id") == step_id), None) if step_id else task.next_step
    )
    if row is None:
        known = ", ".join(quoted(str(s.get("id")), 60) for s in task.steps) or "none"
        raise _bad(f"there is no such step to mark; the steps are {known}")
    if status not in STEP_STATES:
        raise _bad(f"a step is one of {', '.join(STEP_STATES)}")
    if status == "failed":
        _fail(task, row, BodyError(note or "it was marked as failed", reason=Reason.UNKNOWN))
    else:
        _set(task, row, status, note)


async def advance(task: JobRecord, run: StepRunner, follow: Follower, limit: int) -> None:
    """Run up to `limit` steps, stopping at one that names no tool. Raises a step's `BodyError`."""
    epoch = task.record.get("epoch")
    for _ in range(limit):
        row = task.next_step
        if row is None or not row.get("op") or task.record.get("epoch") != epoch:
            return
        _set(task, row, "running", None)
        try:
            # Calling the tool again for a job that has ended meanwhile would do its work twice.
            row["taskId"] = row.get("taskId") or await run(step_of(row))
            if row["taskId"]:
                await follow(str(row["taskId"]))
        except BodyError as error:
            if task.record.get("epoch") == epoch:
                _fail(task, row, error)
            raise
        if task.record.get("epoch") == epoch:
            _set(task, row, "done", None)


def _set(task: JobRecord, row: Json, status: str, note: str | None) -> None:
    row |= {"status": status, "note": note and one_line(note), "at": now_ms()}
    if status != "running":
        row.pop("taskId", None)
        task.note(f"Step {row.get('id')}: {status}.")
    if status in ("done", "skipped"):
        retry.reset(task)
    if following := task.next_step:
        task.update(phase=str(following.get("id")))
    else:
        task.become(JobStatus.DONE, "every step of its plan is done")


def _fail(task: JobRecord, row: Json, error: BodyError) -> None:
    action = str(row.get("id"))
    task.fail(action, error)
    if error.reason in UNCOUNTED:
        return
    row["attempts"] = (row.get("attempts") or 0) + 1
    _set(task, row, "failed", error.why)
    if row["attempts"] >= task.most_attempts:
        task.block(action, error, row["attempts"])


def _bad(why: str) -> BodyError:
    return BodyError(why, reason=Reason.BAD_ARGUMENT, hint="correct the arguments and call again")
