from actors import Belongings, Stack
from gateway.calls.tool import Call, NoArguments, Result, Tool
from gateway.common.quoting import quoted, word
from gateway.tools.shared.items import enchantments_of
from gateway.tools.shared.views import stack_label, stack_words

_STORAGE, _HOTBAR, _OFF_HAND = range(9, 36), range(36, 45), 45
_LOW_PERCENT, _CRITICAL_PERCENT = 20, 5


async def run(call: Call, _: NoArguments) -> Result:
    owned = call.bot.belongings()
    result: Result = {
        "held": stack_label(owned.slots.get(owned.held_slot)),
        "items": [{"name": name, "count": count} for name, count in sorted(owned.totals.items())],
        "total": len(owned.totals),
        "freeSlots": owned.free_slots,
        "equipment": {part.value: stack_label(stack) for part, stack in owned.equipment.items()},
        "tools": [
            _wear(owned, at, each) for at, each in owned.slots.items() if each.item.max_damage
        ],
        "uncertain": owned.uncertain,
    }
    precious = [
        {"name": each.name, "count": each.count, "slot": at, **_marks(each)}
        for at, each in owned.slots.items()
        if each.is_precious and not each.item.max_damage
    ]
    result |= {"precious": precious} if precious else {}
    return result | {"text": "\n".join(_lines(result))}


def _wear(owned: Belongings, slot: int, stack: Stack) -> Result:
    most = stack.item.max_damage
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
    marks = {"enchantments": enchantments_of(stack), "playerGivenName": stack.custom_name}
    return {key: value for key, value in (marks | {"custom": stack.custom}).items() if value}


def _where(owned: Belongings, slot: int) -> str:
    if slot == owned.held_slot:
        return "hand"
    if slot == _OFF_HAND:
        return "off-hand"
    return "hotbar" if slot in _HOTBAR else "inventory" if slot in _STORAGE else "worn"


def _lines(result: Result) -> list[str]:
    carried = ", ".join(f"{item['count']} {item['name']}" for item in result["items"])
    worn = ", ".join(
        f"{stack_words(label)} ({part})" for part, label in result["equipment"].items() if label
    )
    held = stack_words(result["held"])
    lines = [
        f"Carrying {carried or 'nothing'} ({result['freeSlots']} free slots)",
        f"In hand, and counted above: {held}" if result["held"] else "The hand is empty",
        f"Equipped: {worn}" if worn else "",
        *map(_tool_line, result["tools"]),
        *map(_precious_line, result.get("precious", ())),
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
    words = [f"{word(name)} {level}" for name, level in row.get("enchantments", {}).items()]
    if "playerGivenName" in row:
        words.append(f"named by a player {quoted(row['playerGivenName'], 60)}")
    words += ["custom"] if "custom" in row else []
    return [f"slot {row['slot']}", *words] if words else []


TOOL = Tool(
    "mc_inventory",
    "What you carry, hold and wear.",
    NoArguments,
    run,
    read_only=True,
    sets=("core",),
    step_names={"inventory": {}},
    reference="""
        `items` sums each name, counting the `held` stack once; worn armour is only in `equipment`.
        `tools` gives each item's durability; `warn` is `low` at 20% and `critical` at 5%.
        `precious` lists any other [named, enchanted or
        custom](../guides/crafting.md#precious-items) stacks. `uncertain` is true if an update from
        the server could not be read.
    """,
)
