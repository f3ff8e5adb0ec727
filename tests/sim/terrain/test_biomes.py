"""What lies beyond the wood. Expected figures are the game's, as docs/internals/terrain.md says."""

import functools
import re

import numpy as np
import pytest

from actors.game import NEWEST, OLDEST, BlockPos, game_data
from actors.obtain import habitats
from actors.sim.server.blocks import support
from actors.sim.server.blocks.world import World
from actors.sim.server.dimensions import DIMENSIONS
from actors.sim.server.terrain import MIN_Y, SeededTerrain, biome_ids
from actors.sim.server.terrain.climate import Biome, Climates, biomes_of
from tests.sim.terrain.checks import stitched
from tests.support.playing import playing, virtual

GAME = game_data(NEWEST)
AXIS = np.arange(-80, 80) * 256
VILLAGE, DUNGEON = (-24, 21), (12, 30)
"""Chunks of seed 1."""


@functools.cache
def biome_map():
    return biomes_of(*Climates(1).fields(AXIS, AXIS))


def corners_in(biome):
    """Of squares of 32 blocks, outside the wood."""
    z, x = np.nonzero((biome_map() == Biome[biome.upper()]) & (np.hypot(AXIS[:, None], AXIS) > 400))
    return zip(AXIS[x].tolist(), AXIS[z].tolist(), strict=True)


def test_biomes_have_the_games_shares_of_the_world():
    axis = AXIS[40:120:2]
    maps = np.array([biomes_of(*Climates(seed).fields(axis, axis)) for seed in range(16)])
    shares = np.bincount(maps.ravel()) / maps.size * 100
    expected = {"OCEAN": 29.8, "DESERT|BADLANDS": 4.1, "JUNGLE": 4.2, "SAVANNA": 5.3}
    for word, share in (expected | {"TAIGA": 7.2, "DARK|PALE": 1.8, "SWAMP": 1.4}).items():
        ours = sum(shares[each] for each in Biome if re.search(word, each.name))
        # The game's rivers take a tenth of the land. Ours are cut later.
        assert ours == pytest.approx(share if word == "OCEAN" else share / 0.9, rel=0.3), word


@pytest.mark.parametrize(
    ("biome", "blocks"),
    [
        ("taiga", "spruce_log large_fern brown_mushroom"),
        ("savanna", "acacia_log"),
        ("jungle", "jungle_log cocoa melon vine"),
        ("bamboo_jungle", "bamboo"),
        ("dark_forest", "dark_oak_log red_mushroom_block"),
        ("cherry_grove", "cherry_log pink_petals"),
        ("flower_forest", "allium red_tulip cornflower"),
        ("swamp", "lily_pad sugar_cane"),
        ("mangrove_swamp", "mangrove_log mud"),
        ("desert", "cactus dead_bush sandstone"),
        ("badlands", "red_sand terracotta"),
        ("ice_spikes", "packed_ice snow_block snow"),
        ("ocean", "kelp seagrass"),
        ("warm_ocean", "sea_pickle tube_coral_block"),
    ],
)
def test_a_biome_has_what_the_bot_looks_for_there_and_it_all_stands_firm(biome, blocks):
    terrain, missing = SeededTerrain(GAME, 1), set(blocks.split())
    world = World(GAME, terrain, DIMENSIONS["overworld"], lambda *_: None)
    for _, (x, z) in zip(range(12), corners_in(biome), strict=False):
        square = terrain.square(x, z, 32)
        for state in np.flatnonzero(np.bincount(square.ravel())).tolist():
            if (name := GAME.blocks.of_state(state).name) in missing:
                missing.remove(name)
                y, south, east = np.argwhere(square == state)[0].tolist()
                assert support.is_supported(world, BlockPos(x + east, y + MIN_Y, z + south), state)
        if not missing:
            break
    assert not missing
    assert biome in habitats.biomes_of(blocks.split()[0])


def test_the_bots_habitats_name_real_biomes():
    named = {name for each in habitats.of_blocks(GAME).values() for name in each.biomes}
    assert {"desert", "lush_caves"} <= named <= biome_ids(GAME).keys()


@pytest.mark.parametrize(("biome", "version"), [("jungle", NEWEST), ("pale_garden", OLDEST)])
def test_features_cross_chunk_borders_whole(biome, version):
    game = game_data(version)
    terrain, is_log = SeededTerrain(game, 1), game.blocks.flags(game.block_tags["logs"])
    squares = ((x, z, terrain.square(x + 3, z + 5, 43)) for x, z in corners_in(biome))
    x, z, whole = next(each for each in squares if is_log[each[2]].sum() > 100)
    assert np.array_equal(stitched(SeededTerrain(game, 1), x // 16, z // 16, 3)[:, 5:, 3:46], whole)


@pytest.mark.slow
@virtual
async def test_a_village_has_people_who_take_up_trades():
    x, z = VILLAGE
    seeded = functools.partial(SeededTerrain, seed=1)
    async with playing(
        terrain=seeded, spawn=(16 * x + 5, 100, 16 * z + 5), view_distance=2
    ) as game:
        await game.server.ticked.until(lambda: game.server.tick > 620, 60)
        villagers = [mob for mob in game.server.mobs if mob.name == "villager"]
        assert 3 <= len(villagers) <= 8
        trades = [mob.ai.profession for mob in villagers]
        assert trades.count("none") < len(trades) / 2, trades


def test_a_dungeon_has_a_spawner_and_a_chest_with_loot():
    terrain, (x, z) = SeededTerrain(GAME, 1), DUNGEON
    square = terrain.square(16 * x - 8, 16 * z - 8, 32)
    [(y, south, east)] = np.argwhere(GAME.blocks.flags({"chest"})[square]).tolist()
    chest = 16 * x - 8 + east, y + MIN_Y, 16 * z - 8 + south
    assert GAME.blocks.flags({"spawner"})[square].sum() == 1
    assert terrain.loot_table(chest) == "chests/simple_dungeon"
    assert terrain.loot_table((chest[0], 200, chest[2])) is None
