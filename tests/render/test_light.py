import itertools

import attrs
import numpy as np
import pytest

from actors import BlockPos, Vec3
from actors.eyes import FINE, Quality, Shown
from actors.render.stage import set_stage
from tests.render.saves import light_agreement, saved_scene
from tests.render.scenes import EAST, MIDDLE, camera, fill, flat, put, run, shoot
from tests.support.needs import shared

EYE = Vec3(0.5, 65.5, 0.5)


def staged(scene, eye=EYE, last=None):
    return run(lambda: set_stage(scene, eye, 24, last))


def cave():
    scene = flat()
    fill(scene, (-8, 54, -8), (8, 57, 8), "air")
    return scene


def test_a_torch_loses_a_level_a_step_and_goes_round_a_wall():
    scene = cave()
    put(scene, (0, 54, 0), "torch")
    fill(scene, (1, 54, -1), (1, 57, 1), "stone")
    stage = staged(scene)
    cells = (0, 54, 0), (-3, 55, 2), (2, 54, 0), (1, 54, 0)
    assert [stage.light(BlockPos(*cell)) for cell in cells] == [(0, 14), (0, 8), (0, 8), (0, 0)]


@pytest.mark.parametrize(
    ("lid", "below"), [("air", 15), ("glass", 15), ("oak_leaves", 9), ("stone_slab", 0)]
)
def test_the_sky_comes_down_a_shaft_unless_something_dims_it(lid, below):
    scene = cave()
    fill(scene, (0, 58, 0), (0, 63, 0), "air")
    put(scene, (0, 62, 0), lid)
    stage = staged(scene)
    assert stage.light(BlockPos(0, 57, 0))[0] == below
    assert stage.light(BlockPos(3, 57, 0))[0] == max(below - 3, 0)


def test_a_kept_stage_equals_a_fresh_one_after_changes_and_moves():
    scene = flat(chunks=5)
    fill(scene, (-20, 54, -3), (40, 57, 3), "air")
    first = staged(scene)
    assert staged(scene, last=first) is first
    before, stage = first.cells.copy(), first
    for cell, name, x in [
        ((15, 54, 0), "torch", 0),
        ((33, 54, 0), "glowstone", 0),
        ((-17, 54, 0), "lava", 20),
        ((15, 54, 0), "air", -9),
        ((2, 90, 2), "stone", -9),
    ]:
        put(scene, cell, name)
        stage, fresh = (staged(scene, EYE.offset(x, 0, 0), last) for last in (stage, None))
        assert stage.low == fresh.low and np.array_equal(stage.cells, fresh.cells)
    assert np.array_equal(first.cells, before)


def test_our_light_is_what_the_game_stored():
    folder = shared("vanilla/regions/forest-1.21.1")
    scene = saved_scene(folder, itertools.product(range(3), repeat=2))
    for same, compared in run(lambda: light_agreement(folder, scene, (1, 1), 0)).values():
        assert same == compared > 100


def test_a_cave_with_no_light_is_still_legible_and_has_no_sky():
    scene = cave()
    fill(scene, (0, 55, 8), (0, 55, 30), "air")
    frame = shoot(scene, camera((0.5, 55.5, 0.5)))
    assert frame.light == (0, 0)
    assert np.median(frame.rgb[50:]) > 70 and np.median(frame.rgb[:15]) > 35
    assert frame.shown[MIDDLE, MIDDLE] == Shown.NOTHING and frame.rgb[MIDDLE, MIDDLE].max() < 20


def test_night_darkens_the_sky_and_the_ground_and_the_sun_rises_in_the_east():
    day, night = (shoot(flat(time_of_day=time)).rgb for time in (6000, 18000))
    assert np.median(night[:30, :, 2]) < 50 < 200 < np.median(day[:30, :, 2])
    assert 30 < night[40:].mean() < day[40:].mean() * 0.65
    sunrise = shoot(flat(time_of_day=0), camera(yaw=EAST, pitch=-12)).rgb
    assert sunrise[MIDDLE, MIDDLE].min() > 200


def test_only_fine_quality_casts_shadows():
    scene = flat()
    fill(scene, (-1, 70, 1), (1, 70, 3), "stone")
    view = camera((0.5, 69, 0.5), pitch=90)

    def shade_against_sun(quality):
        rgb = shoot(scene, view, quality).rgb
        return rgb[MIDDLE - 4 : MIDDLE + 4, 28:36].mean() / rgb[:, :8].mean()

    assert shade_against_sun(FINE) < 0.85 * shade_against_sun(Quality())


def test_only_fine_quality_mirrors_the_shore_in_water():
    scene = flat()
    fill(scene, (-9, 62, -2), (9, 63, 11), "water")
    fill(scene, (-9, 64, 12), (9, 70, 12), "red_concrete")
    plain, fine = (
        shoot(scene, quality=attrs.evolve(FINE, reflections=on)).rgb[39:43, 28:36].mean((0, 1))
        for on in (False, True)
    )
    assert fine[0] - fine[2] > plain[0] - plain[2] + 50


def test_grass_takes_its_biomes_colour():
    scene = flat("grass_block")
    terrain = scene.terrain
    terrain.biome_names = ["jungle", "desert"]
    for chunk in terrain.chunks:
        terrain.load(chunk, terrain.column(chunk), (int(chunk[0] < 0) + 900 * (chunk[1] < 0),) * 4)
    rgb = shoot(scene, camera((0, 74, 12), pitch=90)).rgb.astype(int)
    jungle, desert = rgb[:, :16].mean((0, 1)), rgb[:, -16:].mean((0, 1))
    assert jungle[1] > jungle[0] + 60 and abs(desert[1] - desert[0]) < 15
