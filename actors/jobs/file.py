"""tasks.json, shared with other processes. Everything here blocks."""

import contextlib
import hashlib
import itertools
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from actors.jobs.record import Json, flaw_in
from actors.runtime.files import BrokenFile, UnwritableFile, locked, read_json_object, write_json

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 1
_LOCK_SECONDS = 0.4
"""A call may be waiting, with little of its budget left."""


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


def _flaw_in(document: Json) -> str | None:
    tasks = document.get("tasks")
    if not isinstance(tasks, list) or not isinstance(document.get("seq", 0), int):
        return 'needs a list of "tasks" and a whole number for "seq"'
    for number, record in enumerate(tasks, 1):
        if flaw := flaw_in(record):
            return f"task {number} {flaw}"
    unique = len({record["taskId"] for record in tasks}) == len(tasks)
    return None if unique else "two tasks have the same id"
