"""Crafting and obtaining where a data pack has changed the game."""

import pytest
import trio

from actors import BodyError
from actors.game import VERSIONS, game_data
from actors.protocol import messages as m
from actors.world import recipe_book
from tests.support.playing import playing, virtual
from tests.support.recipes import made, one_of_each, shaped, shapeless, smelted
from tests.workshop.workbench import assert_tidy, carried, furnish

OLD, NEW = "1.21.1", "1.21.11"
WAND = 'stick named "Magic Wand"'


async def load(game, *add, **pack):
    game.server.recipes.load(add, **pack)
    await game.settle()


async def obtained(game, item, count=1):
    job = await game.bot.jobs.start("obtain", {"item": item, "count": count})
    return await game.bot.jobs.wait(job.id, 40)


@pytest.mark.parametrize("version", [version.name for version in VERSIONS])
@virtual
async def test_vanillas_recipes_leave_the_shared_bundle(version):
    async with playing(version, view_distance=2) as game:
        await game.give("oak_log")
        await game.bot.workshop.craft("stick")
        await game.settle()
        assert game.world.game is game_data(version)


@pytest.mark.parametrize("version", ["1.20.1", OLD, NEW, "26.3"])
@virtual
async def test_a_named_item_is_crafted_counted_and_kept_as_itself(version):
    async with playing(version) as game:
        await furnish(game)
        await load(game, *one_of_each(version))
        await game.give(stick=3, diamond=3, coal=1)
        craft = game.bot.workshop.craft
        work = await craft("magic wand", 2)
        assert (work.item, work.had, work.gains) == (WAND, 0, [2])
        assert (await craft("Magic Wand", 2)).had == 2
        assert (await craft(WAND, 1, more=True)).gains == [1]
        assert {s.custom_name for s in game.player.slots if s and s.name == "stick"} == {
            "Magic Wand"
        }
        await game.give("diamond")
        for name in ("stick", "torch"):
            with pytest.raises(BodyError, match="missing"):
                await craft(name)
        assert carried(game) == {"stick": 3, "diamond": 1, "coal": 1}
        assert_tidy(game)


@pytest.mark.parametrize("version", [OLD, NEW])
@virtual
async def test_obtain_makes_a_packs_item_from_its_parts(version):
    async with playing(version) as game:
        wand = made(version, "stick", item_name="Magic Wand")
        gem = made(version, "emerald", custom_name="Gem")
        await load(game, shapeless(wand, "stick", "leather"), smelted(gem, "dirt"),
                   smelted(made(version, "leather"), "rotten_flesh"))  # fmt: skip
        await game.give("rotten_flesh", "dirt", furnace=2, coal=3, oak_log=1)
        assert (await obtained(game, "Magic Wand")).remark == f"we have 1 {WAND}"
        job = await obtained(game, "gem")
        assert job.remark == 'we have 1 emerald named "Gem"', job
        assert wand in game.player.slots and gem in game.player.slots


@virtual
async def test_a_furnace_makes_a_named_item():
    async with playing() as game:
        await furnish(game)
        await load(game, smelted(gem := made(NEW, "emerald", custom_name="Gem"), "dirt"))
        await game.give("dirt", "coal")
        with pytest.raises(BodyError):
            await game.bot.workshop.smelt("emerald", wait=5)
        assert (await game.bot.workshop.smelt("Gem", wait=5)).got == {"emerald": 1}
        assert gem in game.player.slots


@virtual
async def test_a_removed_recipe_is_not_planned_until_a_reload_brings_it_back():
    async with playing(OLD) as game:
        await game.give(oak_planks=2)
        await load(game, remove=["stick"])
        with pytest.raises(BodyError, match="no crafting recipe makes stick"):
            await game.bot.workshop.craft("stick")
        await load(game)
        assert game.world.game is game_data(OLD)
        assert (await game.bot.workshop.craft("stick")).gains == [4]


@pytest.mark.parametrize(("instead", "said"), [(None, "nothing"), ("Wand", "4 custom stick")])
@virtual
async def test_a_recipe_that_differs_is_reported_and_loses_nothing(instead, said):
    async with playing() as game:
        wand = shaped(made(NEW, "stick", 4, custom_name=instead), 1, "#planks", "#planks")
        await load(game, *[wand] * bool(instead), remove=["stick"], unlocked=False)
        await game.give(oak_planks=2)
        with pytest.raises(BodyError, match=f"recipe differs.* 4 stick make {said}") as caught:
            await game.bot.workshop.craft("stick")
        assert caught.value.reason == "recipe-differs"
        assert carried(game) == {"oak_planks": 2}
        assert_tidy(game)


@pytest.mark.parametrize("count", [1, 8])
@virtual
async def test_another_yield_is_learnt_from_the_grid(count):
    async with playing() as game:
        sticks = shaped(made(NEW, "stick", count), 1, "#planks", "#planks")
        await load(game, sticks, remove=["stick"], unlocked=False)
        await game.give(oak_log=2)
        work = await game.bot.workshop.craft("stick", 3)
        assert carried(game)["stick"] == max(3, count) == work.gains[-1]
        assert work.steps[0].item == "oak_planks" and len(work.steps) == len(work.gains)


@virtual
async def test_obtain_takes_another_way_and_says_when_there_is_none():
    async with playing() as game:
        bamboo = shaped(made(NEW, "stick"), 1, "bamboo", "bamboo")
        await load(game, bamboo, remove=["stick", "oak_button"], unlocked=False)
        await game.give(oak_planks=2, bamboo=2)
        assert (await obtained(game, "stick")).remark == "we have 1 stick"
        assert "recipe differs" in str(await obtained(game, "oak_button"))
        assert carried(game) == {"oak_planks": 2, "stick": 1}


@virtual
async def test_obtain_does_not_keep_smelting_what_gives_something_else():
    async with playing() as game:
        await load(game, smelted(made(NEW, "gravel"), "#smelts_to_glass"), unlocked=False)
        await game.give("furnace", sand=9, coal=9)
        assert "smelting sand gave no glass" in str(await obtained(game, "glass"))
        assert carried(game) == {"sand": 8, "coal": 8, "gravel": 1}


@pytest.mark.parametrize("version", [OLD, NEW])
@virtual
async def test_a_reloaded_tag_holds_for_ingredients_and_fuel(version):
    async with playing(version) as game:
        await furnish(game)
        tags = game_data(version).item_tags
        planks = tags["planks"] | {"bone"}
        same = [tag for tag in tags if tags[tag] == tags["planks"]]
        await load(game, item_tags=dict.fromkeys(same, planks))
        await game.give("raw_iron", bone=3)
        assert (await game.bot.workshop.smelt("raw_iron", wait=20)).fuel == ("bone", 1)
        await game.bot.workshop.craft("stick")
        assert carried(game) == {"stick": 4, "iron_ingot": 1}


@virtual
async def test_unlocks_come_and_go_and_a_flood_of_them_is_bounded(monkeypatch):
    monkeypatch.setattr(recipe_book, "MOST_UNLOCKED", 50)
    async with playing() as game:
        games = set()
        for number in range(60):
            recipe = shapeless(made(NEW, "elytra", number + 1), "dirt")
            game.player.send(m.RecipesUnlocked({number: recipe}))
            await trio.sleep(0.01)
            games.add(game.world.game)
        await game.settle()
        assert len(games) < 10 and len(game.bot.workshop.recipes("elytra")) == 50
        game.player.send(m.RecipesLocked(tuple(range(60))))
        await game.settle()
        assert game.world.game is game_data(NEW)
