"""`tunnel`, `flatten` and `light` through mc_goal, judged by the server's own blocks and light."""

from functools import partial

import pytest

from actors.sim.scenarios import run_virtually
from actors.sim.server.blocks.world import cells_between
from tests.gateway.table import FEET, GROUND, at, open_table
from tests.jobs.scenes import SCENES
from tests.jobs.test_resuming import BLOWS, Case, survive
from tests.support.playing import Game

STRICT = {"profile": "anticheat", "random_tick_speed": 0}


async def finished(table, **goal):
    result = await table.call("mc_goal", **goal)
    while result.get("status") in ("running", "waiting"):
        result = await table.call("mc_task", action="get", taskId=result["taskId"], waitSec=9)
    return result


def dark(table, low, high):
    return list(
        filter(table.server.overworld.spawner.could_spawn_monster, cells_between(low, high))
    )


def names(table, low, high):
    return {table.block(*cell) for cell in cells_between(low, high)}


@pytest.mark.slow
async def test_a_corridor_is_sealed_floored_and_lit_and_takes_only_the_ore_that_shows(
    autojump_clock, tmp_path
):
    async with open_table(tmp_path, world=STRICT | {"version": "1.20.1"}) as table:
        server = table.server
        server.fill((1, FEET - 3, -4), (16, FEET + 6, 4), "stone")
        server.fill((2, FEET, 1), (2, FEET, 2), "iron_ore")
        server.set_block((3, GROUND, 0), "coal_ore")
        server.set_block((3, FEET, -3), "diamond_ore")
        server.fill((4, FEET + 1, 0), (4, FEET + 3, 0), "gravel")
        server.fill((6, FEET, -1), (7, FEET + 2, 1), "water")
        server.fill((9, FEET, 1), (9, FEET + 1, 2), "lava")
        server.fill((11, FEET - 9, -1), (12, GROUND, 1), "air")
        await table.give(diamond_pickaxe=1, torch=8)
        goal = {"action": "tunnel", "direction": "east", "count": 13}
        plan = await table.ok("mc_goal", **goal, dryRun=True)
        assert plan["steps"] == ["dig 13 blocks east to 13,64,0", "bring the haul back"]
        result = await finished(table, **goal)
        assert result["status"] == "done", result
        assert names(table, (1, FEET, 0), (13, FEET + 1, 0)) == {"air", "torch"}
        assert names(table, (1, GROUND, 0), (13, GROUND, 0)) == {"stone", "cobblestone"}
        assert not dark(table, (1, FEET, -2), (13, FEET, 2))
        told = result["result"]
        assert (told["end"], told["torches"], table.block(14, FEET, 0)) == ("13,64,0", 2, "stone")
        assert (told["haul"]["raw_iron"], table.player.count("raw_iron")) == (2, 2)
        assert (table.player.count("coal"), table.block(3, FEET, -3)) == (1, "diamond_ore")
        assert table.player.position.x < 2 and not server.damage_log


@pytest.mark.slow
async def test_a_mine_goes_down_branches_and_fills_our_chest_without_losing_ore(
    autojump_clock, tmp_path
):
    async with open_table(tmp_path, world=STRICT | {"version": "26.3"}) as table:
        server = table.server
        server.fill((-8, 50, -12), (8, GROUND, 4), "stone")
        server.fill((-1, 57, -3), (1, 60, -2), "air")
        for x, ore in ((-2, "redstone_ore"), (-1, "lapis_ore"), (1, "gold_ore"), (2, "coal_ore")):
            server.set_block((x, 60, -9), ore)
        await table.give(diamond_pickaxe=1, torch=8, chest=1, bread=31 * 64)
        await table.ok("mc_act", mode="place", name="chest", **at(2, FEET, 2))
        goal = {"mode": "mine", "direction": "north", "depth": 59, "count": 3, "radius": 2}
        result = await finished(table, action="tunnel", **goal, **at(0, FEET, 0))
        assert result["status"] == "done", result
        assert names(table, (-2, 59, -8), (2, 60, -8)) <= {"air", "torch"}
        stored = {stack.name for stack in server.contents((2, FEET, 2)) if stack}
        assert {"redstone", "lapis_lazuli", "raw_gold", "coal"} <= stored
        assert {each.stack.name for each in server.items} <= {"cobblestone"}
        assert table.player.count("bread") == 31 * 64


async def test_a_tunnel_stops_at_what_is_somebodys_and_refuses_nonsense(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        await table.fill((-2, FEET, 3), (2, FEET + 2, 3), "bricks")
        await table.give(diamond_pickaxe=1, torch=8)
        result = await finished(table, action="tunnel", direction="north", count=1)
        assert result["result"]["end"] == "0,64,-1"
        plan = await table.call("mc_goal", action="tunnel", direction="south", dryRun=True)
        assert "it would end at 0,64,2: the bricks at 0,64,3" in str(plan)
        result = await finished(table, action="tunnel", direction="south")
        assert (result["reason"], result["result"]["end"]) == ("not-ours", "0,64,2")
        assert names(table, (-2, FEET, 3), (2, FEET + 2, 3)) == {"bricks"}
        for goal, reason in (
            ({"action": "tunnel", "mode": "spiral"}, "bad-argument"),
            ({"action": "tunnel", "depth": 3}, "bad-argument"),
            ({"action": "tunnel", "mode": "staircase", "depth": -99}, "out-of-world"),
            ({"action": "flatten", "radius": 33}, "bad-argument"),
            ({"action": "light", "x": 0, "z": 0, "x2": 65, "z2": 0}, "bad-argument"),
        ):
            await table.fails("mc_goal", reason, **goal)


@pytest.mark.slow
async def test_flattening_cuts_fills_and_leaves_what_is_somebodys(autojump_clock, tmp_path):
    async with open_table(tmp_path, world=STRICT) as table:
        server = table.server
        server.fill((2, FEET, 0), (3, FEET, 1), "stone")
        server.fill((2, FEET + 1, 0), (3, FEET + 1, 1), "grass_block")
        server.fill((5, GROUND - 1, 0), (5, GROUND, 1), "air")
        server.fill((6, FEET, 2), (6, FEET + 2, 2), "oak_log")
        server.set_block((6, FEET + 3, 2), "oak_leaves", distance=1)
        server.set_block((12, FEET, 0), "chest")
        await table.give(diamond_pickaxe=1, diamond_axe=1)
        goal = {"action": "flatten", **at(2, FEET, 0), "x2": 12, "z2": 2}
        plan = await table.ok("mc_goal", **goal, dryRun=True)
        assert plan["steps"] == ["cut 12 blocks, down to y=64", "fill 4 cells, up to y=64"]
        result = await finished(table, **goal)
        assert result["status"] == "done", result
        assert [result["result"][key] for key in ("cut", "filled", "skipped")] == [12, 4, 1]
        assert names(table, (2, FEET, 0), (12, FEET + 5, 2)) == {"air", "chest"}
        assert names(table, (2, GROUND, 0), (12, GROUND, 2)) == {"grass_block", "dirt"}
        assert names(table, (5, GROUND - 1, 0), (5, GROUND - 1, 1)) == {"cobblestone"}
        assert table.player.count("oak_log") == 3


async def test_few_torches_leave_nowhere_to_spawn(autojump_clock, tmp_path):
    async with open_table(tmp_path, world=STRICT) as table:
        server, low, high = table.server, (-10, GROUND - 3, -10), (10, FEET + 9, 10)
        for step in range(3):
            server.fill((4 + step, FEET + step, 3), (14, FEET + step, 14), "stone")
        server.fill((-9, FEET + 2, 5), (-5, FEET + 3, 9), "oak_leaves", distance=1)
        server.fill((-2, FEET, -2), (2, FEET + 2, 2), "spruce_planks")
        server.fill((-1, FEET, -1), (1, FEET + 1, 1), "air")
        for y, half in ((FEET, "lower"), (FEET + 1, "upper")):
            server.set_block((0, y, -2), "oak_door", facing="south", half=half)
        await table.give(torch=16)
        goal = {"action": "light", "radius": 10, **at(0, FEET, 0)}
        plan = await table.ok("mc_goal", **goal, dryRun=True)
        assert f"to light {len(dark(table, low, high))} dark cells" in plan["steps"][0]
        result = await finished(table, **goal)
        assert result["status"] == "done", result
        assert dark(table, low, high) == []
        used = 16 - table.player.count("torch")
        assert plan["materials"]["torch"] == result["result"]["torches"] == used <= 6


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tunnel", "flatten", "light"])
def test_it_goes_on_after_a_restart_a_drop_a_death_and_a_call(kind, tmp_path):
    scene = SCENES[kind]

    def arrange(server, player):
        server.fill((2, FEET, -2), (6, FEET + 2, 2), "stone" if kind == "tunnel" else "air")
        server.fill((1, FEET, 0), (1, FEET, 1), "dirt" if kind == "flatten" else "air")
        server.set_block((-1, GROUND, 0), "air" if kind == "flatten" else "grass_block")
        player.give("iron_pickaxe")
        player.give("torch", 8)

    case = Case(
        kind, scene.spec, 0, arrange, lambda server, _: scene.is_met(Game(server, None), None)
    )
    blows = [(blow, scene.seconds / 4) for blow in BLOWS]
    run_virtually(partial(survive, case, blows, tmp_path))
