"""`first/` holds what the first release stored in one game, with each database as SQL.

Its code wrote them. Only the paths were changed, and every secret is made up.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from actors import AccountStore, Stack
from actors.connection.accounts.state import AccountFiles
from actors.connection.accounts.vault import LIVE
from actors.knowledge.guides import Guides
from gateway.instances.manager import Instances
from tests.gateway.table import FEET, GROUND, HOST, at
from tests.jobs.working import achieve, follow, ledger_path, stored

TOOL = "mc_kit_memory"
DONE, PLANNED, BLOCKED, RUNNING = (
    f"t-20261231-{end}" for end in ("020412-01", "020413-02", "020413-03", "020415-04")
)
CHESTS = {3: {}, 5: {"iron_ingot": 12}, 7: {"diamond": 20, "gravel": 10}}
"""By z. The bot placed the first two, and put the iron and the gravel in."""


@pytest.fixture(autouse=True)
def state(tmp_path):
    shutil.copytree(Path(__file__).with_name("first"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "memory").rename(tmp_path / ".mcp-mc-agent")
    for dump in tmp_path.rglob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".db"))) as db:
            db.executescript(dump.read_text(encoding="utf-8"))
        dump.unlink()
    ledger = stored(tmp_path)
    ledger["tasks"][-1]["params"]["path"] = str(tmp_path / "hut.txt")
    ledger_path(tmp_path).write_text(json.dumps(ledger), encoding="utf-8")
    return tmp_path


async def rejoin(table):
    """The world as that game left it, with six blocks of the hut standing."""
    server, items = table.server, table.server.game.items
    for z, contents in CHESTS.items():
        server.set_block((3, FEET, z), "chest")
        server.set_contents((3, FEET, z), [Stack(items.named(n), c) for n, c in contents.items()])
    server.set_block((3, FEET, 1), "crafting_table")
    server.set_block((-3, FEET, 6), "furnace")
    server.set_block((-6, GROUND, 2), "coal_ore")
    for x, z in ((6, -4), (6, -3), (6, -2), (7, -4), (8, -4), (8, -2)):
        server.set_block((x, FEET, z), "oak_planks")
    await table.ok("mc_connect", host=HOST)


async def test_settings_notes_and_jobs_are_all_there(opened, autojump_clock):
    async with opened(join=False) as table:
        assert "notes" not in await table.ok("mc_diag")
        config = await table.ok("mc_admin_config", action="get", path="walkDigCost")
        assert config["value"] == 7
        areas = await table.ok("mc_admin_config", action="get", path="protectedAreas")
        assert areas["value"] == ["overworld 100,0,100,110,90,110"]
        auto = (await table.ok("mc_auto"))["config"]
        assert (auto["pickup"], auto["standing"]) == (False, "Keep the farm tidy")
        for words in ("Walkable by the birches.", "Größe: build a bigger barn"):
            [hit] = (await table.ok(TOOL, action="search", query=words))["hits"]
            assert words in hit["text"]
        assert "the ford is by the birches" in (await table.ok(TOOL, action="chat"))["text"]
        assert "died at 0,64,0" in (await table.ok(TOOL, action="events"))["text"]
        jobs = (await table.ok("mc_task", all=True))["tasks"]
        assert [job["taskId"] for job in jobs] == [RUNNING, BLOCKED, PLANNED, DONE]
        assert [job["status"] for job in jobs[1:]] == ["blocked", "waiting", "done"]
        assert "after the hut" in (await table.ok("mc_task", action="get", taskId=PLANNED)).block


async def test_the_running_job_resumes_and_the_plan_runs(opened, autojump_clock):
    async with opened(join=False) as table:
        await rejoin(table)
        await table.give(oak_planks=8, oak_slab=9, dirt=8)
        job = await follow(table, await table.ok("mc_task", action="get", taskId=RUNNING))
        assert (job["status"], job["outcome"]) == ("done", "confirmed")
        assert (table.block(8, FEET + 1, -3), table.block(7, FEET + 2, -3)) == (
            "oak_planks",
            "oak_slab",
        )
        [hut] = (await table.ok("mc_goal", action="builds"))["builds"]
        dry = await table.ok("mc_goal", action="undo", name=hut["name"], dryRun=True)
        assert dry["steps"] == ["take down 17 blocks, for 9 oak_slab, 8 oak_planks"]
        await table.ok("mc_task", action="run", taskId=PLANNED)
        assert table.heard() == ["off I go"]
        await table.fails("mc_task", "unreachable", action="get", taskId=BLOCKED)


async def test_places_are_whole_and_an_opened_chest_is_ours_only_once_shared(
    opened, autojump_clock
):
    async with opened(join=False) as table:
        await table.ok("mc_task", action="cancel", taskId=RUNNING)
        await rejoin(table)
        listed = await table.ok(TOOL, action="places")
        places = {
            (row.get("name") or row["kind"], row["z"]): (row.get("contents"), "ours" in row)
            for row in listed["places"]
        }
        assert places == {
            ("Home", 0): (None, False),
            ("河边", -12): (None, False),
            ("death", 0): (None, False),
            ("furnace", 6): (None, False),
            ("crafting_table", 1): (None, True),
            ("chest", 3): (None, True),
            ("chest", 5): (CHESTS[5], False),
            ("chest", 7): (CHESTS[7], False),
        }
        assert listed["text"].count("once taken for ours") == 2
        assert (await table.ok(TOOL, action="places", query="coal_ore"))["total"] == 1
        await table.ok(TOOL, action="share", **at(3, FEET, 5))
        await achieve(table, "obtain", item="iron_ingot", count=4)
        await table.call("mc_goal", action="obtain", item="diamond", waitSec=8)
        assert table.server.contents((3, FEET, 7))[0].count == 20


async def test_accounts_keep_their_secrets(state):
    listing = await AccountStore(state).list()
    assert not listing.problems
    assert [(each.name, each.has_credential) for each in listing.accounts][2:] == [
        ("Steve", True),
        ("Sunny", True),
    ]
    files = AccountFiles(state, None)
    assert (await files.find("Alex")).type == "offline"
    assert files.credentials.load(await files.find("Steve")).password == "fake-password"
    assert files.caches.load(await files.find("Sunny"), LIVE).refresh == "fake-refresh-token"


def test_guides_and_instances_open(state):
    [hit] = Guides(state).search("explodes").hits
    assert (hit.file, hit.text) == ("guides/beds.md", "A bed explodes in the Nether.")
    status = Instances(state).status("practice")
    assert (status.manifest.port, status.manifest.seed) == (26871, 7)
    assert status.state in ("stale", "foreign")
