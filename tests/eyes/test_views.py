"""Where the camera goes for a building, and what it is not shown."""

import numpy as np
import pytest

from actors import BlockPos, BodyError, Vec3
from actors.builder.files import read_file
from actors.builder.sketch import sketch_of
from actors.eyes import Scene, Subjects, Viewing, Witness, views_of
from actors.eyes.photo.views import view_of_sketch
from tests.builder.sites import HOUSE
from tests.support.bare_world import bare_world, fill

CORNER, MIDDLE = BlockPos(10, 64, 10), Vec3(13.5, 66.5, 13.5)


def house(world, turn=0, corner=CORNER):
    blocks = world.game.blocks
    return sketch_of(blocks, read_file(blocks, HOUSE).rotated(turn), corner)


def witness_of(world):
    return Witness(world.game, world.pose.eye, world.claims)


def views(world, target=MIDDLE, **viewing):
    scene = Scene(world.game, world.terrain.frozen())
    return views_of(witness_of(world), scene, Subjects(target=target), Viewing(**viewing))


@pytest.mark.parametrize(("turn", "front"), [(0, "south"), (90, "west")])
def test_a_building_is_shown_whole_from_a_corner_of_its_front(turn, front):
    world = bare_world()
    world.terrain = house(world, turn).laid_over(world.terrain)
    fill(world, (17, 64, 12), (40, 64, 12), "oak_fence")
    for target in (MIDDLE, Vec3(13.5, 71.5, 13.5)):
        [view] = views(world, target)
        assert front in view.label and "-" in view.label and view.label.endswith("with the front")
        assert view.camera.pitch <= 20 and view.subject.area.high.x <= 17
        corners = [(x, y, z) for x in (10, 17) for y in (64, 72) for z in (10, 17)]
        columns, rows, _ = view.camera.project(corners).T
        assert 0 < columns.min() < columns.max() < 1280 and 0 < rows.min() < 100 < rows.max() < 720
    assert views(world, Vec3(-20.5, 64.5, 0.5)) == []


def test_sides_count_from_the_door_and_trees_give_way():
    world = bare_world()
    world.terrain = house(world).laid_over(world.terrain)
    labels = {side: views(world, side=side)[0].label for side in ("back", "left", "east")}
    assert labels == {"back": "from the north", "left": "from the west", "east": "from the east"}
    assert len({view.label for view in views(world, sheet=True)}) == 4
    fill(world, (2, 64, 19), (24, 80, 19), "oak_leaves")
    [view] = views(world)
    assert view.label.endswith("with the front") and "trees" in view.change
    assert view.scene.terrain.block(BlockPos(15, 66, 19)).air


def test_no_view_depends_on_a_cave_that_we_have_not_seen():
    world, deep = bare_world(), Vec3(13.5, 40.5, 13.5)
    fill(world, (5, 30, 5), (21, 38, 21), "deepslate")

    def shown():
        scene, buried = Scene(world.game, world.terrain.frozen()), BlockPos(10, 36, 10)
        sketch = house(world, corner=buried)
        taken = [
            *views(world, deep, cutaway=True),
            *views(world, deep, side="north"),
            view_of_sketch(witness_of(world), scene, sketch, (64, 48)),
        ]
        with pytest.raises(BodyError) as refusal:
            views(world, deep, eye=deep.offset(2, 0, 0))
        box = BlockPos(0, 30, 0), BlockPos(30, 50, 30)
        states = [taken[at].scene.terrain.region(*box).tobytes() for at in (0, 2)]
        return states, [view.camera for view in taken], refusal.value.why

    before = shown()
    fill(world, (9, 36, 9), (17, 43, 17), "cobblestone")
    fill(world, (10, 37, 10), (19, 42, 16), "air")
    assert shown() == before
    world.pose.position = Vec3(11.5, 37, 11.5)
    [cut] = views(world, deep, cutaway=True)
    assert cut.scene.terrain.block(BlockPos(13, 37, 13)).air
    assert cut.scene.terrain.block(BlockPos(9, 37, 13)).name == "cobblestone"
    assert views(world, deep, eye=deep.offset(2, 0, 0))


def test_a_cutaway_takes_the_roof_off_and_panes_join_up_in_a_sketch():
    world = bare_world()
    world.terrain = house(world).laid_over(world.terrain)
    [cut] = views(world, cutaway=True)
    terrain, blocks = cut.scene.terrain, world.game.blocks
    assert np.all(blocks.is_air[terrain.region(CORNER.offset(0, 3, 0), CORNER.offset(6, 7, 6))])
    pane = blocks.properties(terrain.state(*CORNER.offset(0, 2, 3)))
    assert (pane["north"], pane["east"]) == ("true", "false")
