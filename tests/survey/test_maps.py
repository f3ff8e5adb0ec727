"""Maps of constructed scenes."""

import io

import numpy as np
import pytest
from PIL import Image

from actors import BodyError
from actors.render.maps import chart, shading
from actors.survey import Scope


async def eastwards(scene, **scope):
    """Our own row of the map, from us to its edge."""
    drawn = await scene.survey.map(Scope(**{"radius": 12} | scope))
    return drawn.glyphs(1).rows[12][12:]


async def test_the_floor_view_says_where_a_walker_can_go(scene):
    scene.fill((1, 64, 0), (1, 65, 0), "stone")
    scene.put((2, 65, 0), "stone")
    scene.put((3, 64, 0), "stone")
    scene.put((4, 64, 0), "oak_fence")
    scene.fill((5, 60, 0), (5, 63, 0), "air")
    scene.fill((6, 59, 0), (6, 63, 0), "air")
    scene.put((7, 63, 0), "water")
    scene.put((8, 63, 0), "lava")
    scene.put((9, 64, 0), "fire")
    scene.put_modded((10, 63, 0))
    scene.fill((11, 59, 0), (11, 62, 0), "air")
    scene.put((11, 64, 0), "white_carpet")
    assert await eastwards(scene, mode="floor") == "@##↑#↓v~≈!%·"
    assert (await eastwards(scene, mode="floor", depth=0))[5] == "v"
    assert (await eastwards(scene, mode="floor", layer=58))[7:] == "####·"


async def test_the_cave_view_shows_floors_through_rock_and_only_seen_ore(scene):
    scene.stand(0.5, 20, 0.5)
    scene.fill((-3, 20, 0), (3, 21, 0), "air")
    scene.fill((6, 18, 0), (6, 19, 0), "air")
    scene.fill((7, 22, 0), (7, 23, 0), "air")
    scene.put((4, 20, 0), "iron_ore")
    scene.put((9, 20, 0), "diamond_ore")
    assert await eastwards(scene) == "@···*#↓↑####"
    scene.world.vision.xray = True
    assert (await eastwards(scene))[9] == "*"


async def test_the_surface_view_names_what_is_on_top(scene):
    tops = ("grass_block", "sand", "oak_leaves", "oak_planks", "snow", "water", "wheat")
    for x, name in enumerate(tops, 1):
        scene.put((x, 64, 0), name)
    scene.fill((9, 64, 0), (9, 90, 0), "dirt")
    scene.fill((10, 30, 0), (10, 63, 0), "air")
    scene.put((0, 70, 0), "oak_leaves")
    assert await eastwards(scene) == "@·:TBs~f^·^^"
    assert await eastwards(scene, top=10, bottom=-24) == "@·:TBs~f^#v^"


@pytest.mark.parametrize("mode", ["floor", "cave", "surface"])
async def test_the_unloaded_is_never_drawn_as_ground(scene, mode):
    scene.stand(60.5, 64, 0.5)
    drawn = await scene.survey.map(Scope(mode=mode, radius=8))
    assert {row[12:] for row in drawn.glyphs(1).rows} == {"????"}
    assert drawn.unloaded == 4 * 16


async def test_a_layer_outside_the_world_says_so(scene):
    assert await eastwards(scene, mode="floor", layer=-200) == "@" + "-" * 11


async def test_a_coarse_character_hides_no_lava_and_no_thin_wall(scene):
    scene.put((3, 63, 1), "lava")
    scene.fill((-3, 64, -4), (-3, 65, 3), "stone")
    scene.summon("zombie", 0.5, 64, -3.5)
    scene.summon("zombie", 0.5, 20, 3.5)
    drawn = await scene.survey.map(Scope(mode="floor", radius=4), (2, 64, 2))
    assert drawn.glyphs(2).rows == ["#·H·", "#···", "#·@≈", "#··X"]
    assert [(s.name, s.position.cell) for s in drawn.hazards()] == [("lava", (3, 63, 1))]


def ground(scene):
    world = scene.world
    feet = world.pose.position.cell
    drawn = chart(world.game, world.terrain, feet, Scope(radius=16))
    pixels = shading.shaded(world.game, world.terrain, drawn, 1).astype(int)
    return lambda x, z: pixels[z + 16, x + 16]


def test_deep_water_is_darker_and_a_tower_shades_its_south_east(scene):
    scene.put((-8, 63, 0), "water")
    scene.fill((-4, 50, 0), (-4, 63, 0), "water")
    scene.fill((5, 64, 5), (5, 73, 5), "stone")
    at = ground(scene)
    assert at(-4, 0).argmax() == at(-8, 0).argmax() == 2
    assert at(-4, 0).sum() < 0.8 * at(-8, 0).sum()
    assert at(7, 7).sum() < 0.85 * at(3, 3).sum()


def test_grass_takes_the_colour_of_its_biome(scene):
    terrain = scene.world.terrain
    terrain.biome_names = ("jungle", "badlands")
    scene.fill((-8, 63, 8), (8, 63, 8), "grass_block")
    for x in (-1, 0):
        terrain.load((x, 0), terrain.column((x, 0)), (x + 1,) * 24)
    at = ground(scene)
    assert (at(-8, 8).argmax(), at(8, 8).argmax()) == (1, 0)


@pytest.mark.parametrize(("yaw", "ahead"), [(180, (0, -1)), (-90, (1, 0))])
async def test_the_picture_has_north_up_and_our_arrow_pointing_ahead(scene, yaw, ahead):
    scene.world.pose.yaw = yaw
    scene.put((5, 63, -3), "lava")
    png = await (await scene.survey.map(Scope(radius=8))).png(16)
    pixels = np.asarray(Image.open(io.BytesIO(png)))[:280]
    lava, arrow = (np.argwhere((pixels == c).all(axis=2))[:, ::-1] for c in (shading.LAVA, 255))
    assert len(lava) == 16 * 16
    us = lava.mean(axis=0) - (5 * 16, -3 * 16)
    along = (arrow - us) @ ahead
    assert along.max() > 20 > -along.min() > 10


async def test_sizes_past_the_limits_are_refused(scene):
    with pytest.raises(BodyError, match="radius is from 1 to 96"):
        Scope(radius=97)
    with pytest.raises(BodyError, match="scale is from 1 to 16"):
        await (await scene.survey.map()).png(17)
