"""Our tools against the record of mcp-mc-agent's."""

import json
import shutil

import pytest

from actors import Settings, open_bot
from actors.protocol.messages import GameMode
from gateway.common.arguments import schema
from gateway.settings.config import read_config
from gateway.settings.environment import Environment
from gateway.tools import TOOLS
from gateway.tools.connection import lan
from gateway.tools.sets import listed_tools
from tests.gateway.table import FEET, GROUND, HOST, at, settle
from tests.support.needs import shared

OUR_OWN = {"mc_reachable", "mc_find_path", "mc_goal", "mc_query", "mc_photo", "mc_knowledge"}
OUR_OWN |= {"mc_menu"}
OPTIONAL = {"mc_instance", "mc_pair"}
INHERITED = [tool for tool in TOOLS if tool.name not in OUR_OWN | OPTIONAL]
LARGER_DEFAULTS = {("mc_observe", "width"), ("mc_observe", "distance")}
NEVER_SET = {"mc_diag": {"workers", "crafting", "ghost"}}
"""Keys about parts that we do not have."""
LEVER = (3, FEET, -3)
STATIONS = ("enchanting_table", "anvil", "smithing_table")
SUPPLIES = (
    "oak_log",
    "chest",
    "diamond_axe",
    "netherite_ingot",
    "netherite_upgrade_smithing_template",
)
SHARED = ".mcp-mc-agent/.express/map.png"
CALLS = [
    ("mc_status", "default", {}),
    ("mc_status", "verbose_online", {"verbose": True}),
    ("mc_lan", None, {}),
    ("mc_ping", "success", {"address": HOST}),
    ("mc_ping", "failure", {"address": "dead"}),
    ("mc_connect", None, {"host": HOST}),
    ("mc_accounts", "list", {}),
    ("mc_accounts", "search", {"action": "search", "query": "deep"}),
    ("mc_accounts", "use", {"action": "use", "innerID": "DeepSeek"}),
    ("mc_accounts", "refresh", {"action": "refresh"}),
    ("mc_say", None, {"message": "hi"}),
    ("mc_capabilities", None, {}),
    ("mc_sessions", None, {}),
    ("mc_events", None, {}),
    *(("mc_watch", action, {"action": action}) for action in ("status", "disarm", "arm", "log")),
    ("mc_config", "read_or_patch", {"patch": {"wakeOn.itemPickup": True}}),
    ("mc_config", "reset", {"reset": True}),
    ("mc_auto", None, {"action": "off"}),
    ("mc_scan", "with_name", {"name": "dirt"}),
    ("mc_scan", "without_name", {}),
    ("mc_give", "give", {"name": "dirt", "count": 9}),
    ("mc_inventory", None, {}),
    ("mc_move", "walk", {"mode": "walk", **at(6, FEET, 0)}),
    ("mc_move", "swim", {"mode": "swim", **at(9, FEET, 0)}),
    ("mc_move", "swim_no_target", {"mode": "swim"}),
    ("mc_move", "jump", {"mode": "jump"}),
    ("mc_act", "place", {"mode": "place", **at(11, FEET, 0)}),
    ("mc_act", "break", {"mode": "break", **at(11, FEET, 0)}),
    ("mc_act", "look", {"who": "Alex"}),
    ("mc_act", "toward", {"mode": "toward", "who": "Alex"}),
    ("mc_act", "equip", {"mode": "equip", "name": "dirt"}),
    ("mc_act", "toss", {"mode": "toss", "name": "dirt"}),
    ("mc_act", "bridge", {"mode": "bridge", **at(3, GROUND, 2)}),
    ("mc_act", "use", {"mode": "use", **at(*LEVER)}),
    ("mc_act", "attack", {"mode": "attack", "who": "chicken"}),
    ("mc_give", "give", {"name": "golden_apple"}),
    ("mc_act", "useitem", {"mode": "useitem", "name": "golden_apple"}),
    ("mc_dig", None, at(5, GROUND, 5)),
    ("mc_sequence", None, {"steps": [{"op": "jump"}]}),
    ("mc_task", None, {}),
    (
        "mc_build",
        None,
        {"x1": 8, "y1": FEET, "z1": 8, "x2": 9, "y2": FEET, "z2": 8, "name": "stone"},
    ),
    ("mc_move", "walk", {"mode": "walk", **at(0, FEET, 0)}),
    *(("mc_give", "give", {"name": name}) for name in SUPPLIES),
    ("mc_craft", None, {"name": "planks"}),
    ("mc_furnace", None, {"list": True}),
    ("mc_chest", None, {"action": "put", "name": "planks"}),
    ("mc_act", "enchant", {"mode": "enchant", "item": "diamond_axe"}),
    ("mc_act", "anvil", {"mode": "anvil", "action": "rename", "item": "diamond_axe", "name": "A"}),
    ("mc_act", "smithing", {"mode": "smithing", "item": "diamond_axe"}),
    ("mc_observe", None, {"width": 64, "distance": 8}),
    ("mc_map", "grid", {"radius": 4, "format": "both", "out": "map.png"}),
    ("mc_map", "column", {"mode": "column"}),
    ("mc_kit_image", "info", {"action": "info", "path": "map.png"}),
    ("mc_kit_image", "save", {"action": "save", "path": "map.png", "out": SHARED}),
    ("mc_kit_express", None, {"path": SHARED}),
    ("mc_kit_memory", "record", {"action": "record", "kind": "world", "key": "a", "text": "b"}),
    ("mc_kit_memory", "index", {}),
    ("mc_admin_config", "get", {}),
    ("mc_admin_config", "set", {"action": "set", "path": "viewDistance", "value": 4}),
    ("mc_move", "fly", at(9, FEET + 5, 0)),
    ("mc_give", "clearAll", {"clearAll": True}),
    ("mc_command", None, {"command": "/time set 0"}),
    ("mc_diag", "online", {}),
    ("mc_disconnect", None, {}),
    ("mc_stop", None, {}),
    ("mc_status", "verbose_offline", {"verbose": True}),
    ("mc_diag", "offline", {}),
]


@pytest.fixture
def contract():
    tools = json.loads(shared("contract/tools.json").read_text(encoding="utf-8"))
    return {tool["name"]: tool for tool in tools}


def test_the_inherited_tools_and_our_own_are_listed_by_default(contract, tmp_path):
    names = {tool.name for tool in listed_tools(Environment(state_dir=tmp_path))}
    assert names == set(contract) | OUR_OWN and len(names) == 41


@pytest.mark.parametrize("tool", INHERITED, ids=lambda tool: tool.name)
def test_arguments_have_the_contracts_names_types_and_defaults(contract, tool):
    ours, theirs = schema(tool.arguments), contract[tool.name]["params"]
    assert set(theirs) <= set(ours["properties"])
    assert ours.get("required", []) == [key for key in theirs if theirs[key].get("required")]
    for key in theirs:
        field = ours["properties"][key]
        assert field.get("type", "any") == theirs[key]["type"]
        if (tool.name, key) not in LARGER_DEFAULTS:
            assert "default" not in field or field["default"] == theirs[key]["default"]
        # Some clients take only strings in an enum, so a numeric one is checked as a range.
        if field.get("type") != "number":
            assert set(field.get("enum", ())) >= set(theirs[key].get("enum", ()))


async def test_results_have_the_contracts_keys(contract, opened, autojump_clock, monkeypatch):
    async def hear_nothing(seconds):
        return []

    monkeypatch.setattr(lan, "listen_for_lan", hear_nothing)
    assert {name for name, _, _ in CALLS} == {tool.name for tool in INHERITED}
    async with (
        opened(world={"mode": GameMode.CREATIVE, "op": True}) as table,
        open_bot(HOST, settings=Settings("Alex"), dial=table.server.dial),
    ):
        table.server.set_block(LEVER, "lever", face="floor")
        for x, station in enumerate(STATIONS):
            table.server.set_block((x - 3, FEET, -4), station)
        table.server.summon("chicken", (-4.5, FEET, 4.5))
        await settle()
        for name, variant, arguments in CALLS:
            keys = contract[name]["result_keys"]
            result = await table.ok(name, **arguments)
            wanted = set(keys[variant] if variant else keys) - NEVER_SET.get(name, set())
            assert wanted - set(result) == set(), (name, variant)


def test_an_existing_config_opens_unchanged(tmp_path):
    shutil.copy(shared("contract/samples/state/config.json"), tmp_path)
    config = read_config(Environment(state_dir=tmp_path))
    assert config.problems == ()
    allowed = [name for name in ("tp", "time", "give", "kill") if config.whitelist().allows(name)]
    assert allowed == ["tp", "time", "give"]
