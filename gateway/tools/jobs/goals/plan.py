import attrs

from gateway.calls.jobs import follow
from gateway.calls.steps import check_view_gate
from gateway.calls.tool import Call, Result
from gateway.common.arguments import argument, missing
from gateway.common.values import Patch
from gateway.tools.jobs.goals.row import Goal, GoalArguments, previewed


@attrs.frozen(kw_only=True)
class _Plan(GoalArguments):
    steps: tuple[Patch, ...] | None = argument("{op: action or tool, args, id?, after?: ids}")
    task_id: str | None = argument("Add to this plan")


async def _plan(call: Call, arguments: _Plan) -> Result:
    jobs, session, steps = call.bot.jobs, call.session, arguments.steps
    if not steps:
        raise missing("steps", "plan needs them")
    if arguments.dry_run:
        return previewed(await jobs.preview("plan", {"steps": steps}))
    await check_view_gate(session, steps)
    if arguments.task_id:
        job = await jobs.add_steps(arguments.task_id, steps)
    else:
        job = await jobs.start("plan", {"steps": steps})
    return await follow(call, job, arguments.wait_sec)


GOAL = Goal(
    "plan",
    "steps in order, unattended",
    "steps taskId",
    """Run up to 24 `steps` as [one job](../guides/jobs.md#plans). Each `op` is one of these
    actions or a tool that acts, with its `args`. A step waits for all earlier ones, or only
    for those whose `id` is in its `after`. All are checked first. With `taskId`, they are added
    to that plan. The result says what each did.""",
    arguments=_Plan,
    run=_plan,
)
