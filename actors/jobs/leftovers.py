"""What a cancelled job must not leave undone, as a job of its own."""

from collections.abc import Iterator

from actors.jobs import retry
from actors.jobs.context import JobView
from actors.jobs.ledger import Ledger
from actors.jobs.record import JobRecord, Json
from actors.runtime import BodyError, Reason

Part = tuple[JobRecord, Json]
"""A job or a child, and its state, which the record lets go of when it ends."""


def parts_of(record: JobRecord) -> Iterator[Part]:
    if record.status.live:
        yield record, record.meta.state
        for child in record.meta.children.values():
            yield from parts_of(child)


async def hand_over(
    view: JobView, ledger: Ledger, ended: JobRecord, parts: list[Part], *, at_once: bool
) -> list[JobRecord]:
    """Add the jobs that follow from these. Unless `at_once`, they wait to be resumed."""
    added = []
    for part, state in parts:
        kind = view.kinds.get(part.kind)
        if kind and (sequel := kind.after_cancel(part.spec, state)):
            added.append(record := sequel.new_record(part.venue))
            record.meta.state = state
            if not at_once:
                error = BodyError("we were told to stop", reason=Reason.CANCELLED, hint="resume it")
                retry.note_failure(record, record.kind, error)
                retry.block(record, record.kind, error, 1)
            await ledger.add(record)
            then = f"{'next comes' if at_once else 'resume'} {record.id}, to {sequel}"
            ended.become(ended.status, "; ".join(filter(None, (ended.meta.summary, then))))
    return added
