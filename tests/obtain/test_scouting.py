"""Searches for what lives in one biome."""

import numpy as np
import pytest

from actors import BlockPos, Limits
from actors.sim.server.terrain import FlatTerrain, biome_ids
from actors.sim.server.terrain.biomes import BIOMES_SHAPE
from actors.skills.travel.scout import edges
from tests.obtain.test_obtaining import obtain, succeeds
from tests.support.playing import FEET, playing, virtual


class Strip(FlatTerrain):
    """A plain with a swamp 32 blocks wide, which runs north for ever and has one orchid."""

    def __init__(self, game):
        super().__init__(game)
        self._ids, self._orchid = biome_ids(game), game.blocks.state("blue_orchid")

    def column(self, x, z):
        column = super().column(x, z)
        if (x, z) == (1, -27):
            column[FEET + 64, 8, 8] = self._orchid
        return column

    def biomes(self, x, z):
        name = "swamp" if x in (0, 1) and z < 0 else "plains"
        return np.full(BIOMES_SHAPE, self._ids[name], np.uint16)


@pytest.mark.slow
@virtual
async def test_it_follows_a_biome_beyond_the_reach_of_a_spiral():
    async with playing(terrain=Strip) as game:
        await succeeds(game, "blue_orchid", seconds=120)


@virtual
async def test_it_ends_once_all_is_seen_that_the_users_limit_allows():
    settings = {"limits": Limits(max_action_distance=80)}
    async with playing(terrain=Strip, settings=settings) as game:
        job = await obtain(game, "cactus", seconds=200)
        assert job.status == "blocked"
        assert "we found no cactus as far from 0,64,0 as we can and may go" in str(job)
        assert game.player.position.distance(BlockPos(0, FEET, 0).centre) <= 80


def heading(west, east, wanted):
    known = {(x, z): (west if x < 0 else east,) * 2 for x in range(-6, 6) for z in range(-6, 6)}
    (x, _), _ = min(edges(known, [wanted], BlockPos(0, 0, 0)), key=lambda edge: edge[1])
    return "west" if x < 0 else "east"


def test_it_heads_for_the_likelier_climate_and_keeps_out_of_the_sea():
    assert heading("taiga", "savanna", "desert") == "east"
    assert heading("taiga", "savanna", "snowy_plains") == "west"
    assert heading("ocean", "plains", "river") == "east"
    assert heading("plains", "ocean", "river") == "west"
