"""The tables of what each job has changed, and of the builds with their blueprints.

Each function runs inside a transaction of the `Database`.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection
from typing import NamedTuple

import attrs

from actors.game import BlockPos, Blocks
from actors.game.secrets import is_secret
from actors.recall.places import Realm, folded
from actors.runtime import BodyError, Reason
from actors.runtime.text import is_visible
from actors.world.journal import Work

LONGEST_NAME = 60
MOST_CHANGES = 250_000
"""Of one work. One that has as many cannot be undone."""
MOST_BUILDS, MOST_OTHERS, MOST_ROWS = 200, 32, 500_000
"""Over all worlds and bots. Those that changed longest ago go first, and builds last."""
_BYTES_A_ROW = 64
_WHOSE = "server = ? AND bot = ?"
_ONE = "server = ? AND dimension = ? AND bot = ? AND key = ?"
_NEXT_TURN = "(SELECT max(turn) + 1 FROM works)"


class Change(NamedTuple):
    before: str
    after: str | None = None
    """As we last left it. None if we have yet to change it."""
    turn: int = 0
    """Rises with each cell's first change."""
    is_due: bool = False
    """It is being restored."""


@attrs.frozen
class Remembered:
    """A build, or the changes of some other job or call."""

    key: str
    dimension: str
    title: str
    name: str | None = None
    """Only a build has one."""
    origin: BlockPos | None = None
    blueprint: bytes | None = attrs.field(default=None, repr=False)
    """None once a build has been undone, while some of it is left."""
    laid_by: str | None = None
    """The key of the job that gave it this blueprint."""
    is_surveyed: bool = False
    """The blueprint's cells that have no `Change` were air."""
    size: int = 0
    """How many changes it has."""
    is_undone: bool = False
    by_commands: bool = False
    """It was last built so, and is undone so."""


def key_of(name: str) -> str:
    return f"build {folded(name)}"


def is_build(key: str) -> bool:
    return key.startswith(key_of(""))


def next_name(known: Iterable[Remembered]) -> str:
    numbers = (re.fullmatch(r"build-([0-9]{1,9})", folded(each.name or "")) for each in known)
    return f"build-{max((int(number[1]) for number in numbers if number), default=0) + 1}"


def check_name(name: str | None) -> None:
    if name is not None and not (folded(name) and is_visible(name) and len(name) <= LONGEST_NAME):
        why = f"a build's name is one line of 1 to {LONGEST_NAME} characters"
        raise BodyError(why, reason=Reason.BAD_ARGUMENT)


def state_text(blocks: Blocks, state: int) -> str:
    """Unlike its number, this means the same in the next version."""
    listed = ",".join(f"{key}={value}" for key, value in blocks.properties(state).items())
    return blocks.of_state(state).name + (f"[{listed}]" if listed else "")


def listed(db: Connection, server: str, bot: str) -> list[Remembered]:
    """The latest first. Work other than a build counts only if it has left something changed."""
    differs = "SELECT 1 FROM changes WHERE work = id AND (after != before OR due)"
    rows = db.execute(
        "SELECT key, dimension, title, name, x, y, z, data, laid_by, surveyed, size, turn,"
        " commanded FROM works LEFT JOIN blueprints ON blueprints.work = id"
        f" WHERE {_WHOSE} AND (name IS NOT NULL OR EXISTS ({differs})) ORDER BY turn DESC",
        (server, bot),
    )
    found = []
    for key, dimension, title, name, x, y, z, data, by, surveyed, size, turn, commanded in rows:
        origin = None if x is None else BlockPos(x, y, z)
        laid = origin, data, by, bool(surveyed)
        found.append(
            Remembered(key, dimension, title, name, *laid, size, not turn, bool(commanded))
        )
    return found


def changes(db: Connection, realm: Realm, bot: str, key: str) -> dict[BlockPos, Change]:
    query = "SELECT x, y, z, before, after, turn, due FROM changes"
    query += f" WHERE work = (SELECT id FROM works WHERE {_ONE})"
    rows = db.execute(query, (*realm, bot, key))
    return {BlockPos(*row[:3]): Change(row[3], row[4], row[5], bool(row[6])) for row in rows}


def note(
    db: Connection, realm: Realm, bot: str, work: Work, cell: BlockPos, before: str, after: str
) -> None:
    key = *realm, bot, work.key
    if work.restores and not db.execute(f"SELECT 1 FROM works WHERE {_ONE}", key).fetchone():
        return  # It has been undone since.
    number = _open(db, realm, bot, work.key, work.title)
    # The survey took an ore that we had not seen for the rock round it.
    unseen = before if is_secret(before.partition("[")[0]) else None
    turn, size = db.execute("SELECT turn, size FROM works WHERE id = ?", (number,)).fetchone()
    is_known = db.execute(
        "UPDATE changes SET after = ?, turn = coalesce(nullif(turn, 0), ?), due = due OR ?,"
        " before = coalesce(CASE WHEN after IS NULL THEN ? END, before)"
        " WHERE (work, x, y, z) = (?, ?, ?, ?)",
        (after, turn, work.restores, unseen, number, *cell),
    ).rowcount
    if not is_known and size < MOST_CHANGES:
        _put(db, number, {cell: Change(before, after, turn, work.restores)})
        db.execute("UPDATE works SET size = size + 1 WHERE id = ?", (number,))


def lay(
    db: Connection, realm: Realm, bot: str, work: Remembered, rows: Mapping[BlockPos, Change]
) -> None:
    """Keep it as it is given, with these changes in the place of those that it has there."""
    number = _open(db, realm, bot, work.key, work.title)
    origin = work.origin or (None, None, None)
    db.execute(
        "UPDATE works SET (title, name, x, y, z, laid_by, surveyed, commanded)"
        " = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        (work.title, work.name, *origin, work.laid_by, work.is_surveyed, work.by_commands, number),
    )
    db.execute("DELETE FROM blueprints WHERE work = ?", (number,))
    if work.blueprint:
        db.execute("INSERT INTO blueprints VALUES (?, ?)", (number, work.blueprint))
    _put(db, number, rows)
    _recount(db, number)
    prune(db)


def settle(
    db: Connection,
    realm: Realm,
    bot: str,
    key: str,
    restored: Collection[BlockPos],
    in_use: Collection[BlockPos],
) -> None:
    """Forget the `restored` cells. Those `in_use` are no longer due, since its blueprint has them.

    One with no blueprint is forgotten once no cell is due, and is the latest no more.
    """
    for [number] in db.execute(f"SELECT id FROM works WHERE {_ONE}", (*realm, bot, key)).fetchall():
        for action, cells in (
            ("DELETE FROM changes", restored),
            ("UPDATE changes SET due = 0", in_use),
        ):
            rows = [(number, *cell) for cell in cells]
            db.executemany(f"{action} WHERE (work, x, y, z) = (?, ?, ?, ?)", rows)
        _recount(db, number)
        is_undone = "id = ? AND id NOT IN (SELECT work FROM blueprints)"
        db.execute(f"UPDATE works SET turn = 0 WHERE {is_undone}", (number,))
        due = "SELECT 1 FROM changes WHERE work = id AND due"
        over = f"(name IS NULL OR NOT EXISTS ({due}))"
        db.execute(f"DELETE FROM works WHERE {is_undone} AND {over}", (number,))


def prune(db: Connection) -> None:
    stored = "SELECT length(data) FROM blueprints WHERE work = id"
    weight = f"size + coalesce(({stored}), 0) / {_BYTES_A_ROW}"
    query = f"SELECT id, name IS NOT NULL, {weight} FROM works ORDER BY name IS NULL, turn DESC"
    room, rows = {True: MOST_BUILDS, False: MOST_OTHERS}, MOST_ROWS
    for number, is_build, size in db.execute(query).fetchall():
        if room[is_build] and size <= rows:
            room[is_build], rows = room[is_build] - 1, rows - size
        else:
            db.execute("DELETE FROM works WHERE id = ?", (number,))


def _open(db: Connection, realm: Realm, bot: str, key: str, title: str) -> int:
    """The id of a work, which becomes the latest."""
    db.execute(
        "INSERT OR IGNORE INTO works (server, dimension, bot, key, title) VALUES (?, ?, ?, ?, ?)",
        (*realm, bot, key, title),
    )
    [number] = db.execute(f"SELECT id FROM works WHERE {_ONE}", (*realm, bot, key)).fetchone()
    db.execute(f"UPDATE works SET turn = {_NEXT_TURN} WHERE id = ?", (number,))
    return int(number)


def _put(db: Connection, number: int, rows: Mapping[BlockPos, Change]) -> None:
    values = ((number, *cell, *change) for cell, change in rows.items())
    db.executemany("REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)


def _recount(db: Connection, number: int) -> None:
    size = "SELECT count(*) FROM changes WHERE work = id"
    db.execute(f"UPDATE works SET size = ({size}) WHERE id = ?", (number,))
