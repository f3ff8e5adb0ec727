"""guides.db. Every change is a transaction, and a file that we cannot use is left alone."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from actors.runtime.files import BrokenFile, UnwritableFile
from actors.runtime.sqlite_errors import is_damage, unusable

VERSION = 1
_APPLICATION = int.from_bytes(b"mcgd")
_HEADER_BYTES = 100
_READER_SECONDS, _WRITER_SECONDS = 5.0, 120.0
_SCHEMA = (
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, name TEXT NOT NULL, stamp TEXT NOT NULL
    )""",
    """CREATE TABLE passages (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        heading TEXT NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL
    )""",
    "CREATE INDEX passages_by_file ON passages (file)",
    """CREATE VIRTUAL TABLE terms USING fts5(
        title, body, tokenize = 'porter unicode61 remove_diacritics 2'
    )""",
    """CREATE TRIGGER forget_terms AFTER DELETE ON passages
        BEGIN DELETE FROM terms WHERE rowid = old.id; END""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """None if nothing has been indexed. Raises `BodyError`."""
    if not path.exists():
        yield None
        return
    with _connected(path, _READER_SECONDS) as connection, connection:
        connection.execute("BEGIN")
        yield connection if _has_schema(path, connection) else None


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Raises `BodyError`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnwritableFile(path, error) from error
    with _connected(path, _WRITER_SECONDS) as connection:
        connection.execute("PRAGMA foreign_keys = ON")
        with transaction(connection):
            if not _has_schema(path, connection):
                for statement in _SCHEMA:
                    connection.execute(statement)
            elif connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _broken(path, "is damaged")
        yield connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def _connected(path: Path, patience: float) -> Iterator[sqlite3.Connection]:
    try:
        # SQLite would take the shortest of files for an empty database.
        if path.exists() and (not path.is_file() or 0 < path.stat().st_size < _HEADER_BYTES):
            raise _broken(path, "is not a database")
        with closing(sqlite3.connect(path, patience, isolation_level=None)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise _broken(path, f"is damaged: {error}") from None
        raise unusable(path, error) from error


def _has_schema(path: Path, connection: sqlite3.Connection) -> bool:
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        return False
    if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise _broken(path, "is some other database")
    [version] = connection.execute("PRAGMA user_version").fetchone()
    if version != VERSION:
        raise _broken(path, f"has version {version}, and this mcbody reads {VERSION}")
    return True


def _broken(path: Path, cause: str) -> BrokenFile:
    hint = "it has not been changed; the user can move it away and index the guides again"
    return BrokenFile(path, cause, hint=hint)
