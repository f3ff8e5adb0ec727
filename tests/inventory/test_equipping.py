import pytest

from actors import BodyError, BodyPart, Unconfirmed
from actors.protocol import messages as m
from tests.support.playing import playing, virtual

FULL_HOTBAR = {"stick": 64 * 9}


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "1.21.11"])
@pytest.mark.parametrize("lag", [0, 0.3])
@virtual
async def test_items_go_where_they_belong(version, lag):
    async with playing(version, view_distance=2) as game:
        game.server.faults.lag = lag
        await game.give(**FULL_HOTBAR, iron_boots=1, shield=1)
        game.player.give("iron_sword", damage=7, enchantments={"sharpness": 2})
        await game.settle()
        parts = [
            (await game.bot.equip(name)).part for name in ("iron_boots", "shield", "iron_sword")
        ]
        assert parts == [BodyPart.FEET, BodyPart.OFF_HAND, BodyPart.HAND]
        player = game.player
        assert (player.slots[8].name, player.slots[45].name) == ("iron_boots", "shield")
        assert (player.held.damage, player.held.enchantments) == (7, {"sharpness": 2})
        assert (player.count("stick"), player.cursor) == (64 * 9, None)


@virtual
async def test_swapping_and_taking_off_lose_nothing():
    async with playing() as game:
        await game.give("iron_helmet", "diamond_helmet")
        await game.bot.equip("iron_helmet")
        assert (await game.bot.equip("diamond_helmet")).before.name == "iron_helmet"
        assert (await game.bot.take_off(BodyPart.HEAD)).before.name == "diamond_helmet"
        await game.bot.equip("iron_helmet", BodyPart.HAND)
        await game.bot.take_off(BodyPart.HAND)
        assert game.player.slots[5] is None and game.player.held is None
        assert game.bot.belongings().totals == {"iron_helmet": 1, "diamond_helmet": 1}


@virtual
async def test_a_thing_cannot_be_worn_in_the_wrong_place():
    async with playing() as game:
        await game.give("iron_boots")
        with pytest.raises(BodyError, match="cannot be worn on the head"):
            await game.bot.equip("iron_boots", BodyPart.HEAD)


@virtual
async def test_tossing_spans_stacks_and_stops_when_they_run_out():
    async with playing() as game:
        await game.give(ender_pearl=20)
        assert await game.bot.toss("ender_pearl", 18) == 18
        assert game.player.count("ender_pearl") == 2
        assert await game.bot.toss("ender_pearl", 5) == 2


@virtual
async def test_a_refused_click_fails_and_an_ignored_one_is_unknown():
    async with playing() as game:
        await game.give("iron_boots")
        game.server.faults.refuse_clicks = True
        with pytest.raises(BodyError, match="did not let us move iron_boots"):
            await game.bot.equip("iron_boots")
        game.server.faults.stall = True
        with pytest.raises(Unconfirmed):
            await game.bot.toss("iron_boots")
        game.server.faults.stall = False


@virtual
async def test_an_unreadable_slot_makes_the_inventory_uncertain_until_it_is_resent():
    async with playing(trace=True) as game:
        await game.give("stick")
        game.world.apply(m.Undecoded("set_slot", "a new component", carried_inventory=True))
        assert game.bot.belongings().uncertain
        await game.bot.equip("stick")
        assert not game.bot.belongings().uncertain


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@virtual
async def test_conjuring_needs_creative_mode(version):
    async with playing(version) as game:
        with pytest.raises(BodyError, match="only in creative"):
            await game.bot.conjure("diamond")
        game.player.set_mode(m.GameMode.CREATIVE)
        await game.settle()
        slot = await game.bot.conjure("ender_pearl", 99)
        assert game.player.slots[slot].count == 16
        await game.bot.conjure("diamond", slot=slot)
        assert (game.player.count("ender_pearl"), game.player.slots[slot].name) == (16, "diamond")
        assert await game.bot.clear_inventory() == 2
        assert not any(game.player.slots)
