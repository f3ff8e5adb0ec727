"""The tasks that we know of, kept in step with a file that other processes may change too."""

import json
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import trio

from actors.jobs.file import VERSION, Store
from actors.jobs.record import JobRecord, Json
from actors.runtime import BodyError, Busy, off_loop

KEPT_TASKS = 24
_SAVING_TRIES = 3
_EMPTY = json.dumps({"version": VERSION, "seq": 0, "tasks": []})


class Ledger:
    """Tasks are changed in memory, and `sync` merges those changes with the file's, key by key.

    Trouble with the file is reported, and the tasks go on in memory.
    """

    def __init__(self, path: Path | None, report: Callable[[str], None]) -> None:
        self.tasks: list[JobRecord] = []
        """Oldest first."""
        self._store = Store(path) if path else None
        self._report = report
        self._header: Json = json.loads(_EMPTY)
        self._agreed = _EMPTY
        """The document when we and the file last matched."""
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

    def find(self, task_id: str) -> JobRecord | None:
        return next((task for task in self.tasks if task.id == task_id), None)

    async def add(self, task: JobRecord) -> None:
        """Give it an id that no other process has used, claim it, and save it."""
        await self._sync(task)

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

    async def claim(self, task: JobRecord) -> bool:
        """False if another process is running it. Otherwise it is ours, and up to date."""
        async with self._turn:
            with trio.CancelScope(shield=True):
                if not await off_loop(partial(self._claim, str(task.id))):
                    return False
        await self.sync()
        return True

    async def release_all_but(self, kept: Callable[[], Collection[JobRecord]]) -> None:
        async with self._turn:
            for task_id in self._claimed - {task.id for task in kept()}:
                task = self.find(task_id)
                self._claimed.remove(task_id)
                if self._store:
                    ended = task is None or not task.status.live
                    await off_loop(partial(self._store.release, task_id, for_good=ended))

    def _claim(self, task_id: str) -> bool:
        try:
            if self._store and not self._store.claim(task_id):
                return False
        except BodyError as error:
            self._trouble = self._trouble or error.why
        self._claimed.add(task_id)
        return True

    async def _sync(self, new: JobRecord | None) -> BodyError | None:
        """Returns what went wrong with the file."""
        async with self._turn:
            if self._store is None and new is None:
                return None
            ours = json.dumps(self._header | {"tasks": [task.record for task in self.tasks]})
            record: Json | None = json.loads(json.dumps(new.record)) if new else None
            trouble, failure = None, None
            with trio.CancelScope(shield=True):
                try:
                    merged = await off_loop(partial(self._exchange, ours, record))
                except BodyError as error:
                    merged = self._admit(json.loads(ours), record) if record else None
                    failure, passing = error, isinstance(error, Busy)
                    trouble = None if passing else f"{error.why}; jobs are not being saved"
            if new and record:
                new.record["taskId"] = record["taskId"]
                self.tasks.append(new)
            if merged:
                self._absorb(_by_id(json.loads(ours)), merged, new)
            self._tell(trouble)
            return failure

    def _exchange(self, ours: str, new: Json | None) -> Json | None:
        """The merged document, or None if nothing has changed on either side."""

        def merge(theirs: Json | None) -> Json:
            document: Json = json.loads(ours)
            if theirs is not None:
                document = _merged(json.loads(self._agreed), document, theirs)
            return self._admit(document, new) if new else document

        if self._store is None:
            return merge(None)
        if new or ours != self._agreed:
            merged = self._store.change(merge)
        elif self._store.has_changed():
            theirs = self._store.read()
            merged = merge(theirs) if theirs or ours == _EMPTY else self._store.change(merge)
        else:
            return None
        self._agreed = json.dumps(merged)
        return merged

    def _admit(self, document: Json, record: Json) -> Json:
        document["seq"] = document.get("seq", 0) + 1
        record["taskId"] = f"t-{time.strftime('%Y%m%d-%H%M%S')}-{document['seq']:02}"
        self._claim(record["taskId"])
        tasks = [*document["tasks"], record]
        ended = [row for row in tasks[:-1] if not JobRecord(row).status.live]
        surplus = ended[: max(len(tasks) - KEPT_TASKS, 0)]
        return document | {"tasks": [row for row in tasks if row not in surplus]}

    def _absorb(self, sent: dict[str, Json], merged: Json, new: JobRecord | None) -> None:
        """Take in what others changed, without undoing what we changed meanwhile."""
        tasks, known = [], {task.id: task for task in self.tasks}
        for task_id, record in _by_id(merged).items():
            task = known.get(task_id)
            if task is None and task_id not in sent:
                tasks.append(JobRecord(record))
            elif task is not None:
                if task is not new:
                    task.record |= _changes(sent[task_id], record)
                tasks.append(task)
        self.tasks, self._header = tasks, merged | {"tasks": []}

    def _tell(self, trouble: str | None) -> None:
        for text in self._store.set_aside[len(self._set_aside) :] if self._store else ():
            self._set_aside.append(text)
            self._report(text)
        if trouble and trouble != self._trouble:
            self._report(trouble)
        self._trouble = trouble


def _merged(agreed: Json, ours: Json, theirs: Json) -> Json:
    """Ours wins a key that both changed, but a task that they ended stays as they left it."""
    before, mine, tasks = _by_id(agreed), _by_id(ours), []
    for task_id, record in _by_id(theirs).items():
        if task_id not in mine:
            tasks += [] if task_id in before else [record]
        elif not JobRecord(record).status.live and JobRecord(mine[task_id]).status.live:
            tasks.append(record)
        else:
            tasks.append(record | _changes(before.get(task_id, {}), mine[task_id]))
    known = before | _by_id(theirs)
    tasks += [record for task_id, record in mine.items() if task_id not in known]
    seq = max(ours.get("seq", 0), theirs.get("seq", 0))
    return theirs | {"version": VERSION, "seq": seq, "tasks": tasks}


def _by_id(document: Json) -> dict[str, Json]:
    return {record["taskId"]: record for record in document["tasks"]}


def _changes(before: Json, after: Json) -> Json:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
