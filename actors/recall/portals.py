"""The table of the portals that a bot has built or been through."""

from sqlite3 import Connection

from actors.game import BlockPos, Face
from actors.recall.landmarks import PlaceKind
from actors.world.portals import END_PORTAL, NETHER_PORTAL, Portal

_MOST_READ = 1000


def used_in(db: Connection, server: str) -> dict[tuple[str, BlockPos], Portal]:
    """The latest last."""
    query = "SELECT dimension, x, y, z, block, ours, far_x, far_y, far_z, front FROM portals"
    rows = db.execute(f"{query} WHERE server = ? ORDER BY rowid", (server,))
    portals = (
        Portal(
            *(dimension, BlockPos(x, y, z), block, bool(ours)),
            far=None if None in far else BlockPos(*far),
            front=None if front is None else Face(front),
        )
        for dimension, x, y, z, block, ours, *far, front in rows
    )
    return {portal.key: portal for portal in portals}


def seen_in(db: Connection, server: str) -> list[Portal]:
    """Those among the remembered places."""
    rows = db.execute(
        "SELECT dimension, x, y, z, block FROM places WHERE server = ? AND kind = ?"
        " AND block IN (?, ?) ORDER BY seen_at DESC LIMIT ?",
        (server, PlaceKind.PORTAL, NETHER_PORTAL, END_PORTAL, _MOST_READ),
    )
    return [Portal(dimension, BlockPos(x, y, z), block) for dimension, x, y, z, block in rows]


def save(db: Connection, server: str, portal: Portal, is_kept: bool) -> None:
    where = server, portal.dimension, *portal.cell
    db.execute("DELETE FROM portals WHERE (server, dimension, x, y, z) = (?, ?, ?, ?, ?)", where)
    if is_kept:
        row = *where, portal.block, portal.ours, *(portal.far or [None] * 3), portal.front
        db.execute("INSERT INTO portals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
