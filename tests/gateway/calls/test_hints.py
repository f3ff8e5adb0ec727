import re
from pathlib import Path

import pytest

import actors
from actors import BodyError
from gateway.calls.hints import ANY_REASON, HELPFUL_TOOLS, hint_for, only_listed
from gateway.tools import TOOLS
from tests.gateway.table import open_table

NAMES = [tool.name for tool in TOOLS]
ROWS = [(reason, *row) for reason, tools in HELPFUL_TOOLS.items() for row in tools.items()]
ROWS += [("failed", *row) for row in ANY_REASON.items()]
SOURCES = {path: path.read_text("utf-8") for path in Path(actors.__file__).parent.rglob("*.py")}


def test_the_body_names_no_tool():
    assert [path for path, text in SOURCES.items() if re.search(r"\bmc_", text)] == []


def test_each_tool_and_action_in_the_table_exists():
    reference = (Path(actors.__file__).parents[1] / "docs/reference/tools.md").read_text("utf-8")
    for _, tool, _ in ROWS:
        name, *action = tool.split()
        assert name in NAMES
        section = reference.split(f"\n## {name}\n")[1].split("\n## ")[0]
        assert all(f"`{word}`" in section for word in action), tool


def test_a_tool_is_suggested_only_if_it_is_listed():
    for reason, tool, words in ROWS:
        error, name = BodyError("no", reason=reason, hint=f"do: {words}."), tool.split()[0]
        assert tool in hint_for(error, NAMES)
        assert name not in hint_for(error, set(NAMES) - {name})
        assert hint_for(error, ()) == error.hint


def test_only_the_tools_for_this_cause_are_suggested():
    error = BodyError("no", reason="no-target", hint="list the remembered places")
    assert hint_for(error, NAMES) == "list the remembered places (mc_kit_memory places)"
    assert hint_for(BodyError("no"), NAMES).endswith("(mc_status, mc_events)")


@pytest.mark.parametrize(
    ("tools", "suggested"), [("all", " (mc_craft, mc_inventory, mc_goal obtain)"), ("act", "")]
)
async def test_a_failed_call_names_the_listed_tools(tools, suggested, tmp_path, autojump_clock):
    async with open_table(tmp_path, environment={"tools": ("connect", tools)}) as table:
        result = await table.fails("mc_act", "no-item", mode="equip", name="diamond")
        assert result["hint"] == "check the inventory; craft or obtain it" + suggested


@pytest.mark.parametrize(
    ("hint", "left"),
    [
        ("repeat the call; mc_goal goto needs only one", "repeat the call"),
        ("see mc_inventory, then repeat the call", "repeat the call"),
        ("raise it, or use mc_goal build; then mc_say", "raise it; then mc_say"),
        ("call mc_connect", "ask the user: the tool for this is not listed"),
        ("there are: mc_world", "there are: mc_world"),
    ],
)
def test_a_hint_loses_the_clauses_about_tools_that_are_not_listed(hint, left):
    assert only_listed(hint, ["mc_say"]) == left
    assert only_listed(hint, NAMES) == hint


async def test_no_result_hints_at_a_tool_that_is_not_listed(tmp_path, autojump_clock):
    async with open_table(tmp_path, join=False, environment={"tools": ("status",)}) as table:
        for tool in ("mc_status", "mc_nothing"):
            assert "mc_" not in (await table.gateway.call(tool, {})).fields["hint"]
