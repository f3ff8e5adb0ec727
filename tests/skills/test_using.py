import pytest

from actors import BodyError, Unconfirmed
from tests.auto.reflexive import reflexive
from tests.playing import FEET, GROUND, playing, virtual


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
