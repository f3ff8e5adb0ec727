"""The steps of a plan: reading them, and which may run next.

`kinds/plan.py` runs them unattended. `advance` runs them while a caller waits.
"""

import json
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence

import attrs

from actors.events import now_ms, one_line, quoted
from actors.jobs import retry
from actors.jobs.kind import Spec
from actors.jobs.record import JobRecord, JobStatus, StepRecord
from actors.jobs.snapshot import Step
from actors.runtime import BodyError, Reason, Recovery
from actors.runtime.text import shortened

MOST_STEPS = 24
_LARGEST_ARGS = 20_000
STEP_STATES = ("done", "running", "failed", "skipped", "pending")


@attrs.frozen
class Did:
    """How an `Action` ended."""

    text: str
    confirmed: bool = True
    short: int = 0
    """How many of its count are still to be moved."""
    then: tuple[str, Spec] | None = None
    """The kind and spec of a job that fetches some of those."""


@attrs.frozen
class Repeat:
    """How an action is taken up again after an interruption."""

    count: int | None = None
    """None if it can simply be done again."""
    items: Collection[str] = ()
    """Those that `count` counts, if not all. The inventory shows how many have moved."""
    gains: bool = False
    """They come into the inventory, and do not leave it."""
    each: Mapping[str, int] = attrs.Factory(dict)
    """If `count` is the sum of several items and groups, the count of each."""


@attrs.frozen
class Action:
    """A step that is not a kind of job."""

    run: Callable[[int | Mapping[str, int] | None], Awaitable[Did]]
    """It is given what is left of its count, or of each. Raises `BodyError`."""
    repeat: Repeat | None = None
    """With none it is tried once, and has a call's priority so that little can cut it off."""


StepReader = Callable[[str, Spec], Awaitable[tuple[str, Spec] | Action]]
"""Checks a step's op and arguments, and gives an action, or a job's kind and spec."""
StepRunner = Callable[[Step], Awaitable[str | None]]
"""Returns the id of a job if the step goes on as one. Raises `BodyError`."""


def read(given: Sequence[Spec], earlier: Sequence[StepRecord] = ()) -> list[StepRecord]:
    """The records of steps that are to follow `earlier` ones. Raises `BodyError`."""
    if (count := len(earlier) + len(given)) > MOST_STEPS:
        raise bad(f"a plan has at most {MOST_STEPS} steps, not {count}")
    steps = list(earlier)
    for number, each in enumerate(given, len(earlier) + 1):
        step, known = _step(number, each), [step.id for step in steps]
        if step.id in known:
            raise bad(f"two steps have the same id, {quoted(step.id)}")
        if unknown := [name for name in step.after or () if name not in known]:
            why = f'step {number} is "after" {quoted(unknown[0])}, which is no earlier step'
            raise bad(f"{why}; their ids are {', '.join(map(quoted, known)) or 'none'}")
        steps.append(step)
    return steps[len(earlier) :]


def _step(number: int, step: Spec) -> StepRecord:
    name, op, args, after = (step.get(key) for key in ("id", "op", "args", "after"))
    if not (isinstance(name, str | int | None) and isinstance(op, str | None)):
        raise bad(f'step {number} needs text for its "id" and its "op"')
    if not isinstance(args, dict | None):
        raise bad(f'the "args" of step {number} must be an object')
    try:
        if len(text := json.dumps(args, allow_nan=False)) > _LARGEST_ARGS:
            raise bad(f'the "args" of step {number} are over {_LARGEST_ARGS:,} characters')
    except (TypeError, ValueError):
        raise bad(f'the "args" of step {number} are not JSON') from None
    if after is not None:
        after = list(map(_id, after if isinstance(after, list | tuple) else [after]))
    return StepRecord(
        _id(number if name in (None, "") else name), op or None, json.loads(text), after
    )


def _id(name: object) -> str:
    return one_line(str(name), 60)


def ready(steps: Sequence[StepRecord]) -> list[StepRecord]:
    """Those that wait for no other."""
    ahead, found = list[str](), list[StepRecord]()
    for step in steps:
        if not step.is_over:
            if not any(step.after is None or name in step.after for name in ahead):
                found.append(step)
            ahead.append(step.id)
    return found


def set_status(record: JobRecord, step: StepRecord, status: str, note: str | None = None) -> None:
    step.status, step.note, step.at = status, note and shortened(note), now_ms()
    if status in STEP_STATES and status != "running":
        step.job_id = None
        record.note(f"Step {step.id}: {status}.")


def retry_failed(record: JobRecord) -> None:
    """Give the failed steps of an unattended plan another chance."""
    for step in record.steps:
        if step.job and step.status == "failed":
            _requeue(record, step)


def _requeue(record: JobRecord, step: StepRecord) -> None:
    child = record.meta.children.get(step.id)
    if child and child.status.live:
        retry.reset(child)
    elif child:
        del record.meta.children[step.id]
    step.status, step.note = "pending", None


def replace(record: JobRecord, steps: list[StepRecord]) -> None:
    """Have steps that a caller will drive take the place of the job's own work."""
    if not steps and record.kind == "plan":
        raise bad(f"{record.id} has no goal but its steps; cancel it instead")
    # They may do anything, so their end must not read as that of the goal.
    goal = record.meta.own_goal = record.meta.own_goal or record.title
    record.goal = f"a plan of {len(steps)} steps" if steps else goal
    record.steps, record.phase = steps, steps[0].id if steps else "planning"
    retry.reset(record)
    record.new_epoch("Plan replaced.")


def find(record: JobRecord, step_id: str | None) -> StepRecord:
    """That step, or the current one. Raises `BodyError`."""
    failed = (step for step in record.steps if step.job and step.status == "failed")
    named = (step for step in record.steps if step.id == step_id)
    if step := next(named, None) if step_id else next(failed, record.next_step):
        return step
    known = ", ".join(quoted(step.id, 60) for step in record.steps) or "none"
    raise bad(f"there is no such step to mark; the steps are {known}")


def mark(record: JobRecord, step: StepRecord, status: str, note: str | None = None) -> None:
    """Set a step's status, on a caller's word."""
    if step.job:
        _requeue(record, step)
        set_status(record, step, status, note or f"marked as {status}")
        retry.reset(record)
    elif status == "failed":
        _fail(record, step, BodyError(note or "it was marked as failed", reason=Reason.UNKNOWN))
    else:
        _set(record, step, status, note)


async def advance(
    record: JobRecord, run: StepRunner, follow: Callable[[str], Awaitable[None]], limit: int
) -> None:
    """Run up to `limit` steps, stopping at one that has no op. Raises a step's `BodyError`.

    `follow` waits for the job that a step went on as, and raises unless it is done.
    """
    epoch = record.epoch
    for _ in range(limit):
        step = record.next_step
        if step is None or not step.op or record.epoch != epoch:
            return
        _set(record, step, "running")
        try:
            # Calling the tool again for a job that has ended meanwhile would do its work twice.
            step.job_id = step.job_id or await run(Step.of(step))
            if step.job_id:
                await follow(step.job_id)
        except BodyError as error:
            if record.epoch == epoch:
                _fail(record, step, error)
            raise
        if record.epoch == epoch:
            _set(record, step, "done")


def _set(record: JobRecord, step: StepRecord, status: str, note: str | None = None) -> None:
    set_status(record, step, status, note)
    if step.is_over:
        retry.reset(record)
    if following := record.next_step:
        record.phase = following.id
    else:
        record.become(JobStatus.DONE, "every step of its plan is done")


def _fail(record: JobRecord, step: StepRecord, error: BodyError) -> None:
    retry.note_failure(record, step.id, error)
    if error.recovery is not Recovery.INTERRUPTED:
        step.attempts += 1
        _set(record, step, "failed", error.why)
        if step.attempts >= record.most_attempts:
            retry.block(record, step.id, error, step.attempts)


def bad(why: str) -> BodyError:
    return BodyError(why, reason=Reason.BAD_ARGUMENT, hint="correct the arguments and call again")
