import json
import shutil

import pytest
import trio

from actors import BlockPos
from actors.builder.text import parse_text
from actors.protocol.messages import GameMode
from tests.builder.sites import HOUSE, ORIGIN, assert_built, state_at
from tests.gateway.table import FEET, HOST, at, open_table, settle

TOWER = "box oak_planks 0,0,0 0,8,0"


def box(x1, y1, z1, x2, y2, z2):
    return {"x1": x1, "y1": y1, "z1": z1, "x2": x2, "y2": y2, "z2": z2}


async def finished(table, result):
    while result["status"] in ("running", "waiting", "paused"):
        result = await table.call("mc_task", action="get", taskId=result["taskId"], waitSec=10)
    return result


@pytest.mark.slow
@pytest.mark.parametrize("creative", [False, True], ids=["survival", "creative"])
async def test_a_house_is_built_from_one_call(autojump_clock, tmp_path, creative):
    (tmp_path / "work").mkdir()
    shutil.copy(HOUSE, tmp_path / "work")
    text = HOUSE.read_text(encoding="utf-8")
    source = {"blueprint": text} if creative else {"file": "house.txt"}
    goal = {"action": "build", **at(*ORIGIN), **source}
    async with open_table(tmp_path, environment={"workspace": tmp_path / "work"}) as table:
        if creative:
            table.player.set_mode(GameMode.CREATIVE)
            await settle()
        else:
            plan = await table.ok("mc_goal", **goal, dryRun=True, image=False)
            assert not plan["possible"] and "49 more cobblestone" in plan["shortages"]
            assert (plan["materials"]["oak_door"], plan["materials"]["oak_stairs"]) == (1, 42)
            await table.give(**plan["materials"], dirt=16)
        result = await finished(table, await table.ok("mc_goal", **goal))
        assert (result["status"], result["outcome"]) == ("done", "confirmed")
        assert result["result"] == {"placed": 191, "skipped": 0, "failed": 0}
        assert_built(table.server, parse_text(table.server.game.blocks, text))
        pane = state_at(table.server, ORIGIN.offset(0, 2, 3))
        sides = [pane[side] for side in ("north", "south", "east", "west")]
        assert sides == ["true", "true", "false", "false"]
        x, y, z = table.player.position.cell
        assert y == FEET and not (-2 <= x <= 4 and -2 <= z <= 4)


async def test_scaffolds_are_on_disk_before_they_stand_and_go_after_a_rejoin(
    autojump_clock, tmp_path
):
    async with open_table(tmp_path) as table:
        server, recorded, aloft = table.server, [], trio.Event()

        def check_ledger(cell):
            if cell[::2] != ORIGIN[::2]:
                ledger = next(tmp_path.rglob("tasks.json")).read_text(encoding="utf-8")
                recorded.append(json.dumps([*cell, "dirt"]) in json.dumps(json.loads(ledger)))
            if len(recorded) == 3:
                aloft.set()

        server.faults.refuse_places = check_ledger
        await table.give(oak_planks=9, dirt=16)
        job = await table.ok("mc_goal", action="build", blueprint=TOWER, **at(*ORIGIN), waitSec=0)
        await aloft.wait()
        await table.ok("mc_connect", host=HOST, force=True)
        assert (await finished(table, job))["status"] == "done"
        assert all(recorded)
        assert_built(server, parse_text(server.game.blocks, TOWER))


@pytest.mark.parametrize(
    ("arguments", "reason", "why"),
    [
        ({}, "bad-argument", 'either "blueprint" or "file"'),
        ({"blueprint": "S = stoen\nlayer\nS"}, "bad-blueprint", "did you mean stone"),
        ({"blueprint": TOWER, "rotate": 45}, "bad-blueprint", "not 45"),
        ({"blueprint": TOWER}, "no-item", "short of 9 oak_planks"),
        ({"file": "../house.txt"}, "not-allowed", "outside the workspace"),
        ({"file": "absent.schem"}, "bad-blueprint", "no such file"),
    ],
)
async def test_a_goal_is_refused_at_once(autojump_clock, tmp_path, arguments, reason, why):
    async with open_table(tmp_path / "state", environment={"workspace": tmp_path}) as table:
        result = await table.fails("mc_goal", reason, action="build", **at(*ORIGIN), **arguments)
        assert why in result["why"] and "taskId" not in result
        assert table.server.block_log == []


@pytest.mark.slow
async def test_resending_a_box_continues_it_with_the_same_block(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        await table.give(oak_planks=64)
        await table.give(dirt=64)
        results = [await table.call("mc_build", **box(3, FEET + 6, 2, 1, FEET, 0))]
        while results[-1]["outcome"] == "unknown":
            assert results[-1]["placed"] + results[-1]["remaining"] == 63
            results.append(await table.call("mc_build", **box(3, FEET + 6, 2, 1, FEET, 0)))
        assert len(results) > 1
        last = {key: results[-1][key] for key in ("outcome", "requested", "placed", "failures")}
        assert last == {"outcome": "confirmed", "requested": 63, "placed": 63, "failures": []}
        blueprint = parse_text(table.server.game.blocks, "box oak_planks 0,0,0 2,6,2")
        assert_built(table.server, blueprint, BlockPos(1, FEET, 0))


async def test_a_box_counts_what_was_right_and_names_what_it_skips(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        await table.give(stone=1)
        await table.put((1, FEET, 0), "stone")
        await table.put((2, FEET, 0), "chest")
        row = box(0, FEET, 0, 2, FEET, 0)
        result = await table.fails("mc_build", "incomplete", **row, name="Minecraft:Stone")
        assert (result["placed"], result["skipped"], result["used"]) == (2, 1, {"stone": 1})
        assert result["skippedWhy"] == ["2,64,0: chest is there and may be somebody's work"]
        assert (table.block(0, FEET, 0), table.block(2, FEET, 0)) == ("stone", "chest")


@pytest.mark.parametrize(
    ("arguments", "reason", "why"),
    [
        ({"x2": 64}, "bad-argument", '65 cells, and "max" is 64'),
        ({"name": "stoen"}, "unknown-name", "did you mean stone"),
        ({"name": "oak_log[axis=w]"}, "bad-argument", "one of x, y, z"),
        ({"name": "stone"}, "no-item", "short of 3 stone"),
        ({}, "no-item", "no full block"),
    ],
)
async def test_a_box_is_refused_at_once(autojump_clock, tmp_path, arguments, reason, why):
    async with open_table(tmp_path) as table:
        await table.give(torch=9, diamond_block=9)
        result = await table.fails("mc_build", reason, **box(0, FEET, 0, 2, FEET, 0) | arguments)
        assert why in result["why"] and table.server.block_log == []


DOORWAY = "P = oak_planks\nD = oak_door[facing=south]\nlayer\nPPDPP\nlayer\nPPDPP"


async def test_a_shortage_names_the_totals_to_obtain(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        await table.give(oak_planks=6)
        goal = {"action": "build", "blueprint": TOWER, **at(*ORIGIN)}
        result = await table.fails("mc_goal", "no-item", **goal)
        assert "short of 3 oak_planks" in result["why"]
        assert "obtain 9 oak_planks" in result["hint"] and '"gather":true' in result["hint"]


async def test_gathering_makes_good_the_planks_that_the_door_used_up(autojump_clock, tmp_path):
    goal = {"action": "build", "blueprint": DOORWAY, "gather": True, **at(*ORIGIN)}
    async with open_table(tmp_path) as table:
        await table.give(oak_planks=8, oak_log=3)
        plan = await table.ok("mc_goal", **goal, dryRun=True, image=False)
        assert plan["possible"] and "craft 3 oak_door from 6 oak_planks" in plan["steps"]
        result = await finished(table, await table.ok("mc_goal", **goal))
        assert (result["status"], result["outcome"]) == ("done", "confirmed")
        assert_built(table.server, parse_text(table.server.game.blocks, DOORWAY))


async def test_gathering_what_cannot_be_had_builds_nothing(autojump_clock, tmp_path):
    goal = {"action": "build", "blueprint": "box bedrock 0,0,0 1,0,0", "gather": True}
    async with open_table(tmp_path) as table:
        assert not (await table.ok("mc_goal", **goal, **at(*ORIGIN), dryRun=True, image=False))[
            "possible"
        ]
        await table.fails("mc_goal", "unobtainable", **goal, **at(*ORIGIN))
        assert table.server.block_log == []


@pytest.mark.slow
async def test_fittings_are_gathered_for_and_finished_after_interruptions(autojump_clock, tmp_path):
    legend = 'F = farmland\nW = water\nP = potted_poppy\nS = oak_sign text "Plot 1"\n'
    text = legend + "layer 0\nFW~\n~~~\nlayer 1\n~~~\nP~S\n"
    origin = BlockPos(2, FEET - 1, 0)
    goal = {"action": "build", **at(*origin), "blueprint": text, "gather": True}
    async with open_table(tmp_path) as table:
        await table.give(oak_planks=16, brick=3, poppy=1, water_bucket=1)
        plan = await table.ok("mc_goal", **goal, dryRun=True, image=False)
        items = ("wooden_hoe", "water_bucket", "flower_pot", "poppy", "oak_sign")
        assert plan["possible"] and plan["materials"] == dict.fromkeys(items, 1)
        job = await table.ok("mc_goal", **goal)
        for name in ("flower_pot", "oak_sign"):
            cell = origin.offset(2 * (name == "oak_sign"), 1, 1)
            assert await table.server.ticked.until(lambda c=cell: table.server.world.get(c), 60)
            await table.ok("mc_sequence", steps=[{"op": "jump"}])
        assert (await finished(table, job))["status"] == "done"
        cells = parse_text(table.server.game.blocks, text).cells.items()
        for cell, wanted in cells:
            assert state_at(table.server, origin.offset(*cell))["name"] == wanted.block.name
        assert table.player.level.signs.at(origin.offset(2, 1, 1)).front[0] == "Plot 1"
