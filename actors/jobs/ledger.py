"""The jobs that we know of, kept in step with a file that other processes may change too."""

import copy
import json
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import trio

from actors.jobs import file
from actors.jobs.record import JobRecord, Json
from actors.runtime import BodyError, Busy, off_loop

KEPT_JOBS = 24
_SAVING_TRIES = 3

Rows = dict[str, Json]
"""By id."""


class Ledger:
    """Records are changed in memory, and `sync` merges those changes with the file's, key by key.

    Trouble with the file is reported, and the jobs go on in memory.
    """

    def __init__(self, path: Path | None, report: Callable[[str], None]) -> None:
        self.records: list[JobRecord] = []
        """Oldest first."""
        self._store = file.Store(path) if path else None
        self._report = report
        self._document = file.EMPTY
        self._agreed: Rows = {}
        """Our rows when we and the file last matched. Keys that still equal these are left."""
        self._count = 0
        self._claimed: set[str] = set()
        self._trouble: str | None = None
        self._set_aside: list[str] = []
        self._turn = trio.Lock()

    @property
    def problems(self) -> list[str]:
        return [*self._set_aside, *self.unsaved]

    @property
    def unsaved(self) -> list[str]:
        return [self._trouble] if self._trouble else []

    def find(self, job_id: str) -> JobRecord | None:
        return next((record for record in self.records if record.id == job_id), None)

    async def add(self, record: JobRecord) -> None:
        """Give it an id that no other process has used, claim it, and save it."""
        await self._sync(record)

    async def sync(self) -> None:
        await self._sync(None)

    async def save(self) -> None:
        """`sync`, raising `BodyError` if our changes are not in the file afterwards."""
        for _ in range(_SAVING_TRIES):
            if not isinstance(error := await self._sync(None), Busy):
                break
        if error:
            why = f"done, but not saved, so a restart would undo it: {error.why}"
            raise BodyError(why, reason=error.reason, hint=error.hint)

    async def claim(self, record: JobRecord) -> bool:
        """False if another process is running it. Otherwise it is ours, and up to date."""
        async with self._turn:
            with trio.CancelScope(shield=True):
                if not await off_loop(partial(self._claim, str(record.id))):
                    return False
        await self.sync()
        return True

    async def release_all_but(self, kept: Callable[[], Collection[JobRecord]]) -> None:
        async with self._turn:
            for job_id in self._claimed - {record.id for record in kept()}:
                record = self.find(job_id)
                self._claimed.remove(job_id)
                if self._store:
                    ended = record is None or not record.status.live
                    await off_loop(partial(self._store.release, job_id, for_good=ended))

    def _claim(self, job_id: str) -> bool:
        try:
            if self._store and not self._store.claim(job_id):
                return False
        except BodyError as error:
            self._trouble = self._trouble or error.why
        self._claimed.add(job_id)
        return True

    async def _sync(self, new: JobRecord | None) -> BodyError | None:
        """Returns what went wrong with the file."""
        async with self._turn:
            if self._store is None and new is None:
                return None
            ours = {str(record.id): _row_of(record) for record in self.records}
            fresh, trouble, failure = new and file.record_of(_row_of(new)), None, None
            with trio.CancelScope(shield=True):
                try:
                    merged = await off_loop(partial(self._exchange, ours, fresh))
                except BodyError as error:
                    merged = self._admit(ours, fresh) if fresh else None
                    failure, passing = error, isinstance(error, Busy)
                    trouble = None if passing else f"{error.why}; jobs are not being saved"
            if new and fresh:
                new.id = fresh.id
                self.records.append(new)
            if merged is not None:
                self._absorb(ours, merged, new)
            self._tell(trouble)
            return failure

    def _exchange(self, ours: Rows, new: JobRecord | None) -> Rows | None:
        """The merged rows, or None if nothing has changed on either side."""

        def merge(theirs: Json | None) -> Json:
            theirs = theirs or self._document
            self._count = max(self._count, file.count_in(theirs))
            rows = _merged(self._agreed, ours, file.rows_in(theirs))
            rows = self._admit(rows, new) if new else rows
            return file.document_of(rows, self._count, theirs)

        if self._store is None:
            return self._admit(ours, new) if new else None
        if new or ours != self._agreed:
            self._document = self._store.change(merge)
        elif self._store.has_changed():
            theirs = self._store.read()
            self._document = merge(theirs) if theirs or not ours else self._store.change(merge)
        else:
            return None
        self._agreed = {
            job_id: row if row == ours.get(job_id) else _row_of(file.record_of(row))
            for job_id, row in file.rows_in(self._document).items()
        }
        return self._agreed

    def _admit(self, rows: Rows, new: JobRecord) -> Rows:
        self._count += 1
        new.id = f"t-{time.strftime('%Y%m%d-%H%M%S')}-{self._count:02}"
        self._claim(new.id)
        ended = [job_id for job_id, row in rows.items() if not file.is_live(row)]
        surplus = ended[: max(len(rows) + 1 - KEPT_JOBS, 0)]
        return {key: row for key, row in rows.items() if key not in surplus} | {
            new.id: _row_of(new)
        }

    def _absorb(self, sent: Rows, merged: Rows, new: JobRecord | None) -> None:
        """Take in what others changed, without undoing what we changed meanwhile."""
        records, known = [], {record.id: record for record in self.records}
        for job_id, row in merged.items():
            if (record := known.get(job_id)) is None:
                records += [] if job_id in sent else [file.record_of(copy.deepcopy(row))]
                continue
            if record is not new and (changes := _changes(sent[job_id], row)):
                file.update(record, copy.deepcopy(changes))
            records.append(record)
        self.records = records

    def _tell(self, trouble: str | None) -> None:
        for text in self._store.set_aside[len(self._set_aside) :] if self._store else ():
            self._set_aside.append(text)
            self._report(text)
        if trouble and trouble != self._trouble:
            self._report(trouble)
        self._trouble = trouble


def _merged(agreed: Rows, ours: Rows, theirs: Rows) -> Rows:
    """Ours wins a key that both changed, but a job that they ended stays as they left it."""
    rows = {job_id: row for job_id, row in theirs.items() if job_id in ours or job_id not in agreed}
    for job_id, mine in ours.items():
        if job_id not in theirs:
            rows |= {} if job_id in agreed else {job_id: mine}
        elif file.is_live(theirs[job_id]) or not file.is_live(mine):
            rows[job_id] = theirs[job_id] | _changes(agreed.get(job_id, {}), mine)
    return rows


def _row_of(record: JobRecord) -> Json:
    """As it would read back, and sharing nothing with the record."""
    row: Json = json.loads(json.dumps(file.row_of(record)))
    return row


def _changes(before: Json, after: Json) -> Json:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
