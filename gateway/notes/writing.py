"""Changing notes: whole files at a time, one process at a time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from actors import BodyError, Reason
from actors.runtime.files import locked, read_text, replace_text, text_of, write_atomic
from gateway.common.arguments import BadArgument
from gateway.common.quoting import quoted
from gateway.notes import entries, reading
from gateway.notes.entries import Entry
from gateway.notes.paths import NotePath, Paths
from gateway.notes.reading import LARGEST_COPY, LARGEST_TEXT, MOST_FILES

_LOCK = "notes"


def record(paths: Paths, given: str, entry: Entry) -> tuple[Entry, dict[str, Any]]:
    """Also returns the entry as it was stored."""
    with _changing(paths, given) as path:
        text, stored, merged = entries.recorded(_text_or_heading(path), entry)
        _save(path, text)
    return stored, {"path": path.name, "merged": merged, "entries": entries.count(text)}


def append(paths: Paths, given: str, entry: Entry) -> dict[str, Any]:
    with _changing(paths, given) as path:
        text, replaced = entries.appended(_text_or_heading(path), entry)
        _save(path, text)
    fields = {"path": path.name, "replaced": replaced, "entries": entries.count(text)}
    return fields | {"content": entry.plain_line}


def write(paths: Paths, given: str, content: str) -> dict[str, Any]:
    with _changing(paths, given) as path:
        replaced = _text(path) is not None
        size = _save(path, content)
    fields = {"path": path.name, "bytes": size, "entries": entries.count(content)}
    return fields | {"created": not replaced, "replaced": replaced}


def put(paths: Paths, given: str, source: Path) -> dict[str, Any]:
    if not source.is_file():
        raise BadArgument(f'"source" is no file: {quoted(str(source), 200)}')
    with source.open("rb") as file:
        data = file.read(LARGEST_COPY + 1)
    if len(data) > LARGEST_COPY:
        raise BadArgument(f'"source" is over {LARGEST_COPY >> 20} MiB')
    with _changing(paths, given) as path:
        note = "it replaced the earlier file" if path.real.exists() else "copied"
        write_atomic(path.real, data)
        kind, _ = reading.kind_of(path.real)
    return {"saved": path.name, "bytes": len(data), "kind": kind, "note": note}


def delete(paths: Paths, given: str) -> dict[str, Any]:
    """A link goes, not what it leads to."""
    path = reading.existing(paths, paths.changeable(given))
    named = paths.root / path.name
    with locked(paths.root / _LOCK):
        is_folder = named.is_dir() and not named.is_symlink()
        if is_folder:
            shutil.rmtree(named)
        else:
            named.unlink()
    return {"deleted": path.name, "wasDirectory": is_folder}


def delete_entry(paths: Paths, given: str, key: str) -> dict[str, Any]:
    reading.existing(paths, paths.changeable(given))
    with _changing(paths, given) as path:
        text = entries.without(_text(path) or "", key)
        if text is None:
            why = f"{quoted(path.name)} has no entry {quoted(key)}"
            raise BodyError(why, reason=Reason.NO_TARGET, hint="read it to see the keys")
        replace_text(path.real, text.encode())
    return {
        "deleted": f"{path.name}: {key}",
        "wasDirectory": False,
        "remaining": entries.count(text),
    }


@contextmanager
def _changing(paths: Paths, given: str) -> Iterator[NotePath]:
    paths.changeable(given)  # So that a refusal leaves nothing behind, not even the lock.
    with locked(paths.root / _LOCK):
        path = paths.changeable(given)
        if path.real.is_dir():
            raise BadArgument(f"{quoted(path.name)} is a folder")
        if not path.real.exists() and any(islice(paths.files(), MOST_FILES - 1, None)):
            raise BodyError(
                f"the memory has {MOST_FILES} files already",
                reason=Reason.FULL,
                hint="delete some, or append to one",
            )
        yield path


def _text(path: NotePath) -> str | None:
    if path.real.is_file() and reading.kind_of(path.real)[0] != "text":
        raise BadArgument(f"{quoted(path.name)} is not text")
    return read_text(path.real)


def _text_or_heading(path: NotePath) -> str:
    return _text(path) or entries.heading(path.folder, path.real.name)


def _save(path: NotePath, text: str) -> int:
    data = text.encode(errors="replace")
    if len(data) > LARGEST_TEXT:
        raise BodyError(
            f"{quoted(path.name)} would have {len(data)} bytes, and a note may have {LARGEST_TEXT}",
            reason=Reason.FULL,
            hint="nothing was changed; shorten it, or start another note",
        )
    if text_of(data) is None:
        raise BadArgument("the text has too many control characters to be read again as text")
    replace_text(path.real, data)
    return len(data)
