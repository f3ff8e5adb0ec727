"""mc_goal: a row of `GOALS` for each kind of job."""

from collections.abc import Awaitable, Callable, Sequence
from types import MappingProxyType
from typing import Any

import attrs

from actors.jobs import Preview, Spec
from actors.runtime import BUDGET_SECONDS, off_loop
from gateway.calls.jobs import FOLLOWING_BUDGET, LONGEST_WAIT, follow, line_of
from gateway.calls.steps import check_view_gate
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import BadArgument, Parameter, Reading, argument, missing, parameters
from gateway.common.values import Patch
from gateway.tools.admin.auto import check_saved
from gateway.tools.shared.places import Located


@attrs.frozen(kw_only=True)
class GoalArguments(Located):
    """Those that several goals share."""

    action: str = argument(required=True)
    item: str | None = argument(also=("name",))
    count: int = argument(default=1, clamp=(1, 36 * 64))
    who: str | None = argument("Player or mob id")
    radius: int | None = argument()
    wait_sec: float = argument("Up to 50", round(BUDGET_SECONDS), clamp=(0, LONGEST_WAIT))
    dry_run: bool = argument(default=False)

    @property
    def reach(self) -> Spec:
        """Each goal has its own default radius."""
        return {} if self.radius is None else {"radius": self.radius}

    def needed(self, key: str) -> str:
        if (value := getattr(self, key)) is None:
            raise missing(key, f"{self.action} needs it")
        return str(value)


@attrs.frozen(kw_only=True)
class _Build(GoalArguments):
    blueprint: str | None = argument(
        'Lines: legend "S = oak_stairs[facing=north]"; bottom up, "layer" then its rows, north '
        'first (. air, ~ leave); or "box|hollow box|line stone 0,0,0 4,2,4"'
    )
    file: str | None = argument('.txt (last line "end") .schem .litematic .nbt')
    rotate: int = argument("Degrees clockwise", 0)
    replace: bool = argument("Break crafted blocks", False)
    gather: bool = argument("build: obtain materials", False)

    def spec(self) -> Spec:
        origin = self.needed_point("build").cell
        if (self.blueprint is None) == (self.file is None):
            raise BadArgument('build needs either "blueprint" or "file"')
        options = {"rotate": self.rotate % 360, "replace": self.replace, "gather": self.gather}
        return {"origin": origin, "text": self.blueprint, "path": self.file, **options}


@attrs.frozen(kw_only=True)
class _Explore(GoalArguments):
    find: str | None = argument("Block or mob id")


@attrs.frozen(kw_only=True)
class _Goto(GoalArguments):
    place: str | None = argument("Remembered name")


@attrs.frozen(kw_only=True)
class _Plan(GoalArguments):
    steps: tuple[Patch, ...] | None = argument("{op: action or tool, args, id?, after?: ids}")
    task_id: str | None = argument("Add to this plan")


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
    if arguments.dry_run:
        return _previewed(await call.bot.jobs.preview(kind, spec))
    return await follow(call, await call.bot.jobs.start(kind, spec), arguments.wait_sec)


async def _plan(call: Call, arguments: _Plan) -> Result:
    jobs, session, steps = call.bot.jobs, call.session, arguments.steps
    if not steps:
        raise missing("steps", "plan needs them")
    if arguments.dry_run:
        return _previewed(await jobs.preview("plan", {"steps": steps}))
    await check_view_gate(session, steps)
    if arguments.task_id:
        job = await jobs.add_steps(arguments.task_id, steps)
    else:
        job = await jobs.start("plan", {"steps": steps})
    return await follow(call, job, arguments.wait_sec)


def _previewed(preview: Preview) -> Result:
    lines = [f"{number}. {step}" for number, step in enumerate(preview.steps, 1)]
    if preview.materials:
        lines.append("Materials: " + ", ".join(f"{n} {x}" for x, n in preview.materials.items()))
    if preview.shortages:
        lines.append("Cannot be done: " + "; ".join(preview.shortages))
    return {
        "text": "\n".join(lines) or "Nothing is left to do",
        "dryRun": True,
        "possible": not preview.shortages,
        "steps": list(preview.steps),
        "materials": dict(preview.materials),
        "shortages": list(preview.shortages),
    }


async def _stop(call: Call, arguments: GoalArguments) -> Result:
    bot, interrupted = call.bot, call.bot.doing
    if arguments.dry_run:
        return {"text": f"Would stop: {interrupted or 'nothing'}", "dryRun": True}
    following = bot.reflexes.enabled and bot.reflexes.follow
    try:
        stopped = await bot.jobs.halt("mc_goal stop")
    finally:
        if following:
            await call.session.auto.change({"follow": None})
    lines = [line_of(job) for job in stopped] or [
        f"Stopped: {interrupted or 'nothing was running'}"
    ]
    if following:
        check_saved(call.session.auto)
        lines.append("We no longer follow anyone")
    killed = [job.id for job in stopped]
    return {"text": "\n".join(lines), "interrupted": interrupted, "killedJobs": killed}


@attrs.frozen
class Goal:
    name: str
    """Also that of its kind of job."""
    usage: str
    """A few words for the tool's description."""
    reads: str
    """Its own arguments, as in `Reading`."""
    reference: str
    spec: Callable[[Any], Spec] | None = None
    """From the arguments. A "path" in it is looked up in the workspace."""
    arguments: type[GoalArguments] = GoalArguments
    """A subclass adds its fields to the tool."""
    run: Callable[[Call, Any], Awaitable[Result]] = _start


_ROWS = (
    Goal(
        "build",
        "blueprint or file, lowest north-west corner at x,y,z",
        "x blueprint file rotate replace gather",
        """Build a [blueprint](../guides/building.md), given as text or as a `file` in the
        workspace. It refuses at once if materials are short, unless `gather` has it obtain them
        first. Natural blocks in the way are cleared, crafted ones only with `replace`. It is done
        when every cell reads back right and no scaffold is left; `result` has `placed`, `skipped`
        and `failed`, with the causes.""",
        spec=_Build.spec,
        arguments=_Build,
    ),
    Goal(
        "deliver",
        "count of item to who",
        "item who count",
        """Obtain what is missing, walk up to the player and throw it. It is done only when the
        server shows that player picking it up. What lies there for 10 s is taken back.""",
        spec=lambda a: {"item": a.needed("item"), "who": a.needed("who"), "count": a.count},
    ),
    Goal(
        "explore",
        "radius, find?",
        "radius find",
        """Walk outwards to `radius` (128), or until the block or mob `find` is seen; `result.found`
        says where. Without `xray`, ore and loot must come into sight.""",
        spec=lambda a: {"find": a.find, **a.reach},
        arguments=_Explore,
    ),
    Goal(
        "farm",
        "harvest and replant",
        "radius",
        """Harvest the ripe wheat, carrots, potatoes, beetroots and nether wart within `radius`
        (16), and sow each again.""",
        spec=lambda a: a.reach,
    ),
    Goal(
        "follow",
        "who, until stopped",
        "who",
        """Keep within a few blocks of a player or mob until stopped. It gives way to other jobs,
        and goes on after them.""",
        spec=lambda a: {"who": a.needed("who")},
    ),
    Goal(
        "goto",
        "x,y,z or place",
        "x|place",
        "Travel to x,y,z or to a remembered `place`, however far, as `mc_move` would.",
        spec=lambda a: {"place": a.place} if a.place else {"point": a.needed_point("goto")},
        arguments=_Goto,
    ),
    Goal(
        "hunt",
        "count of who",
        "who count",
        """Kill `count` of a mob and pick up the drops, searching 128 blocks around if none is in
        sight. The young are spared, and so are [somebody's](../guides/neighbours.md#animals).""",
        spec=lambda a: {"who": a.needed("who"), "count": a.count},
    ),
    Goal(
        "obtain",
        "until you carry count of item, from nothing if need be",
        "item count",
        """Come to carry `count` of `item` in all, by mining, crafting, smelting and hunting.
        Progress counts the steps of its plan.""",
        spec=lambda a: {"item": a.needed("item"), "count": a.count},
    ),
    Goal(
        "plan",
        "steps in order, unattended",
        "steps taskId",
        """Run up to 24 `steps` as [one job](../guides/jobs.md#plans). Each `op` is one of these
        actions or a tool that acts, with its `args`. A step waits for all earlier ones, or only
        for those whose `id` is in its `after`. All are checked first. With `taskId`, they are added
        to that plan. The result says what each did.""",
        arguments=_Plan,
        run=_plan,
    ),
    Goal(
        "sleep",
        "in a bed",
        "",
        """Sleep until morning in a bed that we placed or that is shared, else in one that we carry
        (it stays where it is put), else in one under the open sky; or say why not.""",
        spec=lambda _: {},
    ),
    Goal(
        "stop",
        "halt everything, stay online",
        "",
        """Cancel every running and queued job (`killedJobs`), interrupt every action, close any
        window and stop following. Only a reflex that is saving our life carries on.""",
        run=_stop,
    ),
    Goal(
        "store",
        "spare items in a chest",
        "item radius",
        """Put things in chests that we placed or that are shared (in a shared area, within
        `radius`), else in one that we carry. It keeps tools, armour, food, torches, arrows,
        buckets, a bed, a table and 64 blocks. With `item`, it stores all of that and nothing
        else.""",
        spec=lambda a: {"item": a.item, **a.reach},
    ),
)
GOALS = MappingProxyType({goal.name: goal for goal in _ROWS})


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
    return Reading(arguments.action, f"action {GOALS[arguments.action].reads} waitSec dryRun")


TOOL = Tool(
    "mc_goal",
    "Start a job, which goes on between calls and wakes you at its end. "
    + " ".join(f"{goal.name}: {goal.usage}." for goal in _ROWS),
    all_arguments(_ROWS),
    lambda call, arguments: GOALS[arguments.action].run(call, arguments),
    reads=reads,
    budget=FOLLOWING_BUDGET,
    sets=("core",),
    step_names={goal.name: {"action": goal.name} for goal in _ROWS if goal.spec},
    as_step=job_of,
    reference="\n".join(
        [
            "Starts a [job](../guides/jobs.md) and waits for it, for `waitSec` or until a",
            "wake-up needs you.",
            "Returns `taskId`, `status`, `phase` and `progress`; `mc_task` follows it further.",
            "Cancelling the call leaves the job running, and repeating the call joins it.",
            "`dryRun` returns `steps`, `materials` and `shortages` instead.\n",
            *(f"- `{each.name}`: {' '.join(each.reference.split())}" for each in _ROWS),
        ]
    ),
)
