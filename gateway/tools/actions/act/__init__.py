"""mc_act. A module here that defines `MODE` is one of its modes."""

from types import MappingProxyType

import attrs

from gateway.calls.tool import Call, Result, Tool, discover
from gateway.common.arguments import Reading, argument
from gateway.tools.actions.act.mode import ActArguments, Mode

MODES = MappingProxyType[str, Mode]({mode.name: mode for mode in discover(__name__, "MODE")})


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


TOOL = Tool(
    "mc_act",
    "One interaction. " + " ".join(f"{mode.name}: {mode.usage}." for mode in MODES.values()),
    Arguments,
    run,
    reads=reads,
    acts=True,
    reference="\n".join(
        f"- `{mode.name}`: {' '.join(mode.reference.split())}" for mode in MODES.values()
    ),
)
