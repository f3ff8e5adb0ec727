"""Light worked out from the blocks, against the light that the game saved with them."""

import functools
import random

import numpy as np
import pytest

from actors.game import BlockPos
from actors.sim.server.terrain.regions import find_regions
from actors.world.light import Light, light_at
from tests.support.bare_world import bare_world, fill
from tests.support.needs import shared
from tests.world.saved import saved_world


def saved_light(folder, chunk, kind):
    """By cell, for the sections of a chunk that have any saved."""
    region = find_regions(folder)[chunk[0] >> 5, chunk[1] >> 5]
    light = {}
    for section in region.read(*chunk)["sections"]:
        if kind in section and -4 <= section["Y"] < 20:
            packed = np.array(section[kind], np.int8).view(np.uint8)
            levels = np.column_stack((packed & 15, packed >> 4)).reshape(16, 16, 16)
            corner = BlockPos(16 * chunk[0], 16 * section["Y"], 16 * chunk[1])
            light |= {corner.offset(x, y, z): int(v) for (y, z, x), v in np.ndenumerate(levels)}
    return light


def compared(save, chunk, kind, per_level):
    """The saved and our level of some cells of each level."""
    folder = shared(f"vanilla/regions/{save}")
    world = saved_world(folder, (16 * chunk[0], 0, 16 * chunk[1]), 1)
    by_level, dice = {}, random.Random(1)
    for cell, level in saved_light(folder, chunk, kind).items():
        if not world.game.blocks.is_cube[world.terrain.state(*cell)] or level:
            by_level.setdefault(level, []).append(cell)
    ours = functools.partial(light_at, world.game, world.terrain)
    return [
        (level, ours(cell).sky if kind == "SkyLight" else ours(cell).block)
        for level, cells in by_level.items()
        for cell in dice.sample(cells, min(per_level, len(cells)))
    ]


@pytest.mark.parametrize(
    ("save", "chunk", "kind"),
    [
        ("forest-1.19.4", (8, 8), "SkyLight"),
        ("forest-1.19.4", (6, 5), "BlockLight"),
        ("village-1.20.1", (-23, -36), "SkyLight"),
        ("village-1.20.1", (-23, -36), "BlockLight"),
    ],
)
def test_it_is_the_light_that_the_game_saved(save, chunk, kind):
    saved, ours = zip(*compared(save, chunk, kind, 5), strict=True)
    assert len(set(saved)) >= 8
    assert ours == saved


def test_a_roof_of_slabs_shades_and_one_of_glass_does_not():
    world, under = bare_world(), BlockPos(0, 64, 0)
    for roof, sky in (("oak_slab", 11), ("glass", 15), ("oak_leaves", 12)):
        fill(world, (-3, 66, -3), (3, 66, 3), roof)
        assert light_at(world.game, world.terrain, under).sky == sky


def test_light_near_the_unloaded_is_only_a_lower_bound():
    world = bare_world()
    assert light_at(world.game, world.terrain, BlockPos(60, 64, 0)) == Light(15, 0, False)
    world.terrain.has_sky = False
    assert light_at(world.game, world.terrain, BlockPos(0, 64, 0)) == Light(0, 0, True)
