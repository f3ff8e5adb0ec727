"""Servers that ignore a kind of click, or never answer a request for statistics."""

import pytest
import trio

from actors.protocol import messages as m
from actors.world.slots import HOTBAR, OFF_HAND
from tests.support.playing import FEET, playing, virtual


def ignore(game, *modes):
    game.server.faults.drop = lambda sent: isinstance(sent, m.Click) and sent.mode in modes


async def fill_up(game):
    game.player.give("dirt", 34 * 64)
    await game.give("iron_sword", "shield")
    assert game.world.slots.empty_slot() is None
    assert game.world.slots.find("iron_sword") not in HOTBAR


@virtual
async def test_a_full_inventory_is_rearranged_where_occupied_slots_cannot_be_swapped():
    async with playing() as game:
        game.server.faults.no_occupied_swaps = True
        await fill_up(game)
        before = game.server.census()
        await game.bot.equip("iron_sword")
        await game.bot.equip("dirt", "off-hand")
        await game.bot.equip("shield")
        slots = game.world.slots
        assert (slots.held.name, slots[OFF_HAND].name) == ("iron_sword", "shield")
        assert (game.server.census(), list(game.server.items)) == (before, [])


@pytest.mark.parametrize("after", [0.1, 0.5, 0.7, 0.9])
@virtual
async def test_the_second_way_loses_nothing_if_it_is_cancelled(after):
    async with playing() as game:
        game.server.faults.no_occupied_swaps, game.server.faults.lag = True, 0.15
        await fill_up(game)
        with trio.move_on_after(after) as scope:
            await game.bot.equip("iron_sword")
        await game.settle()
        assert scope.cancelled_caught and game.world.slots.cursor is None
        assert (game.player.count("iron_sword"), game.player.count("dirt")) == (1, 34 * 64)


@virtual
async def test_everything_works_with_plain_clicks_alone():
    async with playing() as game:
        ignore(game, m.ClickMode.SWAP, m.ClickMode.QUICK_MOVE, m.ClickMode.THROW)
        await game.put((2, FEET, 0), "chest")
        await game.give("iron_boots", oak_log=3, coal=5)
        assert (await game.bot.equip("iron_boots")).now.name == "iron_boots"
        assert (await game.bot.take_off("feet")).now is None
        await game.bot.workshop.craft("oak_planks", 12)
        assert game.player.count("oak_planks") == 12
        await game.bot.workshop.put("oak_planks")
        assert game.player.count("oak_planks") == 0
        await game.bot.toss("coal", 2)
        assert (game.player.count("coal"), game.server.census()["coal"]) == (3, 5)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@virtual
async def test_nothing_waits_for_statistics(version):
    async with playing(version) as game:
        game.server.faults.no_statistics = True
        await game.give("stick", "iron_sword", oak_log=2)
        started = trio.current_time()
        await game.bot.equip("iron_sword")
        await game.bot.workshop.craft("oak_planks", 8)
        assert trio.current_time() - started < 1.5


@virtual
async def test_a_ping_stands_in_for_statistics_but_not_on_a_server_whose_game_has_stopped():
    async with playing() as game:
        world, faults = game.world, game.server.faults

        def answer_pings_alone(sent):
            if isinstance(sent, m.PingRequest):
                faults.stall = True
                world.apply(m.PingResponse(sent.id))
            return False

        faults.no_statistics, faults.drop = True, answer_pings_alone
        async with trio.open_nursery() as nursery:
            nursery.start_soon(world.round_trip)
            await game.server.ticked.until(lambda: faults.stall)
        assert not await world.round_trip()
        faults.stall, faults.drop = False, None
        await trio.sleep(2)
        with trio.fail_after(0.11):
            assert await world.round_trip()
