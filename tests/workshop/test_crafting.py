import pytest
import trio

from actors import BodyError, BodyPart
from actors.game import VERSIONS
from actors.protocol import messages as m
from actors.workshop import container, furnace, grid
from tests.support.playing import playing, virtual
from tests.workshop.workbench import (
    CHEST,
    FURNACE,
    TABLE,
    act,
    assert_tidy,
    carried,
    counted,
    furnish,
    ignore_click,
    steps_for,
)


async def make(game, item, count=1):
    return await act(game, grid.craft_all, steps_for(game, item, count), TABLE)


@pytest.mark.parametrize("version", [version.name for version in VERSIONS])
@virtual
async def test_a_round_of_crafting_smelting_and_storing(version):
    async with playing(version, view_distance=2) as game:
        await furnish(game)
        await game.give(oak_log=3, raw_iron=1)
        game.player.give("iron_axe", damage=7, enchantments={"efficiency": 3})
        assert (await make(game, "wooden_pickaxe"))[-1] == 1
        state = await act(game, furnace.load, FURNACE, "raw_iron", 1, ("oak_planks", 1))
        assert state.burning and state.seconds_left == pytest.approx(10, abs=0.3)
        await trio.sleep(state.seconds_left)
        await act(game, furnace.unload, FURNACE)
        await act(game, container.put, CHEST, {"iron_axe": 1, "stick": 1, "iron_ingot": 1})
        assert (await act(game, container.take, CHEST, {"iron_axe": 1})).items == {"iron_axe": 1}
        await game.settle(0.1)
        assert counted(game.server.contents(CHEST)) == {"stick": 1, "iron_ingot": 1}
        kept = {"oak_log": 1, "oak_planks": 2, "stick": 1, "wooden_pickaxe": 1, "iron_axe": 1}
        assert carried(game) == kept
        axe = game.world.slots[game.world.slots.find("iron_axe")]
        assert (axe.damage, axe.enchantments) == (7, {"efficiency": 3})
        assert_tidy(game)


@pytest.mark.parametrize(
    ("given", "item", "count", "after"),
    [
        ({"cherry_planks": 5}, "crafting_table", 1, {"cherry_planks": 1}),
        ({"oak_planks": 2, "birch_planks": 2}, "crafting_table", 1, {}),
        ({"oak_planks": 7, "birch_planks": 9}, "chest", 2, {}),
        ({"milk_bucket": 3, "sugar": 2, "egg": 1, "wheat": 3}, "cake", 1, {"bucket": 3}),
        ({"honey_bottle": 9}, "honey_block", 2, {"honey_bottle": 1, "glass_bottle": 8}),
        ({"oak_log": 100}, "oak_planks", 332, {"oak_log": 17}),
        ({"iron_ingot": 200}, "iron_block", 21, {"iron_ingot": 11}),
        ({"cobblestone": 9, "stick": 6}, "stone_pickaxe", 3, {}),
    ],
)
@virtual
async def test_exactly_what_was_planned_is_made(given, item, count, after):
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(**given)
        assert sum(await make(game, item, count)) == count
        await game.settle(0.1)
        assert carried(game) == after | {item: count}
        assert_tidy(game)


@pytest.mark.parametrize(("lag", "seconds"), [(0, 0.15), (0.3, 1.4)])
@virtual
async def test_a_craft_takes_two_round_trips(lag, seconds):
    async with playing(view_distance=2) as game:
        await game.give(oak_planks=64)
        game.server.faults.lag = lag
        started = trio.current_time()
        assert await make(game, "crafting_table", 11) == [11]
        assert trio.current_time() - started <= seconds
        assert carried(game) == {"oak_planks": 20, "crafting_table": 11}


@virtual
async def test_a_table_opens_right_after_joining():
    async with playing(view_distance=2) as game:
        game.server.set_block(TABLE, "crafting_table")
        game.player.give("cobblestone", 8)
        await game.settle(0.1)
        await game.bot.disconnect()
        await game.settle(0.1)
        await game.bot.connect("sim")
        assert await make(game, "furnace") == [1]


@virtual
async def test_two_crafts_never_share_a_window():
    async with playing(view_distance=2, trace=True) as game:
        await furnish(game)
        await game.give(cobblestone=8, oak_planks=8)
        game.server.faults.lag = 0.3
        async with trio.open_nursery() as nursery:
            for item in ("furnace", "chest"):
                nursery.start_soon(make, game, item)
        await game.settle()
        assert carried(game) == {"furnace": 1, "chest": 1}
        assert len({click.window for click in game.sent(m.Click)}) == 2


@virtual
async def test_a_window_that_opens_after_a_cancel_is_closed_and_not_taken_for_the_next():
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(cobblestone=8)
        game.server.faults.lag = 0.5
        for follows in (False, True):
            with trio.move_on_after(0.2):
                await make(game, "furnace")
            if follows:
                assert (await act(game, container.read, CHEST)).totals == {}
            await game.settle(1)
            assert_tidy(game)


@pytest.mark.parametrize("ignored", range(13))
@virtual
async def test_one_cancelled_click_never_makes_the_wrong_thing(ignored):
    async with playing(view_distance=2) as game:
        await game.give(oak_planks=9)
        ignore_click(game, ignored)
        assert await make(game, "crafting_table") == [1]
        await game.settle(0.1)
        assert carried(game) == {"oak_planks": 5, "crafting_table": 1}
        assert_tidy(game)


@virtual
async def test_refused_clicks_are_a_failure():
    async with playing(view_distance=2) as game:
        await game.give("oak_log")
        game.server.faults.refuse_clicks = True
        with pytest.raises(BodyError, match="did not let us lay out"):
            await make(game, "oak_planks")
        assert carried(game) == {"oak_log": 1}


@virtual
async def test_a_full_inventory_refuses_unless_the_craft_itself_makes_room():
    async with playing(view_distance=2, trace=True) as game:
        await game.give(dirt=34 * 64, oak_log=2, birch_log=1)
        with pytest.raises(BodyError, match="no room for 4 oak_planks") as refusal:
            await make(game, "oak_planks")
        assert refusal.value.reason == "full" and not game.sent(m.Click)
        assert await make(game, "birch_planks") == [4]
        assert_tidy(game)


@virtual
async def test_the_off_hand_gives_ingredients_and_named_items_go_last():
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(cobblestone=8)
        await game.bot.equip("cobblestone", BodyPart.OFF_HAND)
        assert await make(game, "furnace") == [1]
        game.player.give("oak_log", custom_name="Keepsake")
        await game.give(oak_log=2)
        await make(game, "oak_planks", 8)
        assert [s.custom_name for s in game.player.slots if s and "log" in s.name] == ["Keepsake"]


@virtual
async def test_a_table_broken_under_our_hands_loses_nothing():
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(cobblestone=8)
        game.server.faults.lag = 0.2

        def smash(message):
            if isinstance(message, m.WindowItems) and message.window and message.slots[0]:
                game.server.set_block(TABLE, "air")

        with game.world.listening(smash), pytest.raises(BodyError, match="closed the window"):
            await make(game, "furnace")
        await game.settle()
        assert carried(game) == {"cobblestone": 8}
        assert_tidy(game)
