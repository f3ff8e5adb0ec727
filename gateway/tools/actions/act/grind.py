from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import STATION_RADIUS, ActArguments, Mode
from gateway.tools.shared.items import described, site_of


async def run(call: Call, arguments: ActArguments) -> Result:
    workshop, site = call.bot.workshop, site_of(arguments, STATION_RADIUS)
    for key, name in {"item": arguments.item, "name": arguments.name}.items():
        if name:
            with naming(key):
                workshop.meanings(name)
    done = await workshop.grind(
        arguments.item, arguments.name, force=arguments.force, site=site, progress=call.progress
    )
    assert done.got is not None
    text = f"Ground {' and '.join(map(described, done.used))} into {described(done.got)}"
    return {"text": text, "at": done.at._asdict(), "got": done.got.name, **CONFIRMED}


MODE = Mode(
    "grind",
    "x item name force",
    "disenchant item, or join two name",
    run,
    """At the grindstone at x,y,z or within 8 blocks, take the enchantments off `item`, for some
    experience. With `name`, join the two most worn of that name instead; enchanted or named ones
    only with `force`. Says what it `got`.""",
    needs="item|name",
)
