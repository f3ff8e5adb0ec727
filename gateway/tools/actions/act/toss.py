from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming, needed
from gateway.tools.actions.act.mode import ActArguments, Mode


async def run(call: Call, arguments: ActArguments) -> Result:
    name = needed("name", arguments.name, "toss needs an item")
    progress, count = call.progress, arguments.count
    call.so_far = lambda: {
        "tossed": progress.tossed,
        "ok": progress.tossed == count,
        "remaining": count - progress.tossed,
    }
    call.to_continue = lambda: f"repeat the call with count {count - progress.tossed} to continue"
    with naming("name"):
        await call.bot.toss(name, count, progress=progress)
    return {**call.so_far(), "ok": True, **CONFIRMED}


MODE = Mode(
    "toss",
    "name count",
    "count of name",
    run,
    """Throw `count` of `name` the way we are looking. `tossed` is how many went; if we had fewer,
    all of them go and `remaining` is the shortfall. `ok` is false if it was cut short.""",
    needs="name",
    as_step=lambda call, a: Repeat(a.count, [call.bot.item_named(a.name or "")]),
)
