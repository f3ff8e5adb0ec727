import trio

from tests.gateway.table import FEET, GROUND, at, write_config
from tests.support.playing import wild_logs


async def test_digging_by_name_counts_what_the_inventory_gained(opened, autojump_clock):
    async with opened() as table:
        await table.fill((4, FEET, 0), (4, FEET, 3), "stone")
        await table.give(iron_pickaxe=1)
        result = await table.ok("mc_dig", name="Stone", count=3, maxDistance=4)
        assert table.player.count("cobblestone") == 3
        assert result["gained"] == {"cobblestone": 3}
        assert (result["collected"], result["remaining"]) == (3, 0)
        assert result["result"] == result["text"].split("\n")
        for change in table.server.block_log:
            assert f"stone at {change.pos}" in result.block


async def test_digging_one_place_fetches_its_drop(opened, autojump_clock):
    async with opened() as table:
        await table.put((9, FEET, 0), "oak_log")
        result = await table.ok("mc_dig", **at(9, FEET, 0))
        assert (table.block(9, FEET, 0), table.player.count("oak_log")) == ("air", 1)
        assert result["text"].startswith(f"Dug the oak_log at 9,{FEET},0")


async def test_out_of_budget_says_how_many_remain(opened, autojump_clock):
    async with opened() as table:
        wild_logs(table.server, (2, FEET, -2), (2, FEET, 2))
        await trio.sleep(0.2)
        first = await table.call("mc_dig", name="oak_log", count=5)
        assert (first["outcome"], first["reason"]) == ("unknown", "budget")
        assert 0 < first["collected"] == table.player.count("oak_log") == 5 - first["remaining"]
        assert first["taskId"] in first["hint"]
        await table.ok("mc_task", action="get", taskId=first["taskId"], waitSec=10)
        await trio.sleep(10)
        assert table.player.count("oak_log") == 5


async def test_the_config_sets_the_budget_for_collecting(opened, autojump_clock, tmp_path):
    write_config(tmp_path, collectBudgetMs=1500)
    async with opened() as table:
        result = await table.call("mc_dig", name="grass_block", count=9)
        assert "1.5 s ran out" in result["why"]


async def test_a_failure_keeps_the_progress_so_far(opened, autojump_clock):
    async with opened() as table:
        wild_logs(table.server, (2, FEET, 0), (2, FEET, 0))
        await trio.sleep(0.2)
        result = await table.fails("mc_dig", "no-target", name="oak_log", count=2)
        assert (result["collected"], result["remaining"]) == (1, 1)
        assert result["changes"] == {"dug": [f"oak_log at 2,{FEET},0"]}


async def test_a_drop_that_needs_a_better_tool_names_it(opened, autojump_clock):
    async with opened() as table:
        result = await table.fails("mc_dig", "no-tool", name="iron_ore")
        assert "stone_pickaxe" in result.block


async def test_breaking_leaves_the_drop(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_act", mode="break", **at(3, GROUND, 0))
        assert (result["broken"], result["now"]) == ("grass_block", "air")
        assert table.block(3, GROUND, 0) == "air"
        assert [item.stack.name for item in table.server.items] == ["dirt"]


async def test_air_unloaded_and_outside_the_world_are_three_answers(opened, autojump_clock):
    async with opened() as table:
        assert (await table.ok("mc_act", mode="break", **at(2, FEET, 0)))["broken"] is None
        far = await table.fails("mc_act", "unloaded", mode="break", **at(900, FEET, 0))
        high = await table.fails("mc_act", "out-of-world", mode="break", **at(0, 900, 0))
        assert (far["now"], high["now"]) == ("unloaded", "out-of-world")


async def test_a_refused_dig_is_a_failure(opened, autojump_clock):
    async with opened() as table:
        table.server.faults.refuse_digs = lambda _: True
        result = await table.fails("mc_act", "server-refused", mode="break", **at(2, GROUND, 0))
        assert (result["mode"], result["broken"], result["now"]) == ("break", False, "grass_block")


async def test_a_silent_server_gives_an_unknown_outcome(opened, autojump_clock):
    async with opened() as table:
        table.server.faults.stall = True
        result = await table.call("mc_act", mode="break", **at(2, GROUND, 0))
        assert (result["outcome"], result["reason"]) == ("unknown", "unconfirmed")
        assert result["broken"] is False
        table.server.faults.stall = False


async def test_placing_walks_into_reach(opened, autojump_clock):
    async with opened() as table:
        await table.give(cobblestone=3)
        result = await table.ok("mc_act", mode="place", name="圆石", **at(10, FEET, 0))
        assert table.block(10, FEET, 0) == result["placed"] == result["now"] == "cobblestone"
        assert (result["held"], table.player.count("cobblestone")) == ("cobblestonex2", 2)


async def test_a_refused_placement_is_a_failure(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=1)
        table.server.faults.refuse_places = lambda _: True
        result = await table.fails("mc_act", "server-refused", mode="place", **at(2, FEET, 0))
        assert (result["placed"], result["now"]) == (False, "air")
