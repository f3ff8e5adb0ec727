import pytest
import trio

from actors import BodyError, Unconfirmed
from actors.protocol import messages as m
from tests.auto.reflexive import reflexive
from tests.support.playing import FEET, GROUND, playing, virtual


@virtual
async def test_a_lever_is_walked_to_and_its_change_reported():
    async with playing() as game:
        await game.put((9, FEET, 0), "lever", face="floor")
        assert (await game.bot.use_block((9, FEET, 0))).changed == {"powered": "true"}


@virtual
async def test_using_what_does_nothing_is_unknown():
    async with playing() as game:
        with pytest.raises(Unconfirmed, match="nothing that we can see changed"):
            await game.bot.use_block((2, GROUND, 0))
        with pytest.raises(BodyError, match="cannot be clicked"):
            await game.bot.use_block((2, FEET, 0))
        await game.give("stick")
        with pytest.raises(Unconfirmed, match="no effect"):
            await game.bot.use_item()


@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_food_is_held_until_eaten_and_refused_when_full(lag):
    async with reflexive(enabled=False) as game:
        game.server.faults.lag = lag
        await game.give(bread=2)
        with pytest.raises(BodyError, match="too full"):
            await game.bot.use_item("bread")
        game.player.food = 10
        await game.settle()
        assert (await game.bot.use_item("bread")).left.count == 1
        assert game.player.food == 15


@virtual
async def test_a_bucket_is_filled_where_we_look():
    async with playing() as game:
        await game.put((2, GROUND, 0), "water")
        await game.give("bucket")
        await game.bot.look((2.5, GROUND + 0.8, 0.5))
        assert (await game.bot.use_item()).left.name == game.player.held.name == "water_bucket"


@virtual
async def test_picking_food_up_is_not_eating_it():
    async with reflexive(enabled=False) as game, trio.open_nursery() as nursery:

        async def windfall():
            await trio.sleep(0.2)
            game.player.give("bread")

        game.player.food = 10
        await game.give("bread")
        nursery.start_soon(windfall)
        await game.bot.use_item("bread")
        assert game.player.food == 15


@virtual
async def test_a_boat_is_boarded_and_left_before_walking():
    """The simulator has no vehicles, so the test answers as a server with them does."""
    async with playing(trace=True) as game:
        boat, player = game.show("oak_boat", (2.5, FEET, 0.5)), game.player

        def ferryman(message):
            if isinstance(message, m.Interact):
                player.send(m.Passengers(boat, (player.id,)))
            elif isinstance(message, m.Keys) and message.sneak:
                player.send(m.Passengers(boat, ()))
            return isinstance(message, m.Interact)

        game.server.faults.drop = ferryman
        await game.settle()
        assert (await game.bot.use_entity("oak_boat")).effects == ("we are riding the oak_boat",)
        await game.settle()
        game.server.trace.clear()
        await game.settle(2)
        assert not any(move.position for move in game.sent(m.Move))
        await game.bot.walk_to((8, FEET, 0))
        assert game.world.vehicle is None and player.position.cell == (8, FEET, 0)
