from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    return await pursue(call, arguments, "sleep", {})


ACTION = Action(
    "sleep",
    "",
    "in a bed",
    run,
    """Sleep until morning in a bed that we placed or that is shared, else in one that we carry
    (it stays where it is put), else in one under the open sky; or say why not.""",
)
