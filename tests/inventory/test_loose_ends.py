"""What is left on the cursor, and clicks that get no answer."""

import pytest
import trio

from actors import BodyError, Disconnected, Stack, Unconfirmed
from actors.inventory.batch import Batch
from actors.inventory.clicks import Clicker
from actors.protocol import messages as m
from tests.support.playing import FEET, playing, virtual


async def with_dirt_on_the_cursor(game):
    await game.give("iron_boots")
    game.player.inventory.cursor = Stack(game.world.game.items.named("dirt"), 5)
    await game.settle()
    assert game.world.slots.cursor.count == 5


@virtual
async def test_what_is_on_the_cursor_is_put_down_before_anything_else():
    async with playing(view_distance=2) as game:
        await with_dirt_on_the_cursor(game)
        await game.bot.equip("iron_boots", "hand")
        assert (game.player.cursor, game.player.count("dirt")) == (None, 5)


@virtual
async def test_leaving_waits_for_loose_items_alone_and_clicks_nothing_meanwhile():
    async with playing(view_distance=2) as game:
        await with_dirt_on_the_cursor(game)
        game.server.faults.lag = 0.2
        async with game.parts.inventory.shut():
            assert game.player.cursor is None
            with pytest.raises(Disconnected):
                await game.bot.equip("iron_boots")
        await game.bot.equip("iron_boots")
        with trio.fail_after(0.01):
            async with game.parts.inventory.shut():
                pass
        assert game.player.count("dirt") == 5


@virtual
async def test_a_window_that_opens_late_gets_no_click_meant_for_our_own():
    async with playing(view_distance=2) as game:
        await game.put((2, FEET, 0), "chest")
        await game.give("iron_boots")
        game.server.faults.lag = 0.3
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.workshop.look_inside)
            await game.server.ticked.until(lambda: game.world.slots.opening)
            nursery.cancel_scope.cancel()
        await game.bot.equip("iron_boots")
        assert game.player.slots[8].name == "iron_boots"


@virtual
async def test_a_window_that_a_stall_holds_back_gets_none_either():
    async with playing(view_distance=2) as game:
        await game.put((2, FEET, 0), "chest")
        await game.give("iron_boots")
        await trio.sleep(3)
        game.server.faults.stall = True
        with trio.move_on_after(1):
            await game.bot.workshop.look_inside()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.bot.equip, "iron_boots")
            await trio.sleep(9)
            game.server.faults.stall = False
        assert game.player.slots[8].name == "iron_boots" and not game.server.violations


@virtual
async def test_where_keys_swap_slots_one_click_is_enough():
    async with playing(view_distance=2, trace=True) as game:
        await game.give("iron_boots")
        await game.bot.equip("iron_boots")
        assert [click.mode for click in game.sent(m.Click)] == [m.ClickMode.SWAP]


@virtual
async def test_news_of_another_slot_is_no_answer_to_our_clicks():
    async with playing(view_distance=2) as game, trio.open_nursery() as nursery:
        await game.give(dirt=5)
        world, batch = game.world, Batch(game.world.slots.own)
        batch.move(36, 9, 5)

        async def report_another_slot():
            await trio.sleep(0.05)
            world.apply(m.SetInventorySlot(20, world.slots[36]))

        game.server.faults.stall = True
        nursery.start_soon(report_another_slot)
        with pytest.raises(Unconfirmed, match="did not answer our clicks"):
            await Clicker(world, [].append).play(batch, lambda: world.slots[9])


@virtual
async def test_only_a_precious_stack_of_the_same_item_is_offered_in_its_place():
    async with playing(view_distance=2) as game:
        for name in ("coal", "stick"):
            game.player.give(name, custom_name=f"My {name}")
        await game.settle()
        with pytest.raises(BodyError, match="there is no dirt"):
            await game.bot.toss("dirt")
        with pytest.raises(BodyError, match="the stick in slot 37 is named"):
            await game.bot.toss("stick")
