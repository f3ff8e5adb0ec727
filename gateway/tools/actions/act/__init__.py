"""mc_act. To add a mode, write its module and list it here."""

from importlib import import_module
from types import MappingProxyType

import attrs

from gateway.calls.tool import AsStep, Call, Given, Result, Tool
from gateway.common.arguments import Reading, argument, missing, naming, renamed
from gateway.tools.actions.act.mode import ActArguments, Mode

_MODULES = (
    "anvil attack breaking bridge cut enchant equip grind look loom place shoot smithing toss "
    "toward trade use useitem write"
)
_DECLARED = [import_module(f"{__name__}.{module}").MODE for module in _MODULES.split()]
MODES = MappingProxyType[str, Mode]({mode.name: mode for mode in _DECLARED})


@attrs.frozen(kw_only=True)
class Arguments(ActArguments):
    mode: str = argument(default="look", choices=list(MODES))


async def run(call: Call, arguments: Arguments) -> Result:
    if arguments.budget_ms:
        call.shorten_budget(arguments.budget_ms)
    named = {"mode": arguments.mode}
    try:
        return named | await MODES[arguments.mode].run(call, arguments)
    finally:
        modes_own = call.so_far
        call.so_far = lambda: named | modes_own()


def reads(arguments: Arguments) -> Reading:
    return Reading(arguments.mode, f"mode {MODES[arguments.mode].reads} budgetMs")


def corrects(given: Given) -> Given:
    """Take "action" for the mode if it names one, and "item" for the name except at a station."""
    if str(given.get("action")).strip().lower() in MODES:
        given = renamed(given, "action", "mode")
    mode = MODES.get(str(given.get("mode")).strip().lower())
    if mode and "name" in mode.reads and "item" not in mode.reads:
        return renamed(given, "item", "name")
    return given


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    mode = MODES[arguments.mode]
    if mode.needs == "x":
        arguments.needed_point(mode.name)
    elif mode.needs and all(getattr(arguments, key) is None for key in mode.needs.split("|")):
        raise missing(mode.needs.split("|")[0], f"{mode.name} needs it")
    for key in (
        ("item", "template") if arguments.action == "rename" else ("item", "template", "name")
    ):
        if (name := getattr(arguments, key)) and (mode.name, key) != ("loom", "template"):
            with naming(key):
                call.bot.item_named(name)
    return mode.as_step(call, arguments)


TOOL = Tool(
    "mc_act",
    "One interaction. " + " ".join(f"{mode.name}: {mode.usage}." for mode in MODES.values()),
    Arguments,
    run,
    reads=reads,
    corrects=corrects,
    acts=True,
    sets=("core",),
    gated=True,
    step_names={name: {"mode": name} for name in MODES},
    outcome_text=True,
    as_step=as_step,
    reference="\n".join(
        f"- `{mode.name}`: {' '.join(mode.reference.split())}" for mode in MODES.values()
    ),
)
