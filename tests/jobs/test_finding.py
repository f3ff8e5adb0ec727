"""Throwing, `explore` for a structure or a biome, and the way into the End."""

import pytest
import trio

from actors import Vec3
from tests.gateway import table as tables
from tests.gateway.table import FEET, settle
from tests.jobs.working import achieve, follow, pursue
from tests.support.strongholds import PlainWithStrongholds, portal_room


@pytest.fixture
def strongholds_at(monkeypatch):
    def put(seed, *starts):
        terrain = lambda game, _: PlainWithStrongholds(game, seed, *starts)  # noqa: E731
        monkeypatch.setattr(tables, "FlatTerrain", terrain)

    return put


async def give(table, **counts):
    for name, count in counts.items():
        table.player.give(name, count)
    await settle()


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
async def test_useitem_reports_where_pearls_and_eyes_went(
    opened, strongholds_at, version, autojump_clock
):
    strongholds_at(1, (-100, 0))
    async with opened(world={"version": version, "profile": "anticheat"}) as table:
        await give(table, ender_pearl=2, ender_eye=1)
        eye = await table.ok("mc_act", action="useitem", name="ender_eye")
        assert (round(eye["yaw"]), eye["flewTo"]["x"], eye["count"]) == (90, -12, 0)
        assert eye["dropped"] == bool(table.server.items)

        await table.gateway.session.bot.look((0.5, FEET, 4.5))
        for left in (1, 0):  # The second waits for the cooldown.
            pearl = await table.ok("mc_act", action="useitem", name="ender_pearl")
            assert pearl["count"] == table.player.count("ender_pearl") == left
            assert pearl["teleportedTo"]["z"] == table.player.position.cell.z > 1
        assert [each.amount for each in table.server.damage_log] == [5, 5]


async def test_explore_names_what_it_can_find_and_says_when_there_is_none(opened, autojump_clock):
    async with opened() as table:
        error = await table.fails("mc_goal", "unknown-name", action="explore", find="fortres z")
        assert "did you mean fortress" in error["why"]
        for find, last in (
            ("Nether Fortress", "go into it"),
            ("a warped forest", "explore 2048 blocks for warped_forest biome"),
        ):
            dry = await table.ok("mc_goal", action="explore", find=find, dryRun=True)
            assert dry["steps"][-1] == last
            assert any("the_nether" in step for step in dry["steps"])
        assert "found plains biome" in (await achieve(table, "explore", find="Plains")).block

        await give(table, ender_eye=2, diamond_pickaxe=1)
        job = await pursue(table, "explore", find="strongholds")
        assert "the server knows no stronghold" in job.block
        assert table.player.count("ender_eye") == 2


async def test_goto_counts_the_eyes_breaks_the_spawner_and_enters_the_end(
    opened, strongholds_at, autojump_clock
):
    strongholds_at(1, (0, 0))
    async with opened(world={"profile": "anticheat"}) as table:
        server = table.server
        room = portal_room(server.overworld.terrain.strongholds.plan((0, 0)))
        ring = [room.at(x, 3, z) for x in range(3, 8) for z in range(8, 13)]
        frames = [cell for cell in ring if server.block_name(cell) == "end_portal_frame"]
        for n, cell in enumerate(frames):
            facing = server.world.properties(cell)["facing"]
            server.set_block(cell, "end_portal_frame", facing=facing, eye=n % 4 > 0)
        table.player.teleport(Vec3(*room.at(1, 1, 6)).offset(0.5, 0, 0.5))
        await give(table, ender_eye=4, iron_pickaxe=1)
        dry = await table.ok("mc_goal", action="goto", dimension="the_end", dryRun=True)
        assert len(dry["steps"]) == 2, dry

        await achieve(table, "goto", dimension="the_end")
        assert (table.player.level.name, table.player.position.cell) == ("the_end", (100, 49, 0))
        assert table.player.level.block_name((102, 48, -2)) == "obsidian"
        assert (table.player.count("ender_eye"), table.player.health) == (1, 20)
        assert server.block_name(room.at(5, 3, 6)) == "air"


@pytest.mark.slow
async def test_explore_finds_the_portal_room_with_two_eyes_though_it_is_cut_off(
    opened, strongholds_at, autojump_clock
):
    strongholds_at(18, (0, 0))
    async with opened(
        world={"profile": "anticheat", "version": "1.20.1", "spawn": (-80, FEET, 20)}
    ) as table:
        await give(table, ender_eye=2, diamond_pickaxe=1)
        job = await table.ok("mc_goal", action="explore", find="end portal", waitSec=0)
        strongholds = table.server.overworld.terrain.strongholds

        def is_well_inside():
            piece = strongholds.piece_at(table.player.position.cell)
            return piece and piece.depth > 1

        for moment in (lambda: table.player.position.x > -60, is_well_inside):
            assert await table.server.ticked.until(moment, 200)
            table.player.cut()
            await trio.sleep(10)
        job = await follow(table, job)
        assert job["status"] == "done", job
        assert strongholds.piece_at(table.player.position.cell).kind.name == "portal room"
        spot = await table.gateway.session.bot.recall.locate("portal room")
        assert spot == table.player.position.cell
