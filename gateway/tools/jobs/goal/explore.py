import attrs

from gateway.calls.tool import Call, Result
from gateway.common.arguments import argument
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


@attrs.frozen(kw_only=True)
class Arguments(GoalArguments):
    find: str | None = argument("Block or mob id")


async def run(call: Call, arguments: Arguments) -> Result:
    spec = {"find": arguments.find, **arguments.reach}
    return await pursue(call, arguments, "explore", spec)


ACTION = Action(
    "explore",
    "radius find",
    "radius, find?",
    run,
    """Walk outwards to `radius` (128), or until the block or mob `find` is seen; `result.found`
    says where. Without `xray`, ore and loot must come into sight.""",
    Arguments,
)
