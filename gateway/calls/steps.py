"""The short names that the steps of a plan or a sequence give to tools."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from actors import BodyError
from gateway.calls.dispatch import Dispatcher
from gateway.calls.tool import Call, Result
from gateway.common.arguments import BadArgument
from gateway.common.quoting import quoted
from gateway.common.values import did_you_mean

Invocation = tuple[str, dict[str, Any]]
"""A tool, and its arguments."""

LAST_STEP_SECONDS = 0.25
"""A step that is cut off has this long to say how far it got."""

_MODES = ("equip", "attack", "place", "break", "use", "toss", "look", "useitem")
_PLAN_ALIASES = MappingProxyType(
    {name: f"mc_{name}" for name in ("craft", "scan", "status", "observe", "inventory", "give")}
    | dict.fromkeys(("dig", "mine"), "mc_dig")
    | dict.fromkeys(("smelt", "smelting"), "mc_furnace")
    | dict.fromkeys(("move", "goto", "travel"), "mc_move")
    | dict.fromkeys(("store", "take", "chest"), "mc_chest")
)
SEQUENCE_OPS = (*_MODES, "toward", "wait", "move", "jump", "swim", "dig", "give", "say")
MOST_SEQUENCE_STEPS = 64
_SEQUENCE_DIG_BLOCKS = 6


def tool_of_plan(call: Call, op: str, given: Mapping[str, Any]) -> Invocation:
    """Raises `BodyError`."""
    op = op.strip().lower()
    if op in _MODES:
        return "mc_act", _in_mode(op, given)
    if op == "mc_task":
        raise BadArgument("a step cannot be mc_task")
    name = call.session.part(Dispatcher).named(_PLAN_ALIASES.get(op, op)).name
    return name, ({"action": op} if op in ("store", "take") else {}) | dict(given)


def tool_of_sequence(op: str, given: Mapping[str, Any]) -> Invocation:
    """For every op but "wait". Raises `BadArgument`."""
    fields = {key: value for key, value in given.items() if key != "op"}
    match op:
        case "move" | "give" | "say":
            return f"mc_{op}", fields
        case "jump" | "swim":
            held = {"budgetMs": fields.pop("hold")} if "hold" in fields else {}
            return "mc_move", _in_mode(op, held | fields)
        case "dig":
            place = fields.pop("pos", {})
            if not isinstance(place, dict):
                raise BadArgument('"pos" must be an object, {x, y, z}')
            if both := sorted(place.keys() & fields.keys()):
                raise BadArgument(f'{quoted(both[0], 40)} is given both in "pos" and beside it')
            near = {} if "x" in fields | place else {"maxDistance": _SEQUENCE_DIG_BLOCKS}
            return "mc_dig", near | fields | place
        case _ if op in SEQUENCE_OPS:
            return "mc_act", _in_mode(op, fields)
    raise BadArgument(
        f'"op" must be one of {", ".join(SEQUENCE_OPS)}, not {quoted(op, 40)}'
        + did_you_mean(op, SEQUENCE_OPS)
    )


def _in_mode(op: str, given: Mapping[str, Any]) -> dict[str, Any]:
    if (mode := str(given.get("mode") or op)).strip().lower() != op:
        raise BadArgument(f'"op" is {op}, so "mode" cannot be {quoted(mode, 40)}')
    return {**given, "mode": op}


def raise_unless_done(result: Result) -> None:
    if "why" in result:
        raise BodyError(result["why"], reason=result["reason"], hint=result["hint"])
