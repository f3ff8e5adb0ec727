import numpy as np

from actors import BlockPos, game_data
from actors.recall.landmarks import MOST_IN_A_CHUNK, SIDES, Chunk, landmarks_in, vein_of
from actors.world import Terrain, search


def chunk_of(terrain, x, z):
    neighbours = {side: terrain.column((x + side[0], z + side[1])) for side in SIDES}
    return Chunk(terrain.blocks, x, z, terrain.min_y, terrain.column((x, z)), neighbours)


def test_the_veins_are_those_that_a_search_finds():
    blocks, random = game_data("1.21.11").blocks, np.random.default_rng(1)
    ores = ["iron_ore", "deepslate_redstone_ore", "ancient_debris"]
    states = np.array([blocks.state(name) for name in ("stone", "air", "water", "lava", *ores)])
    odds = [0.925, 0.02, 0.02, 0.02, 0.005, 0.005, 0.005]
    terrain = Terrain(blocks, -32, 48)
    for x, z in ((0, 0), *SIDES[:3]):
        sections = random.choice(states, (3, 16, 16, 16), p=odds).astype(np.uint16)
        terrain.load((x - 3, z - 1), tuple(sections))
    box = {"radius": 8, "height": 30, "limit": 9999}
    cells = search.find_blocks(terrain, ores, BlockPos(-40, -8, -8), **box).positions
    expected = {cell: terrain.block(cell).name for cell in cells if cell.chunk == (-3, -1)}
    found = landmarks_in(chunk_of(terrain, -3, -1), xray=True)
    assert not landmarks_in(chunk_of(terrain, -3, -1), xray=False)
    assert len(found) > 20 and all(expected[each.position] == each.block for each in found)
    veins = sorted(vein_of(each.block, each.position) for each in found)
    assert veins == sorted({vein_of(block, cell) for cell, block in expected.items()})


def test_a_chunk_of_solid_barrels_is_cut_short():
    blocks = game_data("1.21.11").blocks
    terrain = Terrain(blocks, 0, 64)
    terrain.load((0, 0), (blocks.state("barrel"),) * 4)
    assert len(landmarks_in(chunk_of(terrain, 0, 0), xray=True)) == MOST_IN_A_CHUNK
