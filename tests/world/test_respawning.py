"""What the mirror keeps when we respawn."""

import attrs
import pytest
import trio

from actors.protocol import messages as m
from tests.support.playing import FEET, playing, virtual


async def die(game):
    game.player.kill()
    await game.settle(3)


@virtual
async def test_terrain_that_is_not_sent_again_is_kept():
    async with playing() as game:
        game.server.faults.respawn_resends_only_centre = True
        await game.settle(2)
        chunks = set(game.world.terrain.chunks)
        await die(game)
        assert set(game.world.terrain.chunks) == chunks
        await game.bot.walk_to((30, FEET, 0))


@pytest.mark.parametrize("x", [40, 400])
@virtual
async def test_a_server_that_sends_all_anew_leaves_nothing_from_where_we_died(x):
    async with playing() as game:
        await game.settle(2)
        chunks = set(game.world.terrain.chunks)
        await game.teleport(x, FEET, 0)
        await game.settle(2)
        ghost = game.show("pig", (x, FEET, 0))
        await die(game)
        assert set(game.world.terrain.chunks) == chunks
        assert game.world.entities.get(ghost) is None


@virtual
async def test_another_seed_hides_the_terrain_unless_no_other_comes():
    async with playing() as game:
        await game.settle(2)
        chunks = set(game.world.terrain.chunks)
        place = m.Respawn("overworld", "overworld", m.GameMode.SURVIVAL, hashed_seed=99)
        game.world.apply(place)
        assert not game.world.terrain.chunks
        await trio.sleep(4)
        assert set(game.world.terrain.chunks) == chunks
        game.world.apply(attrs.evolve(place, dimension="the_end", dimension_type="the_end"))
        game.world.apply(place)
        await trio.sleep(4)
        assert not game.world.terrain.chunks
