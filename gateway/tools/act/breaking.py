from actors.runtime import TICK
from gateway.results import CONFIRMED
from gateway.tool import Call, Result
from gateway.tools.act.mode import ActArguments, Mode
from gateway.tools.act.place import block_now
from gateway.tools.places import cell_of


async def run(call: Call, arguments: ActArguments) -> Result:
    bot, point = call.bot, arguments.needed_point("break")
    call.so_far = lambda: {"broken": False, "at": cell_of(point), "now": block_now(bot, point)}
    call.to_continue = lambda: "repeat the call with the whole budget: a dig starts from nothing"
    dug = await bot.break_block(point, progress=call.progress)
    if dug is None:
        return {**call.so_far(), "broken": None, "note": "it was air already", **CONFIRMED}
    note = "any drop is left lying there" if dug.harvested else "that tool yields no drop"
    return {
        **call.so_far(),
        "broken": dug.block,
        "tool": dug.tool and dug.tool.name,
        "digMs": round(dug.ticks * TICK * 1000),
        "note": note,
        **CONFIRMED,
    }


MODE = Mode(
    "break",
    "x,y,z within reach, leaving the drop",
    run,
    """Break the block at x,y,z from where we stand, with the best tool carried, leaving the drop.
    `broken` is the block, false, or null if it was air already.""",
)
