"""Questions about blocks that several tests ask."""

import numpy as np

from actors.sim.server.terrain import MIN_Y


def stitched(terrain, chunk_x, chunk_z, side):
    """`side` by `side` chunks as one array."""
    steps = range(side)
    return np.block([[terrain.column(chunk_x + x, chunk_z + z) for x in steps] for z in steps])


def assert_good_spawn(game, terrain, trees=True):
    blocks = game.blocks
    x, y, z = terrain.spawn()
    world = stitched(terrain, x // 16 - 1, z // 16 - 1, 3)
    x, y, z = x % 16 + 16, y - MIN_Y, z % 16 + 16
    ground, feet, head = world[y - 1 : y + 2, z, x]
    assert blocks.collision(ground)
    assert not blocks.of_state(ground).name.endswith(("_log", "_leaves"))
    for state in (feet, head):
        assert not blocks.collision(state)
        assert not blocks.is_water[state]
    if trees:
        logs = np.argwhere(blocks.flags(game.block_tags["logs"])[world])
        assert np.linalg.norm(logs - (y, z, x), axis=1).min() <= 20
