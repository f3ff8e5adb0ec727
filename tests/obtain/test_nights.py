"""When `obtain` digs in for the night, and when it goes on."""

from contextlib import asynccontextmanager
from uuid import UUID

import pytest
import trio

from actors import Stack
from actors.protocol.messages import Time
from actors.world.slots import CHEST
from tests.obtain.test_obtaining import carried, plant
from tests.support.playing import FEET, GROUND, playing, virtual


@asynccontextmanager
async def dusk(time=12600, **options):
    """A monster has been seen, far off."""
    options = {"difficulty": "normal", "spawn_mobs": False, "view_distance": 2} | options
    async with playing(profile="anticheat", **options) as game:
        game.show("zombie", (-30, FEET, 0))
        game.server.sky.set_time(time)
        await game.give("stone_sword")
        yield game


async def start(game, item):
    return (await game.bot.jobs.start("obtain", {"item": item})).id


def is_buried(game):
    x, y, z = game.player.position.cell
    return y == GROUND - 2 and game.at(x, GROUND, z) == "dirt"


@virtual
async def test_a_long_search_stops_at_dusk_and_goes_on_at_sunrise():
    async with dusk(12500) as game:
        preview = await game.bot.jobs.preview("obtain", {"item": "cactus"})
        assert "dig in for the nights" in preview.notes[0]
        job = await game.bot.jobs.wait(await start(game, "cactus"), 15)
        assert is_buried(game) and job.phase.startswith("waiting for dawn"), job
        x, _, z = game.player.position.cell
        assert max(abs(x), abs(z)) > 16
        # A call takes the body, and the job then begins again.
        await game.bot.equip("stone_sword")
        await game.put((x + 5, FEET, z), "cactus")
        await trio.sleep(2)
        assert is_buried(game)
        game.server.sky.set_time(23600)
        job = await game.bot.jobs.wait(job.id, 20)
        assert job.status == "done" and carried(game)["cactus"] == 1
        assert game.at(x, GROUND, z) != "air"


@pytest.mark.parametrize("why", ["armed", "no dawn", "common", "may not dig"])
@virtual
async def test_it_goes_on_in_the_dark(why, monkeypatch):
    async with dusk(rules={"dig": why != "may not dig"}) as game:
        if why == "armed":
            game.player.inventory.slots[CHEST] = Stack(
                game.server.game.items.named("iron_chestplate")
            )
            await game.give("shield")
        if why == "no dawn":
            monkeypatch.setattr(type(game.server.sky), "time", Time(0, 12600, advancing=False))
            await game.settle(1)
        job_id = await start(game, "poppy" if why == "common" else "cactus")
        job = await game.bot.jobs.wait(job_id, 3)
        assert job.phase.startswith("searching") and game.player.position.y >= FEET, job


@virtual
async def test_wounds_that_cannot_heal_end_any_work_in_the_open():
    async with dusk() as game:
        await plant(game, 8, 0)
        game.player.food, game.player.health = 12, 7.0
        await game.settle()
        await game.bot.jobs.wait(await start(game, "oak_log"), 8)
        assert is_buried(game) and not carried(game)["oak_log"]


@virtual
async def test_a_bed_is_made_from_sheep_on_the_way_slept_in_and_taken_along():
    async with dusk(11000) as game:
        await game.give("crafting_table", oak_planks=3, white_wool=2, bread=8)
        flock = [game.server.summon("sheep", (x + 0.5, FEET, 2.5)) for x in (2, 7, 8)]
        await game.settle()
        job_id, sky = await start(game, "cactus"), game.server.sky
        assert await game.server.ticked.until(lambda: carried(game)["white_bed"], 20)
        assert sum(sheep.alive for sheep in flock) == 2
        for day in (0, 1):
            sky.set_time(24000 * day + 12600)
            assert await game.server.ticked.until(lambda: game.player.bed, 10)
            assert await game.server.ticked.until(lambda: carried(game)["white_bed"], 10)
            assert sky.day_time // 24000 == day + 1
            await game.settle(1)
        assert "respawn at the world's spawn" in str(await game.bot.jobs.cancel(job_id))


@pytest.mark.parametrize("why", ["home", "another bed", "others online", "monsters"])
@virtual
async def test_it_digs_in_though_it_has_a_bed(why):
    async with dusk() as game:
        await game.give("red_bed")
        if why == "home":
            await game.bot.recall.name_place("home", (0, FEET, 0))
        if why == "another bed":
            await game.put((20, FEET, 20), "blue_bed", part="foot")
            await game.settle(2)
        if why == "others online":
            game.world.entities.players[UUID(int=1)] = "Alex"
        if why == "monsters":
            await game.fill((3, GROUND - 2, 3), (3, GROUND - 1, 3), "air")
            game.server.summon("zombie", (3.5, GROUND - 2, 3.5))
        await start(game, "cactus")
        assert await game.server.ticked.until(lambda: is_buried(game), 15)
        assert carried(game)["red_bed"] == 1
        assert bool(game.player.respawn_bed) == (why == "monsters")
