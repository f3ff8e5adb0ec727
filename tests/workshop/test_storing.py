import pytest
import trio

from actors import Area, BodyError, Limits
from actors.protocol import messages as m
from actors.workshop import container, furnace
from tests.support.playing import playing, virtual
from tests.workshop.workbench import (
    CHEST,
    FURNACE,
    act,
    assert_tidy,
    carried,
    counted,
    furnish,
    ignore_click,
    stack,
)

OTHER_HALF = CHEST.offset(1, 0, 0)


async def double_chest(game):
    game.server.set_block(CHEST, "chest", facing="north", type="left")
    game.server.set_block(OTHER_HALF, "chest", facing="north", type="right")
    await game.settle(0.1)


@virtual
async def test_every_count_up_to_a_stack_moves_exactly():
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(dirt=64)
        for count in (1, 2, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64):
            assert (await act(game, container.put, CHEST, {"dirt": count})).items == {"dirt": count}
            assert counted(game.server.contents(CHEST)) == {"dirt": count}
            await act(game, container.take, CHEST)
        await game.settle(0.1)
        assert_tidy(game)


@pytest.mark.parametrize("count", [3, 29])
@virtual
async def test_whichever_click_is_cancelled_the_count_comes_out_exact(count):
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(dirt=10)
        for ignored in range(5):
            game.server.set_contents(CHEST, [stack(game, "dirt", 64)])
            before = carried(game)["dirt"]
            ignore_click(game, ignored)
            assert (await act(game, container.take, CHEST, {"dirt": count})).items == {
                "dirt": count
            }
            assert carried(game) == {"dirt": before + count}


@virtual
async def test_a_double_chest_takes_more_than_a_single_one_under_lag():
    async with playing(view_distance=2) as game:
        await double_chest(game)
        await game.give(dirt=30 * 64)
        game.server.faults.lag, started = 0.3, trio.current_time()
        moved = await act(game, container.put, CHEST, {"dirt": 30 * 64 - 5})
        assert trio.current_time() - started < 1.6
        assert (len(moved.contents.slots), moved.no_room) == (54, False)
        assert carried(game) == {"dirt": 5}


@virtual
async def test_nothing_is_taken_through_the_unprotected_half_or_from_a_protected_furnace():
    limits = Limits(protected=(Area(OTHER_HALF, OTHER_HALF), Area(FURNACE, FURNACE)))
    async with playing(view_distance=2, settings={"limits": limits}) as game:
        await furnish(game)
        await double_chest(game)
        game.server.set_contents(OTHER_HALF, [stack(game, "diamond")])
        assert (await act(game, container.read, CHEST)).totals == {"diamond": 1}
        for skill, at in ((container.take, CHEST), (furnace.unload, FURNACE)):
            with pytest.raises(BodyError, match="protected area"):
                await act(game, skill, at)
        with pytest.raises(BodyError, match="that we may use"):
            await game.bot.workshop.take()


@virtual
async def test_an_item_picked_up_while_a_chest_is_open_is_not_counted_as_taken():
    async with playing(view_distance=2) as game:
        await furnish(game)
        game.server.set_contents(CHEST, [stack(game, "dirt", 20)])
        game.server.faults.lag = 0.3
        owners = []

        def interfere(message):
            if isinstance(message, m.OpenWindow):
                owners.append(game.world.slots.open.at)
                game.player.give("dirt", 3)

        with game.world.listening(interfere):
            moved = await act(game, container.take, CHEST, {"dirt": 7})
        await game.settle()
        assert (moved.items, carried(game), owners) == ({"dirt": 7}, {"dirt": 10}, [CHEST])
        assert_tidy(game)


@virtual
async def test_refused_clicks_move_nothing_and_say_so():
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(raw_iron=5, coal=1)
        game.server.faults.refuse_clicks = True
        with pytest.raises(BodyError, match="did not let us move the coal"):
            await act(game, container.put, CHEST, {"coal": 1})
        with pytest.raises(BodyError, match="did not let us put the raw_iron"):
            await act(game, furnace.load, FURNACE, "raw_iron", 2, ("coal", 1))


@virtual
async def test_a_furnace_is_topped_up_refuelled_and_emptied():
    async with playing(view_distance=2) as game:
        await furnish(game)
        await game.give(raw_iron=9, stick=4, coal=5)
        state = await act(game, furnace.load, FURNACE, "raw_iron", 3, ("stick", 4))
        assert (state.fuelled, round(state.seconds_left)) == (2, 20)
        await trio.sleep(state.seconds_left + 1)
        state = await act(game, furnace.unload, FURNACE)
        assert (state.burning, state.seconds_left, state.input.count) == (False, 0, 1)
        await act(game, furnace.load, FURNACE, "raw_iron", 1, ("coal", 5))
        assert (await act(game, furnace.load, FURNACE, "raw_iron", 5, None)).fuelled == 7
        state = await act(game, furnace.unload, FURNACE, everything=True)
        assert (state.input, state.fuel, state.output) == (None, None, None)
        assert carried(game) == {"iron_ingot": 2, "raw_iron": 7, "coal": 4}


@virtual
async def test_the_bucket_that_lava_leaves_makes_way_for_new_fuel():
    async with playing(view_distance=2) as game:
        await furnish(game)
        game.server.set_contents(FURNACE, [None, stack(game, "bucket"), stack(game, "glass")])
        await game.give("raw_iron", "coal")
        assert (await act(game, furnace.load, FURNACE, "raw_iron", 1, ("coal", 1))).burning
        assert carried(game) == {"bucket": 1, "glass": 1}
