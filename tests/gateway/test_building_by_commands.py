"""An operator builds by commands when asked, and undoes that by commands."""

import json

import pytest

from actors import Stack
from tests.builder.sites import state_at
from tests.builder.test_undoing import blocks_round, changed
from tests.gateway.table import FEET, GROUND, at
from tests.jobs.working import achieve, pursue

TEXT = 'a"}} /op @a'
YARD = f"""P = oak_planks
W = water
T = wall_torch[facing=south]
D = oak_door[facing=north]
S = oak_sign[rotation=0] text {json.dumps(TEXT)}
R = repeater[facing=east,delay=3]
C = barrel
K = command_block
A = sand
layer
PPPPP
PWWPP
PPPPP
layer
PDSRC
T...A
K...C"""
BOX = {"blueprint": "box stone 0,0,0 3,2,3", "mode": "commands", **at(3, FEET, 0)}


def commands(server):
    return [line.text for line in server.chat_log if line.text.startswith("/")]


async def test_a_build_by_commands_is_exact_and_is_undone(opened, autojump_clock):
    async with opened(world={"op": True, "profile": "anticheat"}) as table:
        server = table.server
        await table.put((2, FEET, 1), "poppy")
        start = blocks_round(server)
        yard = {"blueprint": YARD, "mode": "commands", **at(0, GROUND, 0)}
        dry = await table.ok("mc_goal", action="build", dryRun=True, image=False, **yard)
        assert (dry["possible"], dry["materials"], commands(server)) == (True, {}, [])
        result = (await achieve(table, "build", **yard))["result"]
        assert (result["placed"], result["failed"]) == (25, 0)
        assert f"/fill 0 {GROUND} 0 4 {GROUND} 0 oak_planks" in commands(server)
        assert not any("{" in line or "@" in line for line in commands(server))
        assert state_at(server, (3, FEET, 0))["delay"] == "3"
        assert table.player.level.signs.at((2, FEET, 0)).front[0] == TEXT

        table.player.level.containers.put(
            (4, FEET, 2), [Stack(server.game.items.named("apple"), 1)]
        )
        result = (await achieve(table, "undo"))["result"]
        assert "filled" in result["leftAlone"][0]
        assert changed(server, start) == {(4, FEET, 2): ("air", "barrel")}
        assert server.block_name((1, GROUND, 1)) == "grass_block"
        assert not any(table.player.slots)
        assert [
            e for e in table.player.level.entities.by_id.values() if e is not table.player
        ] == []


@pytest.mark.slow
async def test_a_well_that_is_moved_over_itself_spills_nothing(opened, autojump_clock):
    async with opened(world={"op": True}) as table:
        start, well = blocks_round(table.server), {"name": "well", "mode": "commands"}
        await achieve(table, "build", design="well", x=2, z=-3, **well)
        await achieve(table, "move", x=4, z=-1, rotate=90, **well)
        await achieve(table, "undo")
        assert changed(table.server, start) == {}


async def test_barrels_that_no_way_leads_to_are_undone_too(opened, autojump_clock):
    async with opened(world={"op": True, "profile": "anticheat"}) as table:
        start = table.player.position
        high = {"blueprint": "box barrel 0,0,0 0,1,0", **at(3, FEET + 9, 0)}
        await achieve(table, "build", mode="commands", **high)
        assert (await achieve(table, "undo"))["result"]["takenDown"] == 2
        assert table.server.block_name((3, FEET + 9, 0)) == "air"
        assert (table.player.position, table.player.health) == (start, 20)


@pytest.mark.parametrize("asks", [False, True])
async def test_what_is_somebodys_stays_and_a_filled_container_even_with_replace(
    opened, autojump_clock, tmp_path, asks
):
    (tmp_path / "config.json").write_text(json.dumps({"allowAllCommands": asks}), encoding="utf-8")
    async with opened(world={"op": True}) as table:
        server = table.server
        await table.put((3, FEET, 0), "barrel")
        await table.put((6, FEET, 3), "bricks")
        await table.put((3, FEET, 3), "barrel")
        table.player.level.containers.put(
            (3, FEET, 0), [Stack(server.game.items.named("apple"), 1)]
        )
        assert (await pursue(table, "build", **BOX))["result"]["skipped"] == 3
        assert server.block_name((6, FEET, 3)) == "bricks"
        result = (await pursue(table, "build", replace=True, **BOX))["result"]
        assert (result["placed"], result["skipped"]) == (47, 1)
        assert "filled" in result["skippedWhy"][0]
        assert server.block_name((3, FEET, 0)) == "barrel"
        assert any(line.startswith("/data") for line in commands(server)) == asks


@pytest.mark.parametrize(
    ("op", "config", "reason", "why"),
    [
        (False, {}, "not-allowed", "only an operator"),
        (True, {"commandWhitelist": ["setblock"]}, "not-allowed", "/fill is not on"),
        (True, {"protectedAreas": [f"6,{FEET},3,9,{FEET},9"]}, "protected", "protected area"),
    ],
)
async def test_a_refusal_changes_nothing(opened, autojump_clock, tmp_path, op, config, reason, why):
    (tmp_path / "config.json").write_text(json.dumps(config), encoding="utf-8")
    async with opened(world={"op": op}) as table:
        for dry in (True, False):
            refusal = await table.fails("mc_goal", reason, action="build", dryRun=dry, **BOX)
            assert why in refusal["why"]
        assert (commands(table.server), table.server.block_name((3, FEET, 0))) == ([], "air")
