"""The mistakes that models make."""

import pytest

from gateway.calls.dispatch import arguments_for
from gateway.tools.actions import act
from gateway.tools.workshop import craft
from tests.gateway.table import STILL


async def test_another_tools_name_for_an_argument_is_understood(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.give(oak_log=1, dirt=5)
        await table.ok("mc_craft", item="planks")
        await table.ok("mc_act", action="toss", item="dirt", count=2)
        await table.ok("mc_say", text="hi")
        plan = await table.ok("mc_goal", action="obtain", name="stick", dryRun=True)
        assert (table.player.count("oak_planks"), table.player.count("dirt")) == (4, 3)
        assert "hi" in table.heard()[-1] and "stick" in plan.block and "notes" not in plan


async def test_the_item_named_is_used_and_not_the_held_one(opened, autojump_clock):
    async with opened(environment=STILL) as table:
        await table.give(stone_sword=1, golden_apple=1)
        result = await table.ok("mc_act", mode="useitem", item="golden_apple")
        assert (result["used"], table.player.count("golden_apple")) == ("golden_apple", 0)


@pytest.mark.parametrize(
    "given",
    [
        {"mode": "Enchant", "item": "a"},
        {"mode": "toss", "action": "equip"},
        {"action": "rename"},
        {"action": ["toss"]},
    ],
)
def test_what_is_right_or_unclear_is_left_alone(given):
    assert act.TOOL.corrects(given) == given


def test_an_argument_under_its_own_name_wins():
    notes = []
    assert arguments_for(craft.TOOL, {"item": "a", "name": "b"}, notes, {}).name == "b"
    assert '"item"' in notes[0]


async def test_a_note_may_be_written_with_text(opened, autojump_clock):
    async with opened(join=False) as table:
        await table.ok("mc_kit_memory", action="write", topic="mine", text="coal")
        assert "coal" in (await table.ok("mc_kit_memory", action="read", topic="mine"))["content"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("wood", "oak_log"), ("Trees", "oak_log"), ("planks", "birch_planks")]
)
async def test_a_loose_name_gets_useful_suggestions(opened, autojump_clock, typed, meant):
    async with opened(environment=STILL) as table:
        assert meant in (await table.fails("mc_dig", "unknown-name", name=typed))["why"]
