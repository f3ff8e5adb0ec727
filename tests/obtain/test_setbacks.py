"""Monsters that keep `obtain` from its work, and what it does after a death."""

import pytest
import trio

from tests.auto.reflexive import nightfall, reflexive
from tests.jobs.test_dragon import FOR_A_TRIP
from tests.obtain.test_obtaining import plant
from tests.obtain.test_trips import by_a_portal
from tests.support.playing import FEET, virtual


@pytest.mark.slow
@virtual
async def test_it_gives_up_a_tree_that_a_creeper_keeps_driving_it_from():
    async with reflexive() as game:
        await plant(game, 10, 0)
        game.show("creeper", (11.5, FEET, 2.5))
        job = await game.bot.jobs.start("obtain", {"item": "oak_log"})
        with trio.fail_after(20):
            while not job.phase.startswith("searching"):
                job = await game.bot.jobs.wait(job.id, 0.5)


@virtual
async def test_unarmed_it_goes_no_long_way_for_its_things_at_night():
    async with reflexive() as game:
        await nightfall(game)
        await game.give("stone_pickaxe")
        await game.teleport(80, FEET, 0)
        job = await game.bot.jobs.start("obtain", {"item": "oak_log"})
        await trio.sleep(0.5)
        game.player.kill()
        await game.server.ticked.until(lambda: game.player.alive, 30)
        job = await game.bot.jobs.wait(job.id, 6)
        assert job.status.live and "fetch" not in job.phase


@pytest.mark.slow
@virtual
async def test_what_it_dropped_in_the_nether_waits_until_it_has_gear_again():
    async with by_a_portal(difficulty="normal") as game:
        player, until = game.player, game.server.ticked.until
        await game.give(**FOR_A_TRIP, blaze_rod=3)
        job = await game.bot.jobs.start("dragon", {})
        assert await until(lambda: player.level.name == "the_nether", 20)
        await game.settle(5)
        player.kill()
        assert (await game.bot.jobs.wait(job.id, 4)).phase.startswith("equipment")
        await game.give(**FOR_A_TRIP)
        await game.bot.equip("iron_sword")
        assert await until(lambda: player.count("blaze_rod") == 3, 40)
