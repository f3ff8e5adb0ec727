"""Designs, capturing, and builds in parts, through MCP."""

import pytest
import trio

from actors import BlockPos
from actors.builder import parts
from actors.builder.files import read_file
from actors.builder.text import parse_text
from tests.builder.sites import assert_built
from tests.gateway.table import FEET, HOST, at, open_table, settle
from tests.gateway.tools.test_building import finished
from tests.support.chests import held

CHEST = BlockPos(-2, FEET, -2)
ANTICHEAT = {"profile": "anticheat"}


async def test_designs_are_listed_read_and_previewed_with_substitutes(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        listed = await table.ok("mc_knowledge", kind="design", query="all")
        assert listed["total"] == 12 and "size=3 (2 to 4)" in listed["text"]
        text = (await table.ok("mc_knowledge", kind="design", query="Bridge"))["text"]
        goal = {"action": "build", **at(2, FEET, 2), "dryRun": True, "image": False}
        named = await table.ok("mc_goal", **goal, design="bridge deck=oak")
        typed = await table.ok("mc_goal", **goal, blueprint=text.replace("= spruce", "= oak"))
        assert named["materials"] == typed["materials"] and named["materials"]["oak_stairs"] == 18
        swapped = await table.ok("mc_goal", **goal, design="bridge", substitute="lantern=torch")
        assert swapped["materials"]["torch"] == 8 and "torch for lantern" in swapped["text"]
        await table.fails("mc_goal", "bad-blueprint", **goal, design="bridge length=3")


async def test_a_capture_has_what_we_know_and_stays_in_the_workspace(autojump_clock, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "link.txt").symlink_to(tmp_path / "outside.txt")
    async with open_table(tmp_path, environment={"workspace": work}) as table:
        await table.fill((2, 40, 2), (4, 42, 4), "stone")
        await table.put((3, 41, 3), "diamond_ore")
        await table.put((2, FEET, 2), "oak_log")
        deep = {"action": "capture", **at(4, 41, 3), "x2": 2, "y2": 41, "z2": 3}
        assert (await table.ok("mc_goal", **deep))["text"] == "S = stone\n\nlayer 0\nSSS\nend\n"
        log = {"action": "capture", **at(2, FEET, 2), "x2": 3, "y2": FEET, "z2": 2}
        await table.ok("mc_goal", **log, file="a/log.schem", dryRun=True)
        assert not (work / "a").exists()
        assert (await table.ok("mc_goal", **log, file="a/log.schem"))["blocks"] == 1
        await table.fails("mc_goal", "not-allowed", **deep, file="a/log.schem")
        saved = read_file(table.server.game.blocks, work / "a/log.schem")
        assert list(map(str, saved.cells.values())) == ["oak_log[axis=y]", "air"]
        assert (await table.ok("mc_goal", **deep, file="a/log.schem", replace=True))["blocks"] == 3
        for name in ("../out.schem", "link.txt", ".env.txt"):
            await table.fails("mc_goal", "not-allowed", **log, file=name, replace=True)
        await table.fails("mc_goal", "bad-argument", **log, file="log.py")
        await table.fails("mc_goal", "unloaded", **log | {"x2": 300}, file="far.schem")
        assert sorted(path.name for path in work.glob("**/*.schem")) == ["log.schem"]


async def test_a_capture_has_the_signs_and_frames_that_were_built(autojump_clock, tmp_path):
    text = """set stone 0,0,0\nset item_frame[facing=east] 1,0,0 holds clock
    set oak_sign[rotation=8] 0,1,0 text "" "Inn\""""
    async with open_table(tmp_path) as table:
        await table.give(stone=1, item_frame=1, clock=1, oak_sign=1)
        corner = at(2, FEET, 2)
        await finished(table, await table.ok("mc_goal", action="build", blueprint=text, **corner))
        taken = await table.ok("mc_goal", action="capture", **corner, x2=3, y2=FEET + 1, z2=2)
        assert 'waterlogged=false] text "" "Inn"\n' in taken["text"]
        assert "= item_frame[facing=east] holds clock\n" in taken["text"]


async def stored(table, **counts):
    await table.put(CHEST, "chest")
    await table.give(**counts)
    for name in counts:
        await table.ok("mc_chest", action="put", **at(*CHEST), item=name, count=counts[name])


@pytest.mark.slow
async def test_a_build_that_we_cannot_carry_is_fetched_in_loads_across_a_rejoin(
    autojump_clock, tmp_path
):
    text = """box oak_planks 0,0,0 2,0,1\nbox air 0,1,0 2,2,1\nbox bricks 0,1,0 0,2,0
    set glass 1,2,0\nset oak_door[facing=north] 2,1,1\nset lantern[hanging=true] 1,1,0"""
    async with open_table(tmp_path, world=ANTICHEAT) as table:
        await stored(table, oak_planks=6, bricks=2, glass=1, oak_door=1, lantern=1)
        await table.give(stone_axe=31, dirt=32)
        await table.put((2, FEET, 2), "sand")
        goal = {"action": "build", "blueprint": text, **at(2, FEET, 2)}
        plan = await table.ok("mc_goal", **goal, dryRun=True, image=False)
        assert plan["possible"] and plan["steps"][0] == "fetch 11 items from our chests"
        result = await table.ok("mc_goal", **goal, waitSec=0)
        while table.block(2, FEET + 1, 2) != "bricks":  # noqa: ASYNC110
            await trio.sleep(0.1)
        await table.ok("mc_disconnect")
        await table.ok("mc_connect", host=HOST)
        result = await finished(table, result)
        assert (result["status"], result["result"]["placed"]) == ("done", 12), result
        assert "cleared" not in result["result"] and held(table.server, CHEST) == {"sand": 1}
        table.server.block_log[:] = [c for c in table.server.block_log if c.pos != CHEST]
        assert_built(table.server, parse_text(table.server.game.blocks, text), BlockPos(2, FEET, 2))


@pytest.mark.slow
async def test_a_large_build_goes_beyond_what_is_loaded_and_reports_what_it_left(
    autojump_clock, tmp_path, monkeypatch
):
    monkeypatch.setattr(parts, "_LONGEST_SIDE", 48)  # Walking further only takes longer.
    text = "box air 0,0,0 49,1,3\nrepeat 3 by 24,0,0\nset bricks 0,0,0\nend\nset pale_oak_log 1,0,0"
    async with open_table(tmp_path, world=ANTICHEAT | {"version": "1.20.1"}) as table:
        await table.put((45, FEET, 3), "bedrock")
        await table.put((3, FEET, 5), "dirt")
        goal = {"action": "build", "blueprint": text, "substitute": "auto", **at(2, FEET, 2)}
        huge = goal | {"blueprint": "box air 0,0,0 63,40,63\nbox bricks 0,0,0 63,1,63"}
        plan = await table.ok("mc_goal", **huge, dryRun=True, image=False)
        assert plan["materials"] == {"bricks": 8192} and "a part at a time" in plan["text"]
        await table.fails("mc_goal", "no-item", **goal)
        await table.give(bricks=3, oak_log=1)
        await settle()
        result = await finished(table, await table.call("mc_goal", **goal))
        assert [table.block(x, FEET, 2) for x in (2, 26, 50)] == ["bricks"] * 3
        assert (result["status"], result["reason"]) == ("blocked", "incomplete"), result
        counts = {key: result["result"][key] for key in ("placed", "cleared", "skipped", "failed")}
        assert counts == {"placed": 4, "cleared": 1, "skipped": 1, "failed": 0}
        assert result["result"]["substituted"] == ["oak_log for pale_oak_log"]
