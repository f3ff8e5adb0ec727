"""A client may show the model only the JSON or only the blocks."""

import json

from tests.gateway.table import FEET, GROUND, HOST, at
from tests.jobs.test_steps import planned

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'
SMALL = {"width": 64}
CALLS = [
    (600, 600, "mc_connect", {"host": HOST}),
    (600, 220, "mc_status", {}),
    (800, 800, "mc_status", {"verbose": True}),
    (400, 400, "mc_ping", {"address": HOST}),
    (600, 600, "mc_accounts", {}),
    (4000, 4000, "mc_capabilities", {}),
    (250, 250, "mc_sessions", {}),
    (1150, 1150, "mc_config", {}),
    (1300, 1300, "mc_admin_config", {"action": "get"}),
    (800, 800, "mc_watch", {}),
    (1550, 500, "mc_auto", {}),
    (1400, 1400, "mc_diag", {}),
    (80, 80, "mc_say", {"message": "hello"}),
    (350, 350, "mc_command", {"command": "/time set day"}),
    (700, 300, "mc_events", {}),
    (700, 200, "mc_inventory", {}),
    (300, 300, "mc_scan", {}),
    (350, 350, "mc_query", {"kind": "surroundings"}),
    (1800, 1250, "mc_map", {}),
    (400, 130, "mc_map", {"mode": "column"}),
    (0, 800, "mc_map", {"format": "image"}),
    (1400, 220, "mc_observe", {"image": False}),
    (0, 2400, "mc_observe", SMALL),
    (0, 550, "mc_photo", SMALL),
    (0, 120, "mc_kit_image", {"action": "render", "svg": SVG}),
    (300, 300, "mc_find_path", at(6, FEET, 6)),
    (300, 300, "mc_reachable", at(6, FEET, 6)),
    (200, 200, "mc_move", at(1, FEET, 1)),
    (250, 250, "mc_act", {"mode": "place", "name": "dirt", **at(1, FEET, 3)}),
    (280, 280, "mc_act", {"mode": "equip", "name": "diamond"}),
    (280, 160, "mc_dig", {"name": "dirt", "count": 1}),
    (250, 110, "mc_craft", {"item": "stick", "count": 4}),
    (200, 130, "mc_chest", {"action": "list"}),
    (60, 60, "mc_menu", {}),
    (420, 260, "mc_furnace", {"name": "raw_iron", "count": 1, "maxWaitSec": 0}),
    (
        160,
        160,
        "mc_build",
        {"name": "dirt", "x1": 4, "y1": FEET, "z1": 4, "x2": 5, "y2": FEET, "z2": 4},
    ),
    (350, 350, "mc_sequence", {"steps": [{"op": "jump"}, {"op": "move", **at(0, FEET, 0)}]}),
    (380, 220, "mc_goal", {"action": "obtain", "item": "wooden_pickaxe", "waitSec": 30}),
    (380, 150, "mc_task", {}),
    (230, 230, "mc_give", {"name": "torch"}),
    (250, 250, "mc_knowledge", {"kind": "item", "query": "iron_pickaxe"}),
    (540, 260, "mc_kit_memory", {"action": "places"}),
    (
        300,
        60,
        "mc_kit_memory",
        {"action": "record", "kind": "world", "key": "base", "text": "By the lake."},
    ),
    (100, 100, "mc_disconnect", {}),
    (280, 280, "mc_stop", {}),
]
"""The most characters of JSON and of text (no JSON means a picture), and a typical call."""


UNTRIED = {"mc_lan", "mc_kit_express"}
"""The first needs a socket, and the second a web server."""


async def test_every_tool_is_short_in_both_forms(opened, autojump_clock, tmp_path):
    def size(text):
        return len(text.replace(json.dumps(str(tmp_path))[1:-1], ""))

    async with opened(join=False) as table:
        assert {tool for _, _, tool, _ in CALLS} == set(table.gateway.tools) - UNTRIED
        for most_json, most_text, tool, arguments in CALLS:
            reply = await table.client.call_tool(tool, arguments)
            block, *pictures = reply.content
            assert size(block.text) <= most_text, (tool, block.text)
            assert reply.is_error == (tool == "mc_give" or arguments.get("name") == "diamond"), (
                block.text
            )
            if most_json:
                shown = json.dumps(reply.structured_content, ensure_ascii=False, separators=",:")
                assert not pictures and 10 < size(shown) <= most_json, (tool, shown)
            else:
                assert reply.structured_content is None and len(pictures) == 1
                assert json.loads(block.text)
            if tool == "mc_connect":
                await table.give(dirt=8, oak_log=8, stone_pickaxe=1, raw_iron=2, coal=2, bread=5)
                await table.put((-2, FEET, 0), "chest")
                await table.put((-2, FEET, 2), "furnace")
                await table.put((9, GROUND, 9), "lava")
                table.server.summon("cow", (6.5, FEET, -6.5))


async def test_a_picture_costs_no_key_even_when_a_later_step_fails(opened, autojump_clock):
    steps = [
        {"id": "look", "op": "mc_map", "args": {"format": "image", "radius": 4}},
        {"id": "hold", "op": "mc_act", "args": {"mode": "equip", "name": "diamond"}},
    ]
    async with opened() as table:
        assert not any(tool.output_schema for tool in (await table.client.list_tools()).tools)
        drawn, plain = [await table.ok("mc_map", format=kind) for kind in ("both", "chars")]
        assert drawn.images and set(drawn) == {*plain, "image"}
        plan = await planned(table, *steps)
        run = await table.fails("mc_task", "no-item", action="run", taskId=plan["taskId"])
        assert run.images and json.loads(run.block)["taskId"] == plan["taskId"]
