"""Waiting for a job within a call, and saying how it stands."""

import math
import re

import attrs
import trio

from actors import BodyError, Cause, OnThreat, Progress, Reason
from actors.jobs import Job, JobStatus, Spec
from actors.runtime import BUDGET_SECONDS, CALL_SECONDS, plain_failure
from gateway.calls import results
from gateway.calls.hints import hint_for
from gateway.calls.results import CONFIRMED, Outcome
from gateway.calls.tool import Call, Result
from gateway.common.quoting import word

LONGEST_WAIT = 50
"""Clients commonly give up on a call after 60 s."""
FOLLOWING_BUDGET = LONGEST_WAIT + 0.5

_REPORT_SECONDS = 1.0
_HANDOVER_SECONDS = (CALL_SECONDS - BUDGET_SECONDS) / 2
_NOTES_SHOWN = _JOBS_SHOWN = 3
_SAYS_HOW_TO_GO_ON = re.compile("resume|(call|ask) again")
_FAILURES = (JobStatus.BLOCKED, JobStatus.FAILED)
_CAN_WAIT = (Cause.IDLE, Cause.HEARTBEAT, Cause.REMINDER, Cause.WARNING, Cause.NOTICE)


async def follow(call: Call, job: Job, seconds: float) -> Result:
    """Wait until `seconds` into the call, the job's end, or a wake-up that needs the model."""
    jobs, watchdog, since = call.bot.jobs, call.bot.watchdog, call.bot.events.last_seq
    deadline = min(call.started + seconds, call.budget.deadline - 0.1)
    with plain_failure(), trio.move_on_at(deadline):
        async with trio.open_nursery() as nursery:

            async def until_woken() -> None:
                await watchdog.woken.until(lambda: _is_needed(call, since))
                nursery.cancel_scope.cancel()

            nursery.start_soon(until_woken)
            nursery.start_soon(_send_progress, call, job)
            await jobs.wait(job.id)
            nursery.cancel_scope.cancel()
    return report(call, await jobs.get(job.id))


async def attempt(call: Call, kind: str, spec: Spec, *, record: bool = False) -> Job:
    """Work for the call's budget. What is left by then goes on as a job; see `ending`."""
    deadline = call.budget.deadline
    call.extend_budget(_HANDOVER_SECONDS)
    job = await call.bot.jobs.attempt(
        kind, spec, deadline - trio.current_time(), call.progress, record=record
    )
    call.extend_budget(-_HANDOVER_SECONDS)
    return job


def ending(call: Call, job: Job) -> Result:
    """The keys that close an `attempt`, after the tool's own. Raises its `BodyError`."""
    keys = {"taskId": job.id, "status": job.status} if job.id else {}
    own = call.so_far
    call.so_far = lambda: own() | keys
    _dismiss_wakeup(call, job)
    if job.status is JobStatus.DONE:
        return call.so_far() | CONFIRMED
    goes_on = f'it goes on as a job; follow it with mc_task {{action:"get", taskId:"{job.id}"}}'
    if job.status is JobStatus.CANCELLED:
        raise BodyError(
            f"it was stopped: {job.remark}", reason=Reason.PREEMPTED, hint="see mc_status"
        )
    if job.error and (job.status in _FAILURES or trio.current_time() < call.budget.deadline):
        live = job.status in (JobStatus.WAITING, JobStatus.RUNNING)
        raise BodyError(job.error.why, reason=job.error.reason, hint=goes_on) if live else job.error
    call.session.budgets_spent += 1
    call.to_continue = lambda: goes_on
    return results.out_of_budget(call, acts=False)


def report(call: Call, job: Job) -> Result:
    """The keys that mc_goal and mc_task share."""
    _dismiss_wakeup(call, job)
    call.notes += [text for text in call.bot.jobs.unsaved if text not in call.notes]
    result = summary_of(job)
    if job.result:
        result["result"] = job.result
    if told := [f"{key}: {results.shown(value)}" for key, value in job.result.items() if value]:
        result["text"] += "\n" + "; ".join(told)
    if job.status in _FAILURES or not job.status.live:
        result |= _deeds(call, job.deeds)
    if job.status in _FAILURES:
        error = job.error or BodyError(job.remark or "no cause was recorded")
        hint = hint_for(error, call.session.tool_names) if error.hint else "remove the cause"
        if job.status is JobStatus.BLOCKED and not _SAYS_HOW_TO_GO_ON.search(hint):
            hint += "; then mc_task resume" if "mc_task" in call.session.tool_names else ""
        cause = {"reason": error.reason, "why": error.why, "hint": hint}
        return result | {"outcome": Outcome.FAILED} | cause
    if job.status.live:
        hint = 'its end wakes you; or wait with mc_task {action:"get", waitSec:50}'
        return result | {"hint": hint} if job.status is JobStatus.RUNNING else result
    return result | CONFIRMED if job.confirmed else result


def keys_of(job: Job) -> Result:
    progress = {"done": job.done, "total": job.total, "unit": job.unit}
    names = {"taskId": job.id, "goal": job.goal, "status": job.status, "phase": job.phase}
    return names | {"progress": progress}


def summary_of(job: Job) -> Result:
    """Its keys and its line, and the same for each of its steps."""
    # The remark of a plan that is done only shortens the notes of its steps.
    is_account = job.kind == "plan" and job.status is JobStatus.DONE and job.done == job.total
    lines, rows = [line_of(attrs.evolve(job, remark=None) if is_account else job)], []
    for step in job.steps:
        note = f" ({step.note})" if step.note else ""
        lines.append(f"- {word(step.id)}: {word(step.op or 'manual')}, {step.status}{note}")
        rows.append({"id": step.id, "op": step.op, "status": step.status})
    return keys_of(job) | {"text": "\n".join(lines)} | ({"steps": rows} if rows else {})


def line_of(job: Job) -> str:
    parts = [f"{job.id} {job.status}: {job.goal}"]
    if job.status is not JobStatus.DONE:
        parts += [f"{job.done}/{job.total} {job.unit}"] if job.total else []
    if job.status is JobStatus.RUNNING:
        parts.append(job.phase)
    if job.remark and job.remark != job.status:
        parts.append(job.remark)
    return "; ".join(filter(None, parts))


async def unfinished_jobs(call: Call) -> list[str]:
    """Lines for a model that has just arrived, and may not know of them."""
    live = [job for job in await call.bot.jobs.all() if job.status.live]
    rest = [f"and {len(live) - _JOBS_SHOWN} more (mc_task)"] if live[_JOBS_SHOWN:] else []
    return [*(f"Job {line_of(job)}" for job in live[:_JOBS_SHOWN]), *rest]


def _deeds(call: Call, deeds: Progress) -> Result:
    """Counts, since a job may dig thousands of blocks."""
    call.notes += deeds.notes[-_NOTES_SHOWN:]
    counts = {"dug": len(deeds.dug), "placed": len(deeds.placed)}
    keys = {"changes": {verb: n for verb, n in counts.items() if n}, "gained": deeds.gained}
    return {key: value for key, value in (keys | {"left": deeds.left}).items() if value}


def _dismiss_wakeup(call: Call, job: Job) -> None:
    """The result says the same."""
    if job.wake_seq is not None:
        events = call.bot.events.recent(since=job.wake_seq - 1)
        call.events_shown = [event for event in events if event.seq == job.wake_seq]


def _is_needed(call: Call, since: int) -> bool:
    """Reflexes that deal with a monster need no help, and an earlier job's end is old news."""
    reflexes = call.bot.reflexes
    defended = reflexes.on_threat is not OnThreat.WAKE
    return any(
        wakeup.cause not in _CAN_WAIT
        and not (wakeup.cause is Cause.THREAT and defended)
        and not (wakeup.cause is Cause.JOB and (wakeup.seq or 0) <= since)
        for wakeup in call.bot.watchdog.unread
    )


async def _send_progress(call: Call, job: Job) -> None:
    """MCP wants the number to rise each time, so a slow step is filled in with fractions."""
    sent = -1.0
    while True:
        job = await call.bot.jobs.get(job.id)
        sent = job.done if job.done > sent else sent + (math.floor(sent) + 1 - sent) / 10
        await call.notify(sent, job.total if job.total >= sent and job.total else None, job.phase)
        await trio.sleep(_REPORT_SECONDS)
