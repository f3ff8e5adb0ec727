from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.menus import menu_opened
from gateway.tools.shared.views import held, stack_label


async def run(call: Call, arguments: ActArguments) -> Result:
    call.so_far = lambda: {"used": None, "held": held(call.bot)}
    with naming("name"), menu_opened(call.bot) as menu:
        used = await call.bot.use_item(arguments.name, arguments.hold / 1000, force=arguments.force)
    flew: Result = {}
    if (flight := used.flight) and flight.dropped is None:
        flew = {"teleportedTo": flight.teleported_to and flight.teleported_to.cell._asdict()}
    elif flight:
        end = flight.end.cell._asdict()
        flew = {"flewTo": end, "yaw": round(flight.yaw, 2), "dropped": flight.dropped}
    return {
        "used": used.item,
        "count": used.left.count if used.left and used.left.name == used.item else 0,
        "left": stack_label(used.left),
        "heldMs": round(used.seconds * 1000),
        **flew,
        **menu,
        **CONFIRMED,
    }


MODE = Mode(
    "useitem",
    "hold name force",
    "eat, throw or pour name",
    run,
    """Use `name`, or the held item, the way we are looking, and let go after `hold` ms (a bow needs
    about 1000). Food and drink are held until they are gone. `left` is what the hand then holds,
    and `count` how many of the `used` item that is. `menu` is one that it opened. An
    ender pearl gives `teleportedTo`, which is null if we were not moved. An eye of ender gives the
    `yaw` of its flight, `flewTo`, and whether it `dropped` there or broke.""",
)
