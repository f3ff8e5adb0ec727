"""The table of each bot's boats, minecarts and horses."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from uuid import UUID

import attrs

from actors.game import BlockPos
from actors.world.vehicles import Kept


def of_bot(db: Connection, server: str, bot: str) -> dict[UUID, Kept]:
    query = "SELECT kept FROM vehicles WHERE server = ? AND bot = ?"
    row = db.execute(query, (server, bot)).fetchone()
    return {
        UUID(uuid): Kept(kind, dimension, BlockPos(*cell), lent_at and BlockPos(*lent_at), to_fetch)
        for uuid, kind, dimension, cell, lent_at, to_fetch in (json.loads(row[0]) if row else ())
    }


def save(db: Connection, server: str, bot: str, kept: Mapping[UUID, Kept]) -> None:
    rows = [(str(uuid), *attrs.astuple(each)) for uuid, each in kept.items()]
    db.execute("REPLACE INTO vehicles VALUES (?, ?, ?)", (server, bot, json.dumps(rows)))
