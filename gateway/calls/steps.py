"""The short names that the steps of a plan or a sequence give to tools."""

from collections.abc import Mapping
from typing import Any

from actors import BodyError
from gateway.calls.dispatch import Dispatcher
from gateway.calls.tool import Result
from gateway.common.arguments import BadArgument
from gateway.common.quoting import quoted
from gateway.session.session import Session

Invocation = tuple[str, dict[str, Any]]
"""A tool, and its arguments."""

LAST_STEP_SECONDS = 0.25
"""A step that is cut off has this long to say how far it got."""


def tool_of_step(session: Session, op: str, given: Mapping[str, Any]) -> Invocation:
    """The listed tool that `op` names, in full or for short, with the arguments that it implies.

    Raises `BodyError`.
    """
    op, dispatcher = op.strip().lower(), session.part(Dispatcher)
    by_short_name = (tool for tool in dispatcher.tools.values() if op in tool.step_names)
    tool = next(by_short_name, None) or dispatcher.named(op)
    implied = tool.step_names.get(op, {})
    for key, value in implied.items():
        if (stated := str(given.get(key) or value)).strip().lower() != value:
            raise BadArgument(f'"op" is {op}, so "{key}" cannot be {quoted(stated, 40)}')
    return tool.name, {**given, **implied}


def raise_unless_done(result: Result) -> None:
    if "why" in result:
        raise BodyError(result["why"], reason=result["reason"], hint=result["hint"])
