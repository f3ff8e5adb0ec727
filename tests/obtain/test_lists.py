"""Several names in one `obtain`, and groups."""

from tests.gateway.table import open_table
from tests.gateway.tools.test_building import finished
from tests.obtain.test_obtaining import carried


async def test_a_list_is_planned_together_and_nothing_of_it_is_used_up(autojump_clock, tmp_path):
    goal = {"action": "obtain", "items": {"planks": 6, "wooden tools": 1, "sticks": 2}}
    async with open_table(tmp_path) as table:
        await table.give(birch_log=4, oak_log=3, cherry_planks=1)
        assert (await table.ok("mc_goal", **goal, dryRun=True))["materials"] == {}
        result = await finished(table, await table.ok("mc_goal", **goal))
        assert (result["status"], result["outcome"]) == ("done", "confirmed")
        held = carried(table)
        assert sum(n for name, n in held.items() if name.endswith("_planks")) >= 6
        tools = [held[f"wooden_{tool}"] for tool in ("pickaxe", "sword", "axe", "shovel", "hoe")]
        assert tools == [1] * 5 and held["stick"] >= 2


async def test_a_group_names_what_is_tossed_only_if_one_kind_is_carried(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        await table.give(birch_log=4, bread=2, apple=2)
        await table.ok("mc_act", mode="toss", name="logs", count=3)
        result = await table.fails("mc_act", "unknown-name", mode="toss", name="food")
        assert "apple" in result["why"] and "bread" in result["why"]
        await table.fails("mc_craft", "bad-argument", name="wooden tools")
        assert carried(table) == {"birch_log": 1, "bread": 2, "apple": 2}


async def test_a_bad_list_is_refused_with_its_cause(autojump_clock, tmp_path):
    async with open_table(tmp_path) as table:
        for arguments, reason, why in [
            ({"items": {"logs": 0}}, "bad-argument", '"logs" must be from 1'),
            ({"items": {"logs": "many"}}, "bad-argument", "whose count must be a number"),
            ({"items": "logs"}, "bad-argument", "must be an object"),
            ({"items": {}}, "bad-argument", '"item" is missing'),
            ({"items": ["logs"], "item": "stick"}, "bad-argument", "either"),
            ({"items": ["logs"], "count": 3}, "bad-argument", "either"),
            ({"items": {"stick": 1, "tourch": 1}}, "unknown-name", "torch"),
        ]:
            result = await table.fails("mc_goal", reason, action="obtain", **arguments)
            assert why in result["why"]
