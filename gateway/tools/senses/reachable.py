from gateway.calls.tool import Call, Result, Tool
from gateway.tools.senses.find_path import ending_view
from gateway.tools.shared.places import Place


async def run(call: Call, arguments: Place) -> Result:
    call.so_far = lambda: {"reachable": None}
    call.to_continue = lambda: "ask about a nearer point"
    plan = await call.bot.find_path(arguments.destination, change_world=False)
    result = ending_view(plan)
    if result["reachable"] is False:
        result["note"] += " without digging or building; mc_find_path allows for those"
    return result


TOOL = Tool(
    "mc_reachable",
    "Whether you can get to x,y,z without digging or building.",
    Place,
    run,
    read_only=True,
    reference="""
        `reachable` is true, false, or null if we cannot tell; `ending` is then `unloaded` (the
        route runs into terrain that is not loaded) or `gave_up` (the search was too large). `end`
        is where the best route ends, and `seconds` an estimate of the walk there. Nothing moves.
    """,
)
