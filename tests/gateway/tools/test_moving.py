import math

import pytest
import trio

from actors.protocol.messages import GameMode
from tests.gateway.table import FEET, GROUND, at, settle, write_config

CREATIVE = {"mode": GameMode.CREATIVE}


async def test_a_walk_ends_where_the_server_has_us(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_move", x="12", y=FEET, z=-5)
        assert table.player.position.cell == (12, FEET, -5)
        assert result["position"] == at(12, FEET, -5)
        assert (result["arrived"], result["outcome"]) == (True, "confirmed")
        assert result["moved"] == pytest.approx(13, abs=0.6)
        assert result["remaining"] < 0.7


async def test_a_long_walk_reports_progress_and_goes_on_when_repeated(opened, autojump_clock):
    async with opened() as table:
        first = await table.call("mc_move", **at(80, FEET, 0))
        assert (first["outcome"], first["reason"], first["arrived"]) == ("unknown", "budget", False)
        assert "repeat the call" in first["hint"]
        assert first["ms"] == pytest.approx(10_000, abs=100)
        assert first["remaining"] == pytest.approx(80.5 - table.player.position.x, abs=0.6)
        assert first["moved"] > 40
        await table.ok("mc_move", **at(80, FEET, 0))
        assert table.player.position.cell == (80, FEET, 0)


@pytest.mark.parametrize(
    ("asked", "configured", "spent"),
    [({"budgetMs": 1000}, 3000, 1000), ({}, 3000, 3000), ({"budgetMs": 1}, 3000, 200)],
)
async def test_the_budget_is_the_argument_else_the_config(
    opened, autojump_clock, tmp_path, asked, configured, spent
):
    write_config(tmp_path, moveBudgetMs=configured)
    async with opened() as table:
        result = await table.call("mc_move", **at(80, FEET, 0), **asked)
        assert result["ms"] == pytest.approx(spent, abs=60)


async def test_each_block_that_a_route_digs_is_reported(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_move", **at(0, FEET - 3, 0))
        dug = [change.pos for change in table.server.block_log]
        assert [line.split(" at ")[1] for line in result["changes"]["dug"]] == list(map(str, dug))
        assert result["dug"] == len(dug) >= 2


async def test_each_block_that_a_route_places_is_reported(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=8)
        await table.fill((1, FEET + 3, 0), (1, FEET + 3, 0), "bedrock")
        result = await table.ok("mc_move", **at(0, FEET + 4, 0))
        placed = [f"dirt at {change.pos}" for change in table.server.block_log]
        assert result["changes"] == {"placed": placed}
        assert result["pillared"] == 8 - table.player.count("dirt") >= 3


async def test_the_config_can_forbid_digging_a_route(opened, autojump_clock, tmp_path):
    write_config(tmp_path, walkCanDig=False)
    async with opened(world={"spawn": (0, FEET - 2, 0)}, join=False) as table:
        await table.fill((0, FEET - 2, 0), (0, GROUND, 0), "air")
        await table.ok("mc_connect", host="sim")
        result = await table.fails("mc_move", "unreachable", **at(5, FEET, 0))
        assert (result["arrived"], result["position"]) == (False, at(0, FEET - 2, 0))
        assert not table.server.block_log


async def test_creative_flies_by_default(opened, autojump_clock):
    async with opened(world=CREATIVE) as table:
        result = await table.ok("mc_move", **at(6, FEET + 10, 6))
        assert table.player.flying
        assert math.dist(table.player.position, (6.5, FEET + 10, 6.5)) < 0.6
        assert result["arrived"] and result["distance"] < 0.6


async def test_survival_cannot_fly(opened, autojump_clock):
    async with opened() as table:
        await table.fails("mc_move", "wrong-mode", mode="fly", **at(6, FEET + 10, 6))


async def test_a_jump_leaves_the_ground_and_lands(opened, autojump_clock):
    async with opened() as table, trio.open_nursery() as nursery:
        nursery.start_soon(lambda: table.ok("mc_move", mode="jump"))
        assert await table.server.ticked.until(lambda: table.player.position.y > FEET + 1, 2)
        assert await table.server.ticked.until(lambda: table.player.position.y == FEET, 2)


async def test_swimming_crosses_a_lake(opened, autojump_clock):
    async with opened() as table:
        await table.fill((2, GROUND - 2, -30), (10, GROUND, 30), "water")
        result = await table.ok("mc_move", mode="swim", **at(12, FEET, 0))
        assert result["via"] == "swim"
        assert table.player.position.cell == (12, FEET, 0)


async def test_swimming_with_no_target_surfaces(opened, autojump_clock):
    async with opened() as table:
        await table.fill((-2, GROUND - 7, -2), (2, GROUND, 2), "water")
        table.player.teleport((0.5, GROUND - 7, 0.5))
        await settle()
        result = await table.ok("mc_move", mode="swim")
        await trio.sleep(0.1)
        assert table.player.eyes.y > GROUND + 0.8
        assert not result["submerged"] and result["rose"] > 4


async def test_a_goal_outside_the_world_is_refused(opened, autojump_clock):
    async with opened() as table:
        await table.fails("mc_move", "out-of-world", **at(0, 4000, 0))
