"""Taking away what would hide a subject: the trees before it, or all but a box of the world."""

import itertools

import attrs
import numpy as np

from actors.eyes.photo.buildings import Building
from actors.eyes.photo.unseen import Witness
from actors.game import GameData, Vec3
from actors.game.secrets import secrets_of
from actors.gate.materials import Material, materials_of
from actors.render.scene import FARTHEST, Camera, Scene
from actors.world import Terrain
from actors.world.limits import Area

_TALLEST_TREE, _CROWN = 32, 3
_ON_TREES = frozenset({"vine", "cocoa", "bee_nest", "bamboo"})
_MORNING, _AFTERNOON = 3500, 8500


def without_trees(game: GameData, terrain: Terrain, subject: Building, eye: Vec3 | None) -> Terrain:
    """Those between `eye` and the subject, or with no `eye` all that could be."""
    blocks, box, middle = game.blocks, subject.area, subject.middle
    half = np.hypot(box.high.x - box.low.x, box.high.z - box.low.z) / 2 + _CROWN
    span = Area.around([box.low, box.high, (eye or middle).cell]).grown(_TALLEST_TREE)
    states = terrain.region(span.low, span.high)
    is_tree = np.isin(materials_of(game), (Material.LOG, Material.CROWN)) | blocks.flags(_ON_TREES)
    trees = is_tree[states]
    trees[1:] |= trees[:-1] & blocks.flags({"snow"})[states[1:]]
    if eye:
        z, x = np.indices(states.shape[1:]) + 0.5
        way = complex(middle.x - eye.x, middle.z - eye.z) or 1
        place = (x + span.low.x - eye.x + 1j * (z + span.low.z - eye.z)) / way
        in_view = np.abs(place.imag * way) <= _CROWN + half * np.maximum(place.real, 0)
        trees &= in_view & (place.real > -_CROWN / abs(way)) & (place.real < 1)
    twin = terrain.frozen()
    twin.paste(span.low, np.where(trees, np.uint16(blocks.state("air")), states))
    twin.paste(box.low, terrain.region(box.low, box.high))
    return twin


def cut_out(witness: Witness, scene: Scene, area: Area) -> Scene:
    """That box alone, in the sky."""
    source = witness.concealed(scene.terrain, area)
    blocks, around = source.blocks, area.grown(2 * FARTHEST)
    terrain = Terrain(
        blocks, source.min_y, source.height, source.biome_names, has_sky=source.has_sky
    )
    empty = (blocks.state("air"),) * source.section_count
    (west, north), (east, south) = around.low.chunk, around.high.chunk
    for chunk in itertools.product(range(west, east + 1), range(north, south + 1)):
        terrain.load(chunk, empty, source.biomes(chunk))
    terrain.paste(area.low, source.region(area.low, area.high))
    opaque = secrets_of(blocks).opaque
    heads = ((figure, figure.position.offset(0, 0.9, 0).cell) for figure in scene.figures)
    figures = [each for each, at in heads if at in area and not opaque[terrain.state(*at)]]
    return attrs.evolve(scene, terrain=terrain, figures=figures)


def in_daylight(scene: Scene, camera: Camera) -> Scene:
    """With the sun on the camera's side."""
    time = _MORNING if camera.axes[2][0] <= 0 else _AFTERNOON
    return attrs.evolve(scene, time_of_day=time, weather="clear")
