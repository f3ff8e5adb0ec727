from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    spec = {"who": arguments.needed("who", "hunt"), "count": arguments.count}
    return await pursue(call, arguments, "hunt", spec)


ACTION = Action(
    "hunt",
    "who count",
    "count of who",
    run,
    """Kill `count` of a mob and pick up the drops, searching 128 blocks around if none is in sight.
    The young are spared, and so are [somebody's](../guides/neighbours.md#animals).""",
)
