"""A world that we have left is freed at once, with no help from the collector."""

import gc
import weakref
from contextlib import suppress

import pytest
import trio

from actors import BodyError, Disconnected, Reflexes
from tests.support.playing import FEET, playing, virtual


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def bulk_of(world):
    columns = map(world.terrain.column, world.terrain.chunks)
    sections = [each for column in columns for each in column if not isinstance(each, int)]
    entities = list(world.entities)
    assert sections and entities
    return [weakref.ref(each) for each in (*sections, *entities)]


async def walk_until_disconnected(bot):
    with suppress(Disconnected):
        await bot.walk_to((30, FEET, 30))


@pytest.mark.parametrize("how", ["quit", "cut", "kicked while walking"])
@virtual
async def test_the_terrain_and_entities_are_freed(no_collector, how):
    async with playing(settings={"reflexes": Reflexes()}, view_distance=2) as game:
        await game.put((3, FEET, 0), "iron_ore")
        game.show("cow", (-6, FEET, 0))
        await game.bot.walk_to((0, FEET, 4))
        await game.bot.find_blocks("iron_ore")
        await game.bot.recall.places()
        with pytest.raises(BodyError):
            await game.bot.collect("diamond_ore")
        bulk = bulk_of(game.world)
        async with trio.open_nursery() as nursery:
            if how == "quit":
                await game.bot.disconnect()
            elif how == "cut":
                game.player.cut()
            else:
                nursery.start_soon(walk_until_disconnected, game.bot)
                await trio.sleep(1)
                game.player.kick("bye")
        await trio.sleep(0.2)
        assert sum(each() is not None for each in bulk) == 0
