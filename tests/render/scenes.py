"""Small constructed scenes. The ground's top is y=64."""

import functools
import itertools

import attrs

from actors.eyes import NORMAL, Camera, Look, Scene, built_in_style, render
from actors.game import Vec3, game_data
from actors.render.models import Appearance
from actors.render.scene import Figure
from actors.sim.scenarios import run_virtually
from actors.world import Terrain
from tests.support.bare_world import fill

GAME = game_data("1.21.11")
BLOCKS = GAME.blocks
SOUTH, WEST, NORTH, EAST = 0, 90, 180, 270
MIDDLE = 32
"""The row and column at the centre of `camera`'s picture."""


def flat(floor="stone", chunks=2, **scene):
    terrain = Terrain(BLOCKS, 48, 64)
    column = (BLOCKS.state(floor), *(BLOCKS.state("air"),) * 3)
    for chunk in itertools.product(range(-chunks, chunks), repeat=2):
        terrain.load(chunk, column)
    return Scene(GAME, terrain, **scene)


def put(scene, cell, name, **properties):
    fill(scene, cell, cell, name, **properties)


def figure(kind, position, yaw=NORTH, id=7, **appearance):
    size = GAME.entities.named(kind)
    return Figure(id, Appearance(kind, size.width, size.height, **appearance), Vec3(*position), yaw)


def camera(eye=(0.5, 65.5, 0.5), yaw=SOUTH, pitch=0, **changes):
    """65 pixels each way over 90 degrees, so a pixel is 2/65 wide one block ahead."""
    return attrs.evolve(Camera(Vec3(*eye), yaw, pitch, 65, 65, 90, 24), **changes)


@functools.cache
def look():
    return Look(GAME, built_in_style(GAME))


def run(work):
    return run_virtually(work, wall_seconds=200)


def shoot(scene, view=None, quality=NORMAL, seen_in=None):
    return run(lambda: render(scene, view or camera(), seen_in or look(), quality))
