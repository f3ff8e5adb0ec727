from actors import BlockPos
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.views import held


async def run(call: Call, arguments: ActArguments) -> Result:
    bot, last = call.bot, arguments.needed_point("bridge").cell
    start = bot.status().position.cell

    def so_far() -> Result:
        here = bot.status().position.cell
        return {
            "ok": False,
            "dir": _direction(start, last),
            "count": _length(start, last),
            "from": start._asdict(),
            "to": last._asdict(),
            "placed": len(call.progress.placed),
            "walked": _length(start, here),
            "remaining": _length(here, last),
            "position": here._asdict(),
            "held": held(bot),
        }

    call.so_far = so_far
    with naming("name"):
        await bot.bridge(last, arguments.name, progress=call.progress)
    return {**so_far(), "ok": True, **CONFIRMED}


def _length(a: BlockPos, b: BlockPos) -> int:
    return abs(b.x - a.x) + abs(b.z - a.z)


def _direction(a: BlockPos, b: BlockPos) -> str | None:
    along_z = "" if b.z == a.z else "south" if b.z > a.z else "north"
    along_x = "" if b.x == a.x else "east" if b.x > a.x else "west"
    return along_z + along_x or None


MODE = Mode(
    "bridge",
    "x name",
    "floor out to x,y,z",
    run,
    """Lay a deck level with our floor, of `name` or a cheap block, whose last block is x,y,z. Each
    block is confirmed before it is stepped on. At most 16 long, and only with health 8 or more.
    `count` is its length; `placed`, `walked` and `remaining` say how far it got.""",
    needs="x",
)
