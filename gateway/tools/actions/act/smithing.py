from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import STATION_RADIUS, ActArguments, Mode
from gateway.tools.shared.items import described, site_of


async def run(call: Call, arguments: ActArguments) -> Result:
    workshop, site = call.bot.workshop, site_of(arguments, STATION_RADIUS)
    addition = arguments.name or "netherite_ingot"
    names = {"item": arguments.item, "name": addition, "template": arguments.template}
    for key, name in names.items():
        if name:
            with naming(key):
                workshop.meanings(name)
    done = await workshop.smith(
        arguments.item, addition, arguments.template, site=site, progress=call.progress
    )
    assert done.got is not None
    return {
        "text": f"Got {described(done.got)}",
        "at": done.at._asdict(),
        **dict(zip(("template", "base", "addition"), (s.name for s in done.used), strict=True)),
        "smithed": True,
        "got": done.got.name,
        **CONFIRMED,
    }


MODE = Mode(
    "smithing",
    "x item name template",
    "item with name, template",
    run,
    """At the smithing table at x,y,z or within 8 blocks, upgrade or trim `item` with the material
    `name` (a netherite ingot if left out). `template` is the only kind that we carry, else the
    netherite upgrade. Returns `base`, `addition`, `template` and what it `got`.""",
)
