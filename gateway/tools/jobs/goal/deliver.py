from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    spec = {key: arguments.needed(key, "deliver") for key in ("item", "who")}
    return await pursue(call, arguments, "deliver", spec | {"count": arguments.count})


ACTION = Action(
    "deliver",
    "item who count",
    "count of item to who",
    run,
    """Obtain what is missing, walk up to the player and throw it. It is done only when the server
    shows that player picking it up. What lies there for 10 s is taken back.""",
)
