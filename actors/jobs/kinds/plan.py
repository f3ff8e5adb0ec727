"""Steps that run by themselves, each as a child."""

from collections.abc import Sequence
from typing import Any, Self

import attrs
import trio

from actors.events import quoted
from actors.game import UnknownName
from actors.jobs import retry
from actors.jobs import steps as stepping
from actors.jobs.context import JobContext, JobView, Resting
from actors.jobs.kind import JobKind, NoState, Preview, Spec
from actors.jobs.kinds.action import ActionJob
from actors.jobs.record import Counts, JobRecord, JobStatus, Json, Outline, StepRecord
from actors.jobs.venue import Venue
from actors.runtime import BodyError, Recovery, plain_failure
from actors.runtime.text import shortened

_KEYS = ("id", "op", "args", "after")
_SUMMARY_ROOM, _LEAST_A_STEP = 440, 16
"""The whole summary must fit into one wake-up."""


@attrs.frozen
class PlanJob(JobKind[NoState]):
    name = "plan"
    crosses = True
    is_one_work = False

    steps: tuple[Json, ...]
    """Each is {op, args, id, after}. These are the first; the record also has those added."""
    checked: list[StepRecord] = attrs.field(factory=list, init=False, eq=False)

    def __str__(self) -> str:
        return _title(len(self.steps))

    def outline(self) -> Outline:
        return Outline(count=len(self.steps), unit=self.unit)

    def new_record(self, venue: Venue | None) -> JobRecord:
        record = super().new_record(venue)
        record.steps = self.checked
        return record

    async def prepare(self, view: JobView) -> Self:
        self.checked[:] = await checked(view, self.steps)
        return self

    async def preview(self, view: JobView) -> Preview:
        return Preview([str(view.kind(*step.job)) for step in self.checked if step.job])

    async def run(self, job: JobContext[NoState]) -> str:
        record = job.record
        while ready := [step for step in stepping.ready(record.steps) if step.status != "failed"]:
            now = trio.current_time()
            # One that was interrupted goes on first, or each call would send us to a furnace.
            step = min(ready, key=lambda s: (max(s.rests_until, now), s.status != "running"))
            if step.rests_until > now:
                raise Resting(step.rests_until - now, f"step {step.id}: {step.note}")
            await _try(job, step)
            over = sum(each.is_over for each in record.steps)
            job.report(record.phase, over, len(record.steps))
            await job.save()
        if failed := [step for step in record.steps if step.status == "failed"]:
            raise _blocked(record, failed)
        children = record.meta.children
        job.confirms = all(
            (step.id in children and children[step.id].meta.confirmed)
            or "goesOnAs" in job.result.get(step.id, ())
            for step in record.steps
        )
        job.report("done", len(record.steps), len(record.steps))
        return _account(record.steps, _SUMMARY_ROOM)


async def checked(
    view: JobView, given: Sequence[Spec], earlier: Sequence[StepRecord] = ()
) -> list[StepRecord]:
    """The records of these steps, each with its job. Raises `BodyError`, naming a bad step."""
    if not given:
        raise stepping.bad('a plan needs "steps"')
    steps = stepping.read(list(map(_with_args, given)), earlier)
    view.world.limits.check_plan(len(earlier) + len(steps))
    for step in steps:
        try:
            kind = await _job_for(view, step)
        except (BodyError, UnknownName) as cause:
            error = retry.explained("a plan", cause)
            why = f"step {step.id}: {error.why}"
            raise BodyError(why, reason=error.reason, hint=error.hint) from None
        step.job = kind.name, kind.spec()
    for step in [*earlier, *steps][:-1]:
        if step.job and view.kinds[step.job[0]].never_ends(step.job[1]):
            raise stepping.bad(f"step {step.id} never ends, so it must be the last")
    return steps


def _with_args(step: Spec) -> Spec:
    """Arguments may also stand beside "op", as they do in a sequence."""
    args, beside = step.get("args") or {}, {k: v for k, v in step.items() if k not in _KEYS}
    if not beside or not isinstance(args, dict):
        return step
    if both := sorted(beside.keys() & args.keys()):
        raise stepping.bad(f'{quoted(both[0], 40)} is given both in "args" and beside it')
    return {**step, "args": beside | args}


async def _job_for(view: JobView, step: StepRecord) -> JobKind[Any]:
    if not step.op:
        raise stepping.bad('"op" is missing; a step is like {"op":"obtain","args":{"item":"bow"}}')
    read = await view.read_step(step.op, step.args or {})
    if isinstance(read, stepping.Action):
        return ActionJob(step.op, step.args or {})
    if read[0] == PlanJob.name:
        raise stepping.bad("a step cannot be a plan; give its steps instead")
    return await view.kind(*read).prepare(view)


def extend(record: JobRecord, given: Sequence[Spec], steps: list[StepRecord]) -> None:
    """Append checked steps. Raises `BodyError` if others were added while they were checked."""
    if [step.id for step in stepping.read(given, record.steps)] != [step.id for step in steps]:
        raise stepping.bad("other steps were added meanwhile")
    record.steps = [*record.steps, *steps]
    record.goal = _title(len(record.steps))
    record.progress = attrs.evolve(record.progress, total=len(record.steps))
    record.note(f"Added {', '.join(step.id for step in steps)}.")
    if record.status is JobStatus.BLOCKED:
        retry.reset(record)


async def _try(job: JobContext[NoState], step: StepRecord) -> None:
    """Run a step until it is done, rests or fails. Interruptions pass through."""
    record, children = job.record, job.record.meta.children
    before = children[step.id].progress if step.id in children else Counts()
    gained, pause = job.turn.progress.gained, 0.0
    stepping.set_status(record, step, "running")
    try:
        with plain_failure():
            summary = await _run(job, step)
    except Resting as rest:
        step.rests_until = trio.current_time() + rest.seconds
        stepping.set_status(record, step, "waiting", rest.why)
    except Exception as cause:
        error, child = retry.explained(f"step {step.id}", cause), children.get(step.id)
        if error.recovery is Recovery.INTERRUPTED:
            raise
        if child:
            retry.note_progress(child, before, gained=job.turn.progress.gained != gained)
            pause = retry.record_failure(child, error) * retry.RETRY_SECONDS
        if child is None or child.status is JobStatus.BLOCKED:
            retry.note_failure(record, step.id, error)
            stepping.set_status(record, step, "failed", error.why)
            pause = 0.0
    else:
        stepping.set_status(record, step, "done", summary)
    if step.id in children and (result := children[step.id].meta.result):
        job.result[step.id] = result
    await trio.sleep(pause)


async def _run(job: JobContext[NoState], step: StepRecord) -> str:
    assert step.job is not None
    kind = job.kind(*step.job)
    # A step's coordinates are in the dimension where the one before it ended.
    if (begun := job.record.meta.children.get(step.id)) is None:
        await job.go_back()
    elif begun.venue and begun.venue.dimension:
        job.belong_in(begun.venue.dimension)
    if kind.never_ends(kind.spec()):
        started = await job.turn.start(kind)
        job.result[step.id] = {"goesOnAs": started.id}
        return f"{kind} goes on as {started.id}"
    if begun is None:
        await job.check(kind)
    summary = await job.child(step.id, kind, f"step {step.id}, {kind}")
    job.belong_in(job.world.dimension)
    return summary


def _blocked(record: JobRecord, failed: Sequence[StepRecord]) -> BodyError:
    child = record.meta.children.get(failed[0].id)
    cause = (child and retry.last_error(child)) or retry.last_error(record) or BodyError("")
    parts = [f"step {step.id} failed: {step.note}" for step in failed]
    if held := [step.id for step in record.steps if not step.is_over and step not in failed]:
        parts.append(f"held back: {', '.join(held)}")
    if over := [step for step in record.steps if step.is_over]:
        parts.append(f"done: {_account(over, _SUMMARY_ROOM // 2)}")
    return retry.Final.of(cause, "; ".join(parts))


def _account(steps: Sequence[StepRecord], room: int) -> str:
    each = max(room // max(len(steps), 1), _LEAST_A_STEP)
    return " ".join(shortened(f"({step.id}) {step.note or step.status}", each) for step in steps)


def _title(steps: int) -> str:
    return f"a plan of {steps} step{'s' * (steps != 1)}"
