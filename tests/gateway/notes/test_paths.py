import pytest
import trio

from tests.gateway.table import FEET, GROUND, at, write_config

GOAL = at(10, FEET, 0)


async def corridor(table):
    await table.fill((-1, GROUND - 8, -1), (12, FEET + 2, 1), "bedrock")
    await table.fill((0, FEET, 0), (11, FEET + 1, 0), "air")


async def test_a_plan_lists_its_changes_and_makes_none(opened, autojump_clock):
    async with opened() as table:
        await corridor(table)
        assert (await table.ok("mc_reachable", **GOAL))["reachable"] is True
        await table.fill((3, FEET, 0), (3, FEET + 1, 0), "dirt")
        await table.fill((6, GROUND - 6, 0), (6, GROUND, 0), "air")
        await table.give(cobblestone=1)
        blocked = await table.ok("mc_reachable", **GOAL)
        assert (blocked["reachable"], blocked["end"]) == (False, at(2, FEET, 0))
        plan = await table.ok("mc_find_path", **GOAL)
        assert (plan["dig"], plan["place"]) == (["dirt at 3,65,0", "dirt at 3,64,0"], ["6,63,0"])
        assert [(row["move"], row["to"]) for row in plan["steps"]] == [
            ("walk", "5,64,0"),
            ("bridge", "6,64,0"),
            ("walk", "9,64,0"),
        ]
        assert plan["total"] == sum(row["count"] for row in plan["steps"]) == 9
        assert not table.server.block_log and table.player.position.cell == (0, FEET, 0)


async def test_a_plan_is_walked_by_the_step_or_whole(opened, autojump_clock):
    async with opened() as table:
        plan = await table.ok("mc_find_path", execute=False, **GOAL)
        step = await table.ok("mc_find_path", execute="step", **GOAL)
        assert (step["arrived"], step["total"]) == (False, plan["total"] - 1)
        assert table.player.position.cell == (1, FEET, 0)
        for everything, x in (("all", 6), (True, 10), ("true", 14)):
            assert (await table.ok("mc_find_path", execute=everything, **at(x, FEET, 0)))["arrived"]
            assert table.player.position.cell == (x - 1, FEET, 0)


async def test_unloaded_terrain_is_neither_yes_nor_no(opened, autojump_clock):
    far = at(300, FEET, 0)
    async with opened() as table:
        await trio.sleep(2)
        for tool in ("mc_reachable", "mc_find_path"):
            plan = await table.ok(tool, **far)
            assert (plan["reachable"], plan["ending"]) == (None, "unloaded")
        await table.ok("mc_move", **at(14, FEET, 0))
        walk = await table.call("mc_find_path", execute="all", **far)
        assert (walk["outcome"], walk["reason"], walk["arrived"]) == ("unknown", "unloaded", False)
        assert table.player.position.cell == tuple(plan["end"].values())


async def test_walking_where_there_is_no_way_fails(opened, autojump_clock):
    async with opened() as table:
        await corridor(table)
        await table.fails("mc_find_path", "unreachable", execute="all", **at(10, FEET, 6))


async def test_a_search_cut_short_by_the_config_cannot_tell(opened, autojump_clock, tmp_path):
    write_config(tmp_path, pfSearchRadius=8, pfThinkTimeoutMs=100)
    async with opened() as table:
        await table.fill((3, GROUND - 3, -3), (9, FEET + 3, 3), "bedrock")
        await table.fill((6, FEET, 0), (6, FEET + 1, 0), "air")
        await table.give(dirt=64, iron_pickaxe=1)
        plan = await table.ok("mc_find_path", **at(6, FEET, 0))
        assert (plan["reachable"], plan["ending"]) == (None, "gave_up")
        assert table.player.loaded_chunks >= {(2, 0)}
        assert (await table.ok("mc_reachable", **at(45, FEET, 0)))["reachable"] is None


@pytest.mark.parametrize(
    ("keys", "digs", "moves"),
    [
        ({"walkDigCost": 1}, True, {"bridge"}),
        ({"walkDigCost": 1000}, False, {"bridge"}),
        ({"walkCanDig": False}, False, {"bridge"}),
        ({"walkDigCost": 1, "walkPlaceCost": 1000}, False, set()),
        ({"walkDigCost": 1, "walkAllowParkour": True}, True, {"leap"}),
    ],
)
async def test_the_config_changes_the_route(opened, autojump_clock, tmp_path, keys, digs, moves):
    write_config(tmp_path, **{"walkPlaceCost": 4, "walkBreakCrafted": True} | keys)
    async with opened() as table:
        await table.fill((3, FEET, -14), (3, FEET + 5, 14), "dirt")
        await table.fill((18, GROUND - 9, -25), (18, GROUND, 25), "air")
        await table.give(cobblestone=1)
        plan = await table.ok("mc_find_path", **at(22, FEET, 0))
        assert plan["reachable"] and bool(plan["dig"]) == digs
        assert {row["move"] for row in plan["steps"]} & {"bridge", "leap"} == moves
