import attrs

from actors import Bot
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import Reading, argument, naming
from gateway.tools.shared.places import cell_of
from gateway.tools.shared.views import withholding

MOST_KINDS = 25


@attrs.frozen(kw_only=True)
class Arguments:
    name: str | None = argument(also=("block",))
    radius: int = argument(default=16, clamp=(1, 64))
    height: int = argument("Above and below", 4, clamp=(0, 64))
    limit: int = argument(default=10, clamp=(1, 100))


async def run(call: Call, arguments: Arguments) -> Result:
    bot = call.bot
    box = {
        "center": cell_of(bot.status().position),
        "radius": arguments.radius,
        "height": arguments.height,
    }
    if arguments.name is None:
        return withholding(bot, box | await _count(bot, arguments))
    with naming("name"):
        found = await bot.find_blocks(
            arguments.name, arguments.radius, arguments.height, arguments.limit
        )
    cells = [str(position) for position in found.positions]
    result = box | {
        "found": cells,
        "total": found.total,
        "nearest": cells[0] if cells else None,
        "unloaded": found.unloaded,
        "outOfWorld": found.out_of_world,
    }
    return withholding(bot, result) if found.withholds else result


async def _count(bot: Bot, arguments: Arguments) -> Result:
    census = await bot.count_blocks(arguments.radius, arguments.height)
    known = [{"name": name, "count": n} for name, n in census.counts.items() if name != "unknown"]
    return {
        "counts": known[:MOST_KINDS],
        "total": len(known),
        "unloaded": census.unloaded,
        "outOfWorld": census.out_of_world,
        "unknown": census.counts.get("unknown", 0),
    }


TOOL = Tool(
    "mc_scan",
    "Count the blocks around you, or locate name.",
    Arguments,
    run,
    reads=lambda given: Reading("counting", "radius height name" + " limit" * bool(given.name)),
    read_only=True,
    sets=("core",),
    step_names={"scan": {}},
    reference="""
        Looks in a box around the feet. With `name`: `found` (`"x,y,z"`, nearest first), `nearest`
        and `total`. Without: the 25 commonest `counts`, air left out, and the `total` of kinds.
        Cells that are `unloaded`, `outOfWorld` or `unknown` (a mod's blocks) are counted apart,
        and never as air. Unseen ore, loot and spawners count as what surrounds them.
    """,
)
