from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    return await pursue(call, arguments, "farm", arguments.reach)


ACTION = Action(
    "farm",
    "radius",
    "harvest and replant",
    run,
    """Harvest the ripe wheat, carrots, potatoes, beetroots and nether wart within `radius` (16),
    and sow each again.""",
)
