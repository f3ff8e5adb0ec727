"""mc_observe and the view gate, through an MCP client."""

import base64
import io
import json

import pytest
import trio
from PIL import Image

from actors.render.kernel import KERNEL
from gateway.transports.server import fields_of
from tests.gateway.table import FEET, STILL, open_table, settle
from tests.support.needs import shared

SMALL = {"width": 96, "distance": 16}
LOOK = {"mode": "look", "x": 0, "y": FEET + 1, "z": 5}


async def observe(table, **arguments):
    size = SMALL if arguments.get("image", True) else {}
    reply = await table.client.call_tool("mc_observe", size | arguments)
    assert not reply.is_error, reply.content[0].text
    return fields_of(reply), reply.content[1:]


def seated(folder, **variables):
    variables = {f"MCP_MC_AGENT_{name}": value for name, value in variables.items()}
    return open_table(folder, environment=STILL | {"variables": variables})


def write_rules(folder, text):
    (folder / ".mcp-mc-agent").mkdir(exist_ok=True)
    (folder / ".mcp-mc-agent" / "view.json").write_text(text)


async def test_the_picture_is_attached_saved_and_put_into_words(autojump_clock, tmp_path):
    async with seated(tmp_path) as table:
        await table.fill((-1, FEET, 5), (1, FEET + 2, 5), "gold_block")
        table.server.summon("cow", (3.5, FEET, 5.5))
        table.server.summon("pig", (0.5, FEET, -6))
        await settle()
        result, [image] = await observe(table)
    data = base64.b64decode(image.data)
    assert await trio.Path(result["image"]["path"]).read_bytes() == data
    picture = Image.open(io.BytesIO(data))
    assert picture.size == (96, 54) and picture.getpixel((48, 27)) == (255, 255, 255)
    assert result["crosshair"] == {
        "hit": "block",
        "name": "gold_block",
        "at": f"0,{FEET + 1},5",
        "face": "north",
        "distance": 4.5,
    }
    seen, detected, uncertain = (" ".join(part) for part in result["percept"].values())
    assert "gold_block" in seen and "left: cow" in seen and "pig" not in seen
    assert "not in the picture: pig" in detected and "ray" not in uncertain
    assert [("pixel" in entity) for entity in result["entities"]] == [True, False]
    assert (result["facing"], result["yawDeg"]) == ("south", 180)


async def test_every_key_of_the_contract_is_there(autojump_clock, tmp_path):
    tools = json.loads(shared("contract/tools.json").read_text(encoding="utf-8"))
    [contract] = (tool for tool in tools if tool["name"] == "mc_observe")
    async with seated(tmp_path) as table:
        brief, _ = await observe(table, percept=False)
        blind, images = await observe(table, image=False)
    assert set(contract["result_keys"]) <= set(brief) & set(blind)
    assert "percept" not in brief and blind["percept"]["seen"] == [] and not images


async def test_a_disagreement_is_named_and_the_ray_wins(autojump_clock, tmp_path):
    async with seated(tmp_path) as table:
        await table.put((0, FEET + 1, 3), "barrier")
        await table.put((0, FEET + 1, 6), "stone")
        result, _ = await observe(table)
    assert result["crosshair"]["name"] == "barrier"
    assert f"shows stone at 0,{FEET + 1},6, but the ray hits barrier" in result["text"]


async def test_unloaded_space_is_reported_as_such(autojump_clock, tmp_path):
    async with seated(tmp_path) as table:
        result, _ = await observe(table, distance=80)
    assert result["crosshair"]["hit"] == "unloaded"
    assert "of the picture is not loaded" in result["text"]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"width": 100_000}, "bad-argument"),
        ({"height": 1921}, "bad-argument"),
        ({"image": False, "percept": False}, "bad-argument"),
        ({"out": "../view.png"}, "not-allowed"),
    ],
)
async def test_huge_sizes_and_paths_outside_are_refused(
    autojump_clock, tmp_path, arguments, reason
):
    async with seated(tmp_path / "workspace") as table:
        await table.fails("mc_observe", reason, **SMALL | arguments)
    assert not list(await trio.Path(tmp_path).rglob("*.png"))


async def test_a_call_during_the_compile_says_so_in_time(autojump_clock, tmp_path, monkeypatch):
    monkeypatch.setattr(KERNEL, "_attempt", None)
    monkeypatch.setattr(KERNEL, "load", trio.sleep_forever)
    async with seated(tmp_path) as table:
        await table.fails("mc_observe", "compiling")
        await table.ok("mc_observe", image=False)


async def test_the_gate_wants_a_look_every_few_actions_and_seconds(autojump_clock, tmp_path):
    async with seated(tmp_path) as table:
        await table.ok("mc_act", **LOOK)
        write_rules(tmp_path, '{"gate": "on", "maxActions": 2, "maxAgeMs": 5000}')
        await table.fails("mc_act", "look-first", **LOOK)
        await table.ok("mc_status")
        await observe(table)
        for _ in range(2):
            await table.ok("mc_act", **LOOK)
        assert "2 times" in (await table.fails("mc_act", "look-first", **LOOK))["why"]
        await observe(table)
        await trio.sleep(6)
        assert "6 s ago" in (await table.fails("mc_act", "look-first", **LOOK))["why"]
        write_rules(tmp_path, '{"gate": true, "maxAgeMs": 0}')
        await table.ok("mc_act", **LOOK)


async def test_variables_set_the_gate_and_its_tools_and_the_file_wins(autojump_clock, tmp_path):
    async with seated(tmp_path, VIEW_GATE="on", VIEW_GATED="mc_scan, mc_stop") as table:
        await table.fails("mc_scan", "look-first")
        await table.ok("mc_act", **LOOK)
        write_rules(tmp_path, '{"gate": "off"}')
        await table.ok("mc_scan")
        write_rules(tmp_path, "{}")
        await table.ok("mc_stop")


async def test_broken_rules_are_named(autojump_clock, tmp_path):
    async with seated(tmp_path, SKIN_MAX="many") as table:
        for text, cause in (("{", "line 1"), ('{"gate": 7}', "gate"), ('{"gat": 1}', '"gate"')):
            write_rules(tmp_path, text)
            assert cause in (await table.fails("mc_act", "broken-file", **LOOK))["why"]
        assert "SKIN_MAX" in (await table.fails("mc_observe", "bad-setting"))["why"]
