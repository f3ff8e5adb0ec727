import math

import pytest

from actors import Settings, open_bot
from actors.protocol.messages import GameMode
from tests.gateway.table import FEET, HOST, at, settle

HEAD, OFF_HAND = 5, 45
CREATIVE = {"mode": GameMode.CREATIVE}


async def test_yaw_starts_north_and_grows_westwards(opened, autojump_clock):
    headings = [
        (0, -9, 0, 180),
        (-9, 0, math.pi / 2, 90),
        (0, 9, math.pi, 0),
        (9, 0, 1.5 * math.pi, 270),
    ]
    async with opened() as table:
        for x, z, yaw, games_yaw in headings:
            result = await table.ok("mc_act", **at(x, FEET + 10, z))
            await settle()
            assert table.player.yaw % 360 == pytest.approx(games_yaw)
            assert result["yaw"] == pytest.approx(yaw, abs=0.001)
            assert result["pitch"] == pytest.approx(math.atan2(10.5 - 1.62, 9), abs=0.001)
            status = await table.ok("mc_status", verbose=True)
            assert (status["yaw"], status["pitch"]) == (result["yaw"], result["pitch"])


@pytest.mark.parametrize("approach", [True, False])
async def test_toward_faces_a_player_and_walks_up_if_asked(opened, autojump_clock, approach):
    async with (
        opened() as table,
        open_bot(HOST, settings=Settings("Alex"), dial=table.server.dial),
    ):
        alex = table.server.players["Alex"]
        alex.teleport((-14.5, FEET, 0.5))
        await settle()
        await table.ok("mc_act", mode="toward", who="alex", approach=approach)
        await settle()
        assert (table.player.position.distance(alex.position) < 3.6) == approach
        assert table.player.yaw % 360 == pytest.approx(90, abs=15)


async def test_equipping_puts_armour_on_and_takes_it_off(opened, autojump_clock):
    async with opened() as table:
        await table.give(iron_helmet=1)
        result = await table.ok("mc_act", mode="equip", name="iron_helmet")
        assert (result["to"], table.player.slots[HEAD].name) == ("head", "iron_helmet")
        result = await table.ok("mc_act", mode="equip", to="head")
        assert (result["tookOff"], table.player.slots[HEAD]) == ("iron_helmetx1", None)


async def test_equipping_chooses_either_hand(opened, autojump_clock):
    async with opened() as table:
        await table.give(dirt=2, torch=3, stick=4)
        await table.ok("mc_act", mode="equip", name="torch", to="offhand")
        result = await table.ok("mc_act", mode="equip", name="stick")
        assert (table.player.slots[OFF_HAND].name, table.player.held.name) == ("torch", "stick")
        assert (result["held"], result["swappedOut"]) == ("stickx4", "dirtx2")


@pytest.mark.parametrize(("count", "tossed"), [(3, 3), (70, 70), (100, 80)])
async def test_tossing_says_how_many_went(opened, autojump_clock, count, tossed):
    async with opened() as table:
        await table.give(dirt=80)
        result = await table.ok("mc_act", mode="toss", name="dirt", count=count)
        assert (result["tossed"], result["remaining"]) == (tossed, count - tossed)
        assert result["ok"] and ("we had only 80" in result.block) == (tossed < count)
        assert table.player.count("dirt") == 80 - tossed


async def test_giving_fills_a_slot_and_reports_what_was_clamped(opened, autojump_clock):
    async with opened(world=CREATIVE) as table:
        result = await table.ok("mc_give", name="ender_pearl", count=40, slot=3)
        assert (table.player.slots[9].name, table.player.slots[9].count) == ("ender_pearl", 16)
        assert (result["now"], result["slot"], result["slotAsked"]) == ("ender_pearlx16", 9, 3)
        assert [note.split()[0] for note in result["notes"]] == ['"slot"', '"count"']
        again = await table.ok("mc_give", name="stone", slot=9)
        assert "16 ender_pearl" in again["note"]


async def test_clearing_empties_the_inventory(opened, autojump_clock):
    async with opened(world=CREATIVE) as table:
        await table.give(dirt=70, stick=1)
        assert (await table.ok("mc_give", clearAll="true"))["cleared"] == 3
        assert not any(table.player.slots)


async def test_giving_needs_creative_mode(opened, autojump_clock):
    async with opened() as table:
        await table.fails("mc_give", "wrong-mode", name="diamond")
        assert not any(table.player.slots)
