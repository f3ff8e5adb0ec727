"""Tools as the steps of a plan or a sequence."""

import contextlib
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from actors import BodyError
from actors.jobs import Action, Did, Spec
from gateway.calls.dispatch import Dispatcher, arguments_for
from gateway.calls.results import Outcome
from gateway.calls.tool import Call, Result
from gateway.calls.view_gate import ViewGate
from gateway.common.arguments import BadArgument
from gateway.common.quoting import quoted
from gateway.session.session import Session

Invocation = tuple[str, dict[str, Any]]
"""A tool, and its arguments."""

LAST_STEP_SECONDS = 0.25
"""A step that is cut off has this long to say how far it got."""
_KEYS_TOLD = 3


def tool_of_step(
    session: Session, op: str, given: Mapping[str, Any], *, whole_jobs: bool = False
) -> Invocation:
    """The listed tool that `op` names, in full or for short, with the arguments that it implies.

    A short name that mc_goal shares means mc_goal only with `whole_jobs`. Raises `BodyError`.
    """
    op, dispatcher = op.strip().lower(), session.part(Dispatcher)
    meant = [tool for tool in dispatcher.tools.values() if op in tool.step_names]
    whole_jobs &= op != "move" or "name" in given  # With no build to move, the bot is to.
    meant.sort(key=lambda tool: (tool.name == "mc_goal") != whole_jobs)
    tool = meant[0] if meant else dispatcher.tools.get(f"mc_{op}") or dispatcher.named(op)
    implied = tool.step_names.get(op, {})
    for key, value in implied.items():
        if (stated := str(given.get(key) or value)).strip().lower() != value:
            raise BadArgument(f'"op" is {op}, so "{key}" cannot be {quoted(stated, 40)}')
    return tool.name, {**given, **implied}


async def read_step(session: Session, op: str, given: Spec) -> tuple[str, Spec] | Action:
    """The `StepReader` of plans that run by themselves."""
    dispatcher, check = session.part(Dispatcher), Call(session)
    try:
        name, given = tool_of_step(session, op, given, whole_jobs=True)
    except BadArgument:
        raise
    except BodyError as error:
        acting = ", ".join(tool.name for tool in dispatcher.tools.values() if tool.as_step)
        hint = f'"op" is an action of mc_goal, or one of {acting}'
        raise BodyError(error.why, reason=error.reason, hint=hint) from None
    tool = dispatcher.named(name)
    if tool.as_step is None:
        raise BadArgument(f"{name} does not act, so it cannot be a step")
    arguments = arguments_for(tool, given, check.notes, {})
    if check.notes:  # Nobody would read them until the step had run.
        raise BadArgument(check.notes[0])
    if getattr(arguments, "dry_run", False) or getattr(arguments, "list_", False):
        raise BadArgument('a step acts, so it takes neither "dryRun" nor "list"')
    if isinstance(how := await tool.as_step(check, arguments), tuple):
        return how

    async def run(left: int | Mapping[str, int] | None) -> Did:
        key = "items" if isinstance(left, Mapping) else "count"
        own, deadline = {**given, key: left} if left else given, math.inf if how else None
        result = await dispatcher.run(Call(session, in_plan=True), name, own, deadline, gated=False)
        raise_unless_done(result)
        confirmed, short = result.get("outcome") == Outcome.CONFIRMED, result.get("remaining", 0)
        return Did(_line_of(result), confirmed, short if left else 0, result.get("then"))

    return Action(run, how)


async def check_view_gate(session: Session, steps: Sequence[Spec]) -> None:
    """A plan passes it as it is given, since nobody is there to look while it runs."""
    gate, tools = session.part(ViewGate), session.part(Dispatcher).tools
    for step in steps:
        with contextlib.suppress(BodyError):  # Checking the plan reports a bad op, with its step.
            tool = tools[tool_of_step(session, str(step.get("op")), {}, whole_jobs=True)[0]]
            if gate.covers(tool):
                break
    else:
        return
    await gate.check(tool)


def _line_of(result: Result) -> str:
    if "text" in result:
        return str(result["text"]).partition("\n")[0]
    keys = [key for key in result if key not in ("mode", "outcome")][:_KEYS_TOLD]
    return ", ".join(f"{key} {json.dumps(result[key], ensure_ascii=False)}" for key in keys)


def raise_unless_done(result: Result) -> None:
    if "why" in result:
        raise BodyError(result["why"], reason=result["reason"], hint=result["hint"])
