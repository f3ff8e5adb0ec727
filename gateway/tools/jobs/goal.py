"""mc_goal. Its actions are in `goals/`."""

from collections.abc import Sequence

import attrs

from actors.jobs import Spec
from actors.runtime import off_loop
from gateway.calls.jobs import FOLLOWING_BUDGET, follow
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, Parameter, Reading, argument, parameters
from gateway.pictures.sketches import with_picture
from gateway.tools.jobs.goals import GOALS
from gateway.tools.jobs.goals.row import Goal, GoalArguments, previewed


async def job_of(call: Call, arguments: GoalArguments) -> tuple[str, Spec]:
    """The kind and the spec of the job that `arguments` ask for. Raises `BodyError`."""
    goal = GOALS[arguments.action]
    if goal.spec is None:
        raise BadArgument(f"{goal.name} cannot be a step")
    spec = dict(goal.spec(arguments))
    if path := spec.get("path"):
        spec["path"] = str(await off_loop(lambda: call.session.workspace.resolve(path)))
    return goal.name, spec


async def _start(call: Call, arguments: GoalArguments) -> Result:
    """Start the job and follow it, or only show its plan."""
    kind, spec = await job_of(call, arguments)
    if not arguments.dry_run:
        return await follow(call, await call.bot.jobs.start(kind, spec), arguments.wait_sec)
    preview = await call.bot.jobs.preview(kind, spec)
    if preview.sketch is None or arguments.image is False:
        return previewed(preview)
    # The first release answered this very call with `structuredContent`.
    call.stays_structured = arguments.image is None and arguments.point is not None
    return await with_picture(call, previewed(preview), preview.sketch)


def all_arguments(goals: Sequence[Goal]) -> type[GoalArguments]:
    """One class with the fields of all. Raises `TypeError` if two declare one differently."""
    action = argument(required=True, choices=[goal.name for goal in goals])
    fields = {"action": attrs.field(type=str, metadata=action.metadata)}
    declared: dict[str, tuple[str, Parameter]] = {}
    for goal in goals:
        own = attrs.fields(goal.arguments)
        for field, parameter in zip(own, parameters(goal.arguments), strict=True):
            for name in (parameter.key, parameter.attribute):
                first, theirs = declared.setdefault(name, (goal.name, parameter))
                if theirs != parameter:
                    raise TypeError(f'{first} and {goal.name} declare "{name}" differently')
            copy = attrs.field(default=field.default, type=field.type, metadata=field.metadata)
            fields.setdefault(field.name, copy)
    return attrs.make_class(
        "Arguments", fields, (GoalArguments,), frozen=True, kw_only=True, slots=True
    )


def reads(arguments: GoalArguments) -> Reading:
    keys = GOALS[arguments.action].reads.split()
    if arguments.name and "item" in keys:
        keys[keys.index("item")] = "item|name"
    return Reading(arguments.action, f"action {' '.join(keys)} waitSec dryRun")


TOOL = Tool(
    "mc_goal",
    "Start a job, which goes on between calls and wakes you at its end. "
    + " ".join(f"{goal.name}: {goal.usage}." for goal in GOALS.values()),
    all_arguments(tuple(GOALS.values())),
    lambda call, arguments: (GOALS[arguments.action].run or _start)(call, arguments),
    reads=reads,
    budget=FOLLOWING_BUDGET,
    sets=("core",),
    step_names={goal.name: {"action": goal.name} for goal in GOALS.values() if goal.spec},
    as_step=job_of,
    reference="\n".join(
        [
            "Starts a [job](../guides/jobs.md) and waits for it, for `waitSec` or until a",
            "wake-up needs you.",
            "Returns `taskId`, `status`, `phase` and `progress`; `mc_task` follows it further.",
            "Cancelling the call leaves the job running, and repeating the call joins it.",
            "`dryRun` returns `steps`, `materials` and `shortages` instead.\n",
            *(f"- `{each.name}`: {' '.join(each.reference.split())}" for each in GOALS.values()),
        ]
    ),
)
