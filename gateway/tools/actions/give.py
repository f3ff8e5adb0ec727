import attrs

from gateway.calls.results import CONFIRMED
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import Reading, argument, missing, naming
from gateway.tools.shared.views import stack_label, stack_words


@attrs.frozen(kw_only=True)
class Arguments:
    name: str | None = argument(also=("item",))
    count: int = argument(default=1, clamp=(1, 64))
    slot: int | None = argument("9-35 bag, 36-44 hotbar", clamp=(9, 44))
    clear_all: bool = argument(default=False)


async def run(call: Call, arguments: Arguments) -> Result:
    bot = call.bot
    await as_step(call, arguments)
    if arguments.name is None:
        return {"cleared": await bot.clear_inventory(), **CONFIRMED}
    cleared = {"cleared": await bot.clear_inventory()} if arguments.clear_all else {}
    before = bot.belongings().slots
    with naming("name"):
        slot = await bot.conjure(arguments.name, arguments.count, arguments.slot)
    after = bot.belongings().slots
    now, old = after[slot], before.get(slot)
    count = min(arguments.count, now.traits.stack_size)
    if count < arguments.count:
        call.notes.append(f'"count" was clamped to {count}, a full stack of {now.name}')
    moved = next((at for at in after if at != slot and at not in before and after[at] == old), None)
    if old is None:
        note = "the slot was empty"
    elif moved is not None:
        note = f"{stack_words(stack_label(old))} moved to slot {moved}"
    elif now.count == old.count + count:
        note = f"it was added to {stack_words(stack_label(old))}"
    else:
        note = f"it replaced {stack_words(stack_label(old))}"
    return {
        **cleared,
        "gave": stack_label(now.with_count(count)),
        "slot": slot,
        "now": stack_label(now),
        "note": note,
        **({"slotAsked": call.clamped["slot"]} if "slot" in call.clamped else {}),
        **CONFIRMED,
    }


def reads(arguments: Arguments) -> Reading:
    if arguments.clear_all and arguments.name is None:
        return Reading('clearAll without "name"', "clearAll")
    return Reading("giving", "name count slot clearAll")


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    if arguments.name is not None:
        with naming("name"):
            call.bot.workshop.meanings(arguments.name)
    elif not arguments.clear_all:
        raise missing("name", "give an item id, or set clearAll")
    return None


TOOL = Tool(
    "mc_give",
    "Creative mode: put an item in a slot, or empty the inventory.",
    Arguments,
    run,
    reads=reads,
    acts=True,
    gated=True,
    step_names={"give": {}},
    as_step=as_step,
    reference="""
        Gives at most one stack: into `slot`, else onto the same item where it fits, else into an
        empty slot. What `slot` held moves to an empty one, and is replaced only if there is none;
        `note` says which. `clearAll` first empties every slot, and says how many were `cleared`.
    """,
)
