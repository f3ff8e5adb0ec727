"""The ops of a plan in Python: every kind of job, and the bot's own actions by their names."""

import inspect
from collections import Counter
from collections.abc import Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, get_type_hints

import cattrs
from cattrs.preconf.json import make_converter

from actors.events import quoted
from actors.jobs import Action, Did, Repeat, Spec
from actors.jobs.kinds import KINDS
from actors.jobs.steps import bad
from actors.workshop import Crafting, Smelting, Stowing
from actors.workshop.container_calls import Items

if TYPE_CHECKING:
    from actors.bot.api import Bot

_REPEATABLE = "say walk_to look equip toss workshop.craft workshop.smelt workshop.put workshop.take"
_ONCE = """command place attack bridge use_block use_entity use_item take_off conjure
menu.click menu.close workshop.enchant workshop.combine workshop.rename workshop.smith"""
_UNANSWERED = ("command", "look")
_OURS = {"progress", "report", "deadline", "dry_run", "limits", "check"}
"""Parameters that a step may not give."""
_ARGUMENTS = make_converter()
_ARGUMENTS.register_structure_hook_func(lambda kind: kind == Items, lambda value, _: _items(value))


async def read_step(bot: "Bot", op: str, args: Spec) -> tuple[str, Spec] | Action:
    """A `StepReader`. An action's `args` are its method's."""
    jobs = [kind.name for kind in KINDS if kind.name != "action"]
    actions = f"{_REPEATABLE} {_ONCE}".split()
    if op in jobs:
        return op, args
    if op not in actions:
        raise bad(f"there is no op {quoted(op, 40)}; the ops are {', '.join(jobs + actions)}")
    method = attrgetter(op)(bot)
    given = _arguments(method, args)
    items: tuple[str, ...] = ()
    each: dict[str, int] = {}
    if isinstance(given.get("name"), Mapping):
        each = bot.workshop.amounts(given["name"])
    elif op == "workshop.smelt":
        items = tuple(way.result for way in bot.workshop.smeltings(given["name"]))
    elif op == "workshop.craft":
        items = bot.workshop.results_meant(given["name"])
    elif name := given.get("name"):
        items = (
            bot.workshop.meanings(name) if op.startswith("workshop") else (bot.item_named(name),)
        )
    if op == "say":
        bot.check_speech(given["text"])
    # Without `more`, a craft's count is a total, which repeating cannot pass.
    count = given.get("count") if op != "workshop.craft" or given["more"] else None

    count = sum(each.values()) or count

    async def run(left: int | Mapping[str, int] | None) -> Did:
        if isinstance(left, Mapping):
            return _did(op, await method(**given | {"name": left}), sum(left.values()))
        return _did(op, await method(**given | ({"count": left} if left else {})), left or 0)

    repeat = Repeat(count or None, items, gains=op not in ("toss", "workshop.put"), each=each)
    return Action(run, repeat if op in _REPEATABLE.split() else None)


def _arguments(method: Any, args: Spec) -> dict[str, Any]:
    types = get_type_hints(method)
    if strays := sorted(args.keys() & _OURS):
        raise bad(f"a step cannot give {quoted(strays[0])}")
    try:
        bound = inspect.signature(method).bind(**args)
        own = {key: _ARGUMENTS.structure(value, types[key]) for key, value in args.items()}
    except (TypeError, ValueError, cattrs.BaseValidationError) as error:
        raise bad(f'its "args" do not fit: {error}') from None
    bound.apply_defaults()
    return bound.arguments | own


def _items(value: object) -> Items:
    if isinstance(value, dict):
        return _ARGUMENTS.structure(value, dict[str, int])
    return None if value is None else str(value)


def _did(op: str, result: object, wanted: int) -> Did:
    match result:
        case Stowing(moved=moved):
            return Did(f"moved {_listed(moved)}", short=max(wanted - moved.total(), 0))
        case Smelting(got=got):
            short = max(wanted - got[result.result or ""], 0)
            return Did(f"took {_listed(got)}", short=short, then=result.fetching)
        case Crafting(item=item, total=total):
            return Did(f"we have {total} {item}")
        case int(tossed) if op == "toss":
            return Did(f"tossed {tossed}", short=wanted - tossed)
    return Did(f"{op} is done", confirmed=getattr(result, "confirmed", op not in _UNANSWERED))


def _listed(items: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in items.items()) or "nothing"
