import hashlib

import numpy as np
import pytest

from actors.game import NEWEST, OLDEST, VERSIONS, game_data
from actors.sim.server.terrain import MIN_Y, SeededTerrain
from tests.sim.terrain.checks import assert_good_spawn, stitched

WOOD = np.s_[:, :128, 64:]
"""The part of `world` that lies in the wood round the spawn."""


@pytest.fixture(scope="module")
def game():
    return game_data(NEWEST)


@pytest.fixture(scope="module")
def world(game):
    """192 blocks square, with a river, hills and cave mouths, cut off above the trees."""
    blocks = stitched(SeededTerrain(game, 1), -12, 0, 12)
    return blocks[: np.flatnonzero(blocks.any(axis=(1, 2))).max() + 2]


@pytest.fixture(scope="module")
def where(game, world):
    return lambda *names: game.blocks.flags(set(names))[world]


def heights(mask):
    return np.flatnonzero(mask.any(axis=(1, 2))) + MIN_Y


def spread(mask, upwards=True):
    """The cells with a face on `mask`."""
    near = np.zeros_like(mask)
    near[:-1] |= mask[1:]
    near[1:] |= mask[:-1] & upwards
    near[:, :-1] |= mask[:, 1:]
    near[:, 1:] |= mask[:, :-1]
    near[:, :, :-1] |= mask[:, :, 1:]
    near[:, :, 1:] |= mask[:, :, :-1]
    return near


def reachable(start, passable):
    unseen = np.pad(passable, 1)
    steps = np.array(unseen.strides)
    unseen, front = unseen.ravel(), np.flatnonzero(np.pad(start, 1))
    while len(front):
        unseen[front] = False
        front = (front[:, None] + np.concatenate([steps, -steps])).ravel()
        front = np.unique(front[unseen[front]])
    return passable & ~unseen.reshape(np.add(passable.shape, 2))[1:-1, 1:-1, 1:-1]


def test_a_column_is_a_fresh_array_of_states(game):
    terrain = SeededTerrain(game, 1)
    column = terrain.column(2, 3)
    assert (column.shape, column.dtype) == ((384, 16, 16), np.uint16)
    column.fill(0)
    assert terrain.column(2, 3).any()


def test_the_order_of_asking_does_not_matter(game):
    chunks = [(0, 0), (1, 0), (-1, 5), (40, -7)]
    one, other = SeededTerrain(game, 5), SeededTerrain(game, 5)
    backwards = {chunk: other.column(*chunk) for chunk in reversed(chunks)}
    assert all(np.array_equal(one.column(*chunk), backwards[chunk]) for chunk in chunks)


def test_a_seed_gives_the_same_world_on_every_platform():
    """Update the digest only for a deliberate change: every seeded scenario changes with it."""
    blocks = stitched(SeededTerrain(game_data("1.21.11"), 1), -2, 2, 4).astype("<u2")
    assert hashlib.sha256(blocks.tobytes()).hexdigest()[:16] == "afd2d66eef4414da"


def test_any_integer_is_a_seed_of_its_own(game):
    seeds = (0, 1, -1, 2**32, 2**64, -(10**30))
    assert len({SeededTerrain(game, seed).column(0, 0).tobytes() for seed in seeds}) == len(seeds)


@pytest.mark.parametrize("corner", [(-3, -3), (-12, 4), (1_874_990, -1_874_990)])
def test_chunk_borders_leave_no_trace(game, corner):
    terrain = SeededTerrain(game, 1)
    in_one_piece = terrain.square(16 * corner[0] + 3, 16 * corner[1] + 5, 75)
    assert np.array_equal(stitched(terrain, *corner, 5)[:, 5:, 3:78], in_one_piece)


@pytest.mark.parametrize("version", VERSIONS[:-1], ids=lambda version: version.name)
def test_every_version_gets_the_same_blocks(game, version):
    def names(data):
        column = SeededTerrain(data, 1).column(-6, 6)
        states, places = np.unique(column, return_inverse=True)
        found = [data.blocks.of_state(state).name for state in states]
        return np.array(["short_grass" if name == "grass" else name for name in found])[places]

    assert np.array_equal(names(game_data(version)), names(game))


def test_everything_promised_is_there(game, world):
    ores = ["coal", "copper", "iron", "gold", "redstone", "lapis", "diamond"]
    promised = {f"{rock}{ore}_ore" for ore in ores for rock in ("", "deepslate_")}
    promised |= {"oak_log", "birch_log", "short_grass", "poppy", "dandelion", "sand", "clay"}
    promised |= {"granite", "diorite", "andesite", "tuff", "gravel", "water", "lava"}
    assert promised <= {game.blocks.of_state(state).name for state in np.unique(world)}


def test_stone_lies_on_deepslate_on_bedrock(where):
    assert where("bedrock")[0].all()
    assert heights(where("bedrock")).max() == -60
    assert heights(where("deepslate", "deepslate_iron_ore")).max() == 7
    assert heights(where("stone", "iron_ore")).min() == 1


def test_water_reaches_sea_level_and_the_woods_lava_stays_deep(where):
    assert heights(where("water")).max() == 62
    assert heights(where("lava")[WOOD]).max() == -55


@pytest.mark.parametrize("fluid", ["water", "lava"])
def test_fluids_have_nowhere_to_flow(where, fluid):
    washable = where("air", "short_grass", "poppy", "dandelion", "oxeye_daisy")
    assert not (spread(where(fluid), upwards=False) & washable).any()


def test_plants_stand_on_soil(where):
    herbs = where("short_grass", "poppy", "dandelion", "oxeye_daisy")
    logs = where("oak_log", "birch_log")
    assert where("grass_block")[:-1][herbs[1:]].all()
    assert (logs | where("dirt"))[:-1][logs[1:]].all()


def test_the_woods_leaves_know_their_distance_to_a_log(game, world, where):
    world, front = world[WOOD], where("oak_log", "birch_log")[WOOD]
    unreached = where("oak_leaves", "birch_leaves")[WOOD]
    unreached[:, :5] = unreached[:, -5:] = unreached[:, :, :5] = unreached[:, :, -5:] = False
    for distance in "123":
        front = spread(front) & unreached
        unreached &= ~front
        stated = {game.blocks.properties(state)["distance"] for state in np.unique(world[front])}
        assert stated == {distance}
    assert not unreached[:, 8:-8, 8:-8].any()


def test_land_is_mostly_walkable_with_some_steep_hills(game):
    grass = game.blocks.state("grass_block")
    tops = np.ma.masked_equal(
        [
            (SeededTerrain(game, seed).square(0, 0, 32) == grass).argmax(axis=0)
            for seed in range(40)
        ],
        0,
    )
    steps = np.abs(np.ma.diff(tops)).compressed()
    assert 0.0005 < (steps > 1).mean() < 0.05
    assert tops.max() + MIN_Y > 95


def test_caves_connect_the_surface_to_the_lava(where):
    air = where("air")
    sky = np.zeros_like(air)
    sky[-1] = True
    open_air = reachable(sky, air)
    underground = np.s_[: 50 - MIN_Y]
    assert open_air[underground].sum() > 0.8 * air[underground].sum()
    assert (open_air & spread(where("lava"))).any()


@pytest.mark.parametrize("seed", range(20))
def test_spawn_is_on_dry_ground_near_trees(seed):
    game = game_data(OLDEST)
    assert_good_spawn(game, SeededTerrain(game, seed))
