from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    return await pursue(call, arguments, "follow", {"who": arguments.needed("who", "follow")})


ACTION = Action(
    "follow",
    "who",
    "who, until stopped",
    run,
    """Keep within a few blocks of a player or mob until stopped. It gives way to other jobs, and
    goes on after them.""",
)
