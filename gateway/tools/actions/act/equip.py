from actors import BodyPart
from actors.jobs import Repeat
from gateway.calls.results import CONFIRMED
from gateway.calls.tool import Call, Result
from gateway.common.arguments import missing, naming
from gateway.tools.actions.act.mode import ActArguments, Mode
from gateway.tools.shared.views import held, stack_label


async def run(call: Call, arguments: ActArguments) -> Result:
    bot, part = call.bot, BodyPart(arguments.to) if arguments.to else None
    call.so_far = lambda: {"to": part, "equipped": None, "held": held(bot)}
    if arguments.name:
        with naming("name"):
            done = await bot.equip(arguments.name, part)
    elif part:
        done = await bot.take_off(part)
    else:
        raise missing("name", 'equip needs an item, or "to" alone to empty that slot')
    removed = {"swappedOut" if done.now else "tookOff": stack_label(done.before)}
    return {
        "to": done.part,
        "equipped": done.now and done.now.name,
        "held": held(bot),
        **(removed if done.before and done.before != done.now else {}),
        **CONFIRMED,
    }


MODE = Mode(
    "equip",
    "name to",
    'name; "to" alone empties that slot',
    run,
    """Move `name` to the slot `to`; left out, that is where such an item is worn, else the hand.
    `to` alone empties the slot. Returns `to`, `equipped` and `held`.""",
    needs="name|to",
    as_step=lambda *_: Repeat(),
)
