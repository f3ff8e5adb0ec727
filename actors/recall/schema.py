"""The tables of memory.db, as the steps that lead from each version to the next."""

import sqlite3

STEPS = (
    """
    CREATE TABLE places (
        server TEXT NOT NULL, dimension TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL, chunk INTEGER,
        block TEXT, name TEXT, contents TEXT, ours INTEGER NOT NULL, seen_at INTEGER NOT NULL,
        PRIMARY KEY (server, dimension, kind, key)
    ) WITHOUT ROWID;
    CREATE INDEX places_by_chunk ON places (chunk, server, dimension);
    CREATE TABLE history (
        id INTEGER PRIMARY KEY, server TEXT NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL,
        text TEXT NOT NULL, who TEXT, channel TEXT, own INTEGER NOT NULL, topic TEXT,
        owner INTEGER NOT NULL, addressed INTEGER NOT NULL, scene TEXT
    );
    """,
    # `ours` meant placed or stored in. What was never opened was placed, by a bot not named.
    """
    CREATE TABLE claims (
        server TEXT NOT NULL, dimension TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL, bot TEXT NOT NULL,
        block TEXT NOT NULL, maker TEXT NOT NULL, player TEXT, at INTEGER NOT NULL,
        PRIMARY KEY (server, dimension, x, y, z, bot)
    ) WITHOUT ROWID;
    CREATE TABLE stores (
        server TEXT NOT NULL, dimension TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL, bot TEXT NOT NULL,
        block TEXT NOT NULL, counts TEXT NOT NULL, at INTEGER NOT NULL,
        PRIMARY KEY (server, dimension, x, y, z, bot)
    ) WITHOUT ROWID;
    CREATE TABLE shares (
        server TEXT NOT NULL, dimension TEXT NOT NULL, box TEXT NOT NULL, what TEXT NOT NULL,
        PRIMARY KEY (server, dimension, box)
    ) WITHOUT ROWID;
    CREATE TABLE worlds (
        server TEXT PRIMARY KEY, randomises INTEGER NOT NULL, maybe TEXT NOT NULL
    );
    CREATE TABLE former_keys (name TEXT PRIMARY KEY, server TEXT);
    CREATE TABLE visits (
        server TEXT NOT NULL, address TEXT NOT NULL, bot TEXT NOT NULL, dimension TEXT NOT NULL,
        hashed_seed INTEGER NOT NULL, position TEXT NOT NULL, spawn TEXT, at INTEGER NOT NULL,
        PRIMARY KEY (server, address, bot, dimension)
    );
    CREATE TABLE prints (
        server TEXT NOT NULL, dimension TEXT NOT NULL, x INTEGER NOT NULL, z INTEGER NOT NULL,
        floor INTEGER NOT NULL, patterned INTEGER NOT NULL, surface TEXT NOT NULL,
        at INTEGER NOT NULL, PRIMARY KEY (server, dimension, x, z)
    );
    CREATE INDEX prints_by_place ON prints (dimension, x, z);
    CREATE TABLE marks (
        server TEXT NOT NULL, dimension TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
        block TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (server, dimension, x, y, z)
    );
    INSERT INTO former_keys SELECT server, NULL FROM places UNION SELECT server, NULL FROM history;
    INSERT OR IGNORE INTO claims
        SELECT server, dimension, x, y, z, '', block, 'us', NULL, seen_at FROM places
        WHERE ours AND contents IS NULL AND block IS NOT NULL;
    UPDATE places SET ours = 0 WHERE contents IS NULL;
    ALTER TABLE places RENAME COLUMN ours TO doubted;
    """,
    # Other ores and chests may have been noted through rock, and wait until they are seen.
    """
    CREATE TABLE seen (
        server TEXT NOT NULL, dimension TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
        block TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (server, dimension, x, z, y)
    ) WITHOUT ROWID;
    INSERT OR IGNORE INTO seen
        SELECT server, dimension, x, y, z, block, seen_at FROM places p
        WHERE kind IN ('ore', 'chest') AND (contents IS NOT NULL OR EXISTS (
            SELECT 1 FROM claims c WHERE maker != 'other' AND
            (c.server, c.dimension, c.x, c.y, c.z) = (p.server, p.dimension, p.x, p.y, p.z)
        ));
    """,
    """
    CREATE TABLE of_others (
        server TEXT NOT NULL, bot TEXT NOT NULL, counts TEXT NOT NULL, PRIMARY KEY (server, bot)
    ) WITHOUT ROWID;
    """,
    # `registry` is a digest of the server's list of blocks, by which its states are numbered.
    """
    CREATE TABLE modded_states (
        server TEXT NOT NULL, registry TEXT NOT NULL, state INTEGER NOT NULL, block TEXT NOT NULL,
        PRIMARY KEY (server, registry, state)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE vehicles (
        server TEXT NOT NULL, bot TEXT NOT NULL, kept TEXT NOT NULL, PRIMARY KEY (server, bot)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE portals (
        server TEXT NOT NULL, dimension TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
        block TEXT NOT NULL, ours INTEGER NOT NULL,
        far_x INTEGER, far_y INTEGER, far_z INTEGER, front INTEGER,
        PRIMARY KEY (server, dimension, x, y, z)
    );
    """,
    # A work is a build, or what some other job or call has changed.
    """
    CREATE TABLE works (
        id INTEGER PRIMARY KEY, server TEXT NOT NULL, dimension TEXT NOT NULL, bot TEXT NOT NULL,
        key TEXT NOT NULL, title TEXT NOT NULL, turn INTEGER NOT NULL DEFAULT 0,
        size INTEGER NOT NULL DEFAULT 0, name TEXT, x INTEGER, y INTEGER, z INTEGER,
        laid_by TEXT, surveyed INTEGER NOT NULL DEFAULT 0,
        UNIQUE (server, dimension, bot, key)
    );
    CREATE INDEX works_by_turn ON works (turn);
    CREATE TABLE blueprints (work INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE changes (
        work INTEGER NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
        before TEXT NOT NULL, after TEXT, turn INTEGER NOT NULL, due INTEGER NOT NULL,
        PRIMARY KEY (work, x, y, z)
    ) WITHOUT ROWID;
    CREATE TRIGGER work_forgotten AFTER DELETE ON works BEGIN
        DELETE FROM changes WHERE work = old.id;
        DELETE FROM blueprints WHERE work = old.id;
    END;
    """,
    """
    CREATE TABLE surfaces (
        server TEXT NOT NULL, dimension TEXT NOT NULL, x INTEGER NOT NULL, z INTEGER NOT NULL,
        surface BLOB NOT NULL, PRIMARY KEY (server, dimension, x, z)
    );
    """,
    """
    ALTER TABLE works ADD COLUMN commanded INTEGER NOT NULL DEFAULT 0;
    """,
)
"""Never change one that has been released."""
_FIRST_TABLES = frozenset({"places", "history"})


class Foreign(Exception):
    """The file is a sound database, but not one of ours."""


class Newer(Exception):
    """A later release has written it."""


def version_of(db: sqlite3.Connection) -> int:
    """0 for an empty database. Raises `Foreign` and `Newer`."""
    [version] = db.execute("PRAGMA user_version").fetchone()
    tables = {name for [name] in db.execute("SELECT name FROM sqlite_master")}
    if version > len(STEPS):
        raise Newer(f"has version {version}, which is newer than ours")
    if tables and not (version > 0 and tables >= _FIRST_TABLES):
        raise Foreign("it has other tables than ours")
    return int(version) if tables else 0


def upgrade(db: sqlite3.Connection) -> None:
    """All steps or none. The caller keeps other processes from doing the same meanwhile."""
    if steps := "".join(STEPS[version_of(db) :]):
        with db:
            db.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {len(STEPS)};")
