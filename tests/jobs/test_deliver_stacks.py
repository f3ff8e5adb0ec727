"""Delivering where a stack is more than its id."""

import pytest

from tests.jobs.scenes import neighbour
from tests.support.playing import FEET, playing, virtual
from tests.support.recipes import made, shapeless


async def delivered(game, **spec):
    job = await game.bot.jobs.start("deliver", spec | {"who": "Alex"})
    job = await game.bot.jobs.wait(job.id, 60)
    assert job.status == "done", job
    return [(s.name, s.shown_name, s.count) for s in game.server.players["Alex"].slots if s]


@virtual
async def test_a_data_packs_item_is_made_and_delivered():
    async with playing(view_distance=2) as game, neighbour(game, "Alex", (4.5, FEET, 0.5)):
        wand = made(game.server.config.version, "stick", item_name="Magic Wand")
        game.server.recipes.load([shapeless(wand, "stick", "coal")])
        await game.give(stick=5, coal=2)
        assert await delivered(game, item="Magic Wand", count=2) == [("stick", "Magic Wand", 2)]
        assert game.player.count("stick") == 3


@pytest.mark.parametrize("worn", [False, True])
@virtual
async def test_a_named_copy_is_kept_and_a_plain_one_made(worn):
    async with playing(view_distance=2) as game, neighbour(game, "Alex", (4.5, FEET, 0.5)):
        game.player.give("iron_boots", custom_name="Mine")
        await game.give("crafting_table", iron_ingot=4)
        if worn:
            await game.bot.equip("iron_boots", "feet")
        plan = await game.bot.jobs.preview("deliver", {"item": "iron_boots", "who": "Alex"})
        assert "craft 1 iron_boots" in plan.steps[-2]
        assert await delivered(game, item="iron_boots") == [("iron_boots", None, 1)]


@virtual
async def test_a_group_is_made_up_of_several_kinds_and_a_set_is_whole():
    async with playing(view_distance=2) as game, neighbour(game, "Alex", (4.5, FEET, 0.5)):
        game.player.give("diamond_sword", custom_name="Mine")
        await game.give("crafting_table", bread=2, apple=1, rotten_flesh=9, stick=9, cobblestone=11)
        assert await delivered(game, item="food", count=3) == [
            ("bread", None, 2),
            ("apple", None, 1),
        ]
        names = {name for name, _, _ in await delivered(game, item="Tools")} - {"bread", "apple"}
        assert names == {f"stone_{tool}" for tool in ("pickaxe", "sword", "axe", "shovel", "hoe")}
