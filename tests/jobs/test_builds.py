"""A build is remembered, and can be changed, repaired, moved and undone."""

import pytest

from actors import Stack
from actors.sim.server.entities.frames import ItemFrame
from tests.builder.test_undoing import blocks_round, changed
from tests.gateway.table import FEET, GROUND, at
from tests.jobs.working import achieve, long_call

FRAMED = """P = oak_planks
F = item_frame[facing=south] holds apple
W = water
layer
P~W
~~~
layer
P~~
F~~"""
WALL = "box oak_planks 0,0,0 0,1,1"


async def test_an_edit_a_repair_and_a_move_change_only_what_they_must(opened, autojump_clock):
    async with opened() as table:
        server, start = table.server, blocks_round(table.server)
        await table.give(oak_planks=4, glass=1, iron_axe=1, iron_shovel=1)
        await achieve(table, "build", name="Wall", blueprint=WALL, **at(2, GROUND, 0))
        listed = await table.ok("mc_goal", action="builds")
        row = {"name": "Wall", "dimension": "overworld", "stands": True, **at(2, GROUND, 0)}
        assert listed["builds"] == [row]
        far = {"action": "build", "name": "wall", "blueprint": WALL, **at(9, FEET, 9)}
        assert "stands at 2,63,0" in (await table.fails("mc_goal", "bad-argument", **far))["why"]
        unknown = await table.fails("mc_goal", "not-found", action="undo", name="wal")
        assert 'did you mean "Wall"' in unknown["why"]

        edit = {"name": "wall", "blueprint": "box oak_planks 0,0,0 0,0,0\nbox glass 0,1,0 0,1,0"}
        dry = await table.ok("mc_goal", action="build", dryRun=True, image=False, **edit)
        assert dry["steps"][:2] == ["take down 3 blocks, for 3 oak_planks", "put back 1 dirt"]
        since = len(server.block_log)
        result = (await achieve(table, "build", **edit))["result"]
        assert (result["takenDown"], result["putBack"]) == (3, 1)
        assert (2, GROUND, 0) not in [change.pos for change in server.block_log[since:]]
        built = {(2, GROUND, 0): ("dirt", "oak_planks"), (2, FEET, 0): ("air", "glass")}
        assert changed(server, start) == built

        await table.put((2, FEET, 0), "air")
        await table.fails("mc_goal", "no-item", action="repair")
        await table.give(glass=1)
        await achieve(table, "repair")
        move = {"name": "wall", **at(2, FEET, 2)}
        assert "1 glass" in (await table.fails("mc_goal", "no-item", action="move", **move))["why"]
        assert changed(server, start) == built

        await table.give(glass=1)
        steps = [{"op": "move", "args": move}, {"op": "move", "args": at(0, FEET, 1)}]
        await achieve(table, "plan", steps=steps)
        moved = {(2, FEET, 2): ("air", "oak_planks"), (2, FEET + 1, 2): ("air", "glass")}
        assert changed(server, start) == moved and table.player.count("oak_planks") == 3
        assert not server.violations


async def test_undo_leaves_what_others_have_changed_or_filled(opened, autojump_clock):
    async with opened() as table:
        server, start = table.server, blocks_round(table.server)
        await table.give(bricks=4, chest=1, barrel=1)
        text = "box bricks 0,0,0 0,0,3\nbox chest 0,1,0 0,1,0\nbox barrel 0,1,3 0,1,3"
        await achieve(table, "build", blueprint=text, **at(2, FEET, 0))
        server.set_contents((2, FEET + 1, 0), [Stack(server.game.items.named("diamond"), 3)])
        await table.put((2, FEET, 1), "bookshelf")
        await table.put((2, FEET + 1, 2), "torch")
        await table.fails("mc_goal", "no-tool", action="undo")
        await table.give(iron_pickaxe=1, iron_axe=1)
        job = await achieve(table, "undo")
        assert sorted(job["result"]["leftAlone"]) == [
            "2,64,1: somebody has put bookshelf there since",
            "2,64,2: it holds up the torch that was put there since",
            "2,65,0: it has been filled, so it stays",
        ]
        left = sorted(now for _, now in changed(server, start).values())
        assert left == ["bookshelf", "bricks", "chest", "torch"]
        assert server.contents((2, FEET + 1, 0))[0].count == 3
        assert (table.player.count("bricks"), table.player.count("barrel")) == (2, 1)
        await table.fails("mc_goal", "not-found", action="undo")

        server.set_contents((2, FEET + 1, 0), [])
        await achieve(table, "undo", name="build-1")
        assert table.player.count("chest") == 1 and not server.violations


@pytest.mark.slow
async def test_other_jobs_and_calls_are_undone_latest_first(opened, autojump_clock):
    async with opened() as table:
        server = table.server
        await table.fill((2, FEET, -2), (8, FEET + 3, 2), "stone")
        await table.put((3, FEET, 0), "iron_ore")
        await table.give(iron_pickaxe=1, oak_planks=1, cobblestone=1, torch=8)
        start = blocks_round(server)
        dug = await long_call(table, "mc_goal", action="tunnel", direction="east", count=5)
        assert dug["status"] == "done", dug
        await table.ok("mc_move", **at(0, FEET, 0))
        await table.ok("mc_act", mode="place", name="oak_planks", **at(0, FEET, 2))
        await achieve(table, "undo")
        assert table.block(0, FEET, 2) == "air" and table.block(2, FEET, 0) == "air"

        notes = (await table.ok("mc_goal", action="undo", dryRun=True)).block
        lost = (await achieve(table, "undo"))["result"]["notRestored"]
        assert "3,64,0: iron_ore became an item, and gives way to cobblestone" in lost
        assert all(line in notes for line in lost)
        ends = set(changed(server, start).values())
        assert ends == {("stone", "cobblestone"), ("iron_ore", "cobblestone")}
        assert table.player.position.x < 2 and not server.violations
        await table.fails("mc_goal", "not-found", action="undo")


@pytest.mark.slow
async def test_frames_water_and_with_gather_the_very_stone_come_back(opened, autojump_clock):
    async with opened() as table:
        server, level = table.server, table.player.level
        await table.fill((2, GROUND - 1, -1), (5, GROUND, 1), "stone")
        await table.give(oak_planks=2, item_frame=1, apple=1, water_bucket=1, iron_pickaxe=1)
        await table.give(furnace=1, coal=1, dirt=4)
        start = blocks_round(server)
        await achieve(table, "build", blueprint=FRAMED, **at(2, GROUND, 0))
        assert not table.player.count("item_frame")
        await achieve(table, "undo", gather=True)
        assert changed(server, start) == {}
        assert [table.player.count(name) for name in ("oak_planks", "item_frame", "apple")] == [
            2,
            1,
            1,
        ]
        assert not any(isinstance(each, ItemFrame) for each in level.entities.by_id.values())
        assert not server.violations
