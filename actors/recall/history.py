"""The table of chat and notable events. Each function runs inside a transaction."""

import json
from collections.abc import Collection, Iterable
from sqlite3 import Connection

import attrs

from actors.events import Circumstances, Event, EventKind
from actors.game import BlockPos

MOST_CHAT, MOST_OTHER = 20_000, 5000
"""Over all servers. They count apart, so that a talkative server cannot push out chat."""
_CLAIMING = ":"
"""In the column for the channel, a claimed one follows this."""
_FIELDS = "at, kind, text, who, channel, own, topic, owner, addressed, scene"


@attrs.frozen
class Recollection:
    events: list[Event]
    """The newest that match, oldest first. `seq` is no cursor into the event log."""
    total: int


def add(db: Connection, heard: Iterable[tuple[str, Event]]) -> None:
    """Each event comes with its server."""
    rows = (
        (
            *(server, event.at, event.kind.value, event.text, event.who, _channels(event)),
            *(event.own, event.topic, event.owner, event.addressed),
            event.scene and json.dumps(attrs.astuple(event.scene)),
        )
        for server, event in heard
    )
    db.executemany(f"INSERT INTO history (server, {_FIELDS}) VALUES (?{', ?' * 10})", rows)


def search(
    db: Connection,
    servers: Collection[str] | None,
    kinds: Collection[EventKind],
    words: str | None,
    who: str | None,
    limit: int,
) -> Recollection:
    tests = {
        "server IN (SELECT value FROM json_each(?))": servers and json.dumps([*servers]),
        "instr(folded(text), ?)": words and words.casefold(),
        "folded(who) = ?": who and who.casefold(),
    }
    clauses = [f"kind IN ({', '.join('?' * len(kinds))})", *(key for key in tests if tests[key])]
    values = [*(kind.value for kind in kinds), *filter(None, tests.values())]
    source = f"FROM history WHERE {' AND '.join(clauses)}"
    [total] = db.execute(f"SELECT count(*) {source}", values).fetchone()
    rows = db.execute(f"SELECT id, {_FIELDS} {source} ORDER BY id DESC LIMIT ?", (*values, limit))
    events = [
        Event(
            seq,
            at,
            EventKind(kind),
            text,
            name,
            channel and channel.partition(_CLAIMING)[0],
            own > 0,
            topic,
            owner > 0,
            to_us > 0,
            _scene(scene),
            claimed_channel=(channel or "").partition(_CLAIMING)[2] or None,
        )
        for seq, at, kind, text, name, channel, own, topic, owner, to_us, scene in rows
    ]
    return Recollection(events[::-1], total)


def prune(db: Connection) -> None:
    for where, most in (("kind = 'chat'", MOST_CHAT), ("kind != 'chat'", MOST_OTHER)):
        first_to_go = f"SELECT id FROM history WHERE {where} ORDER BY id DESC LIMIT 1 OFFSET ?"
        db.execute(f"DELETE FROM history WHERE {where} AND id <= ({first_to_go})", (most,))


def _channels(event: Event) -> str | None:
    return _CLAIMING.join(filter(None, (event.channel, event.claimed_channel))) or None


def _scene(stored: str | None) -> Circumstances | None:
    if stored is None:
        return None
    position, *rest = json.loads(stored)
    return Circumstances(BlockPos(*position), *rest)
