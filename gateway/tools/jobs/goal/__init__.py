"""mc_goal. A module here that defines `ACTION` is one of its actions."""

from types import MappingProxyType
from typing import Any

import attrs

from gateway.calls.jobs import FOLLOWING_BUDGET
from gateway.calls.tool import Call, Result, Tool, discover
from gateway.common.arguments import Reading, argument
from gateway.tools.jobs.goal.action import Action

ACTIONS = MappingProxyType[str, Action]({each.name: each for each in discover(__name__, "ACTION")})


def _all_arguments() -> type:
    fields = {"action": attrs.field(type=str, metadata=_ACTION.metadata)}
    for action in ACTIONS.values():
        for field in attrs.fields(action.arguments):
            copy = attrs.field(default=field.default, type=field.type, metadata=field.metadata)
            fields.setdefault(field.name, copy)
    return attrs.make_class("Arguments", fields, frozen=True, kw_only=True)


async def run(call: Call, arguments: Any) -> Result:
    action = ACTIONS[arguments.action]
    own = {field.name: getattr(arguments, field.name) for field in attrs.fields(action.arguments)}
    return await action.run(call, action.arguments(**own))


def reads(arguments: Any) -> Reading:
    return Reading(arguments.action, f"action {ACTIONS[arguments.action].reads} waitSec dryRun")


_ACTION = argument(required=True, choices=list(ACTIONS))

TOOL = Tool(
    "mc_goal",
    "Start a whole job, which goes on between calls and wakes you at its end. "
    + " ".join(f"{action.name}: {action.usage}." for action in ACTIONS.values()),
    _all_arguments(),
    run,
    reads=reads,
    budget=FOLLOWING_BUDGET,
    reference="\n".join(
        [
            "Starts a [job](../guides/jobs.md) and waits for it, for `waitSec` or until a",
            "wake-up needs you.",
            "Returns `taskId`, `status`, `phase` and `progress`; `mc_task` follows it further.",
            "Cancelling the call leaves the job running, and repeating the call joins it.",
            "`dryRun` returns `steps`, `materials` and `shortages` instead.\n",
            *(f"- `{each.name}`: {' '.join(each.reference.split())}" for each in ACTIONS.values()),
        ]
    ),
)
