import attrs

from actors import Vec3
from gateway.arguments import argument, missing, naming
from gateway.quoting import word
from gateway.results import CONFIRMED
from gateway.tool import Call, Result, Tool
from gateway.tools.places import Located, cell_of

_FULL_INVENTORY = 36 * 64


@attrs.frozen(kw_only=True)
class Arguments(Located):
    name: str | None = argument("Block id")
    count: int = argument("Drops to gain", 1, clamp=(1, _FULL_INVENTORY))
    max_distance: int = argument(default=16, clamp=(1, 64))


async def run(call: Call, arguments: Arguments) -> Result:
    call.shorten_budget(call.session.config.values.collect_budget_ms)
    if arguments.point is not None:
        if arguments.name or arguments.count > 1:
            call.notes.append('x, y and z name one block, so "name" and "count" were ignored')
        return await _mine(call, arguments.point)
    if arguments.name is None:
        raise missing("name", "give a block id, or x, y and z")
    return await _collect(call, arguments.name, arguments)


async def _collect(call: Call, name: str, arguments: Arguments) -> Result:
    progress, count = call.progress, arguments.count

    def so_far() -> Result:
        line = f"Collected {progress.collected} of {count} from {word(name)}"
        left = max(count - progress.collected, 0)
        return _report(call, line) | {"collected": progress.collected, "remaining": left}

    call.so_far = so_far
    call.to_continue = lambda: (
        f"repeat the call with count {count - progress.collected} to continue"
        if progress.collected < count
        else "nothing is left to collect"
    )
    with naming("name"):
        await call.bot.collect(name, count, radius=arguments.max_distance, progress=progress)
    return {**so_far(), **CONFIRMED}


async def _mine(call: Call, point: Vec3) -> Result:
    def dug() -> str | None:
        return next((c.block for c in call.progress.dug if c.position == point.cell), None)

    def so_far() -> Result:
        line = f"Dug the {dug()} at" if dug() else "Did not dig"
        return _report(call, f"{line} {point.cell}") | {"remaining": 0 if dug() else 1}

    call.so_far = so_far
    call.to_continue = lambda: (
        f"its drop may still lie there: mc_move to {point.cell}"
        if dug()
        else "repeat the call to continue"
    )
    await call.bot.mine(point, progress=call.progress)
    return {**so_far(), **CONFIRMED}


def _report(call: Call, line: str) -> Result:
    here = call.bot.status().position
    lines = [line, f"We are at {here.cell}"]
    return {"text": "\n".join(lines), "result": lines, "position": cell_of(here)}


TOOL = Tool(
    "mc_dig",
    "Mine the nearest blocks called name, or the one at x,y,z: walks there, picks the tool, "
    "collects the drops.",
    Arguments,
    run,
    acts=True,
    reference="""
        Counts by what the inventory `gained` (stone gives cobblestone); `collected` and `remaining`
        say how far it got, and `changes` lists every block dug. It refuses at once if no tool that
        we carry yields the drop, or if one block would take over 9 s. Ores that touch no air or
        water are left alone unless `xray` is set in config.json.
    """,
)
