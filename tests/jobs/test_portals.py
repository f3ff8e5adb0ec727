"""Making and using Nether portals, and jobs that cross by them."""

import pytest
import trio

from actors import BlockPos, Vec3
from actors.sim.server.blocks import portals
from actors.sim.server.blocks.explosions import explode_at
from tests.gateway.table import FEET, GROUND, STILL, at, settle, write_config
from tests.jobs.working import achieve, joined, long_call, pursue
from tests.support.playing import virtual
from tests.support.portals import frame, lit, portal


def where(player):
    return player.level.name


def liquids(level, low, high):
    (x0, y0, z0), (x1, y1, z1) = low, high
    cells = ((x, y, z) for x in range(x0, x1) for y in range(y0, y1) for z in range(z0, z1))
    return [cell for cell in cells if level.world.block(cell).liquid]


@virtual
async def test_it_builds_a_portal_goes_through_and_comes_home(opened):
    world = {"version": "1.20.1", "profile": "anticheat"}
    async with opened(world=world, environment=STILL) as table:
        await table.ok("mc_kit_memory", action="mark", name="home", **at(-3, FEET, -3))
        await table.give(obsidian=10, fire_charge=1, dirt=4)
        await table.fails("mc_goal", "bad-argument", action="goto", dimension="moon")
        dry = await table.ok("mc_goal", action="goto", dimension="nether", dryRun=True)
        assert dry["steps"][0] == "build a portal's frame, and light it"
        job = await achieve(table, "goto", dimension="Nether")
        [near], [far] = lit(table.server.overworld), lit(table.player.level)
        assert f"the portal at {near} in overworld leads to one at {far} in the_nether" in job.block
        assert table.player.level.block_name(table.player.position.cell) == "air"
        await table.give(water_bucket=1)
        spot = at(far.x + 3, FEET, far.z + 2)
        await table.fails("mc_act", "not-allowed", mode="place", name="water_bucket", **spot)
        await table.give(coal=5)
        assert (await pursue(table, "store"))["reason"] == "not-found"
        assert where(table.player) == "the_nether"
        await achieve(table, "goto", place="home")
        assert (where(table.player), table.player.position.cell) == ("overworld", (-3, FEET, -3))
        assert lit(table.server.overworld) == [near]


@virtual
async def test_a_job_pulled_into_the_nether_digs_nothing_there_and_comes_back(opened):
    async with opened(environment=STILL) as table:
        server, nether = table.server, table.server.level("the_nether")
        portal(server.overworld, (-4, FEET, 4))
        for level in (server.overworld, nether):
            level.fill((2, FEET, 0), (2, FEET + 1, 1), "dirt")
        await settle()
        job = await long_call(table, "mc_goal", action="flatten", radius=2, x=1, z=0, waitSec=0.3)
        assert job["status"] == "running"
        with trio.fail_after(20):
            table.player.teleport(Vec3(-3.5, FEET, 4.5))
            table.player.portal_ticks = 80
            await server.ticked.until(lambda: where(table.player) == "the_nether")
        job = await long_call(table, "mc_task", action="get", taskId=job["taskId"])
        assert (job["status"], where(table.player)) == ("done", "overworld"), job
        cells = [(2, y, z) for y in (FEET, FEET + 1) for z in (0, 1)]
        assert {server.block_name(cell) for cell in cells} == {"air"}
        assert {nether.block_name(cell) for cell in cells} == {"dirt"}


@pytest.mark.slow
@virtual
async def test_it_waits_in_a_portal_while_the_servers_clock_stands_still(opened, monkeypatch):
    async with opened(environment=STILL) as table:
        portal(table.server.overworld, (3, FEET, 3))
        await trio.sleep(2.5)
        with monkeypatch.context() as generating:
            generating.setattr(table.server.sky, "report", lambda: None)
            generating.setattr(portals, "WAIT_TICKS", 9999)
            job = await long_call(table, "mc_goal", action="goto", dimension="nether", waitSec=25)
            assert job["status"] == "running", job
        job = await long_call(table, "mc_task", action="get", waitSec=20)
        assert (job["status"], where(table.player)) == ("done", "the_nether")


@virtual
async def test_no_portal_is_made_or_used_whose_far_end_may_be_protected(opened, tmp_path):
    write_config(tmp_path, protectedAreas=["the_nether 20,0,20,30,10,30"])
    async with opened(environment=STILL) as table:
        await table.give(obsidian=10, flint_and_steel=1, dirt=4)
        portal(table.server.overworld, (3, FEET, 3))
        await settle()
        job = await pursue(table, "goto", dimension="nether")
        assert job["reason"] == "protected" and not table.server.block_log


@pytest.mark.slow
@virtual
async def test_it_casts_a_portal_from_a_pool_and_leaves_nothing_flowing(opened):
    world = {"version": "26.3", "profile": "anticheat", "allow_nether": False}
    async with opened(world=world, environment=STILL) as table:
        await table.fill((4, GROUND, 4), (7, GROUND, 7), "lava")
        await table.give(flint_and_steel=1, water_bucket=1, bucket=1, stone_pickaxe=1, dirt=22)
        job = await pursue(table, "goto", dimension="nether")
        assert job["reason"] == "not-allowed" and "turned off" in job["why"]
        level, player = table.server.overworld, table.player
        assert len(lit(level)) == 1 and level.block_name(player.position.cell) == "air"
        wet = liquids(level, (-8, GROUND - 1, -8), (18, FEET + 5, 18))
        assert all(4 <= x <= 7 and y == GROUND and 4 <= z <= 7 for x, y, z in wet)
        assert (player.count("water_bucket"), player.count("bucket")) == (1, 1)
        assert not table.server.damage_log


@pytest.mark.slow
@virtual
async def test_a_plan_crosses_relights_the_way_back_and_stores_at_home(opened):
    async with opened(environment=STILL) as table:
        server, nether = table.server, table.server.level("the_nether")
        portal(server.overworld, (3, FEET, 3))
        frame(server.overworld, (-4, FEET, 1))
        nether.fill((-18, GROUND, -18), (18, GROUND, 18), "lava")
        await table.give(chest=1, flint_and_steel=1, coal=5)
        await table.ok("mc_act", mode="place", name="chest", **at(0, FEET, -2))
        await achieve(table, "goto", dimension="nether")
        [far] = lit(nether)
        assert far.y == table.player.position.y == 70
        explode_at(nether, far.centre, 0.2)
        assert not lit(nether)
        steps = [{"op": "store"}, {"op": "goto", "args": at(1, FEET, 0)}]
        await achieve(table, "plan", steps=steps)
        assert lit(nether) == [far] and lit(server.overworld) == [(3, FEET, 3)]
        assert (where(table.player), table.player.position.cell) == ("overworld", (1, FEET, 0))
        assert server.contents((0, FEET, -2))[0].name == "coal" and table.player.deaths == 0


@pytest.mark.slow
@pytest.mark.parametrize("action", ["follow", "guard"])
@virtual
async def test_it_goes_through_after_its_player_both_ways(opened, action):
    async with opened(environment=STILL) as table, joined(table, "Alex", (2.5, FEET, 0.5)):
        server, alex = table.server, table.server.players["Alex"]
        portal(server.overworld, (3, FEET, 3))
        await table.give(iron_sword=1)
        await table.ok("mc_goal", action=action, who="Alex", waitSec=0.5)
        for goal in ("the_nether", "overworld"):
            alex.teleport(Vec3(*lit(alex.level)[0]).standing_point)
            alex.portal_ticks = 70
            assert await server.ticked.until(lambda: where(alex) == goal, 10)  # noqa: B023
            await trio.sleep(1)
            alex.teleport(alex.position.offset(0, 0, 7))

            def is_beside():
                near = table.player.position.distance(alex.position) < 5
                return near and table.player.level is alex.level

            assert await server.ticked.until(is_beside, 20)


@pytest.mark.slow
@virtual
async def test_it_delivers_to_one_who_has_gone_through(opened):
    async with opened(environment=STILL) as table, joined(table, "Alex", (12.5, FEET, 3.5)):
        alex = table.server.players["Alex"]
        await table.give(coal=3)
        portal(table.server.overworld, (12, FEET, 3))
        alex.portal_ticks = 70
        await achieve(table, "deliver", item="coal", count=3, who="Alex")
        assert (where(alex), alex.count("coal")) == ("the_nether", 3)


@pytest.mark.slow
@virtual
async def test_a_long_way_goes_through_the_nether_only_if_the_user_allows(opened, tmp_path):
    goal = {"action": "goto", "x": 480, "z": 0}
    async with opened(environment=STILL) as table:
        await table.give(obsidian=20, flint_and_steel=1, dirt=8)
        assert "Nether" not in (await table.ok("mc_goal", dryRun=True, **goal | {"x": 900})).block
    write_config(tmp_path, walkViaNether=True)
    async with opened(environment=STILL) as table:
        portal(table.server.overworld, (2, FEET, 2))
        await table.give(obsidian=10, flint_and_steel=1, dirt=4)
        assert "Nether" not in (await table.ok("mc_goal", dryRun=True, **goal | {"x": 200})).block
        assert "through the Nether" in (await table.ok("mc_goal", dryRun=True, **goal)).block
        began = trio.current_time()
        await achieve(table, **goal)
        assert (where(table.player), table.player.position.cell) == (
            "overworld",
            BlockPos(480, FEET, 0),
        )
        assert trio.current_time() - began < 60
