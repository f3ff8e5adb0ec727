"""A full or read-only disk hides nothing that is stored, and what it does not save is a failure."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from actors import AccountStore, BodyError
from actors.knowledge.guides import Guides
from actors.recall import database
from actors.recall.database import Database
from tests.gateway.table import FEET, at
from tests.jobs.working import stored
from tests.recall.test_database import add_spots, kinds_in, names_in, note_death
from tests.support.disks import full, read_only

TOOL = "mc_kit_memory"


@pytest.fixture
def folder():
    """Unlike `tmp_path`, in reach of every user."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@pytest.mark.parametrize("disk", [full, read_only])
@pytest.mark.parametrize("crashed", [False, True])
def test_memory_is_read_and_what_was_noticed_is_saved_once_it_can_be(
    disk, crashed, folder, tmp_path
):
    with closing(Database(tmp_path if crashed else folder)) as base:
        add_spots(base, ["home"])
        for name in ("memory.db", "memory.db-wal") if crashed else ():
            shutil.copy(tmp_path / name, folder)
    with closing(Database(folder)) as base:
        with disk(folder):
            assert names_in(base) == {"home"}
            with pytest.raises(BodyError, match="not saved: cannot write"):
                add_spots(base, ["lost"])
            note_death(base)
            assert kinds_in(base) == ["spot", "death"] and base.problems
        add_spots(base, ["later"])
        assert not base.problems
    with closing(Database(folder)) as base:
        assert names_in(base) == {"home", "later"} and "death" in kinds_in(base)


def test_a_disk_that_fills_while_we_play_and_is_then_cleared(folder, monkeypatch):
    with closing(Database(folder)) as base:
        add_spots(base, ["home"])
        with full():
            note_death(base)
            assert kinds_in(base) == ["spot", "death"]
        monkeypatch.setattr(database, "RETRY_SECONDS", 0)
        assert kinds_in(base) == ["spot", "death"] and not base.problems
        with closing(Database(folder)) as other:
            assert kinds_in(other) == ["spot", "death"]


@pytest.mark.parametrize("disk", [full, read_only])
def test_guides_are_searched_and_indexing_fails(disk, folder):
    (folder / "a.md").write_text("Beds explode in the Nether.")
    guides = Guides(folder)
    guides.index(folder)
    (folder / "b.md").write_text("Beds set the spawn.")
    with disk(folder):
        with pytest.raises(BodyError) as raised:
            guides.index(folder)
        assert (raised.value.reason, guides.search("beds").total) == ("unwritable-file", 1)


async def test_every_tool_that_saves_fails_on_a_full_disk_and_every_one_that_reads_works(
    opened, autojump_clock, tmp_path
):
    async with opened() as table:
        await table.ok(TOOL, action="mark", name="home")
        await table.ok(TOOL, action="record", kind="world", key="ford", text="By the birches.")
        await table.ok("mc_auto", action="set", patch={"pickup": False})
        await AccountStore(tmp_path).add_offline("Alex")
        await table.ok("mc_admin_config", action="set", path="viewDistance", value=4)
        job = (await table.ok("mc_goal", action="goto", **at(900, FEET, 0)))["taskId"]
        await table.ok("mc_task", action="plan", taskId=job, steps=[{"id": "one"}])
    before = stored(tmp_path)
    with full():
        async with opened() as table:
            await table.put((2, FEET, 0), "chest")
            for tool, arguments in (
                (TOOL, {"action": "mark", "name": "mine"}),
                (TOOL, {"action": "forget", "name": "home"}),
                (TOOL, {"action": "share", **at(2, FEET, 0)}),
                (TOOL, {"action": "record", "kind": "world", "key": "ford", "text": "Gone."}),
                ("mc_auto", {"action": "set", "patch": {"avoid": False}}),
                ("mc_admin_config", {"action": "set", "path": "viewDistance", "value": 5}),
                ("mc_task", {"action": "note", "taskId": job, "text": "by the river"}),
                ("mc_task", {"action": "step", "taskId": job, "step": "one", "status": "failed"}),
            ):
                await table.fails(tool, "unwritable-file", **arguments)
            with pytest.raises(BodyError, match="cannot write"):
                await AccountStore(tmp_path).add_offline("Sam")
            places = await table.ok(TOOL, action="places")
            assert [each.get("name") for each in places["places"]] == ["home", None]
            assert "shared" not in places
            assert "birches" in (await table.ok(TOOL, action="search", query="ford")).block
            assert (await table.ok("mc_auto"))["config"]["pickup"] is False
            assert "Alex" in (await table.ok("mc_accounts")).block
            assert job in (await table.ok("mc_task")).block
            started = await table.ok("mc_goal", action="goto", **at(0, FEET, 900))
            assert "jobs are not being saved" in started["notes"][0]
            await table.fails("mc_stop", "unwritable-file")
            assert not table.server.players
    assert stored(tmp_path) == before
