"""Lines of sight to ore, and the terrain with what is unseen left out."""

import numpy as np
import pytest

from actors import BlockPos, Vec3
from actors.game.geometry import FULL_CUBE
from actors.world.glimpses import Candidates, in_sight
from actors.world.search import find_blocks
from actors.world.sight import first_hit
from tests.support.bare_world import bare_world, fill

ORE = BlockPos(16, 32, 0)


def tunnel():
    """We stand 20 blocks from an ore in its far wall, across a chunk's and a section's edge."""
    world = bare_world(at=(-4.5, 31.0, 0.5))
    fill(world, (-5, 31, 0), (15, 32, 0), "air")
    fill(world, ORE, ORE, "diamond_ore")
    return world


async def is_seen(world, cell=ORE):
    return not (await world.vision.look()).hides(cell)


def test_a_line_is_clear_exactly_when_a_slow_walk_along_it_meets_no_stone():
    world, dice = bare_world(), np.random.default_rng(3)
    stone = {BlockPos(*cell) for cell in dice.integers((-30, 64, -30), 95, (9000, 3)).tolist()}
    stone = {cell for cell in stone if max(cell.x, cell.z) < 60} - {BlockPos(0, 80, 0)}
    world.terrain.update((cell, world.game.blocks.state("stone")) for cell in stone)
    eye, ends = Vec3(0.3, 80.62, 0.9), dice.uniform((-30, 64, -30), (50, 95, 50), (300, 3))

    def cubes(cell):
        return [FULL_CUBE.moved(*cell)] if cell in stone else []

    clear = [row for row, end in enumerate(ends) if not first_hit(eye, Vec3(*end), cubes)]
    assert 50 < len(clear) < 250
    assert in_sight(world.terrain, eye, ends).tolist() == clear


@pytest.mark.parametrize(
    ("between", "shows"),
    [
        *((name, True) for name in ("air", "water", "glass", "iron_bars", "cobweb")),
        *((name, False) for name in ("stone", "lava", "oak_door", "oak_leaves", "powder_snow")),
    ],
)
async def test_what_hides_an_ore(between, shows):
    world = tunnel()
    fill(world, (8, 31, 0), (8, 32, 0), between)
    assert await is_seen(world) == shows
    assert world.vision.block(ORE).name == ("diamond_ore" if shows else "stone")


async def test_ore_round_a_corner_shows_once_we_are_there_and_then_stays_seen():
    world, beyond = tunnel(), BlockPos(15, 32, 7)
    fill(world, (15, 31, 0), (15, 32, 6), "air")
    fill(world, beyond, beyond, "ancient_debris")
    assert not await is_seen(world, beyond)
    world.pose.position = Vec3(15.5, 31.0, 0.5)
    assert await is_seen(world, beyond)
    fill(world, (15, 31, 6), (15, 32, 6), "stone")
    assert await is_seen(world, beyond)
    fill(world, beyond, beyond, "gold_ore")
    assert not await is_seen(world, beyond)


async def test_digging_in_the_next_chunk_bares_the_rest_of_a_vein():
    world, behind = tunnel(), BlockPos(16, 32, 1)
    fill(world, behind, behind, "diamond_ore")
    assert not await is_seen(world, behind)
    world.pose.position = Vec3(15.5, 31.0, 0.5)
    fill(world, (15, 32, 1), (15, 32, 1), "air")
    assert await is_seen(world, behind)


@pytest.mark.parametrize("rock", ["deepslate", "granite", "netherrack", "sand"])
def test_a_hidden_vein_reads_as_the_rock_around_it(rock):
    world = bare_world(floor=rock)
    fill(world, (13, 20, 2), (17, 23, 5), "iron_ore")
    fill(world, (3, 20, 3), (3, 20, 3), "raw_iron_block")
    fill(world, (5, 20, 3), (5, 20, 3), "chest")
    box = BlockPos(0, 16, 0), BlockPos(31, 31, 15)
    assert (world.vision.over(*box).region(*box) == world.game.blocks.state(rock)).all()
    assert world.terrain.block(BlockPos(13, 20, 2)).name == "iron_ore"


async def test_standing_still_in_a_quiet_world_costs_no_look(monkeypatch):
    world, looks, around = tunnel(), [], Candidates.around
    monkeypatch.setattr(Candidates, "around", lambda *given: looks.append(1) or around(*given))
    for _ in range(3):
        await world.vision.look()
    assert len(looks) == 1


async def test_a_search_for_several_kinds_withholds_only_the_unseen_loot():
    world, names = tunnel(), ["chest", "hopper"]
    for x, y, name in ((2, 31, "chest"), (0, 25, "chest"), (0, 24, "hopper")):
        fill(world, (x, y, 0), (x, y, 0), name)
    among = (await world.vision.look()).among(names)
    box = {"radius": 9, "height": 9, "limit": 9, "among": among}
    found = find_blocks(world.terrain, names, BlockPos(0, 31, 0), **box)
    assert (found.positions, found.total) == ([(2, 31, 0), (0, 24, 0)], 2)
