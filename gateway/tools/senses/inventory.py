import attrs

from actors import Belongings, Stack
from gateway.calls.tool import Call, Result, Tool
from gateway.common.arguments import argument, naming
from gateway.tools.shared import memories
from gateway.tools.shared.items import aside, mark_words, marks_of
from gateway.tools.shared.views import stack_label, stack_words

_STORAGE, _HOTBAR, _OFF_HAND = range(9, 36), range(36, 45), 45
_LOW_PERCENT, _CRITICAL_PERCENT = 20, 5


@attrs.frozen(kw_only=True)
class Arguments:
    item: str | None = argument("Find it, in chests too", also=("name", "query"))


async def run(call: Call, arguments: Arguments) -> Result:
    if arguments.item:
        with naming("item"):
            return await memories.whereabouts(call.bot, arguments.item)
    owned = call.bot.belongings()
    result: Result = {
        "held": stack_label(owned.slots.get(owned.held_slot)),
        "items": [{"name": name, "count": count} for name, count in sorted(owned.totals.items())],
        "total": len(owned.totals),
        "freeSlots": owned.free_slots,
        "equipment": {part.value: stack_label(stack) for part, stack in owned.equipment.items()},
        "tools": [
            _wear(owned, at, each) for at, each in owned.slots.items() if each.traits.max_damage
        ],
        "uncertain": owned.uncertain,
    }
    for at, each in owned.slots.items():
        if (each.is_precious or each.potion) and not each.traits.max_damage:
            row = {"name": each.name, "count": each.count, "slot": at, **_marks(each)}
            result.setdefault("precious" if each.is_precious else "potions", []).append(row)
    result |= {"boxesLeft": list(owned.boxes_left)} if owned.boxes_left else {}
    return result | {"text": "\n".join(_lines(result, owned))}


def _wear(owned: Belongings, slot: int, stack: Stack) -> Result:
    most = stack.traits.max_damage
    left = most - stack.damage
    percent = 100 * left / most
    warn = (
        "critical" if percent <= _CRITICAL_PERCENT else "low" if percent <= _LOW_PERCENT else None
    )
    return {
        "name": stack.name,
        "count": stack.count,
        "slot": slot,
        "where": _where(owned, slot),
        "left": left,
        "max": most,
        "pct": round(percent),
        "warn": warn,
    } | _marks(stack)


def _marks(stack: Stack) -> Result:
    return marks_of(stack) | ({"custom": True} if stack.custom else {})


def _where(owned: Belongings, slot: int) -> str:
    if slot == owned.held_slot:
        return "hand"
    if slot == _OFF_HAND:
        return "off-hand"
    return "hotbar" if slot in _HOTBAR else "inventory" if slot in _STORAGE else "worn"


def _lines(result: Result, owned: Belongings) -> list[str]:
    carried = ", ".join(f"{item['count']} {item['name']}" for item in result["items"])
    worn = ", ".join(
        f"{stack_words(label)} ({part})" for part, label in result["equipment"].items() if label
    )
    held = stack_words(result["held"]) + aside(owned.slots.get(owned.held_slot))
    lines = [
        f"Carrying {carried or 'nothing'} ({result['freeSlots']} free slots)",
        f"In hand, and counted above: {held}" if result["held"] else "The hand is empty",
        f"Equipped: {worn}" if worn else "",
        *map(_tool_line, result["tools"]),
        *map(_precious_line, (*result.get("precious", ()), *result.get("potions", ()))),
        *(f"To be fetched: {box}" for box in owned.boxes_left),
        "An update could not be read, so this may be out of date" if result["uncertain"] else "",
    ]
    return list(filter(None, lines))


def _tool_line(tool: Result) -> str:
    details = [
        f"{tool['left']}/{tool['max']} durability" + (f" ({tool['warn']})" if tool["warn"] else ""),
        *_mark_words(tool),
    ]
    return f"{tool['name']} ({tool['where']}): {', '.join(details)}"


def _precious_line(row: Result) -> str:
    return f"{row['count']} of the {row['name']}: {', '.join(_mark_words(row))}"


def _mark_words(row: Result) -> list[str]:
    words = mark_words(row) or (["custom"] if "custom" in row else [])
    return [f"slot {row['slot']}", *words] if words else []


TOOL = Tool(
    "mc_inventory",
    "What you carry, hold and wear.",
    Arguments,
    run,
    read_only=True,
    sets=("core",),
    step_names={"inventory": {}},
    reference="""
        `items` sums each name, counting the `held` stack once; worn armour is only in `equipment`.
        `tools` gives each item's durability; `warn` is `low` at 20% and `critical` at 5%.
        `precious` lists any other [named, enchanted or
        custom](../guides/crafting.md#precious-items) stacks, and `potions` the plain potions.
        Those rows show [names, lore and contents](../guides/crafting.md#what-a-stack-shows).
        `boxesLeft` says where a shulker box that the bot put down has yet to be fetched.
        `uncertain` is true if an update from the server could not be read.

        With `item`, it says instead [where that is](../guides/homestead.md#where-is-my-iron): the
        `total`, what is `carried` or `packed` in carried boxes, and the nearest 20 `containers`,
        each with its `contents` of that and how many `secondsAgo` they were seen.
    """,
)
