from collections.abc import Mapping
from types import MappingProxyType

import attrs
import trio

from actors import Reason
from actors.jobs import JobStatus
from gateway.calls.dispatch import Dispatcher, arguments_for
from gateway.calls.results import CONFIRMED, Outcome
from gateway.calls.steps import Invocation, tool_of_step
from gateway.calls.tool import AsStep, Call, Result, Tool
from gateway.common.arguments import BadArgument, Reading, argument, check_read, missing, parse
from gateway.common.quoting import quoted
from gateway.common.values import Objects, Patch, did_you_mean
from gateway.settings.config import BUDGET_MS, BUDGET_RANGE

MOST_STEPS = 64
_OPS = (
    *("equip", "attack", "place", "break", "use", "toss", "look", "useitem", "toward"),
    *("wait", "move", "jump", "swim", "dig", "give", "say"),
)
_DIG_BLOCKS = 6
_LAST_WORD_SECONDS = 0.8
_TOLD_ELSEWHERE = ("mode", "outcomeText", "result")
_OUT_OF_TIME = MappingProxyType[str, str](
    {"outcome": Outcome.UNKNOWN, "reason": Reason.BUDGET, "why": "the sequence's time ran out"}
)


@attrs.frozen(kw_only=True)
class Arguments:
    steps: tuple[Patch, ...] | None = argument("{op, ...that tool's arguments}")
    stop_on_error: bool = argument(default=True)
    budget_ms: int = argument(default=BUDGET_MS, clamp=BUDGET_RANGE)


@attrs.frozen(kw_only=True)
class _Wait:
    sec: float = argument(default=1, within=(0, BUDGET_MS / 1000))
    ms: float | None = argument(within=(0, BUDGET_MS))


async def run(call: Call, arguments: Arguments) -> Result:
    steps, rows = _checked(call, arguments.steps), list[Result]()
    call.shorten_budget(arguments.budget_ms)
    deadline = call.budget.deadline
    call.extend_budget(_LAST_WORD_SECONDS)
    call.so_far = lambda: _tally(call, len(steps), rows)
    with call.bot.jobs.held_off():
        for number, (op, step) in enumerate(steps):
            if trio.current_time() >= deadline:
                return call.so_far() | _stopped(number, len(steps), _OUT_OF_TIME)
            result = await _do(call, step, deadline)
            rows.append({"i": number, "op": op, "ok": "why" not in result} | _row(op, result))
            if "why" in result and (arguments.stop_on_error or result["reason"] == Reason.BUDGET):
                # A step that goes on as a job must not be sent again once that has ended.
                goes_on = result.get("status") in (JobStatus.RUNNING, JobStatus.WAITING)
                return call.so_far() | _stopped(number + goes_on, len(steps), result)
    if failure := next((row for row in rows if not row["ok"]), None):
        why = f"step {failure['i']} failed: {failure['error']}"
        ending = {"outcome": failure["outcome"], "reason": failure["reason"], "why": why}
        return call.so_far() | ending | {"hint": "see results for each step"}
    confirmed = all(row.get("outcome") == Outcome.CONFIRMED for row in rows if row["op"] != "wait")
    return call.so_far() | CONFIRMED if confirmed else call.so_far()


def _checked(call: Call, steps: Objects | None) -> list[tuple[str, Invocation | float]]:
    """A slip in any step is refused before the first one runs."""
    if not steps:
        raise missing("steps", f"give 1 to {MOST_STEPS}")
    if len(steps) > MOST_STEPS:
        raise BadArgument(f'"steps" has {len(steps)} entries, and the most is {MOST_STEPS}')
    call.bot.settings.limits.check_plan(len(steps))
    checked: list[tuple[str, Invocation | float]] = []
    for number, step in enumerate(steps):
        op = str(step.get("op", "")).strip().lower()
        try:
            checked.append((op, _invocation(call, op, step)))
        except BadArgument as error:
            raise BadArgument(f"step {number}: {error.why}") from None
    return checked


def _invocation(call: Call, op: str, step: Mapping[str, object]) -> Invocation | float:
    fields = {key: value for key, value in step.items() if key != "op"}
    if op not in _OPS:
        near = did_you_mean(op, _OPS)
        raise BadArgument(f'"op" must be one of {", ".join(_OPS)}, not {quoted(op, 40)}{near}')
    if op == "wait":
        wait = parse(_Wait, fields, call.notes, {})
        check_read(wait, Reading("wait", "sec|ms"))
        return wait.sec if wait.ms is None else wait.ms / 1000
    if op in ("jump", "swim") and "hold" in fields:
        fields.setdefault("budgetMs", fields.pop("hold"))
    name, given = tool_of_step(call.session, op, _of_dig(fields) if op == "dig" else fields)
    arguments_for(call.session.part(Dispatcher).named(name), given, [], {})
    return name, given


def _of_dig(fields: dict[str, object]) -> dict[str, object]:
    place = fields.pop("pos", {})
    if not isinstance(place, dict):
        raise BadArgument('"pos" must be an object, {x, y, z}')
    if both := sorted(place.keys() & fields.keys()):
        raise BadArgument(f'{quoted(both[0], 40)} is given both in "pos" and beside it')
    return (
        fields | place if "x" in fields | place else {"maxDistance": _DIG_BLOCKS} | fields | place
    )


async def _do(call: Call, step: Invocation | float, deadline: float) -> Result:
    if isinstance(step, tuple):
        return await call.session.part(Dispatcher).step(call, *step, deadline, gated=False)
    until = trio.current_time() + step
    await trio.sleep_until(min(until, deadline))
    return {"waitedMs": round(step * 1000)} if until <= deadline + 0.05 else dict(_OUT_OF_TIME)


def _row(op: str, result: Result) -> Result:
    row = {key: value for key, value in result.items() if key not in _TOLD_ELSEWHERE}
    if "why" in row:
        row["error"] = row.pop("why")
        row.pop("hint", None)
    elif op == "say":
        row.setdefault("said", row.pop("sent", None))
    return row


def _tally(call: Call, requested: int, rows: list[Result]) -> Result:
    succeeded = sum(row["ok"] for row in rows)
    counts = {"requested": requested, "attempted": len(rows), "succeeded": succeeded}
    return counts | {"failed": len(rows) - succeeded, "elapsedMs": call.elapsed_ms, "results": rows}


def _stopped(at: int, requested: int, cause: Mapping[str, str]) -> Result:
    hints = [cause.get("hint") if cause["reason"] != Reason.BUDGET or "taskId" in cause else None]
    hints.append(f"resend the steps from {at}" if at < requested else None)
    ending = {key: cause[key] for key in ("outcome", "reason", "why")}
    hint = "; then ".join(filter(None, hints))
    return ending | {"stoppedAt": at, "remaining": requested - at, "hint": hint}


async def as_step(call: Call, arguments: Arguments) -> AsStep:
    _checked(call, arguments.steps)
    return None


TOOL = Tool(
    "mc_sequence",
    f"Several actions within one 10 s call. Ops: {', '.join(_OPS)}.",
    Arguments,
    run,
    gated=True,
    as_step=as_step,
    reference="""
        Each step takes the arguments of `mc_move`, `mc_dig`, `mc_give` or that mode of `mc_act`.
        `wait` takes `sec` or `ms`, `say` takes `text`, and `dig` also takes `pos`. All steps are
        checked before the first runs. `results` has a row for each one attempted: `i`, `op`, `ok`,
        and its own result or `error`. If it stops early, resend from `stoppedAt`. Jobs wait
        until it is over.
    """,
)
