"""When `obtain` digs in for the night, and when it goes on."""

from contextlib import asynccontextmanager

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
