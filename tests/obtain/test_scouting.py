"""Searches for what lives in one biome."""

import numpy as np
import pytest
import trio

from actors import BlockPos, Limits
from actors.obtain import ObtainRun, ObtainState, loop
from actors.sim.server.terrain import FlatTerrain, biome_ids
from actors.skills.travel.scout import Scouting, edges
from tests.obtain.test_obtaining import obtain, succeeds
from tests.support.playing import FEET, playing, virtual, wild_logs

BIOMES_SHAPE = (96, 4, 4)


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


class Island(FlatTerrain):
    """One chunk of land in a sea."""

    def __init__(self, game):
        super().__init__(game)
        self._ids, self._water = biome_ids(game), game.blocks.state("water")

    def column(self, x, z):
        column = super().column(x, z).copy()
        if (x, z) != (0, 0):
            column[FEET + 61 : FEET + 64] = self._water
        return column

    def biomes(self, x, z):
        name = "plains" if (x, z) == (1, 1) else "ocean"
        return np.full(BIOMES_SHAPE, self._ids[name], np.uint16)


@pytest.mark.slow
@virtual
async def test_it_crosses_a_sea_by_boat():
    async with playing(terrain=Island, profile="anticheat") as game:
        await game.give("oak_boat", stick=64 * 8)  # A full hotbar.
        job = await game.bot.jobs.start("obtain", {"item": "cactus"})
        job = await game.bot.jobs.wait(job.id, 20)
        assert game.player.position.distance(BlockPos(0, FEET, 0).centre) > 90, job


@pytest.mark.parametrize("ride", [True, False])
@virtual
async def test_a_long_search_makes_a_boat_only_if_the_user_lets_it_ride(ride):
    async with playing(rules={"ride": ride}, view_distance=2) as game:
        wild_logs(game.server, (3, FEET, 0), (3, FEET, 2))
        await game.give("crafting_table", oak_planks=5)
        state, told = ObtainState(scouting={"cactus": Scouting(walked=400)}), []
        run = ObtainRun(game.bot.recall, state, lambda step, *_: told.append(step))
        with trio.move_on_after(1):
            await game.bot._context.act("a search", lambda b: loop.obtain(b, {"cactus": 1}, run))
        assert ("boat" in told[0]) == ride, told


def test_it_carries_on_a_trend_of_climate_that_lies_far_behind():
    land = {range(-60, -30): "taiga", range(-30, 0): "birch_forest", range(14): "savanna"}
    known = {(x, z): (name,) * 2 for xs, name in land.items() for x in xs for z in range(-3, 3)}
    here = BlockPos(11 * 32, 0, 0)
    costs = [dict(edges(known, [name], here)) for name in ("desert", "snowy_plains")]
    to_desert, to_snow = (each[14, 0] - each[8, 3] for each in costs)
    assert to_desert < to_snow - 100


def heading(west, east, wanted):
    known = {(x, z): (west if x < 0 else east,) * 2 for x in range(-6, 6) for z in range(-6, 6)}
    (x, _), _ = min(edges(known, [wanted], BlockPos(0, 0, 0)), key=lambda edge: edge[1])
    return "west" if x < 0 else "east"


def test_it_heads_for_the_likelier_climate_and_keeps_out_of_the_sea():
    assert heading("taiga", "savanna", "desert") == "east"
    assert heading("taiga", "savanna", "snowy_plains") == "west"
    assert heading("ocean", "plains", "river") == "east"
    assert heading("plains", "ocean", "river") == "west"


@virtual
async def test_what_lies_too_deep_for_one_breath_is_no_target():
    async with playing(view_distance=2) as game:
        for x, depth in ((3, 15), (9, 14)):
            game.server.fill((x, FEET - depth, 0), (x, FEET - 1, 0), "water")
            await game.put((x, FEET - depth - 1, 0), "sea_pickle")
            notes = (await game.bot.jobs.preview("obtain", {"item": "sea_pickle"})).notes
            assert any("it will search" in note for note in notes) == (depth == 15)


def test_a_forest_is_sought_away_from_valleys_and_round_the_portal():
    def heading(east, **options):
        span = range(-4, 4)
        known = {(x, z): ((east if x > 0 else "nether_wastes"),) * 2 for x in span for z in span}
        costs = dict(edges(known, ["warped_forest"], BlockPos(16, 0, 0), **options))
        return min(costs, key=costs.get)[0]

    assert heading("nether_wastes") > 0 > heading("soul_sand_valley")
    assert heading("nether_wastes", portal=BlockPos(-400, 0, 0)) < 0
