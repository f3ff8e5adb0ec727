"""The tables by which worlds are told apart. Each function runs inside a transaction.

The `server` of every table is a world's key. Before worlds had keys it was an address, and such
rows stay as they are until a world adopts them.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection
from typing import NamedTuple

import attrs

from actors.game import BlockPos, Vec3
from actors.recall.places import Realm

MOST_PRINTS, MOST_MARKS = 50_000, 20_000
"""Over all worlds."""
_KEYED = (
    *("places", "claims", "stores", "of_others", "shares", "seen", "visits", "prints", "marks"),
    "surfaces",
    "vehicles",
    "portals",
    "modded_states",
    "works",
)
_NEAR = "dimension = ? AND x BETWEEN ? AND ? AND z BETWEEN ? AND ?"

Chunk = tuple[int, int]


class Fingerprint(NamedTuple):
    """What players seldom change in a chunk."""

    floor: int
    """A checksum of the bedrock, or of the deepest biomes too where that is level."""
    patterned: bool
    """The bedrock is uneven, so the floor is as good as the seed."""
    surface: tuple[int, ...]
    """For some columns, a checksum of the top block and its height; 0 over the void."""


class Mark(NamedTuple):
    """A block that we placed, or air where we dug."""

    block: str
    at: int


class Visit(NamedTuple):
    """The last that one bot saw of one dimension, at one address."""

    address: str
    bot: str
    dimension: str
    hashed_seed: int
    position: Vec3
    spawn: BlockPos | None
    at: int


@attrs.define
class Known:
    key: str
    randomises: bool = False
    """It has shown several hashed seeds for one dimension."""
    maybe: dict[str, str] = attrs.Factory(dict)
    """The worlds that it may be, each with why we doubt that."""
    names: set[str] = attrs.Factory(set)
    """The keys and addresses whose rows and jobs it has taken over."""
    visits: list[Visit] = attrs.Factory(list)
    """Oldest first."""


@attrs.define
class Traces:
    """What is kept of one world around one spot."""

    prints: dict[Chunk, Fingerprint] = attrs.Factory(dict)
    marks: dict[BlockPos, Mark] = attrs.Factory(dict)


def known(db: Connection) -> dict[str, Known]:
    worlds = {
        key: Known(key, bool(randomises), json.loads(maybe))
        for key, randomises, maybe in db.execute("SELECT * FROM worlds")
    }
    for name, key in db.execute("SELECT * FROM former_keys WHERE server IS NOT NULL"):
        if key in worlds:
            worlds[key].names.add(name)
    for key, *where, seed, position, spawn, at in db.execute("SELECT * FROM visits ORDER BY rowid"):
        if key in worlds:
            address, bot, dimension = where
            spot, cell = Vec3(*json.loads(position)), spawn and BlockPos(*json.loads(spawn))
            worlds[key].visits.append(Visit(address, bot, dimension, seed, spot, cell, at))
    return worlds


def unadopted(db: Connection) -> list[str]:
    """The addresses under which an earlier release kept something."""
    return [name for [name] in db.execute("SELECT name FROM former_keys WHERE server IS NULL")]


def traces(db: Connection, dimension: str, centre: Chunk, radius: int) -> dict[str, Traces]:
    """By key, within `radius` chunks. Under an address, its places stand in for marks."""
    (x, z), found = centre, defaultdict[str, Traces](Traces)
    chunks = x - radius, x + radius, z - radius, z + radius
    cells = 16 * chunks[0], 16 * chunks[1] + 15, 16 * chunks[2], 16 * chunks[3] + 15
    query = f"SELECT server, x, z, floor, patterned, surface FROM prints WHERE {_NEAR}"
    for key, x, z, floor, patterned, surface in db.execute(query, (dimension, *chunks)):
        found[key].prints[x, z] = Fingerprint(floor, bool(patterned), tuple(json.loads(surface)))
    for source in (
        "at FROM marks WHERE",
        "seen_at FROM places WHERE block IS NOT NULL AND "
        "server IN (SELECT name FROM former_keys WHERE server IS NULL) AND",
    ):
        query = f"SELECT server, x, y, z, block, {source} {_NEAR}"
        for key, x, y, z, block, at in db.execute(query, (dimension, *cells)):
            found[key].marks[BlockPos(x, y, z)] = Mark(block, at)
    return found


def marks_in(db: Connection, realm: Realm) -> dict[BlockPos, Mark]:
    query = "SELECT x, y, z, block, at FROM marks WHERE server = ? AND dimension = ?"
    return {BlockPos(x, y, z): Mark(*mark) for x, y, z, *mark in db.execute(query, realm)}


def save(db: Connection, key: str, randomises: bool, maybe: Mapping[str, str]) -> None:
    db.execute("REPLACE INTO worlds VALUES (?, ?, ?)", (key, randomises, json.dumps(maybe)))


def record(
    db: Connection,
    key: str,
    visit: Visit,
    prints: Mapping[Chunk, Fingerprint],
    marks: Mapping[BlockPos, str | None],
) -> None:
    """A mark of None is removed."""
    address, bot, dimension, seed, position, spawn, at = visit
    spots = json.dumps(position), spawn and json.dumps(spawn)
    row = key, address, bot, dimension, seed, *spots, at
    db.execute("REPLACE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    for chunk, (floor, patterned, surface) in prints.items():
        values = key, dimension, *chunk, floor, patterned, json.dumps(surface), at
        db.execute("REPLACE INTO prints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
    for cell, block in marks.items():
        if block:
            mark = key, dimension, *cell, block, at
            db.execute("REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", mark)
        else:
            where = "(server, dimension, x, y, z) = (?, ?, ?, ?, ?)"
            db.execute(f"DELETE FROM marks WHERE {where}", (key, dimension, *cell))


def take_over(db: Connection, key: str, names: Iterable[str]) -> None:
    """Make what is kept under `names` this world's. History keeps its keys."""
    for name in names:
        db.execute("UPDATE former_keys SET server = ? WHERE server = ?", (key, name))
        db.execute("REPLACE INTO former_keys VALUES (?, ?)", (name, key))
        db.execute("DELETE FROM worlds WHERE server = ?", (name,))
        _make_way(db, name, key)
        _make_way(db, key, name)
        for table in _KEYED:
            db.execute(f"UPDATE OR IGNORE {table} SET server = ? WHERE server = ?", (key, name))
            db.execute(f"DELETE FROM {table} WHERE server = ?", (name,))


def _make_way(db: Connection, older: str, newer: str) -> None:
    """Where both have a place, the newer holds. A spot that loses its name gets another."""
    clashes = """server = ? AND EXISTS (SELECT 1 FROM places n WHERE n.server = ?
        AND (n.dimension, n.kind, n.key) = (places.dimension, places.kind, places.key) AND {})"""
    moved = "n.seen_at >= places.seen_at AND (n.x, n.y, n.z) != (places.x, places.y, places.z)"
    spot = "' at ' || x || ',' || y || ',' || z"
    rename = f"UPDATE OR REPLACE places SET key = key || {spot}, name = name || {spot}"
    db.execute(f"{rename} WHERE kind = 'spot' AND {clashes.format(moved)}", (older, newer))
    knows_more = (
        "(n.contents IS NOT NULL, n.seen_at) > (places.contents IS NOT NULL, places.seen_at)"
    )
    db.execute(f"DELETE FROM places WHERE {clashes.format(knows_more)}", (older, newer))


def with_spot(db: Connection, keys: Collection[str], folded_name: str) -> bool:
    query = "SELECT 1 FROM places WHERE server = ? AND kind = 'spot' AND key = ?"
    return any(db.execute(query, (key, folded_name)).fetchone() for key in keys)


def prune(db: Connection) -> None:
    for table, most in (("prints", MOST_PRINTS), ("marks", MOST_MARKS)):
        oldest = f"SELECT rowid FROM {table} ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM {table} WHERE rowid IN ({oldest})", (most,))
