"""What a pair of pictures shows to have changed."""

import random

import attrs
import numpy as np
import pytest

from actors.eyes import Camera, Picture
from actors.eyes.changes.differences import Doings, differences
from actors.eyes.changes.lookout import Lookout
from actors.game import BlockPos, Vec3
from actors.sim.saves import read_terrain
from tests.eyes.wandering import Wanderer, edited
from tests.render.scenes import GAME, Scene, figure, fill, flat, look, put, run, shoot
from tests.support.needs import shared

HERE = Camera(Vec3(0.5, 65.6, 0.5), 0, 10, 320, 180, 70, 40)
THERE = attrs.evolve(HERE, eye=Vec3(1.7, 65.6, 1.4), yaw=14)
BRICK = BlockPos(2, 65, 7)


def yard(**scene):
    scene = flat("grass_block", **scene)
    fill(scene, (-4, 64, 7), (5, 67, 7), "bricks")
    fill(scene, (-6, 64, 2), (-6, 67, 2), "birch_log")
    fill(scene, (-8, 67, 0), (-4, 68, 4), "oak_leaves")
    fill(scene, (-3, 63, -4), (1, 63, -2), "water")
    for z, name in enumerate(("oak_fence", "glass", "short_grass", "poppy", "torch", "stone_slab")):
        put(scene, (6, 64, z - 2), name)
    return scene


def compared(before, after, camera=THERE, ours=None):
    return differences(Picture.of(shoot(before, HERE)), Picture.of(shoot(after, camera)), ours)


def summary(regions):
    return [(region.kind, region.name, region.cell) for region in regions]


def changes_raised(scene, low, high, moves):
    async def wander():
        wanderer = Wanderer(scene, look(), random.Random(3), low, high)
        return [region for _ in range(moves) for region in await wanderer.after_a_move()]

    return run(wander)


def test_moving_and_turning_raise_no_change():
    scene = yard(
        figures=[figure("cow", (3, 64, 3)), figure("item", (0, 64, 4), id=8, item="apple")]
    )
    assert changes_raised(scene, (-7, 65, -5), (7, 66, 6), 16) == []


def test_moving_through_a_vanilla_forest_raises_no_change():
    terrain = read_terrain(GAME, shared("vanilla/regions/forest-1.19.4"), Vec3(96, 70, 96), 32)
    assert changes_raised(Scene(GAME, terrain), (90, 62, 90), (102, 80, 102), 8) == []


@pytest.mark.parametrize("camera", [HERE, THERE])
@pytest.mark.parametrize(
    ("cell", "name", "expected"),
    [
        (BRICK, "air", ("vanished", "bricks")),
        (BlockPos(0, 63, 4), "air", ("vanished", "grass_block")),
        (BlockPos(-1, 64, 5), "stone", ("appeared", "stone")),
        (BRICK, "gold_block", ("changed", "gold_block")),
    ],
)
def test_one_block_is_one_region_in_its_place(camera, cell, name, expected):
    [region] = compared(yard(), edited(yard(), cell, name), camera)
    assert (region.kind, region.name, region.cell) == (*expected, cell)
    column, row, _ = camera.project(cell.centre.offset(0, 0.5 * (cell.y == 63), 0))
    left, top, right, bottom = region.box
    assert left < column < right and top < row < bottom and right - left < 90


def test_what_was_hidden_before_is_no_change():
    behind = attrs.evolve(HERE, eye=Vec3(8.5, 65.6, 8.5), yaw=75)
    built = edited(yard(), BlockPos(2, 64, 10), "gold_block")
    assert GAME.blocks.state("gold_block") in shoot(built, behind).states
    assert compared(yard(), built, behind) == []


def test_dusk_is_no_change_and_hides_none():
    day, dusk = yard(time_of_day=11800), yard(time_of_day=13200)
    assert shoot(day, HERE).rgb[120:].mean() > 1.15 * shoot(dusk, HERE).rgb[120:].mean()
    assert compared(day, dusk) == []
    assert summary(compared(day, edited(dusk, BRICK))) == [("vanished", "bricks", BRICK)]


def test_a_mob_that_walks_is_one_region():
    before, after = (yard(figures=[figure("cow", (x, 64, 5.5))]) for x in (-2.5, 2.5))
    assert summary(compared(before, after)) == [("moved", "cow", BlockPos(2, 64, 5))]


def test_our_lamp_and_its_light_are_masked_and_a_stranger_s_is_one_region():
    night, lamp = yard(time_of_day=18000), BlockPos(0, 64, 6)
    lit = edited(night, lamp, "glowstone")
    assert summary(compared(night, lit)) == [("appeared", "glowstone", lamp)]
    assert compared(night, lit, ours=Doings([lamp])) == []
    both = edited(lit, BlockPos(-3, 66, 7))
    assert [region.kind for region in compared(night, both, ours=Doings([lamp]))] == ["vanished"]


def test_our_drop_stays_ours_when_the_click_is_old():
    drop = figure("item", (0.5, 64, 4.3), item="bricks")
    close = attrs.evolve(HERE, fov=25, pitch=20)
    pictures = [Picture.of(shoot(yard(figures=each), close)) for each in ([], [drop], [drop], [])]

    async def watch(clicks):
        lookout = Lookout()
        return [
            summary(await lookout.compare(picture, 10.0 * index, clicks))
            for index, picture in enumerate(pictures)
        ]

    assert not any(run(lambda: watch([(1.0, BlockPos(0, 65, 6))])))
    assert [len(regions) for regions in run(lambda: watch([]))] == [0, 1, 0, 1]


def test_what_only_another_renderer_shows_has_a_place_and_no_name():
    frame = shoot(yard(), HERE)
    depth = frame.depth.copy()
    depth[80:100, 150:170] = np.float32(3)
    [region] = differences(Picture.of(frame), Picture.of(frame, depth=depth))
    assert (region.kind, region.name, region.cell) == ("appeared", None, BlockPos(0, 65, 3))
    assert region.box == (150, 80, 170, 100)
