"""The tables of who placed what, what we stored, and what is shared.

Claims and stores are each bot's own, by its player name. Shares hold for every bot.
Each function runs inside a transaction of the `Database`.
"""

import json
from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import NamedTuple

from actors.game import BlockPos
from actors.recall.places import Realm
from actors.runtime import BodyError, Reason

MOST_CLAIMS, MOST_STORES = 200_000, 20_000
"""Over all worlds and bots."""
MOST_SHARES = 200
"""In each dimension."""
ANY_BOT = ""
"""Version 1 did not say which bot had placed a block."""
_IDENTITY = "server, dimension, x, y, z, bot"
_CELL = "server = ? AND dimension = ? AND x = ? AND y = ? AND z = ?"


class ClaimRow(NamedTuple):
    block: str
    maker: str
    player: str | None


class StoreRow(NamedTuple):
    block: str
    counts: Mapping[str, int]


def save(
    db: Connection,
    realm: Realm,
    bot: str,
    cell: BlockPos,
    rows: tuple[ClaimRow | None, StoreRow | None],
    at: int,
) -> None:
    (claim, store), key = rows, (*realm, *cell, bot)
    db.execute(f"DELETE FROM claims WHERE {_CELL} AND bot IN (?, ?)", (*key, ANY_BOT))
    db.execute(f"DELETE FROM stores WHERE {_CELL} AND bot = ?", key)
    if claim:
        db.execute(f"INSERT INTO claims VALUES (?{', ?' * 9})", (*key, *claim, at))
    if store:
        counts = json.dumps(store.counts)
        db.execute(f"INSERT INTO stores VALUES (?{', ?' * 8})", (*key, store.block, counts, at))


def claims_in(db: Connection, server: str) -> Iterable[tuple[str, BlockPos, str, ClaimRow]]:
    """Every bot's, oldest first, each with its dimension and bot."""
    query = "SELECT dimension, x, y, z, bot, block, maker, player FROM claims WHERE server = ?"
    for dimension, x, y, z, bot, *row in db.execute(f"{query} ORDER BY at", (server,)):
        yield dimension, BlockPos(x, y, z), bot, ClaimRow(*row)


def stores_in(db: Connection, server: str, bot: str) -> Iterable[tuple[str, BlockPos, StoreRow]]:
    query = "SELECT dimension, x, y, z, block, counts FROM stores WHERE server = ? AND bot = ?"
    for dimension, x, y, z, block, counts in db.execute(query, (server, bot)):
        yield dimension, BlockPos(x, y, z), StoreRow(block, json.loads(counts))


def of_others(db: Connection, server: str, bot: str) -> dict[str, int]:
    """What the bot carries that is somebody's."""
    query = "SELECT counts FROM of_others WHERE server = ? AND bot = ?"
    row = db.execute(query, (server, bot)).fetchone()
    return dict(json.loads(row[0])) if row else {}


def save_of_others(db: Connection, server: str, bot: str, counts: Mapping[str, int]) -> None:
    db.execute("REPLACE INTO of_others VALUES (?, ?, ?)", (server, bot, json.dumps(counts)))


def shares_in(db: Connection, server: str) -> list[tuple[str, str, str]]:
    """The dimension, the box and what it is."""
    query = "SELECT dimension, box, what FROM shares WHERE server = ?"
    return db.execute(query, (server,)).fetchall()


def add_share(db: Connection, realm: Realm, box: str, what: str) -> None:
    db.execute("REPLACE INTO shares VALUES (?, ?, ?, ?)", (*realm, box, what))
    query = "SELECT count(*) FROM shares WHERE server = ? AND dimension = ?"
    if db.execute(query, realm).fetchone()[0] > MOST_SHARES:
        why = f"this dimension has {MOST_SHARES} shared places already"
        raise BodyError(why, reason=Reason.FULL, hint="unshare one first")


def remove_shares(db: Connection, realm: Realm, boxes: Iterable[str]) -> None:
    removal = "DELETE FROM shares WHERE server = ? AND dimension = ? AND box = ?"
    db.executemany(removal, [(*realm, box) for box in boxes])


def prune(db: Connection) -> None:
    """The oldest go first, and last of all what we placed to stay."""
    for table, order, most in (
        ("claims", "maker = 'us', at", MOST_CLAIMS),
        ("stores", "at", MOST_STORES),
    ):
        [rows] = db.execute(f"SELECT count(*) FROM {table}").fetchone()
        if rows > most:
            oldest = f"SELECT {_IDENTITY} FROM {table} ORDER BY {order} LIMIT ?"
            db.execute(f"DELETE FROM {table} WHERE ({_IDENTITY}) IN ({oldest})", (rows - most,))
