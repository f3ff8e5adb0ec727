from gateway.calls.tool import Call, Result
from gateway.tools.jobs.goal.action import Action, GoalArguments, pursue


async def run(call: Call, arguments: GoalArguments) -> Result:
    spec = {"item": arguments.needed("item", "obtain"), "count": arguments.count}
    return await pursue(call, arguments, "obtain", spec)


ACTION = Action(
    "obtain",
    "item count",
    "until you carry count of item, from nothing if need be",
    run,
    """Come to carry `count` of `item` in all, by mining, crafting, smelting and hunting.
    Progress counts the steps of its plan.""",
)
