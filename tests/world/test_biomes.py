"""Biomes, from a terrain through the wire to the mirror."""

import numpy as np
import pytest

from actors.game import NEWEST, OLDEST, BlockPos, game_data
from actors.protocol import nbt
from actors.sim.server.terrain import AnvilTerrain, SeededTerrain, biome_ids
from actors.world import Terrain
from tests.sim.terrain.saves import block, chunk, record, section, write_region
from tests.support.needs import shared
from tests.support.playing import playing, virtual


def test_a_cell_has_the_biome_of_its_four_blocks_each_way():
    terrain = Terrain(game_data(NEWEST).blocks, -16, 32, ("plains", "desert"))
    mixed = np.zeros((4, 4, 4), np.uint16)
    mixed[3, 1, 2], mixed[0, 0, 0] = 1, 7
    terrain.load((-1, 0), (0, 0), (0, mixed))
    before = terrain.frozen()
    terrain.update([(BlockPos(-8, 12, 4), 1)])
    cells = [(-8, 12, 4), (-5, 99, 7), (-9, 12, 4), (-8, -99, 4), (-16, 0, 0), (0, 12, 4)]
    expected = ["desert", "desert", "plains", "plains", None, None]
    assert [terrain.biome_at(BlockPos(*cell)) for cell in cells] == expected
    terrain.unload((-1, 0))
    assert terrain.biome_at(BlockPos(-8, 12, 4)) is None
    assert before.biome_at(BlockPos(-8, 12, 4)) == "desert"


@pytest.mark.parametrize("version", [OLDEST.name, NEWEST.name])
@virtual
async def test_a_saves_biomes_reach_the_mirror(version, tmp_path):
    stone = section(3, [block("stone")])
    # One bit each: only entry 6, which is y 0, z 1, x 2, is not desert.
    stone["biomes"] = {"palette": ["minecraft:desert", "swamp"], "data": nbt.LongArray([1 << 6])}
    write_region(tmp_path, {(0, 0): record(chunk(stone))})
    async with playing(version, terrain=lambda game: AnvilTerrain(game, tmp_path)) as game:
        found = [game.world.terrain.biome_at(BlockPos(x, 48, z)) for x, z in ((8, 4), (4, 8))]
        assert found == ["swamp", "desert"]


def test_a_seeded_worlds_wood_has_rivers_where_its_water_is():
    game = game_data(NEWEST)
    terrain, river = SeededTerrain(game, 1), biome_ids(game)["river"]
    chunks = [(x, x) for x in range(-8, 8)]
    wet = np.array([game.blocks.is_water[terrain.column(*c)[62 + 64, 2::4, 2::4]] for c in chunks])
    biomes = np.array([terrain.biomes(*c)[30] for c in chunks])
    assert wet.any()
    assert (biomes[wet] == river).all()
    assert len(np.unique(biomes)) >= 3


def test_in_a_vanilla_save_jungle_trees_stand_in_jungle():
    game = game_data(NEWEST)
    terrain = AnvilTerrain(game, shared("vanilla/regions/jungle-1.21"))
    is_log, is_jungle = game.blocks.flags({"jungle_log"}), ["jungle" in b for b in biome_ids(game)]
    chunks = [(x, z) for x in range(0, 10, 2) for z in range(0, 10, 3)]
    logs = (
        is_log[[terrain.column(*c) for c in chunks]].reshape(-1, 96, 4, 4, 4, 4, 4).any((2, 4, 6))
    )
    jungle = np.take(is_jungle, [terrain.biomes(*c) for c in chunks])
    assert jungle[logs].mean() > 0.95 > 0.6 > jungle.mean()
