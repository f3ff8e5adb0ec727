from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming, needed
from gateway.tools.actions.act.mode import STATION_RADIUS, ActArguments, Mode
from gateway.tools.shared.items import described, site_of


async def run(call: Call, arguments: ActArguments) -> Result:
    workshop, site = call.bot.workshop, site_of(arguments, STATION_RADIUS)
    item, renaming = arguments.item, arguments.action == "rename"
    name = needed("name", arguments.name, f"give the {'new name' if renaming else 'second item'}")
    if item:
        with naming("item"):
            workshop.meanings(item)
    with naming("name"):
        work = workshop.rename if renaming else workshop.combine
        done = await work(item, name, site=site, progress=call.progress)
    assert done.got is not None
    first, last = done.used[0].name, done.used[-1].name
    return {
        "text": f"Got {described(done.got)} for {done.levels} levels",
        "at": done.at._asdict(),
        "action": arguments.action,
        "got": done.got.name,
        **(
            {"from": first, "name": done.got.custom_name, "renamed": True}
            if renaming
            else {"first": first, "second": last, "combined": True}
        ),
        **CONFIRMED,
    }


MODE = Mode(
    "anvil",
    "x item name action",
    "item with name, or rename it to name",
    run,
    """At the anvil at x,y,z or within 8 blocks, `combine` `item` with the material, twin or
    enchanted book `name` (the first book that adds something), or `rename` it to `name`. Says what
    it `got` and the price in levels.""",
    needs="name",
)
