"""The table of places. Each function runs inside a transaction of the `Database`."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

import attrs

from actors.game import BlockPos
from actors.recall import seen
from actors.recall.landmarks import Chunk, Landmark, PlaceKind, landmark_at, vein_of
from actors.runtime import BodyError, Reason

MOST_ORES, MOST_UNUSED, MOST_DEATHS, MOST_SPOTS = 100_000, 20_000, 20, 1000
"""Ores and unused blocks count over all servers; deaths and spots, in each dimension."""
MOST_LISTED = 1000
_REFRESH_MS = 60_000
_HERE = "server = ? AND dimension = ?"
_ONE = f"{_HERE} AND kind = ? AND key = ?"
_INTO = "INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_OURS = """(SELECT 1 FROM claims c WHERE maker != 'other' AND (c.server, c.dimension, c.x, c.y, c.z)
    = (places.server, places.dimension, places.x, places.y, places.z))"""


class Realm(NamedTuple):
    server: str
    dimension: str


@attrs.frozen
class Place:
    kind: PlaceKind
    position: BlockPos
    block: str | None = None
    """None for a death or a named spot."""
    name: str | None = None
    contents: Mapping[str, int] | None = None
    """As we last saw them. None if we have never looked inside."""
    ours: bool = False
    """We placed it."""
    seen_at: int = 0
    """Milliseconds since the epoch. With `contents`, when those were seen."""
    stored: Mapping[str, int] = attrs.Factory(dict)
    """Of the `contents`, what we put there."""
    shared: bool = False
    """The user has shared it with us."""
    doubted: bool = False
    """An earlier release called it ours, which may only mean that we put something in it."""


@attrs.frozen
class Wanted:
    """None matches any."""

    kind: PlaceKind | None = None
    blocks: Collection[str] | None = None
    holding: str | None = None
    where: Callable[[BlockPos], bool] | None = None
    name: str | None = None
    opened: bool = False
    """Only what we have looked into."""
    only_seen: bool = False
    """Leave out the ores and chests that were noted through rock."""


def folded(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def nearest(
    db: Connection, realm: Realm, here: BlockPos, wanted: Wanted, limit: int
) -> list[Place]:
    where, values = _matching(db, realm, wanted)
    rows = db.execute(
        f"SELECT kind, x, y, z, block, name, contents, doubted, seen_at FROM places WHERE {where} "
        "ORDER BY (x - ?) * (x - ?) + (y - ?) * (y - ?) + (z - ?) * (z - ?), key LIMIT ?",
        (*values, here.x, here.x, here.y, here.y, here.z, here.z, limit),
    )
    return [
        Place(
            *(PlaceKind(kind), BlockPos(x, y, z), block, name, held and json.loads(held)),
            seen_at=at,
            doubted=doubted > 0,
        )
        for kind, x, y, z, block, name, held, doubted, at in rows
    ]


def count(db: Connection, realm: Realm, wanted: Wanted) -> int:
    where, values = _matching(db, realm, wanted)
    return int(db.execute(f"SELECT count(*) FROM places WHERE {where}", values).fetchone()[0])


def has_own(db: Connection, realm: Realm, kind: PlaceKind) -> bool:
    query = f"SELECT 1 FROM places WHERE {_HERE} AND kind = ? AND EXISTS {_OURS} LIMIT 1"
    return db.execute(query, (*realm, kind)).fetchone() is not None


def spot_names(db: Connection, server: str) -> list[tuple[str, str]]:
    """Each name, with its dimension."""
    query = "SELECT name, dimension FROM places WHERE server = ? AND kind = ? ORDER BY seen_at DESC"
    return db.execute(query, (server, PlaceKind.SPOT)).fetchall()


def add_spot(db: Connection, realm: Realm, spot: Place) -> None:
    db.execute(f"REPLACE {_INTO}", _row(realm, spot))
    if count(db, realm, Wanted(PlaceKind.SPOT)) > MOST_SPOTS:
        raise BodyError(
            f"this dimension has {MOST_SPOTS} named spots already",
            reason=Reason.FULL,
            hint="forget one first",
        )


def remove(db: Connection, realm: Realm, target: str | BlockPos) -> int:
    """The spot of that name, or whatever is at that position. Returns how many went."""
    if isinstance(target, str):
        where, values = _matching(db, realm, Wanted(PlaceKind.SPOT, name=target))
    else:
        where, values = f"{_HERE} AND x = ? AND y = ? AND z = ?", [*realm, *target]
    return db.execute(f"DELETE FROM places WHERE {where}", values).rowcount


def add_death(db: Connection, realm: Realm, position: BlockPos, at: int) -> None:
    db.execute(f"REPLACE {_INTO}", _row(realm, Place(PlaceKind.DEATH, position, seen_at=at)))
    _keep_newest(db, f"{_HERE} AND kind = ?", (*realm, PlaceKind.DEATH), MOST_DEATHS)


def last_death(db: Connection, server: str) -> tuple[str, int] | None:
    """Its dimension and time."""
    query = "SELECT dimension, seen_at FROM places WHERE server = ? AND kind = ?"
    row = db.execute(f"{query} ORDER BY seen_at DESC", (server, PlaceKind.DEATH)).fetchone()
    return (row[0], row[1]) if row else None


def add_used(
    db: Connection,
    realm: Realm,
    landmark: Landmark,
    contents: Mapping[str, int] | None,
    at: int,
) -> None:
    """A block that we placed or looked into. A double chest is kept once, by this half."""
    doubted = False
    for half in filter(None, (landmark.position, landmark.twin)):
        identity = *realm, landmark.kind, _key(half)
        query = f"SELECT doubted, contents FROM places WHERE {_ONE} AND block = ?"
        if before := db.execute(query, (*identity, landmark.block)).fetchone():
            doubted = doubted or before[0]
            if contents is None and before[1] and half == landmark.twin:
                contents = json.loads(before[1])
            db.execute(f"DELETE FROM places WHERE {_ONE}", identity)
    place = Place(landmark.kind, landmark.position, landmark.block, None, contents, seen_at=at)
    db.execute(f"REPLACE {_INTO}", _row(realm, attrs.evolve(place, doubted=doubted)))


def update_chunk(
    db: Connection, realm: Realm, chunk: Chunk, found: Sequence[Landmark], at: int
) -> int:
    """Forget what is gone and add what is new. Returns how many were added."""
    in_chunk, where = (_chunk_key(chunk.x, chunk.z), *realm), f"chunk = ? AND {_HERE}"
    # Left to itself, SQLite would go through the whole dimension.
    table = "places INDEXED BY places_by_chunk"
    query = f"SELECT kind, x, y, z, block FROM {table} WHERE {where}"
    sighted, new = _still_seen(db, realm, chunk), []
    veins, seen_veins = set[object](), set[object]()
    for kind, x, y, z, block in db.execute(query, in_chunk).fetchall():
        position = BlockPos(x, y, z)
        if chunk.block_at(position) == block:
            (seen_veins if position in sighted else veins).add(vein_of(block, position))
        else:
            db.execute(f"DELETE FROM places WHERE {_ONE}", (*realm, kind, _key(position)))
    db.execute(
        f"UPDATE {table} SET seen_at = ? WHERE {where} AND contents IS NULL AND seen_at < ?",
        (at, *in_chunk, at - _REFRESH_MS),
    )
    halves = set()
    for each in (*sighted.values(), *found):
        if each.kind is PlaceKind.ORE:
            vein = vein_of(each.block, each.position)
            if vein in seen_veins or (vein in veins and each.position not in sighted):
                continue
            seen_veins.add(vein)
        if each.twin and (each.twin in halves or _has(db, realm, each.kind, each.twin)):
            continue
        halves.add(each.position)
        new.append(_row(realm, Place(each.kind, each.position, each.block, seen_at=at)))
    return db.executemany(f"INSERT OR IGNORE {_INTO}", new).rowcount if new else 0


def _still_seen(db: Connection, realm: Realm, chunk: Chunk) -> dict[BlockPos, Landmark]:
    """The places among what we have seen in the chunk. What is gone is forgotten."""
    blocks = seen.in_chunk(db, realm, chunk.x, chunk.z)
    gone = {cell for cell, block in blocks.items() if chunk.block_at(cell) != block}
    seen.remove(db, realm, gone)
    found = (landmark_at(chunk.blocks, at, chunk.state_at(at)) for at in blocks if at not in gone)
    # A portal counts by its corner alone, seen or not.
    return {each.position: each for each in found if each and each.kind is not PlaceKind.PORTAL}


def prune(db: Connection) -> None:
    """Drop what was seen longest ago. What is ours, or has been opened, stays."""
    _keep_newest(db, "kind = ?", (PlaceKind.ORE,), MOST_ORES)
    unused = "kind != ? AND block IS NOT NULL AND contents IS NULL AND NOT EXISTS " + _OURS
    _keep_newest(db, unused, (PlaceKind.ORE,), MOST_UNUSED)


def _keep_newest(db: Connection, where: str, values: Sequence[object], most: int) -> None:
    [rows] = db.execute(f"SELECT count(*) FROM places WHERE {where}", values).fetchone()
    if rows > most:
        identity = "server, dimension, kind, key"
        oldest = f"SELECT {identity} FROM places WHERE {where} ORDER BY seen_at LIMIT ?"
        db.execute(f"DELETE FROM places WHERE ({identity}) IN ({oldest})", (*values, rows - most))


def _has(db: Connection, realm: Realm, kind: PlaceKind, position: BlockPos) -> bool:
    query = f"SELECT 1 FROM places WHERE {_ONE}"
    return bool(db.execute(query, (*realm, kind, _key(position))).fetchone())


def _matching(db: Connection, realm: Realm, wanted: Wanted) -> tuple[str, list[Any]]:
    tests = {
        "kind = ?": wanted.kind,
        "key = ?": wanted.name and folded(wanted.name),
        "instr(contents, ?)": wanted.holding and json.dumps(wanted.holding),
    }
    clauses = [_HERE, *(clause for clause, value in tests.items() if value is not None)]
    values = [*realm, *(value for value in tests.values() if value is not None)]
    if wanted.opened:
        clauses.append("contents IS NOT NULL")
    if wanted.only_seen:
        clauses.append(seen.PLACE_IS_SEEN)
    if test := wanted.where:
        db.create_function("is_wanted", 3, lambda *cell: test(BlockPos(*cell)))
        clauses.append("is_wanted(x, y, z)")
    if wanted.blocks is not None:
        clauses.append(f"block IN ({', '.join('?' * len(wanted.blocks))})")
        values += wanted.blocks
    return " AND ".join(clauses), values


def _row(realm: Realm, place: Place) -> tuple[object, ...]:
    return (
        *realm,
        place.kind.value,
        folded(place.name) if place.name else _key(place.position),
        *place.position,
        _chunk_key(*place.position.chunk) if place.block else None,
        place.block,
        place.name,
        None if place.contents is None else json.dumps(place.contents),
        place.doubted,
        place.seen_at,
    )


def _key(position: BlockPos) -> str:
    return f"{position.x},{position.y},{position.z}"


def _chunk_key(x: int, z: int) -> int:
    return x << 32 | z & 0xFFFFFFFF
