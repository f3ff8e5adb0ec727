"""The game's own models and textures, from the npm package minecraft-assets."""

import attrs
import numpy as np
import pytest
from PIL import Image

from actors.eyes import Look, Packs
from actors.game import game_data
from actors.game.optics import optics_for
from actors.render.models import Appearance, Tint
from actors.render.packs.mobs import _MOBS, mob_parts
from tests.render.assets import DATA, write_jar
from tests.render.scenes import EAST, GAME, NORTH, SOUTH, WEST, camera, flat, put, shoot
from tests.support.needs import missing

pytestmark = pytest.mark.interop

NEVER_SEEN = {"air", "cave_air", "void_air", "barrier", "light", "structure_void", "moving_piston"}
OUR_SHAPES = "chest", "_bed", "_sign", "shulker_box", "lava", "pitcher_crop"
"""A young pitcher crop has no upper half, and that state's model is empty."""
DRAWN_BY_CODE = (
    *("_banner", "_head", "_skull", "golem_statue", "conduit", "decorated_pot"),
    *("end_portal", "end_gateway", "water", "bubble_column"),
)
FROM = {
    "north": (0, -1, SOUTH),
    "south": (0, 1, NORTH),
    "west": (-1, 0, EAST),
    "east": (1, 0, WEST),
}


def jar_of(folder, version):
    if not DATA.exists():
        missing("needs `npm install --no-package-lock` in tests/interop")
    return Packs([write_jar(folder, version)])


@pytest.fixture(scope="module")
def look(tmp_path_factory):
    return Look(GAME, jar_of(tmp_path_factory.mktemp("assets"), "1.21.11")(GAME))


def texture(name):
    return np.array(Image.open(DATA / "1.21.11" / f"{name}.png").convert("RGB"))


def view(look, side, name, **properties):
    """From 100 blocks away, so that a pixel is a texel. From above, north is up."""
    scene = flat(chunks=8)
    put(scene, (0, 80, 0), name, **properties)
    x, z, yaw = FROM.get(side, (0, 0, NORTH))
    eye = 0.5 + 100.5 * x, 80.5 + 100.5 * (side == "up"), 0.5 + 100.5 * z
    lens = camera(eye, yaw, 90 * (side == "up"), width=28, height=28, distance=128)
    fov = np.degrees(2 * np.arctan(28 / 32 / 100))
    frame = shoot(scene, attrs.evolve(lens, fov=fov), seen_in=look)
    return frame.rgb[6:22, 6:22], frame.depth[6:22, 6:22] - 100


def shows(picture, texels):
    """But for light and fog, which scale and shift each channel."""
    pairs = zip(picture.reshape(-1, 3).T, texels.reshape(-1, 3).T, strict=True)
    return all(np.corrcoef(pair)[0, 1] > 0.99 for pair in pairs)


@pytest.mark.parametrize(("version", "every"), [("1.21.11", 1), ("1.20.2", 23), ("26.1", 23)])
def test_every_block_has_a_model_unless_the_game_draws_it_by_code(tmp_path, version, every):
    game, packs = game_data(version), jar_of(tmp_path, version)
    style = packs(game)
    unmodelled, ours = set(), set()
    for block in game.blocks:
        for state in block.states[::every]:
            if style.models.block(block.name, game.blocks.properties(state), None) is None:
                (ours if style.from_packs(state) is None else unmodelled).add(block.name)
    assert {name for name in unmodelled if not name.endswith(OUR_SHAPES)} == set()
    assert {name for name in ours - NEVER_SEEN if not name.endswith(DRAWN_BY_CODE)} == set()
    kinds = [kind for kind in _MOBS if kind in game.entities.by_name] + ["player"]
    assert [kind for kind in kinds if not mob_parts(Appearance(kind), style.textures)] == []
    assert packs.problems == ()


@pytest.mark.parametrize("facing", FROM)
def test_a_furnace_shows_its_front_on_the_side_that_it_faces(look, facing):
    front = texture("blocks/furnace_front")
    fronts = [side for side in FROM if shows(view(look, side, "furnace", facing=facing)[0], front)]
    assert fronts == [facing]


@pytest.mark.parametrize(
    ("axis", "end", "side"), [("x", "east", "north"), ("y", "up", "west"), ("z", "south", "east")]
)
def test_a_log_has_rings_on_its_axis_and_its_grain_along_it(look, axis, end, side):
    rings, bark = texture("blocks/oak_log_top"), texture("blocks/oak_log")
    assert any(
        shows(view(look, end, "oak_log", axis=axis)[0], np.rot90(rings, k)) for k in range(4)
    )
    flank = view(look, side, "oak_log", axis=axis)[0]
    turns = [k for k in range(4) if shows(flank, np.rot90(bark, k))]
    assert turns in ([[0]] if axis == "y" else [[1], [3]])


@pytest.mark.parametrize(
    ("facing", "high"),
    [("north", np.s_[:8]), ("south", np.s_[8:]), ("west", np.s_[:, :8]), ("east", np.s_[:, 8:])],
)
def test_stairs_rise_the_way_they_face_and_their_planks_stay_level(look, facing, high):
    picture, depth = view(look, "up", "oak_stairs", facing=facing)
    expected = np.full((16, 16), 0.5)
    expected[high] = 0
    assert np.abs(depth - expected).max() < 0.01
    assert shows(picture[high], texture("blocks/oak_planks")[high])


def test_a_chest_has_its_latch_in_front(look):
    depth = view(look, "west", "chest", facing="west")[1]
    assert np.argwhere(depth < 0.03).tolist() == [
        [row, column] for row in range(5, 9) for column in (7, 8)
    ]


def test_the_games_colour_maps_give_the_known_colours(look):
    known = {"plains": "91bd59", "forest": "79c05a", "jungle": "59c93c", "desert": "bfb755"}
    assert {name: bytes(look.style.biome_colour(name, Tint.GRASS)).hex() for name in known} == known
    # Our own tables only approximate the maps, but a biome that ignores them would be far off.
    gaps = [
        np.abs(np.subtract(colour, getattr(biome, tint.name.lower()))).max()
        for name, biome in optics_for(GAME.version).biomes.items()
        for tint in (Tint.GRASS, Tint.FOLIAGE)
        if (colour := look.style.biome_colour(name, tint))
    ]
    assert len(gaps) > 100 and max(gaps) <= 8
