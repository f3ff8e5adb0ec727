"""The record of what was built and changed stays bounded, and follows its world."""

from contextlib import closing

from actors import BlockPos
from actors.recall import works, worlds
from actors.recall.database import Database
from actors.recall.places import Realm
from actors.world.journal import Work

REALM = Realm("server", "overworld")


def dig(db, key, cells, realm=REALM):
    for x in range(cells):
        works.note(db, realm, "Tester", Work(key, key), BlockPos(x, 0, 0), "stone", "air")


def kept(db, server="server"):
    [rows] = db.execute("SELECT count(*) FROM changes").fetchone()
    return [(each.key, each.size) for each in works.listed(db, server, "Tester")], rows


def test_the_oldest_are_forgotten_and_builds_last(monkeypatch):
    for name, most in (("MOST_CHANGES", 5), ("MOST_OTHERS", 2), ("MOST_ROWS", 9)):
        monkeypatch.setattr(works, name, most)

    def fill(db):
        hut = works.Remembered("build hut", "overworld", "hut.txt", "hut", BlockPos(0, 0, 0), b"1")
        works.lay(db, REALM, "Tester", hut, {BlockPos(0, 0, 0): works.Change("dirt")})
        for key in "abc":
            dig(db, key, 2)
        works.prune(db)
        assert kept(db) == ([("c", 2), ("b", 2), ("build hut", 1)], 5)
        dig(db, "d", 8)
        dig(db, "e", 4)
        assert kept(db)[0][:2] == [("e", 4), ("d", 5)]
        works.prune(db)
        assert kept(db) == ([("e", 4), ("c", 2), ("build hut", 1)], 7)

    with closing(Database(None)) as base:
        base.write(fill)


def test_two_worlds_that_turn_out_to_be_one_keep_the_work_of_both():
    def unite(db):
        dig(db, "a", 1)
        dig(db, "b", 2, REALM._replace(server="other"))
        assert kept(db)[0] == [("a", 1)]
        worlds.take_over(db, "server", ["other"])
        assert kept(db) == ([("b", 2), ("a", 1)], 3)

    with closing(Database(None)) as base:
        base.write(unite)
