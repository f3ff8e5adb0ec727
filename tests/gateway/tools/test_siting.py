"""Seeing a build before it stands, and leaving its place to the job."""

import base64
import io

import pytest
import trio
from PIL import Image

from tests.gateway.table import FEET, GROUND, HOST, STILL, at, settle

HUT = "P = oak_planks\nD = oak_door[facing=north]\nlayer\nPPP\nPPP\nPPP\nlayer\nPPP\nP.P\nPDP\n"
HUT += "layer\nPPP\nP.P\nPDP\nlayer\nPPP\nPPP\nPPP"
SLAB = {"action": "build", "blueprint": "box oak_planks 0,0,0 1,0,0"}
WORDS = {"dryRun": True, "image": False}


async def test_a_dry_run_says_what_is_cut_buried_hanging_and_barred(opened, autojump_clock):
    async with opened(environment=STILL) as table:

        async def plan(**where):
            return await table.ok("mc_goal", action="build", blueprint=HUT, **WORDS, **where)

        level = await plan(x=4, z=4)
        assert level["site"]["origin"] == at(4, FEET, 4)
        assert "Nothing is cut or buried or left hanging" in level["text"]
        assert level["site"]["doors"] == {"5,65,6": True}
        sunk = await plan(**at(4, FEET - 2, 4))
        assert (sunk["site"]["cut"], sunk["site"]["buried"]) == (18, 16)
        assert "cannot be reached: grass_block at 5,63,7 is in the way" in sunk["text"]
        aloft = await plan(**at(4, FEET + 2, 4))
        assert "9 of its base's blocks hanging, up to 2 above" in aloft["text"]
        assert "it is 3 above the ground" in aloft["text"]
        founded = await plan(**at(4, FEET + 2, 4), foundation="bricks")
        assert (founded["materials"]["bricks"], founded["site"]["hanging"]) == (18, 0)
        await table.fill((4, GROUND - 1, 4), (6, GROUND, 4), "water")
        same = await plan(x=4, z=4, foundation=True)
        assert same["materials"]["oak_planks"] == level["materials"]["oak_planks"] + 6
        assert "It buries 6 water" in same["text"]
        await table.fill((3, GROUND - 2, 7), (7, GROUND, 8), "air")
        await table.fill((5, GROUND - 2, 7), (5, GROUND, 7), "dirt")
        assert "no way leads to it" in (await plan(**at(4, FEET, 4)))["text"]
        await table.fails("mc_goal", "bad-blueprint", **SLAB, foundation="torch")
        await table.fails("mc_goal", "bad-argument", **SLAB, x=1, z=1, near="1,1")
        await table.fails("mc_goal", "no-target", **SLAB, near="nowhere")


async def test_the_site_is_dry_and_free_and_the_job_keeps_to_it(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.fill((-6, GROUND, -6), (6, GROUND, -1), "water")
        await table.fill((-6, GROUND, 1), (6, GROUND, 6), "dirt_path")
        x, y, z = (await table.ok("mc_goal", **SLAB, **WORDS))["site"]["origin"].values()
        assert y == FEET and max(abs(x), abs(z)) > 6
        await table.fill((x, y, z), (x + 1, y, z), "bookshelf")
        await table.give(oak_planks=2)
        await table.fails("mc_goal", "not-ours", **SLAB)
        x, y, z = (await table.ok("mc_goal", **SLAB, **WORDS))["site"]["origin"].values()
        table.player.teleport((x + 0.5, FEET, z + 12.5))
        await settle()
        assert (await table.ok("mc_goal", **SLAB))["status"] == "done"
        assert table.block(x, y, z) == table.block(x + 1, y, z) == "oak_planks"


@pytest.mark.slow
async def test_a_far_site_is_walked_to_and_founded(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.fill((70, GROUND - 1, 0), (70, GROUND, 0), "air")
        await table.give(oak_planks=2, stone=2)
        goal = SLAB | at(70, FEET, 0) | {"foundation": "stone", "waitSec": 0}
        assert "not all loaded" in (await table.ok("mc_goal", **goal, **WORDS))["text"]
        await table.ok("mc_goal", **goal)
        await trio.sleep(40)
        assert [table.block(70, y, 0) for y in (62, 63, 64)] == ["stone", "stone", "oak_planks"]


@pytest.mark.slow
async def test_a_step_of_a_plan_keeps_its_site_when_it_is_interrupted(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.give(oak_planks=18)
        step = {"op": "build", "args": {"blueprint": "box oak_planks 0,0,0 2,0,2"}}
        await table.ok("mc_goal", action="plan", steps=[step], waitSec=0)
        await trio.sleep(1)
        await table.ok("mc_disconnect")
        assert 0 < len(table.server.block_log) < 9
        await table.ok("mc_connect", host=HOST)
        await trio.sleep(20)
        around = [(x, FEET, z) for x in range(-12, 13) for z in range(-12, 13)]
        assert sum(table.block(*cell) == "oak_planks" for cell in around) == 9


@pytest.mark.slow
async def test_a_dry_run_is_pictured_and_programs_still_read_it(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        goal = {"action": "build", "blueprint": "box red_wool 0,0,0 2,2,2", "dryRun": True}
        old = await table.ok("mc_goal", **goal, **at(4, FEET, 4))
        assert old.is_structured and old["materials"] == {"red_wool": 27}
        picture = Image.open(io.BytesIO(base64.b64decode(old.images[0].data)))
        red, green, _ = picture.getpixel((picture.width // 2, picture.height // 2))
        assert red > 2 * green and table.server.block_log == []
        new = await table.ok("mc_goal", **goal)
        assert new.images and not new.is_structured and "Nothing is cut" in new.block
        await table.fill((4, FEET, 4), (6, FEET + 2, 6), "bricks")
        sheet = await table.ok("mc_photo", **at(5, FEET, 5), sheet=True, cutaway=True, width=96)
        assert sheet["image"]["width"] == 96 and "four views" in sheet["text"]
        await table.fails("mc_photo", "bad-argument", camera="1,2")
        await table.fails("mc_photo", "bad-argument", camera="1,70,2", side="north")
        await table.fails("mc_photo", "no-view", camera="1,50,2")
