"""`farm` with an item, through an MCP client."""

import pytest
import trio

from actors.sim.server.blocks.world import cells_between
from tests.gateway.table import FEET, GROUND, settle
from tests.jobs.working import achieve


def layer(server, y, low=(2, -3), high=(12, 3)):
    cells = cells_between((low[0], y, low[1]), (high[0], y, high[1]))
    return [server.block_name(cell) for cell in cells]


async def test_a_field_is_levelled_watered_sown_and_lit(opened, autojump_clock):
    async with opened(world={"random_tick_speed": 0, "profile": "anticheat"}) as table:
        server, place = table.server, {"x": 6, "z": 0, "radius": 1}
        server.fill((5, FEET, -1), (5, FEET + 1, -1), "dirt")
        server.set_block((7, GROUND, 0), "air")
        server.set_block((6, GROUND, 1), "sand")
        server.set_block((7, FEET, 1), "chest")
        await table.give(wooden_hoe=1, water_bucket=1, carrot=8, torch=2)
        dry = await table.ok("mc_goal", action="farm", item="carrots", dryRun=True, **place)
        assert dry["steps"][1:] == ["pour water in its middle", "sow 8 carrot", "put up 1 torch"]
        job = await achieve(table, "farm", item="carrots", **place)
        assert "7 of 8 plots" in job.block
        ground, above = layer(server, GROUND), layer(server, FEET)
        assert (ground.count("farmland"), server.block_name((6, GROUND, 0))) == (7, "water")
        assert [above.count(name) for name in ("carrots", "torch", "chest")] == [7, 1, 1]
        assert server.violations == []


async def test_what_cannot_be_farmed_is_refused(opened, autojump_clock):
    async with opened() as table:
        for arguments, words in (
            ({"item": "oak_sapling"}, "does not grow in a field"),
            ({"item": "wheat", "radius": 5}, '"radius" must be from 1 to 4'),
            ({"item": "wheat", "mode": "dense"}, '"mode" must be rows'),
            ({"tend": True}, '"item" is missing'),
            ({"item": "wheat", "count": 1, "tend": True}, "not both"),
        ):
            failed = await table.fails("mc_goal", "bad-argument", action="farm", **arguments)
            assert words in failed["why"]


async def test_rows_are_sown_apart_and_tending_stores_each_stack(opened, autojump_clock):
    async with opened(world={"random_tick_speed": 0}) as table:
        server = table.server
        server.set_block((4, GROUND, 2), "water")
        await table.give(wooden_hoe=1, carrot=70, torch=1, chest=1, coal=1)
        await achieve(table, "store", item="coal")
        [chest] = server.overworld.containers.by_cell
        field = {"item": "carrot", "x": 4, "z": 0, "radius": 1, "mode": "rows"}
        await table.ok("mc_goal", action="farm", tend=True, **field)
        assert await server.ticked.until(lambda: not table.player.count("carrot"), 30)
        assert layer(server, FEET, (3, 0), (5, 0)) == ["carrots"] * 3
        assert sum(s.count for s in server.contents(chest) if s and s.name == "carrot") == 67


@pytest.mark.slow
async def test_tending_grows_its_own_seed_and_gives_way(opened, autojump_clock):
    async with opened(world={"random_tick_speed": 1000}) as table:
        server = table.server
        server.fill((5, GROUND, -3), (6, GROUND, 3), "water")
        await table.give(wooden_hoe=1, potato=2, torch=2)
        await settle()
        job = await achieve(table, "farm", item="potato", radius=1)
        assert "9 of 9 plots" in job.block
        had = table.player.count("potato")
        await achieve(table, "farm", item="potato", radius=1, count=1)
        assert had < table.player.count("potato") < had + 5
        tending = await table.ok("mc_goal", action="farm", item="potato", radius=1, tend=True)
        await achieve(table, "goto", x=-8, z=0)
        await trio.sleep(40)
        now = await table.ok("mc_task", action="get", taskId=tending["taskId"])
        assert now["status"] in ("running", "waiting") and table.player.count("potato") > had + 12
        assert layer(server, GROUND, (-3, -6), (12, 6)).count("farmland") == 9
