import attrs

from gateway.calls.tool import Call, Result
from gateway.common.arguments import argument
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


@attrs.frozen(kw_only=True)
class Arguments(GoalArguments):
    place: str | None = argument("Remembered name")


async def run(call: Call, arguments: Arguments) -> Result:
    if arguments.place:
        return await pursue(call, arguments, "goto", {"place": arguments.place})
    return await pursue(call, arguments, "goto", {"point": arguments.needed_point("goto")})


ACTION = Action(
    "goto",
    "x|place",
    "x,y,z or place",
    run,
    "Travel to x,y,z or to a remembered `place`, however far, as `mc_move` would.",
    Arguments,
)
