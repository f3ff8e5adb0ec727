"""The table of the ore, loot and spawners that a bot has seen. Each runs inside a transaction."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from actors.game import BlockPos

MOST_SEEN = 200_000
"""Over all worlds."""
_CELL = "(server, dimension, x, z, y)"
PLACE_IS_SEEN = f"""(kind NOT IN ('ore', 'chest') OR EXISTS (SELECT 1 FROM seen
    WHERE {_CELL} = (places.server, places.dimension, places.x, places.z, places.y)
    AND block = places.block))"""


def add(db: Connection, realm: tuple[str, str], blocks: Mapping[BlockPos, str], at: int) -> None:
    rows = [(*realm, *cell, block, at) for cell, block in blocks.items()]
    db.executemany("REPLACE INTO seen VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def remove(db: Connection, realm: tuple[str, str], cells: Iterable[BlockPos]) -> None:
    rows = [(*realm, x, z, y) for x, y, z in cells]
    db.executemany(f"DELETE FROM seen WHERE {_CELL} = (?, ?, ?, ?, ?)", rows)


def in_world(db: Connection, server: str) -> Iterable[tuple[str, BlockPos, str]]:
    """Each with its dimension."""
    query = "SELECT dimension, x, y, z, block FROM seen WHERE server = ?"
    for dimension, x, y, z, block in db.execute(query, (server,)):
        yield dimension, BlockPos(x, y, z), block


def in_chunk(db: Connection, realm: tuple[str, str], x: int, z: int) -> dict[BlockPos, str]:
    rows = db.execute(
        "SELECT x, y, z, block FROM seen WHERE server = ? AND dimension = ? "
        f"AND x IN ({', '.join('?' * 16)}) AND z BETWEEN ? AND ?",
        (*realm, *range(16 * x, 16 * x + 16), 16 * z, 16 * z + 15),
    )
    return {BlockPos(x, y, z): block for x, y, z, block in rows}


def prune(db: Connection) -> None:
    """The oldest ore goes first."""
    [rows] = db.execute("SELECT count(*) FROM seen").fetchone()
    if rows > MOST_SEEN:
        oldest = f"SELECT {_CELL[1:-1]} FROM seen ORDER BY block NOT LIKE '%ore', at LIMIT ?"
        db.execute(f"DELETE FROM seen WHERE {_CELL} IN ({oldest})", (rows - MOST_SEEN,))
