"""Where the server has refused a job: kept in its state for the next process, and reported."""

import trio

from actors.events import now_ms
from actors.game import BlockPos
from actors.jobs.record import JobRecord, Json
from actors.world.refusals import Barred, Refusal, Refusals

_STATE, _RESULT = "refusals", "refused"
_MOST_TOLD = 3
_STEP_MS = 10_000
"""Finer times would differ at each save, and have the ledger rewritten."""


def recall(record: JobRecord, refusals: Refusals) -> None:
    known = {(each.barred, each.cell) for each in refusals}
    for row in record.meta.state.get(_STATE, ()):
        if _key(row) not in known:
            at = trio.current_time() - max(now_ms() - row["at"], 0) / 1000
            refusals.add(Refusal(*_key(row), row["radius"], at, row["notice"]))


def note(record: JobRecord, refusals: Refusals, since: float, start: BlockPos) -> None:
    """Those that it has met `since`, and those within which it set out from `start`."""
    state = record.meta.state
    known = set(map(_key, state.get(_STATE, ())))
    met = [
        each
        for each in refusals
        if each.at >= since or start in each.area() or (each.barred, each.cell) in known
    ]
    if met or known:
        state[_STATE] = list(map(_row, met))
    if met:
        record.meta.result[_RESULT] = list(map(str, met[-_MOST_TOLD:]))


def remark(record: JobRecord) -> str:
    """To end its summary with."""
    told = record.meta.result.get(_RESULT)
    return f"; on the way, {told[-1]}" if told else ""


def _key(row: Json) -> tuple[Barred, BlockPos]:
    return Barred(row["barred"]), BlockPos(*row["cell"])


def _row(refusal: Refusal) -> Json:
    at = now_ms() - (trio.current_time() - refusal.at) * 1000
    place = {"barred": refusal.barred.value, "cell": list(refusal.cell), "radius": refusal.radius}
    return place | {"at": int(at // _STEP_MS * _STEP_MS), "notice": refusal.notice}
