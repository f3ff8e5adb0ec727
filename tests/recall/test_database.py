import sqlite3
from contextlib import closing

import pytest

from actors import BlockPos, BodyError, Event, EventKind
from actors.game import Face
from actors.recall import claims, database, history, places, portals, schema
from actors.recall.database import Database
from actors.recall.landmarks import Landmark, PlaceKind
from actors.recall.places import Place, Realm, Wanted
from actors.world.portals import Portal
from tests.support.playing import playing, virtual

REALM = Realm("server", "overworld")


def add_spots(base, names):
    spots = [Place(PlaceKind.SPOT, BlockPos(0, 0, 0), name=name) for name in names]
    base.write(lambda db: [places.add_spot(db, REALM, spot) for spot in spots])


def names_in(base):
    return {name for name, _ in base.read(lambda db: places.spot_names(db, REALM.server))}


def note_death(base):
    base.note(lambda db: places.add_death(db, REALM, BlockPos(9, 9, 9), 0))


def kinds_in(base):
    found = base.read(lambda db: places.nearest(db, REALM, BlockPos(0, 0, 0), Wanted(), 9))
    return [place.kind for place in found]


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def scramble_the_tables(path):
    with closing(Database(path.parent)) as base:
        add_spots(base, ["old"])
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xa5" * (len(data) - 4096))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b"my shopping list\n" * 100),
        lambda path: run_sql(path, "CREATE TABLE photos (name)"),
        scramble_the_tables,
    ],
)
def test_a_broken_database_is_reported_and_kept_aside(tmp_path, spoil):
    spoil(tmp_path / "memory.db")
    before = (tmp_path / "memory.db").read_bytes()
    with closing(Database(tmp_path)) as base:
        add_spots(base, ["new"])
    [aside], [problem] = tmp_path.glob("memory.broken-*.db"), base.problems
    assert aside.read_bytes() == before and aside.name in problem
    with closing(Database(tmp_path)) as base:
        assert (names_in(base), base.problems) == ({"new"}, [])


@pytest.mark.parametrize("version", range(1, len(schema.STEPS)))
def test_an_older_database_keeps_its_rows_and_gains_portals(tmp_path, version):
    first, *later = schema.STEPS[:version]
    spot = """INSERT INTO places (server, dimension, kind, key, x, y, z, name, ours, seen_at)
        VALUES ('server', 'overworld', 'spot', 'old', 0, 0, 0, 'old', 0, 0);"""
    run_sql(tmp_path / "memory.db", f"{first}{spot}{''.join(later)}PRAGMA user_version = {version}")
    kept = [
        Portal("the_nether", BlockPos(1, 2, 3), far=BlockPos(0, -4, 24)),
        Portal("overworld", BlockPos(0, -4, 24), ours=True, front=Face.NORTH),
    ]
    with closing(Database(tmp_path)) as base:
        base.write(lambda db: [portals.save(db, REALM.server, each, True) for each in kept])
    with closing(Database(tmp_path)) as base:
        assert (names_in(base), base.problems) == ({"old"}, [])
        assert [*base.read(lambda db: portals.used_in(db, REALM.server)).values()] == kept


def test_a_newer_database_is_left_alone(tmp_path):
    run_sql(tmp_path / "memory.db", "CREATE TABLE later (x); PRAGMA user_version = 99")
    before = (tmp_path / "memory.db").read_bytes()
    with closing(Database(tmp_path)) as base:
        with pytest.raises(BodyError, match=r"not saved: .* newer than ours"):
            add_spots(base, ["new"])
        note_death(base)
        assert kinds_in(base) == ["death"] and "newer than ours" in base.problems[0]
    assert (tmp_path / "memory.db").read_bytes() == before


def test_without_a_folder_to_write_in_we_remember_for_now(tmp_path):
    (tmp_path / "file").touch()
    with closing(Database(tmp_path / "file" / "memory")) as base:
        with pytest.raises(BodyError, match="not saved: cannot write"):
            add_spots(base, ["new"])
        note_death(base)
        assert kinds_in(base) == ["death"] and "only until we exit" in base.problems[0]


@virtual
async def test_what_cannot_be_saved_yet_is_saved_later(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    async with playing(settings={"memory_dir": tmp_path}) as game:
        recall = game.bot.recall
        assert await recall.places() == []
        with closing(sqlite3.connect(tmp_path / "memory.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            game.server.say("Alex", "hello")
            await game.put((1, 64, 1), "furnace")
            await game.settle(3)
            assert "another process holds" in recall.problems[0]
        assert await recall.locate("furnace") == (1, 64, 1)
        assert (await recall.history("hello")).total == 1 and not recall.problems


def test_the_oldest_go_first_and_what_is_ours_stays(monkeypatch):
    for module, name in (
        (places, "ORES"),
        (places, "UNUSED"),
        (history, "CHAT"),
        (history, "OTHER"),
    ):
        monkeypatch.setattr(module, f"MOST_{name}", 2)

    def fill(db):
        placed = claims.ClaimRow("chest", "us", None), None
        claims.save(db, REALM, "Bot", BlockPos(0, 0, 0), placed, 0)
        for at in range(30):
            for kind in (PlaceKind.ORE, PlaceKind.CHEST):
                landmark = Landmark(kind, BlockPos(at, 0, 0), kind)
                places.add_used(db, REALM, landmark, None, at)
            places.add_death(db, REALM, BlockPos(at, 0, 0), at)
            kind = EventKind.CHAT if at < 5 else EventKind.SYSTEM
            history.add(db, [("server", Event(0, at, kind, str(at)))])
        places.prune(db)
        history.prune(db)
        kept = places.nearest(db, REALM, BlockPos(0, 0, 0), Wanted(), 99)
        return kept, history.search(db, None, list(EventKind), None, None, 99).events

    with closing(Database(None)) as base:
        kept, events = base.write(fill)
    ages = {kind: [each.seen_at for each in kept if each.kind == kind] for kind in PlaceKind}
    assert (ages["ore"], ages["chest"], ages["death"]) == ([28, 29], [0, 28, 29], [*range(10, 30)])
    assert [event.at for event in events] == [3, 4, 28, 29]


def test_a_named_spot_is_never_dropped_for_another(monkeypatch):
    monkeypatch.setattr(places, "MOST_SPOTS", 2)
    with closing(Database(None)) as base:
        add_spots(base, ["a", "b", "B"])
        with pytest.raises(BodyError, match="2 named spots already"):
            add_spots(base, ["c"])
        assert names_in(base) == {"a", "B"}
