"""Importing guides, and searching them."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import attrs

from actors.knowledge.guides import database, terms
from actors.knowledge.guides.finding import survey
from actors.knowledge.guides.passages import Passage, passages_of
from actors.runtime import BodyError, Reason
from actors.runtime.files import BrokenFile, read_text

FILE_NAME = "guides.db"
LONGEST_QUERY = 500
_BATCH_ROWS = 2000
_TITLE_WEIGHT = 3.0

Track = Callable[[list[Path]], Iterable[Path]]
"""Wraps the files to be read, as `tqdm` does."""


@attrs.define
class Indexed:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    links: list[Path] = attrs.Factory(list)
    """Passed over."""
    problems: list[str] = attrs.Factory(list)
    """Each names a file and why it could not be read. What it held before is still found."""


@attrs.frozen
class Hit:
    file: str
    """From the name of the folder that was indexed."""
    heading: str
    line: int
    text: str


@attrs.frozen
class Found:
    hits: list[Hit]
    total: int
    """Of the passages that hold any word of the query."""
    files: int
    """In the whole index."""


@attrs.frozen
class _Guide:
    key: bytes
    name: str
    stamp: str
    rows: list[tuple[Passage, str, str]]


class Guides:
    """Every method blocks, is safe beside other threads and processes, and raises `BodyError`."""

    def __init__(self, state_dir: str | os.PathLike[str]) -> None:
        self.path = Path(state_dir, FILE_NAME)

    def index(self, folder: str | os.PathLike[str], track: Track = iter) -> Indexed:
        """Reads the .md and .txt files that are new or changed, and forgets those that are gone."""
        root = Path(os.path.realpath(folder))
        if not os.path.isdir(root):
            hint = "give the folder that holds the guides"
            raise BodyError(f"{folder} is not a folder", reason=Reason.BAD_ARGUMENT, hint=hint)
        with database.writing(self.path) as connection:
            # Before looking at the disk, so that what another indexer adds meanwhile is not "gone".
            known = _known_under(connection, root)
            found = survey(root)
            stale = [path for path, stamp in found.stamps.items() if known.get(path) != stamp]
            report = Indexed(unchanged=len(found.stamps) - len(stale), links=found.links)
            report.problems += [f"{path}: {why}" for path, why in found.unreadable.items()]

            def read() -> Iterator[_Guide]:
                for path in track(stale):
                    try:
                        yield _read(root, path, found.stamps[path])
                    except BrokenFile as error:
                        report.problems.append(error.why)
                    else:
                        report.changed += path in known
                        report.added += path not in known

            for batch in _batches(read()):
                with database.transaction(connection):
                    _store(connection, batch)
            gone = [
                path
                for path in known.keys() - found.stamps.keys()
                if found.unreadable.keys().isdisjoint((path, *path.parents))
            ]
            report.removed = _forget(connection, gone)
        return report

    def forget(self, folder: str | os.PathLike[str]) -> int:
        """All that was indexed under `folder`, which need not exist. Returns how many files."""
        with database.writing(self.path) as connection:
            known = _known_under(connection, Path(os.path.realpath(folder)))
            return _forget(connection, list(known))

    def search(self, query: str, limit: int = 3) -> Found:
        """The best passages first. `query` is plain words: nothing in it is an operator."""
        if len(query) > LONGEST_QUERY or limit < 1:
            why = f"a query has at most {LONGEST_QUERY} characters, and its limit is at least 1"
            raise BodyError(why, reason=Reason.BAD_ARGUMENT, hint="give a few words")
        with database.reading(self.path) as connection:
            if connection is None:
                return Found([], 0, 0)
            [files] = connection.execute("SELECT count(*) FROM files").fetchone()
            if not (wanted := terms.expression(query)):
                return Found([], 0, files)
            counting = "SELECT count(*) FROM terms WHERE terms MATCH ?"
            [total] = connection.execute(counting, [wanted]).fetchone()
            rows = connection.execute(
                """SELECT name, heading, line, text FROM (
                    SELECT rowid AS passage, bm25(terms, ?, 1.0) AS score FROM terms
                    WHERE terms MATCH ? ORDER BY score, passage LIMIT ?
                ) JOIN passages ON passages.id = passage JOIN files ON files.id = file
                ORDER BY score, passage""",
                (_TITLE_WEIGHT, wanted, min(limit, total)),
            )
            return Found([Hit(*row) for row in rows], total, files)


def _known_under(connection: sqlite3.Connection, root: Path) -> dict[Path, str]:
    prefix = os.fsencode(os.path.join(root, ""))
    query = "SELECT path, stamp FROM files WHERE substr(path, 1, ?) = ?"
    rows = connection.execute(query, (len(prefix), prefix))
    return {Path(os.fsdecode(path)): stamp for path, stamp in rows}


def _read(root: Path, path: Path, stamp: str) -> _Guide:
    if (text := read_text(path)) is None:
        raise BrokenFile(path, "has vanished")
    if "\0" in text:
        raise BrokenFile(path, "is not text")
    name = path.relative_to(root.parent).as_posix().encode(errors="replace").decode()
    stem = path.stem.encode(errors="replace").decode()
    rows = [
        (passage, terms.indexable(f"{stem} {passage.heading}"), terms.indexable(passage.text))
        for passage in passages_of(text)
    ]
    return _Guide(os.fsencode(path), name, stamp, rows)


def _batches(guides: Iterable[_Guide]) -> Iterator[list[_Guide]]:
    """A commit waits for the disk, and reading outside one gives other processes their turn."""
    batch: list[_Guide] = []
    rows = 0
    for guide in guides:
        batch.append(guide)
        if (rows := rows + 1 + len(guide.rows)) >= _BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    yield batch


def _store(connection: sqlite3.Connection, batch: list[_Guide]) -> None:
    run = connection.execute
    connection.executemany("DELETE FROM files WHERE path = ?", [[guide.key] for guide in batch])
    for guide in batch:
        columns = (guide.key, guide.name, guide.stamp)
        file = run("INSERT INTO files VALUES (NULL, ?, ?, ?)", columns).lastrowid
        for passage, title, body in guide.rows:
            cells = (file, passage.heading, passage.line, passage.text)
            row = run("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", cells).lastrowid
            run("INSERT INTO terms (rowid, title, body) VALUES (?, ?, ?)", (row, title, body))


def _forget(connection: sqlite3.Connection, paths: list[Path]) -> int:
    with database.transaction(connection):
        keys = [[os.fsencode(path)] for path in paths]
        connection.executemany("DELETE FROM files WHERE path = ?", keys)
    return len(paths)
