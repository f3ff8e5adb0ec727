"""The table of which block each state of a mod's has shown itself to be."""

from collections import defaultdict
from collections.abc import Mapping
from sqlite3 import Connection


def in_world(db: Connection, server: str) -> dict[str, Mapping[int, str]]:
    """By the digest of the registry that they were learnt with."""
    learnt = defaultdict[str, dict[int, str]](dict)
    query = "SELECT registry, state, block FROM modded_states WHERE server = ?"
    for registry, state, block in db.execute(query, (server,)):
        learnt[registry][state] = block
    return dict(learnt)


def replace(db: Connection, server: str, registry: str, names: Mapping[int, str]) -> None:
    db.execute("DELETE FROM modded_states WHERE server = ?", (server,))
    rows = [(server, registry, state, block) for state, block in names.items()]
    db.executemany("INSERT INTO modded_states VALUES (?, ?, ?, ?)", rows)
