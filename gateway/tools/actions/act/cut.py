from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming, needed
from gateway.tools.actions.act.mode import STATION_RADIUS, ActArguments, Mode
from gateway.tools.shared.items import described, site_of


async def run(call: Call, arguments: ActArguments) -> Result:
    workshop, site = call.bot.workshop, site_of(arguments, STATION_RADIUS)
    with naming("item"):
        block = arguments.item and call.bot.item_named(arguments.item)
    with naming("name"):
        name = needed("name", arguments.name, "give what to make")
        done = await workshop.cut(name, arguments.count, block, site=site, progress=call.progress)
    assert done.got is not None
    return {
        "text": f"Cut {described(done.used[0])} into {described(done.got)}",
        "at": done.at._asdict(),
        "got": done.got.name,
        "count": done.got.count,
        **CONFIRMED,
    }


MODE = Mode(
    "cut",
    "x name count item",
    "stone into name",
    run,
    """At the stonecutter at x,y,z or within 8 blocks, make `count` more of `name`, from `item` or
    else from the carried block that gives the most. Returns what it `got`, and the `count`.""",
    needs="name",
)
