"""mc_query and mc_map, as a client sees them."""

import base64
from pathlib import Path

import pytest
import trio

from gateway.pictures import save
from tests.gateway.table import FEET, GROUND, at, settle


async def test_each_kind_of_query(opened, autojump_clock):
    async with opened() as table:
        await table.fill((3, FEET, -1), (3, FEET + 1, 1), "oak_log")
        table.server.summon("cow", (0.5, FEET, 4.5))
        await settle()

        async def ask(kind, **arguments):
            return await table.ok("mc_query", kind=kind, **arguments)

        assert await ask("block", **at(3, FEET, 0)) == {
            "block": "oak_log",
            "state": {"axis": "y"},
            "light": {"sky": 0, "block": 0},
            "biome": "plains",
            "ground": {"y": GROUND, "name": "grass_block"},
        }
        assert await ask("block", **at(900, FEET, 0)) == {"block": "unloaded"}
        ray = await ask("ray", **at(9, FEET + 1, 0))
        assert (ray["hit"], ray["at"], ray["face"], ray["distance"]) == (
            "block",
            "3,65,0",
            "west",
            2.5,
        )
        assert (await ask("can_see", **at(5, FEET, 0)))["blockedBy"]["name"] == "oak_log"
        assert (await ask("can_see", who="cow"))["visible"] is True
        assert await ask("can_stand", **at(3, FEET + 2, 0)) == {
            "canStand": True,
            "on": "oak_log",
            "feetY": 66,
        }
        assert (await ask("can_stand", **at(3, FEET, 0)))["cause"] == "blocked"
        assert "\n65 ...@..o\n64 ...@..o\n63 ggggggg\n" in (await ask("slice", radius=3)).block
        [cow] = (await ask("entities", who="cow"))["entities"]
        assert (cow["name"], cow["bearing"]) == ("cow", "S")
        summary = (await table.ok("mc_query")).block
        assert "east 2 then oak_log" in summary and "resources: oak_log x6 3 E (3,64,0)" in summary
        assert "mobs: cow" in summary and len(summary) < 400


async def test_bad_queries_name_their_cause(opened, autojump_clock):
    async with opened() as table:
        assert '"x"' in (await table.fails("mc_query", "bad-argument", kind="block"))["why"]
        assert "at most 32" in (await table.fails("mc_query", "bad-argument", radius=33))["why"]
        await table.fails("mc_query", "unknown-name", kind="entities", who="zombi e x")
        await table.fails("mc_query", "no-target", kind="can_see", who="zombie")
        await table.ok("mc_disconnect")
        await table.fails("mc_query", "offline")
        await table.fails("mc_map", "offline")


async def test_a_map_says_what_its_purpose_asks_for(opened, autojump_clock):
    async with opened() as table:
        await table.put((-3, GROUND, 0), "magma_block")
        drawn = await table.ok("mc_map", radius=4, glyphStep=1, purpose="hazards", target="2, -3")
        assert drawn["text"].split("\n")[3:10:3] == ["······X·", "·!··@···", "········"]
        assert not drawn.images
        assert "hazards: magma_block 3 W (-3,63,0)" in drawn.block
        far = await table.ok("mc_map", radius=96, purpose="navigation", target="0,64,500")
        assert "target 500 S (0,64,500): off the map" in far.block
        assert far["unloadedTiles"] and not far["complete"]
        await table.fails("mc_map", "bad-argument", target="1,nan,2")
        await table.fails("mc_map", "bad-argument", mode="surface", yTop=-5, yBottom=5)


async def test_a_map_shows_heights_of_a_place_that_we_have_left(opened, autojump_clock):
    async with opened() as table:
        await table.fill((1, FEET, 0), (1, FEET + 1, 0), "sand")
        await table.put((2, FEET + 5, 0), "oak_leaves")
        await table.ok("mc_kit_memory", action="mark", name="camp")
        near = await table.ok("mc_map", mode="surface", radius=4, glyphStep=1)
        assert "\n  0 63 63 63 63 63 65 63 63\n" in near["text"]
        assert near["legend"]["·"] == (await table.ok("mc_map"))["legend"]["·"]
        await trio.sleep(2)
        table.player.teleport((300.5, FEET, 0.5))
        await trio.sleep(3)
    async with opened(world={"spawn": (300, FEET, 0)}) as table:
        far = await table.ok("mc_map", center="camp", radius=4, glyphStep=1)
        assert "64 columns are from memory" in far["text"] and far["center"] == at(0, FEET, 0)
        assert "\n·····:T·\n" in far["text"] and "63 65 63 63\n" in far["text"]
        assert (await table.ok("mc_map", center="150,0", radius=4))["unloadedTiles"] == 64
        await table.fails("mc_map", "no-target", center="nowhere")


async def test_a_column_lists_what_digging_down_would_meet(opened, autojump_clock):
    async with opened() as table:
        await table.fill((5, 55, 5), (5, 57, 5), "air")
        await table.put((5, 54, 5), "magma_block")
        column = await table.ok("mc_map", mode="column", target="5,5")
        assert (column["solidRun"], column["from"], column["to"]) == (6, 63, 40)
        assert column["firstGap"] == {"name": "air", "from": 57, "to": 55}
        assert "y 54: magma_block (harmful)" in column.block
        unseen = await table.ok("mc_map", mode="column", target="900,0")
        assert (unseen["solidRun"], unseen["gaps"], unseen["unloaded"]) == (0, [], 24)


async def test_pictures_are_shown_saved_and_pruned(opened, autojump_clock, tmp_path, monkeypatch):
    monkeypatch.setattr(save, "KEPT", 2)
    async with opened() as table:
        ours = ".mcp-mc-agent/.out/mc-map-home.png"
        await table.ok("mc_map", radius=4, format="both", out=ours)
        maps = [await table.ok("mc_map", radius=4, format="image") for _ in range(3)]
        files = [Path(each["image"]["file"]) for each in maps]
        assert set((tmp_path / ours).parent.iterdir()) == {tmp_path / ours, *files[1:]}
        [image] = maps[-1].images
        assert (image.mime_type, base64.b64decode(image.data)) == (
            "image/png",
            files[-1].read_bytes(),
        )


@pytest.mark.parametrize(
    ("out", "reason"),
    [("../map.png", "not-allowed"), ("notes.png", "not-allowed"), ("map.txt", "bad-argument")],
)
async def test_a_picture_goes_nowhere_else(opened, autojump_clock, tmp_path, out, reason):
    (tmp_path / "notes.png").write_text("my notes")
    async with opened() as table:
        await table.fails("mc_map", reason, radius=4, format="image", out=out)
    assert (tmp_path / "notes.png").read_text() == "my notes"
    assert not (tmp_path.parent / "map.png").exists()
