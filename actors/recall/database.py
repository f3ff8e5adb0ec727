"""The SQLite file of places, claims and history. All of it blocks: call it through `off_loop`."""

import logging
import secrets
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from actors.recall import schema
from actors.runtime import BodyError
from actors.runtime.files import WINDOWS, UnwritableFile, locked
from actors.runtime.sqlite_errors import is_damage, is_disk_trouble, unusable

FILE_NAME = "memory.db"
BUSY_SECONDS = 2.0
RETRY_SECONDS = 30.0
_MOST_UNSAVED, _MOST_BULKY = 20_000, 64

Result = TypeVar("Result")
Work = Callable[[sqlite3.Connection], object]

logger = logging.getLogger(__name__)


class _Unusable(Exception):
    """The file cannot be opened or written just now."""


class Database:
    """Opened when first used.

    While the file cannot be written, a copy in memory answers for it. What is `note`d goes there,
    and into the file once that works again.
    """

    def __init__(self, folder: Path | None) -> None:
        self.path = folder and folder / FILE_NAME
        self._turn = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._identity: int | None = None
        self._copy: sqlite3.Connection | None = None
        self._unsaved: deque[Work] = deque(maxlen=_MOST_UNSAVED)
        self._bulky: deque[Work] = deque(maxlen=_MOST_BULKY)
        self._set_aside: list[str] = []
        self._trouble: str | None = None
        self._tried_at = 0.0

    @property
    def problems(self) -> list[str]:
        return [*self._set_aside, *filter(None, [self._trouble])]

    def read(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Raises `BodyError`."""
        with self._turn:
            return self._anywhere("BEGIN", work)

    def write(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """All of `work` is saved, or none of it is done. Raises `BodyError`."""
        with self._turn:
            if self.path is None:
                return self._anywhere("BEGIN IMMEDIATE", work)
            try:
                return self._in_file(self.path, "BEGIN IMMEDIATE", work)
            except _Unusable as error:
                reason, hint = UnwritableFile.reason, UnwritableFile.hint
                raise BodyError(f"not saved: {error}", reason=reason, hint=hint) from error

    def note(self, work: Work, *, bulky: bool = False) -> None:
        """`write`, saved later if it must be. Few that are `bulky` are kept waiting for that."""
        with self._turn:
            self._anywhere("BEGIN IMMEDIATE", work)
            if self.path and self._copy:
                (self._bulky if bulky else self._unsaved).append(work)

    def close(self) -> None:
        with self._turn:
            if self.path and (self._unsaved or self._bulky):
                try:
                    self._in_file(self.path, "BEGIN", lambda _: None)
                except (_Unusable, BodyError) as error:
                    logger.warning("what we lately saw is lost: %s", error)
            self._close_file()
            self._drop_copy()

    def _anywhere(self, begin: str, work: Callable[[sqlite3.Connection], Result]) -> Result:
        is_due = self._copy is None or time.monotonic() - self._tried_at >= RETRY_SECONDS
        if self.path and is_due:
            try:
                return self._in_file(self.path, begin, work)
            except _Unusable as error:
                logger.debug("using a copy: %s", error)
        self._copy = self._copy or _copy_of(self.path)
        try:
            return _transact(self._copy, begin, work)
        except sqlite3.DatabaseError as error:
            raise unusable(self.path, error) from error

    def _in_file(
        self, path: Path, begin: str, work: Callable[[sqlite3.Connection], Result]
    ) -> Result:
        """Raises `_Unusable` and `BodyError`."""
        try:
            try:
                return _transact(self._open(path), begin, work)
            except (sqlite3.DatabaseError, schema.Foreign) as error:
                if not isinstance(error, schema.Foreign) and not is_damage(error):
                    raise
                self._move_aside(path, str(error))
            return _transact(self._open(path), begin, work)
        except UnwritableFile as error:
            raise self._troubled(error.why) from error
        except schema.Newer as error:
            raise self._troubled(f"{path} {error}") from error
        except sqlite3.OperationalError as error:
            if not is_disk_trouble(error):
                raise unusable(path, error) from error
            raise self._troubled(f"cannot write {path}: {error}") from error

    def _troubled(self, cause: str) -> _Unusable:
        self._close_file()
        self._tried_at = time.monotonic()
        trouble = f"{cause}; until that is mended, what we see is remembered only until we exit"
        if self._trouble is None:
            logger.warning("%s", trouble)
        self._trouble = trouble
        return _Unusable(cause)

    def _open(self, path: Path) -> sqlite3.Connection:
        if self._connection and _identity(path) != self._identity:
            self._close_file()  # Another process has set it aside, or the user has deleted it.
        if self._connection is None:
            try:
                with locked(path, BUSY_SECONDS):
                    self._connection = connection = _connect(path)
                    self._identity = _identity(path)
                    schema.version_of(connection)
                    # With a write-ahead log, a commit survives the process's death with no fsync.
                    connection.execute("PRAGMA journal_mode = WAL")
                    connection.execute("PRAGMA synchronous = NORMAL")
                    schema.upgrade(connection)
                if waiting := [*self._unsaved, *self._bulky]:
                    _transact(connection, "BEGIN IMMEDIATE", lambda db: [w(db) for w in waiting])
            except BaseException:
                self._close_file()
                raise
            self._drop_copy()
            self._trouble = None
        return self._connection

    def _move_aside(self, path: Path, cause: str) -> None:
        self._close_file()
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        aside = path.with_name(f"{path.stem}.broken-{stamp}{path.suffix}")
        try:
            with locked(path, BUSY_SECONDS):
                if _identity(path) != self._identity:
                    return
                for ending in ("-wal", "-shm", ""):
                    if (part := Path(f"{path}{ending}")).exists():
                        part.rename(f"{aside}{ending}")
        except (OSError, UnwritableFile) as error:
            raise self._troubled(f"{path} is broken ({cause}) and cannot be moved") from error
        self._set_aside.append(f"{path} was broken ({cause}); it is kept as {aside.name}")
        logger.warning("%s", self._set_aside[-1])

    def _close_file(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _drop_copy(self) -> None:
        if self._copy:
            self._copy.close()
        self._copy = None
        self._unsaved.clear()
        self._bulky.clear()


def _transact(
    db: sqlite3.Connection, begin: str, work: Callable[[sqlite3.Connection], Result]
) -> Result:
    with db:
        db.execute(begin)
        return work(db)


def _copy_of(path: Path | None) -> sqlite3.Connection:
    """In memory, and empty if there is no file that we can read."""
    copy = _connect(":memory:")
    for way in _ways_to_read(path) if path and _identity(path) is not None else ():
        try:
            with closing(sqlite3.connect(way, BUSY_SECONDS, uri=True)) as source:
                if "vfs=" in way:
                    source.execute("PRAGMA locking_mode = EXCLUSIVE")
                source.execute("BEGIN")
                schema.version_of(source)
                source.backup(copy)
        except (sqlite3.DatabaseError, schema.Foreign, schema.Newer) as error:
            logger.debug("cannot read %s: %s", way, error)
        else:
            break
    schema.upgrade(copy)
    return copy


def _ways_to_read(path: Path) -> list[str]:
    """Reading a write-ahead log takes an index file, unless we say that we have it to ourselves.

    Were another process using it, the index would be there. See sqlite.org/wal.html#noshm.
    """
    uri = path.absolute().as_uri()
    alone = f"mode=ro&vfs={'win32' if WINDOWS else 'unix'}-none"
    has_log = Path(f"{path.resolve()}-wal").exists()
    return [f"{uri}?mode=ro", *[f"{uri}?{alone}"] * has_log, f"{uri}?immutable=1"]


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.create_function("folded", 1, lambda text: text and text.casefold())
    return connection


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
