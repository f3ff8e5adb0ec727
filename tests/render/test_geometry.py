"""Pixels and depths against geometry worked out by hand."""

import math
import random

import attrs
import numpy as np
import pytest
from pytest import approx

from actors import BodyError, Vec3
from actors.eyes import Renderer, Shown, percept_of
from actors.render.stage import loaded_distance
from actors.world.sight import cast
from tests.render.scenes import (
    BLOCKS,
    EAST,
    MIDDLE,
    NORTH,
    WEST,
    camera,
    figure,
    fill,
    flat,
    look,
    put,
    run,
    shoot,
)


def centre(frame):
    return frame.cell_at(MIDDLE, MIDDLE), frame.depth[MIDDLE, MIDDLE]


def test_the_floor_is_where_each_row_meets_it_and_the_sky_is_above():
    frame = shoot(flat())
    for row in (40, 50, 64):
        slope = (row - MIDDLE) * 2 / 65
        assert frame.depth[row, MIDDLE] == approx(1.5 * math.hypot(1, 1 / slope), rel=1e-5)
        assert frame.cell_at(MIDDLE, row) == (0, 63, math.floor(0.5 + 1.5 / slope))
    assert (frame.shown[:MIDDLE] == Shown.NOTHING).all() and np.isinf(frame.depth[:MIDDLE]).all()
    assert frame.points()[40:, :, 1] == approx(64, abs=1e-4)
    assert (frame.cells()[40:, :, 1] == 63).all()


def test_a_block_covers_the_pixels_that_perspective_gives_it():
    scene = flat()
    put(scene, (-1, 66, 5), "gold_block")
    frame = shoot(scene, camera((0, 66, 0)))
    # Its front is 5 away: 1/5 of 32.5 pixels is 6.5. Facing south, west is on the right.
    rows, columns = np.nonzero(frame.states[:MIDDLE, MIDDLE + 1 :] == BLOCKS.state("gold_block"))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (26, 31, 0, 5)
    red, green, blue = frame.rgb[29, 35].tolist()
    assert red > green > 2 * blue
    assert frame.camera.project([(-1, 67, 5)])[0] == approx((38.5, 25.5, 5))


def test_a_thin_wall_stops_a_ray_at_its_own_face_and_not_the_cells():
    scene = flat()
    put(scene, (0, 65, 4), "oak_door", facing="north", half="lower")
    assert centre(shoot(scene)) == ((0, 65, 4), approx(3.5 + 13 / 16))
    assert centre(shoot(scene, camera((0.5, 65.5, 8), NORTH))) == ((0, 65, 4), approx(3))
    assert centre(shoot(scene, camera((-3, 65.5, 4.5), EAST)))[0] is None


@pytest.mark.parametrize(("half", "stopped"), [("bottom", 65.49), ("top", 65.51)])
def test_a_slab_fills_only_its_half(half, stopped):
    scene = flat()
    put(scene, (0, 65, 3), "stone_slab", type=half)
    put(scene, (0, 65, 6), "stone")
    assert centre(shoot(scene, camera((0.5, stopped, 0)))) == ((0, 65, 3), approx(3))
    assert centre(shoot(scene, camera((0.5, 131 - stopped, 0)))) == ((0, 65, 6), approx(6))


@pytest.mark.parametrize(
    ("eye", "pitch", "depth"),
    [
        ((0.5, 65.25, 0), 0, 3),
        ((0.5, 65.75, 0), 0, 3.5),
        ((0.5, 68, 3.25), 90, 2.5),
        ((0.5, 68, 3.75), 90, 2),
    ],
)
def test_stairs_have_two_risers_and_two_treads(eye, pitch, depth):
    scene = flat()
    put(scene, (0, 65, 3), "oak_stairs", facing="south")
    assert centre(shoot(scene, camera(eye, pitch=pitch))) == ((0, 65, 3), approx(depth))


def test_what_stands_just_before_a_wall_shows_and_what_stands_behind_it_does_not():
    # A creeper's head is half a block deep.
    scene = flat(figures=[figure("creeper", (0.5, 64, 5.74))])
    fill(scene, (-5, 64, 6), (5, 68, 6), "stone")
    put(scene, (2, 65, 5), "stone_button", face="wall", facing="north")
    frame = shoot(scene)
    assert (frame.shown[MIDDLE, MIDDLE], centre(frame)) == (Shown.ENTITY, (None, approx(4.99)))
    assert list(frame.entity_pixels()) == [7]
    assert centre(shoot(scene, camera((2.5, 65.5, 0)))) == ((2, 65, 5), approx(6 - 2 / 16))
    behind = attrs.evolve(scene, figures=[figure("creeper", (0.5, 64, 7.5))])
    assert shoot(behind).entity_pixels() == {}


def test_unloaded_space_is_a_wall_that_no_fog_turns_into_sky():
    scene = flat()
    scene.terrain.unload((0, 1))
    frame = shoot(scene, camera(distance=16))
    assert frame.shown[MIDDLE, MIDDLE] == Shown.UNLOADED
    assert centre(frame) == ((0, 65, 16), approx(15.5))
    assert frame.rgb[frame.shown == Shown.UNLOADED].max() < 130
    assert loaded_distance(scene.terrain, Vec3(0.5, 65.5, 0.5)) == 15.5


def test_the_wall_ends_six_blocks_over_the_terrain_and_the_sky_there_is_doubted():
    scene, renderer = flat(), Renderer()
    scene.terrain.unload((0, 1))

    def from_height(y, yaw=0):
        return run(lambda: renderer.render(scene, camera((8, y, 4), yaw, distance=16), look()))

    assert from_height(69.9).shown[MIDDLE, MIDDLE] == Shown.UNLOADED
    over = from_height(70.1)
    assert over.shown[MIDDLE, MIDDLE] == Shown.NOTHING
    assert 0.25 < percept_of(over).over_unloaded < 0.5
    assert percept_of(from_height(70.1, yaw=180)).over_unloaded == 0
    put(scene, (-9, 80, 3), "stone")
    assert from_height(86.9).shown[MIDDLE, MIDDLE] == Shown.UNLOADED


def test_far_stripes_fade_instead_of_making_a_moire():
    def contrast(pixels):
        frame = shoot(flat(), camera(width=pixels, height=pixels, distance=40))
        return np.ptp(frame.rgb[frame.shown == Shown.UNLOADED][:, 2])

    assert contrast(400) > 15 and contrast(40) < 3


def test_an_unknown_block_is_magenta_and_black():
    scene = flat()
    put(scene, (0, 65, 2), BLOCKS.unknown_state)
    frame = shoot(scene)
    colours = set(map(tuple, frame.rgb[frame.states == BLOCKS.unknown_state].tolist()))
    assert colours == {(248, 0, 248), (0, 0, 0)}


def test_water_stands_eight_ninths_high_and_shows_what_lies_under_it():
    def from_above(bed):
        scene = flat(bed)
        fill(scene, (-3, 64, -3), (3, 64, 3), "water")
        return shoot(scene, camera((0.5, 68, 0.5), pitch=90))

    pale, dark = from_above("white_concrete"), from_above("black_concrete")
    assert pale.shown[MIDDLE, MIDDLE] == Shown.WATER
    assert centre(pale) == ((0, 64, 0), approx(4 - 8 / 9))
    assert (pale.rgb[MIDDLE, MIDDLE] > dark.rgb[MIDDLE, MIDDLE] + 30).all()
    assert pale.rgb[MIDDLE, MIDDLE, 2] > pale.rgb[MIDDLE, MIDDLE, 0] + 50


@pytest.mark.parametrize(("y", "pitch", "depth"), [(150, 90, 86), (20, -90, 28)])
def test_the_world_shows_from_above_and_below_it(y, pitch, depth):
    frame = shoot(flat(chunks=8), camera((0.5, y, 0.5), pitch=pitch, distance=90))
    assert centre(frame)[1] == approx(depth)


def test_every_pixel_agrees_with_the_exact_ray_among_scattered_shapes():
    scene, dice = flat(), random.Random(1)
    kinds = ["stone", "oak_stairs", "stone_slab", "cobblestone_wall", "anvil", "bamboo", "snow"]
    for _ in range(500):
        cell = dice.randint(-20, 20), dice.randint(64, 80), dice.randint(-20, 20)
        put(scene, cell, dice.choice(BLOCKS.named(dice.choice(kinds)).states))
    view = camera((3.3, 70.4, -2.2), WEST + 17, 11, width=32, height=24)
    frame, compared = shoot(scene, view), 0
    for row, column in np.ndindex(frame.depth.shape):
        if frame.shown[row, column] != Shown.WATER:
            end = view.eye.offset(*view.directions(column, row) * view.distance)
            hit = cast(scene.terrain, view.eye, end)
            assert frame.cell_at(column, row) == (hit and hit.position)
            expected = view.eye.distance(hit.point) if hit else math.inf
            assert frame.depth[row, column] == approx(expected, abs=1e-3)
            compared += hit is not None and hit.position.y > 63
    assert compared > 80


@pytest.mark.parametrize(
    "change",
    [{"width": 10**6}, {"height": 0}, {"distance": 129}, {"fov": 180}, {"yaw": math.nan}],
)
def test_a_camera_past_a_limit_is_refused(change):
    with pytest.raises(BodyError, match=next(iter(change))):
        camera(**change)
