from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming, needed
from gateway.tools.actions.act.mode import STATION_RADIUS, ActArguments, Mode
from gateway.tools.shared.items import described, site_of


async def run(call: Call, arguments: ActArguments) -> Result:
    workshop, site = call.bot.workshop, site_of(arguments, STATION_RADIUS)
    dye = needed("name", arguments.name, "give the dye")
    pattern = needed("template", arguments.template, "give the pattern, such as border")
    for key, name in {"item": arguments.item, "name": dye}.items():
        if name:
            with naming(key):
                workshop.meanings(name)
    with naming("template"):
        done = await workshop.weave(arguments.item, dye, pattern, site=site, progress=call.progress)
    assert done.got is not None
    text = f"Got {described(done.got)}"
    return {"text": text, "at": done.at._asdict(), "got": done.got.name, **CONFIRMED}


MODE = Mode(
    "loom",
    "x item name template",
    "item, dye name, template",
    run,
    """At the loom at x,y,z or within 8 blocks, add the [pattern](../guides/crafting.md#stations)
    `template` to the banner `item`, in the dye `name`. Says what it `got`.""",
    needs="name",
)
