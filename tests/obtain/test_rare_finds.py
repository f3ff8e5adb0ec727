"""What only luck gives, with enchantments far beyond the game's, so that it comes soon."""

import pytest

from tests.obtain.test_obtaining import carried, succeeds
from tests.support.playing import FEET, GROUND, playing, virtual

pytestmark = pytest.mark.slow


@virtual
async def test_the_first_carrot_comes_from_a_zombie_and_the_rest_are_grown():
    config = {"difficulty": "normal", "spawn_mobs": False, "random_tick_speed": 0}
    async with playing(view_distance=2, **config) as game:
        game.player.give("netherite_sword", enchantments={"looting": 90})
        await game.give("stone_hoe", bone_meal=16, bread=8)
        game.server.sky.set_time(14000)
        request = {"item": "carrot", "count": 3}
        assert (await game.bot.jobs.preview("obtain", request)).steps == [
            "hunt zombie for 1 carrot, with luck: one in 120 drops it, which takes hours; "
            "then grow 2 more"
        ]
        job, killed = await game.bot.jobs.start("obtain", request), 0
        while not carried(game)["carrot"]:
            zombie = game.server.summon("zombie", game.player.position.offset(0, 0, 6))
            zombie.health, killed = 1, killed + 1
            assert await game.server.ticked.until(lambda z=zombie: not z.alive, 20) and killed < 60
            await game.server.ticked.until(lambda: not game.server.items, 5)
        job = await game.bot.jobs.wait(job.id, 120)
        assert job.status == "done" and carried(game)["carrot"] >= 3, job


@virtual
async def test_a_book_with_any_enchantment_is_fished_for():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        await game.fill((2, GROUND - 1, -4), (11, GROUND, 4), "water")
        game.player.give("fishing_rod", enchantments={"lure": 5, "luck_of_the_sea": 90})
        await game.settle()
        await succeeds(game, "enchanted_book", seconds=400)
        assert carried(game)["enchanted_book"] == 1


@virtual
async def test_levels_are_fished_for_by_water_and_no_sticks_are_burnt_for_them():
    async with playing(view_distance=2, random_tick_speed=0) as game:
        await game.fill((2, GROUND, -3), (8, GROUND, 3), "water")
        await game.put((-2, FEET, 0), "enchanting_table")
        game.player.give("fishing_rod", enchantments={"lure": 5})
        await game.give("iron_pickaxe", "grindstone", "wooden_hoe", "furnace", "bow")
        await game.give(raw_copper=10, stick=20, lapis_lazuli=8)
        steps = (await game.bot.jobs.preview("obtain", {"item": "bow[power]"})).steps
        assert steps[0].startswith("earn 7 experience: fish")
        job = await game.bot.jobs.start("obtain", {"item": "bow[power]"})
        assert await game.server.ticked.until(lambda: game.world.vitals.level, 60), job
        assert carried(game)["raw_copper"] == 10
