"""The block search against looking at every cell."""

import itertools
import math
import random

import numpy as np
import pytest

from actors.game import BlockPos, Face
from actors.world.search import Found, find_blocks
from actors.world.sifting import nearest_kinds
from tests.support.bare_world import bare_world, fill
from tests.support.needs import shared
from tests.world.saved import saved_world


def brute_force(terrain, names, centre, radius, height, limit, exposed_only):
    blocks = terrain.blocks
    low = centre.offset(-radius, -height, -radius)
    high = centre.offset(radius, height, radius)
    states = terrain.region(low, high)
    wanted = blocks.flags(set(names))[states]
    if exposed_only:
        beside = [terrain.region(low.beside(face), high.beside(face)) for face in Face]
        wanted &= (blocks.is_air | blocks.is_water)[beside].any(axis=0)
    cells = np.argwhere(wanted)
    order = np.argsort(((cells - (height, radius, radius)) ** 2).sum(axis=1), kind="stable")
    return Found(
        [low.offset(x, y, z) for y, z, x in cells[order[:limit]].tolist()],
        len(cells),
        np.count_nonzero(states == blocks.unloaded_state),
        np.count_nonzero(states == blocks.outside_state),
    )


def checked(terrain, names, centre, **options):
    found = find_blocks(terrain, names, centre, **options)
    assert found == brute_force(terrain, names, centre, **options)
    return found


def test_random_boxes_over_scattered_blocks_at_the_edges_of_the_world():
    terrain, dice = bare_world().terrain, random.Random(1)
    kinds = ["iron_ore", "oak_stairs", "water", "air", "stone"]
    states = [terrain.blocks.named(name).states for name in kinds]

    def somewhere():
        return BlockPos(dice.randint(30, 70), dice.randint(-70, -30), dice.randint(-20, 20))

    terrain.update((somewhere(), dice.choice(dice.choice(states))) for _ in range(9000))
    totals = [
        checked(
            terrain,
            dice.sample(kinds, dice.randint(1, 2)),
            somewhere(),
            radius=dice.randint(0, 24),
            height=dice.randint(0, 24),
            limit=dice.choice([0, 1, 10, 3000]),
            exposed_only=dice.random() < 0.5,
        ).total
        for _ in range(60)
    ]
    assert min(totals) == 0 < 10_000 < max(totals)
    for _ in range(20):
        here, radius, height = somewhere(), dice.randint(0, 12), dice.randint(0, 3)
        firsts = {k: brute_force(terrain, [k], here, radius, height, 1, False) for k in kinds}
        gaps = {k: math.dist(here, each.positions[0]) for k, each in firsts.items() if each.total}
        found = nearest_kinds(terrain, [*kinds, "no_such"], here, radius, -height, height)
        assert found == pytest.approx(gaps)


def test_a_snapshot_keeps_its_answer_and_the_mirror_finds_what_came_later():
    world, box = bare_world(), {"radius": 20, "height": 20, "limit": 5, "exposed_only": False}
    before = world.terrain.frozen()
    fill(world, (3, 50, 3), (3, 50, 3), "chest")
    assert checked(world.terrain, ["chest"], BlockPos(0, 64, 0), **box).total == 1
    assert checked(before, ["chest"], BlockPos(0, 64, 0), **box).total == 0


def test_sections_loaded_without_a_palette_are_searched():
    terrain = bare_world().terrain
    section = np.full((16, 16, 16), terrain.blocks.state("oak_stairs"), np.uint16)
    terrain.load((0, 0), (section,) * 24)
    box = {"radius": 1, "height": 1, "limit": 5, "exposed_only": True}
    assert checked(terrain, ["oak_stairs"], BlockPos(0, 80, 5), **box).total == 9


@pytest.mark.parametrize("exposed_only", [False, True])
def test_the_vanilla_forest(exposed_only):
    centre = BlockPos(21, 40, 100)
    terrain = saved_world(shared("vanilla/regions/forest-1.19.4"), centre, 2).terrain
    searches = (["iron_ore", "deepslate_iron_ore"], ["oak_log", "birch_log"], ["stone"])
    for names, limit in itertools.product(searches, (7, 500)):
        box = {"radius": 30, "height": 45, "limit": limit, "exposed_only": exposed_only}
        assert checked(terrain, names, centre, **box).total
