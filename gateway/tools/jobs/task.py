from functools import partial
from itertools import groupby
from types import MappingProxyType

import attrs
import trio

from actors import BodyError, Reason
from actors.jobs import STEP_STATES, Job, JobStatus, Step
from actors.runtime import BUDGET_SECONDS
from gateway.calls.dispatch import Dispatcher
from gateway.calls.jobs import (
    FOLLOWING_BUDGET,
    LONGEST_WAIT,
    follow,
    keys_of,
    line_of,
    report,
    summary_of,
)
from gateway.calls.steps import LAST_STEP_SECONDS, Invocation, raise_unless_done, tool_of_step
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, argument, by_action, missing
from gateway.common.quoting import quoted, word
from gateway.common.values import Patch
from gateway.settings.config import BUDGET_RANGE

_READS = MappingProxyType(
    {
        "list": "all limit",
        "run": "taskId waitSec limit force budgetMs",
        "get": "taskId waitSec",
        "resume": "taskId waitSec force",
        "note": "taskId text",
        "done": "taskId text",
        "cancel": "taskId text",
        "forget": "taskId",
        "plan": "taskId steps",
        "step": "taskId step status text",
    }
)
_ROWS, _STEPS_A_CALL, _HISTORY_SHOWN = 10, 6, 4


@attrs.frozen(kw_only=True)
class Arguments:
    action: str = argument(default="list", choices=list(_READS))
    task_id: str | None = argument()
    wait_sec: float | None = argument("Up to 50", clamp=(0, LONGEST_WAIT))
    text: str | None = argument()
    all: bool = argument("list: ended too", False)
    limit: int | None = argument(clamp=(1, 100))
    steps: tuple[Patch, ...] | None = argument("plan: {id, op: tool, args}")
    step: str | None = argument()
    status: str = argument(default="done", choices=STEP_STATES)
    force: bool = argument("run even if blocked", False)
    budget_ms: int | None = argument(clamp=BUDGET_RANGE)


async def run(call: Call, arguments: Arguments) -> Result:
    jobs, task_id, text = call.bot.jobs, arguments.task_id, arguments.text
    call.shorten_budget(1000 * (max(arguments.wait_sec or 0, BUDGET_SECONDS) + 0.5))
    match arguments.action:
        case "list":
            return await _list(call, arguments)
        case "run":
            return await _run(call, arguments)
        case "get" | "resume":
            resume = partial(jobs.resume, force=arguments.force)
            job = await (jobs.get if arguments.action == "get" else resume)(task_id)
            if arguments.wait_sec and job.status.live:
                return await follow(call, job, arguments.wait_sec)
            return _detailed(report(call, job), job)
        case "note":
            if text is None:
                raise missing("text", "note needs it")
            job = await jobs.note(task_id, text)
        case "done":
            job = await jobs.finish(task_id, text)
        case "cancel":
            job = await jobs.cancel(task_id, text)
            call.notes += job.deeds.notes[-1:]
            return summary_of(job)
        case "forget":
            job = await jobs.forget(task_id)
            return {"text": f"Forgot {job.id}", "taskId": job.id}
        case "plan" if arguments.steps is not None:
            for step in arguments.steps:
                if isinstance(op := step.get("op"), str) and op:
                    _tool_of(call, op, {})
            job = await jobs.plan(task_id, arguments.steps)
        case "plan":
            job = await jobs.get(task_id or await jobs.planned())
        case _:
            job = await jobs.mark(task_id, arguments.step, arguments.status, text)
    return _detailed(summary_of(job), job)


async def _list(call: Call, arguments: Arguments) -> Result:
    jobs = [job for job in await call.bot.jobs.all() if arguments.all or job.status.live]
    shown = jobs[: arguments.limit or _ROWS]
    kind = "tasks" if arguments.all else "live tasks"
    lines = [f"{len(shown)} of {len(jobs)} {kind}" if jobs else f"No {kind}"]
    for job in shown:
        cause = f"; {job.error.why}" if job.error and job.status is JobStatus.BLOCKED else ""
        lines.append(line_of(job) + cause)
    call.notes += call.bot.jobs.problems
    return {"text": "\n".join(lines), "tasks": list(map(keys_of, shown)), "total": len(jobs)}


async def _run(call: Call, arguments: Arguments) -> Result:
    jobs, seconds = call.bot.jobs, (arguments.budget_ms or BUDGET_SECONDS * 1000) / 1000
    job = await jobs.get(arguments.task_id or await jobs.planned())
    if not job.status.live or (job.status is JobStatus.BLOCKED and not arguments.force):
        return report(call, job)
    if not job.stepwise:
        return await follow(call, await jobs.resume(job.id), arguments.wait_sec or seconds)
    if job.status is JobStatus.BLOCKED:
        await jobs.resume(job.id)
    deadline, failure = call.started + (arguments.wait_sec or seconds), None
    call.shorten_budget(1000 * (deadline - call.started + 2 * LAST_STEP_SECONDS))
    try:
        with trio.move_on_at(deadline + LAST_STEP_SECONDS):
            await jobs.advance(
                job.id, partial(_step, call, deadline), arguments.limit or _STEPS_A_CALL
            )
    except BodyError as error:
        failure = None if error.reason == Reason.BUDGET else error
    job = await jobs.get(job.id)
    result = _detailed(summary_of(job), job)
    call.so_far = lambda: result
    if failure:
        raise failure
    return result


async def _step(call: Call, deadline: float, step: Step) -> str | None:
    name, arguments = _tool_of(call, step.op or "", step.args)
    if trio.current_time() >= deadline:
        raise BodyError("the call's budget ran out", reason=Reason.BUDGET)
    result = await call.session.part(Dispatcher).step(call, name, arguments, deadline)
    if result.get("taskId") and result.get("status") in ("running", "waiting"):
        return str(result["taskId"])
    raise_unless_done(result)
    return None


def _tool_of(call: Call, op: str, given: Patch) -> Invocation:
    if op.strip().lower() == TOOL.name:
        raise BadArgument(f"a step cannot be {TOOL.name}")
    return tool_of_step(call.session, op, given)


def _detailed(result: Result, job: Job) -> Result:
    lines = [result["text"]]
    ahead = next((step for step in job.steps if step.status not in ("done", "skipped")), None)
    if ahead and not ahead.op and job.status.live:
        lines.append(f'Do {word(ahead.id)} yourself, then mark it with action "step"')
    if recent := [entry for entry, _ in groupby(job.history[1:])][-_HISTORY_SHOWN:]:
        lines.append("History: " + " ".join(quoted(entry, 160) for entry in recent))
    return result | {"text": "\n".join(lines)}


TOOL = Tool(
    "mc_task",
    "Your jobs. get follows one; resume retries a blocked one; "
    "plan sets steps for run; step marks one.",
    Arguments,
    run,
    reads=by_action(**_READS),
    budget=FOLLOWING_BUDGET,
    sets=("core",),
    reference="""
        `list` gives `tasks`, newest first (`limit`, 10). The other actions give `taskId`, `status`,
        `phase` and `progress`, as `mc_goal` does; `get` on a blocked or failed task is a failure
        that carries its cause. With no `taskId`, `get` gives a job that has just ended, else the
        current one. `note` adds `text` to the history. `done` and `cancel` end a task,
        and `forget` removes it. `plan` shows its `steps` or, given `taskId`, sets them (24); `run`
        executes up to `limit` (6) of them, or resumes a task that has none; `step` sets the
        `status` of one. `resume` also says that this is the job's
        [world](../guides/memory.md#which-world-this-is): where that is in doubt, or with `force`
        anywhere. See [jobs](../guides/jobs.md).
    """,
)
