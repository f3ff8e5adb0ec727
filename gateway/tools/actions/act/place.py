from actors import BodyError, Bot, Vec3
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.places import cell_of
from gateway.tools.shared.views import held


async def run(call: Call, arguments: ActArguments) -> Result:
    bot, point = call.bot, arguments.needed_point("place")
    call.so_far = lambda: {
        "placed": False,
        "requested": arguments.name,
        "at": cell_of(point),
        "held": held(bot),
        "now": block_now(bot, point),
    }
    with naming("name"):
        placed = await bot.place(
            point, arguments.name, force=arguments.force, progress=call.progress
        )
    state = {"state": placed.properties} if placed.properties else {}
    return {**call.so_far(), "placed": placed.block, **state, **CONFIRMED}


def block_now(bot: Bot, point: Vec3) -> str:
    """The block's name, or "unloaded" or "out-of-world"."""
    try:
        return bot.block_at(point)
    except BodyError as error:
        return error.reason


MODE = Mode(
    "place",
    "x name force",
    "name (or the held block) at x,y,z",
    run,
    """Put `name`, or the held block, at x,y,z, first walking into reach or out of the way. `placed`
    is the block or false; `now` and `state` are what the server says is there.""",
    needs="x",
)
