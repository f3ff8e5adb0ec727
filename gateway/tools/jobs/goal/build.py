import attrs

from actors.runtime import off_loop
from gateway.calls.tool import Call, Result
from gateway.common.arguments import BadArgument, argument
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


@attrs.frozen(kw_only=True)
class Arguments(GoalArguments):
    blueprint: str | None = argument(
        'Lines: legend "S = oak_stairs[facing=north]"; bottom up, "layer" then its rows, north '
        'first (. air, ~ leave); or "box|hollow box|line stone 0,0,0 4,2,4"'
    )
    file: str | None = argument('.txt (last line "end") .schem .litematic .nbt')
    rotate: int = argument("Degrees clockwise", 0)
    replace: bool = argument("Break crafted blocks", False)
    gather: bool = argument("build: obtain materials", False)


async def run(call: Call, arguments: Arguments) -> Result:
    origin, file = arguments.needed_point("build").cell, arguments.file
    if (arguments.blueprint is None) == (file is None):
        raise BadArgument('build needs either "blueprint" or "file"')
    path = file and str(await off_loop(lambda: call.session.workspace.resolve(file)))
    spec = {"origin": origin, "text": arguments.blueprint, "path": path}
    options = {"rotate": arguments.rotate % 360, "replace": arguments.replace}
    options["gather"] = arguments.gather
    return await pursue(call, arguments, "build", spec | options)


ACTION = Action(
    "build",
    "x blueprint file rotate replace gather",
    "blueprint or file, lowest north-west corner at x,y,z",
    run,
    """Build a [blueprint](../guides/building.md), given as text or as a `file` in the workspace.
    It refuses at once if materials are short, unless `gather` has it obtain them first. Natural
    blocks in the way are cleared, crafted ones only with `replace`. It is done when every cell
    reads back right and no scaffold is left; `result` has `placed`, `skipped` and `failed`, with
    the causes.""",
    Arguments,
)
