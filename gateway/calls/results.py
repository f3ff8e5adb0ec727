"""How a call ended, as the keys and the text that the client gets."""

import enum
import json
import logging
from types import MappingProxyType

import attrs

from actors import BodyError, Disconnected, Unconfirmed, one_line
from gateway.calls import wakeups
from gateway.calls.hints import hint_for, only_listed
from gateway.calls.tool import Call, Result
from gateway.common.media import Image

_UNCERTAIN = "some slots could not be read, so what is said of items may be out of date"


class Outcome(enum.StrEnum):
    CONFIRMED = "confirmed"
    FAILED = "failed"
    UNKNOWN = "unknown"


CONFIRMED = MappingProxyType({"outcome": Outcome.CONFIRMED})

_OUTCOME_TEXTS = MappingProxyType(
    {
        Outcome.CONFIRMED: "the server confirmed it",
        Outcome.FAILED: "it did not work",
        Outcome.UNKNOWN: "not confirmed",
    }
)
_LONGEST_WHY = 1000
_BELOW_TEXT = (
    *("changes", "gained", "left", "outcome", "reason", "why", "remaining", "hint", "notes"),
    "wakeups",
)
"""The keys that follow a tool's own `text`, for clients that show the model nothing else."""

logger = logging.getLogger(__name__)


@attrs.frozen
class Reply:
    fields: Result
    text: str
    """The same in words, where the tool has them."""
    images: tuple[Image, ...] = ()
    stays_structured: bool = False

    @property
    def json(self) -> str:
        return _compact(self.fields)

    @property
    def is_error(self) -> bool:
        return self.fields.get("outcome") == Outcome.FAILED


def failed(call: Call, error: BodyError) -> Result:
    return _so_far(call) | {
        "outcome": Outcome.UNKNOWN if isinstance(error, Unconfirmed) else Outcome.FAILED,
        "reason": error.reason,
        "why": one_line(error.why, _LONGEST_WHY),
        "hint": hint_for(error, call.session.tool_names),
    }


def unfinished(reason: str, why: str, hint: str) -> Result:
    return {
        "outcome": Outcome.UNKNOWN,
        "reason": reason,
        "why": why,
        "hint": hint,
    }


def out_of_budget(call: Call, *, acts: bool) -> Result:
    seconds = call.budget.deadline - call.started
    ending = unfinished("budget", f"this call's {seconds:.3g} s ran out", call.to_continue())
    if call.bot.preparing:
        ending["why"] += " while the path search was being compiled, as it is once on each machine"
    # The call has let go by now, so whatever holds the body is something else.
    if acts and (doing := call.bot.doing):
        holder = "another call or a reflex" if call.session.acting else "a reflex"
        ending["why"] += f", and {holder} holds the body: {doing}"
        ending["doing"] = doing
    return {"remaining": None, **_so_far(call)} | ending


def finish(call: Call, result: Result, *, outcome_text: bool = False) -> Reply:
    """Every result passes through here, whatever the tool and however the call ended."""
    fields = result | call.on_delivery() | _changes(call)
    if hint := fields.get("hint"):
        fields["hint"] = only_listed(hint, call.session.tool_names)
    if "outcome" in fields and outcome_text:
        unfinished = fields.get("reason") == "budget"
        words = "not finished yet" if unfinished else _OUTCOME_TEXTS[fields["outcome"]]
        fields.setdefault("outcomeText", words)
    if call.bot.inventory_is_uncertain:
        call.notes.append(_UNCERTAIN)
    if notes := [one_line(note) for note in dict.fromkeys(call.notes + call.progress.notes)]:
        fields["notes"] = notes
    fields = json.loads(_compact(fields))
    if line := wakeups.deliver(call):
        fields = {"wakeups": line} | fields
    return Reply(fields, _block(fields), tuple(call.images), call.stays_structured)


def _block(fields: Result) -> str:
    """What the model reads."""
    if "text" in fields:
        below = [f"{key}: {shown(fields[key])}" for key in _BELOW_TEXT if key in fields]
        return "\n".join([fields["text"], *below])
    return _compact(fields)


def _so_far(call: Call) -> Result:
    try:
        return call.so_far()
    except Disconnected:
        return {"online": False}
    except Exception:
        logger.exception("a tool could not say how far it got")
        return {}


def _changes(call: Call) -> Result:
    progress = call.progress
    done = {"dug": progress.dug, "placed": progress.placed, "opened": progress.opened}
    changes = {
        verb: [f"{change.block} at {change.position}" for change in blocks]
        for verb, blocks in done.items()
        if blocks
    }
    keys = {"changes": changes, "gained": progress.gained, "left": progress.left}
    return {key: value for key, value in keys.items() if value}


def _compact(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    # Half a surrogate pair could not be written to the client.
    return text.encode(errors="replace").decode()


def shown(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(shown, value))
    return value if isinstance(value, str) else _compact(value)
