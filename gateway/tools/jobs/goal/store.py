from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    return await pursue(call, arguments, "store", {"item": arguments.item, **arguments.reach})


ACTION = Action(
    "store",
    "item radius",
    "spare items in a chest",
    run,
    """Put things in chests that we placed or that are shared (in a shared area, within `radius`),
    else in one that we carry. It keeps tools, armour, food, torches, arrows, buckets, a bed, a
    table and 64 blocks. With `item`, it stores all of that and nothing else.""",
)
