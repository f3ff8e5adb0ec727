"""tasks.json: its keys, and sharing it with other processes. `Store` blocks."""

import contextlib
import hashlib
import itertools
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from actors.jobs.record import Failure, JobRecord, JobStatus, Json, Meta, StepRecord, Stored
from actors.runtime.files import BrokenFile, UnwritableFile, locked, read_json_object, write_json

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 1
EMPTY: Json = {"version": VERSION, "seq": 0, "tasks": []}
_LOCK_SECONDS = 0.4
"""A call may be waiting, with little of its budget left."""
_RENAMED: dict[type, dict[str, str]] = {
    JobRecord: {"id": "taskId", "spec": "params", "outline": "goalSpec", "failure": "lastError"}
    | {"most_attempts": "maxAttempts", "loop": "loopDetected", "waits_for": "pauseReason"},
    Meta: {"state": "memo", "venue": "home"},
    StepRecord: {"job_id": "taskId"},
    Failure: {"why": "reason", "reason": "detail"},
}
"""Every other field's key is its name in camel case."""
_ROWS = cattrs.Converter()


def _keys(cls: type) -> dict[str, str]:
    names = [field.name for field in attrs.fields(cls) if field.init and field.name != "extra"]
    camel = {name: re.sub("_(.)", lambda found: found[1].upper(), name) for name in names}
    return camel | _RENAMED.get(cls, {})


def _is_stored(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, Stored)


def _renaming(cls: type) -> dict[str, Any]:
    return {name: override(rename=key) for name, key in _keys(cls).items()}


@_ROWS.register_structure_hook_factory(_is_stored)
def _reader(cls: type) -> Callable[[Json, Any], Any]:
    known: set[str] = set(_keys(cls).values())
    make: Any = make_dict_structure_fn(cls, _ROWS, **_renaming(cls))

    def read(row: Json, _: Any) -> Any:
        given = {key: value for key, value in row.items() if key in known and value is not None}
        extra = {key: value for key, value in row.items() if key not in known}
        return make({"taskId": None} | given | {"extra": extra})

    return read


@_ROWS.register_unstructure_hook_factory(_is_stored)
def _writer(cls: type) -> Callable[[Any], Json]:
    write: Callable[[Any], Json] = make_dict_unstructure_fn(
        cls, _ROWS, extra=override(omit=True), **_renaming(cls)
    )
    return lambda stored: write(stored) | stored.extra


def row_of(record: JobRecord) -> Json:
    row: Json = _ROWS.unstructure(record)
    return row


def record_of(row: Json) -> JobRecord:
    """Raises `cattrs.BaseValidationError`."""
    record = _ROWS.structure(row, JobRecord)
    if record.kind == "dig":  # mcp-mc-agent keeps its count only in its progress.
        record.spec.setdefault("count", record.progress.total)
    # Before jobs had children, these kept the state of an `obtain` within their own.
    state = record.meta.state
    if record.kind in ("build", "deliver") and ("fetching" in state or "errand" in state):
        match state.pop("fetching", None) or {"errand": state.pop("errand", None)}:
            case {"errand": dict(inner), **rest}:
                child = JobRecord(None, JobStatus.RUNNING, "obtain", meta=Meta(state=inner))
                record.meta.children["obtain"], state["material"] = child, rest.get("item")
    return record


def update(record: JobRecord, changes: Json) -> None:
    """Take in keys that another process has changed."""
    theirs = record_of(row_of(record) | changes)
    for name, key in _keys(JobRecord).items():
        if key in changes:
            setattr(record, name, getattr(theirs, name))
    record.extra, record.updated_at = theirs.extra, theirs.updated_at


class _Corrupt(BrokenFile):
    """As against unreadable, or written by a later release."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.set_aside: list[str] = []
        """What became of each corrupt file."""
        self._claims: dict[str, BaseFileLock] = {}
        self._seen: tuple[int, int, int] | None = None

    def has_changed(self) -> bool:
        return self._stamp() != self._seen

    def read(self) -> Json | None:
        """None if there is no file, or it was corrupt and has been moved. Raises `BodyError`."""
        try:
            return self._read()
        except _Corrupt:
            with locked(self.path, _LOCK_SECONDS):
                return self._read_or_set_aside()

    def change(self, edit: Callable[[Json | None], Json]) -> Json:
        with locked(self.path, _LOCK_SECONDS):
            document = edit(self._read_or_set_aside())
            write_json(self.path, document)
            self._seen = self._stamp()
            return document

    def claim(self, task_id: str) -> bool:
        """Take the sole right to run a job. The system takes it back if we are killed."""
        import filelock

        if task_id not in self._claims:
            lock = filelock.FileLock(self._claim_path(task_id), thread_local=False)
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                return False
            except OSError as error:
                raise UnwritableFile(self.path, error) from error
            self._claims[task_id] = lock
        return True

    def release(self, task_id: str, *, for_good: bool) -> None:
        if lock := self._claims.pop(task_id, None):
            lock.release()
        if for_good:
            # Windows refuses if another process has it open, and that one then removes it.
            with contextlib.suppress(OSError):
                self._claim_path(task_id).unlink()

    def _claim_path(self, task_id: str) -> Path:
        digest = hashlib.sha256(task_id.encode(errors="replace")).hexdigest()[:16]
        return self.path.with_name(f".job-{digest}.lock")

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            stat = self.path.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size, stat.st_ino

    def _read(self) -> Json | None:
        stamp = self._stamp()
        try:
            document = read_json_object(self.path)
        except BrokenFile as error:
            if isinstance(error.__cause__, OSError) or not self.path.is_file():
                raise
            raise _Corrupt(self.path, error.cause, error.line) from None
        version = document.get("version", VERSION)
        if isinstance(version, int) and version > VERSION:
            raise BrokenFile(self.path, f"has version {version}, and we know {VERSION}")
        if document and (flaw := _flaw_in(document)):
            raise _Corrupt(self.path, flaw)
        self._seen = stamp
        return document or None

    def _read_or_set_aside(self) -> Json | None:
        try:
            return self._read()
        except _Corrupt as error:
            stem = f"{self.path.name}.corrupt-{time.strftime('%Y%m%d-%H%M%S')}"
            names = (f"{stem}-{number}" if number else stem for number in itertools.count())
            aside = next(path for path in map(self.path.with_name, names) if not path.exists())
            try:
                self.path.rename(aside)
            except OSError as cause:
                raise UnwritableFile(aside, cause) from cause
            self.set_aside.append(f"{error.why}; it was set aside as {aside.name}")
            self._seen = None
            return None


def rows_in(document: Json) -> dict[str, Json]:
    """By id."""
    return {row["taskId"]: row for row in document["tasks"]}


def document_of(rows: dict[str, Json], count: int, old: Json) -> Json:
    """`count` is how many ids have been given out."""
    return old | {"version": VERSION, "seq": count, "tasks": list(rows.values())}


def count_in(document: Json) -> int:
    return int(document.get("seq", 0))


def is_live(row: Json) -> bool:
    return JobStatus(row["status"]).live


def _flaw_in(document: Json) -> str | None:
    tasks = document.get("tasks")
    if not isinstance(tasks, list) or not isinstance(document.get("seq", 0), int):
        return 'needs a list of "tasks" and a whole number for "seq"'
    for number, record in enumerate(tasks, 1):
        if not isinstance(record, dict) or not isinstance(record.get("taskId"), str):
            return f'task {number} has no "taskId"'
        try:
            record_of(record)
        except cattrs.BaseValidationError as error:
            return f"task {number} is malformed: {cattrs.transform_error(error)[0]}"
    unique = len({record["taskId"] for record in tasks}) == len(tasks)
    return None if unique else "two tasks have the same id"
