"""What SQLite's errors mean for a file of ours."""

import sqlite3
from pathlib import Path

from actors.runtime import BodyError, Busy
from actors.runtime.files import UnwritableFile

_DISK_TROUBLES = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)


def is_damage(error: Exception) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_contention(error: Exception) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def is_disk_trouble(error: Exception) -> bool:
    """It is full, read-only or failing."""
    return _primary_code(error) in _DISK_TROUBLES


def unusable(path: Path | None, error: sqlite3.Error) -> BodyError:
    if is_contention(error):
        return Busy(f"another process holds {path}", hint="try again")
    reason, hint = UnwritableFile.reason, UnwritableFile.hint
    return BodyError(f"cannot use {path}: {error}", reason=reason, hint=hint)


def _primary_code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
