"""Whether a request is a new job, or repeats or amends a live one."""

from typing import Any

import attrs

from actors.events import one_line
from actors.jobs import retry, steps
from actors.jobs.context import JobView
from actors.jobs.kind import JobKind
from actors.jobs.ledger import KEPT_JOBS, Ledger
from actors.jobs.record import JobRecord, JobStatus
from actors.runtime import BodyError, Busy, Reason


def new_record(view: JobView, ledger: Ledger, kind: JobKind[Any]) -> JobRecord:
    """Raises `Busy` if too many are live."""
    here = view.here()
    if sum(each.status.live and here.is_at(each.venue) for each in ledger.records) >= KEPT_JOBS:
        raise Busy(f"{KEPT_JOBS} jobs are unfinished", hint="cancel some")
    return kind.new_record(here.venue)


def twin_of(view: JobView, ledger: Ledger, kind: JobKind[Any]) -> tuple[JobRecord | None, bool]:
    """The live job that `kind` repeats or amends, and whether it amends it."""
    for record in ledger.records:
        is_near = record.venue is None or view.here().is_at(record.venue)
        may_be_away = kind.roams or (kind.crosses and is_under_way(record))
        is_near |= may_be_away and view.can_reach(record.venue)
        if record.kind != kind.name or not (is_near and record.status.live) or record.is_stepwise:
            continue
        try:
            old = view.kind(record.kind, record.spec)
        except BodyError:
            continue  # A malformed job equals none, and says so when it runs.
        under_way = is_under_way(record)
        repeats = kind.is_met_by(old, under_way=under_way)
        amends = kind.amends(old) and not (repeats and under_way)
        if repeats or amends:
            return record, amends
    return None, False


def is_under_way(record: JobRecord) -> bool:
    return record.venue is not None and record.status is not JobStatus.BLOCKED


def amend(record: JobRecord, kind: JobKind[Any]) -> None:
    record.goal, record.spec = one_line(str(kind)), record.spec | kind.spec()
    record.note("Amended.")
    if kind.amending_restarts:
        record.meta.state = {}


def check_live(record: JobRecord) -> None:
    if not record.status.live:
        raise BodyError(
            f"{record.id} is already {record.status}", reason=Reason.ENDED, hint="start a new job"
        )


def revive(view: JobView, record: JobRecord) -> None:
    settle_here(view, record)
    retry.reset(record)
    steps.retry_failed(record)
    record.note("Resumed.")


def settle_here(view: JobView, record: JobRecord) -> None:
    """Make this the job's venue. Raises `BodyError` if it has another."""
    here, venue = view.here(), record.venue
    if venue and (why := here.why_not(venue)):
        raise BodyError(
            f"{record.id} is paused: {why}",
            reason=Reason.ELSEWHERE,
            hint="only if this is that very world, resume with force",
        )
    # Nothing would bring back the steps that a caller runs.
    if venue and not (here.is_at if record.is_stepwise else view.can_reach)(venue):
        raise BodyError(
            f"{record.id} belongs to {venue}, and we are {here.venue}",
            reason=Reason.ELSEWHERE,
            hint="go back there, or cancel it; a goto with that dimension makes a portal",
        )
    dimension = (venue and venue.dimension) or here.venue.dimension
    record.meta.venue = attrs.evolve(here.venue, dimension=dimension)
