"""The light in one cell, worked out from the blocks: the mirror keeps none."""

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Box, Face, GameData, per_game
from actors.game.optics import optics_of
from actors.world.heights import highest
from actors.world.limits import Area
from actors.world.terrain import Terrain

FULL, TORCH = 15, 14

_SIDE = 2 * FULL + 1
_SHADING_BY_SHAPE = frozenset(
    {
        *("snow", "dirt_path", "farmland", "daylight_detector", "enchanting_table", "lectern"),
        *("end_portal_frame", "stonecutter", "piston", "sticky_piston", "piston_head"),
        *("sculk_sensor", "calibrated_sculk_sensor", "sculk_shrieker"),
    }
)
"""With slabs and stairs, these let light in but not through a side that they fill."""


@attrs.frozen
class Light:
    sky: int
    """From 0 to 15, as at noon."""
    block: int
    exact: bool
    """False if unloaded or unknown blocks are near enough to make it brighter."""


class _Shading:
    """Tables by state."""

    def __init__(self, game: GameData) -> None:
        blocks, optics = game.blocks, optics_of(game)
        self.emission = optics.emission.astype(np.int8)
        self.loss = np.maximum(optics.opacity, 1).astype(np.int8)
        names = _SHADING_BY_SHAPE | game.block_tags["slabs"] | game.block_tags["stairs"]
        by_shape = np.array([filled_sides(shape) for shape in blocks.shapes], np.uint8)
        self.closed = by_shape[blocks.outline_ids] * blocks.flags(names)
        """A bit for each `Face`."""
        self.dims_sky = (optics.opacity > 0) | (self.closed & 1 << Face.UP > 0)
        self.ends_sky = self.dims_sky | (self.closed & 1 << Face.DOWN > 0)


_shading_of = per_game(_Shading)


def light_at(game: GameData, terrain: Terrain, cell: BlockPos) -> Light:
    """Light travels the same way back, so we spread it from `cell` to find its sources."""
    shading, blocks = _shading_of(game), terrain.blocks
    low, high = cell.offset(-FULL, -FULL, -FULL), cell.offset(FULL, FULL, FULL)
    states = terrain.region(low, high).ravel().astype(np.intp)
    reach = _reach(shading.loss.take(states), shading.closed.take(states))
    block = max(int((shading.emission.take(states) + reach).max()) - FULL, 0)
    sky = 0
    if terrain.has_sky:
        roofs, roofing = highest(
            terrain, low, high._replace(y=terrain.min_y + terrain.height), shading.ends_sky
        )
        lowest_lit = roofs + shading.dims_sky[roofing]
        lit = np.arange(low.y, high.y + 1)[:, None, None] >= lowest_lit
        lit &= roofing != blocks.unloaded_state
        sky = int(reach.max(where=lit.ravel(), initial=0))
    unseen = (states == blocks.unloaded_state) | blocks.is_modded[states]
    doubt = reach.max(where=unseen, initial=0)
    return Light(sky, block, bool(doubt <= (min(sky, block) if terrain.has_sky else block)))


def block_light(
    game: GameData, terrain: Terrain, area: Area, torch: BlockPos | None = None
) -> NDArray[np.int8]:
    """In each cell of a box, indexed [y, z, x]. With `torch`, only what one there would give."""
    shading, margin = _shading_of(game), 0 if torch else FULL - 1
    box = area.grown(margin)
    states = terrain.region(box.low, box.high).astype(np.intp)
    light, loss = shading.emission.take(states), shading.loss.take(states)
    if torch:
        light.fill(0)
        light[torch.y - box.low.y, torch.z - box.low.z, torch.x - box.low.x] = TORCH
    closed, steps = shading.closed.take(states), []
    for face in Face:
        axis, ends = face // 2, (slice(1, None), slice(None, -1))
        source, target = ((*[slice(None)] * axis, end) for end in ends[:: -1 if face % 2 else 1])
        shut = (closed[source] >> face.value | closed[target] >> face.opposite.value) & 1
        steps.append((light[source], light[target], np.where(shut, np.int8(FULL), loss[target])))
    for _ in range(int(light.max()) - 1):
        for there, here, lost in steps:
            np.maximum(here, there - lost, out=here)
    return light[(slice(margin, -margin or None),) * 3]


def _reach(loss: NDArray[np.int8], closed: NDArray[np.uint8]) -> NDArray[np.int8]:
    """For each cell of a flattened cube, how much of a full light there arrives in the middle."""
    steps = []
    for face in Face:
        x, y, z = face.normal
        shift = (y * _SIDE + z) * _SIDE + x
        nearer = slice(max(-shift, 0), len(loss) - max(shift, 0))
        farther = slice(max(shift, 0), len(loss) - max(-shift, 0))
        shut = (closed[nearer] >> face.value | closed[farther] >> face.opposite.value) & 1
        steps.append((nearer, farther, np.where(shut, np.int8(FULL), loss[nearer])))
    reach = np.zeros(len(loss), np.int8)
    reach[len(reach) // 2] = FULL
    # Nothing is left of it at the cube's sides, so no shift carries any round a corner.
    for _ in range(FULL):
        for nearer, farther, lost in steps:
            np.maximum(reach[farther], reach[nearer] - lost, out=reach[farther])
    return reach


def filled_sides(shape: tuple[Box, ...]) -> int:
    bits = 0
    for face in Face:
        axis, high = (1, 2, 0)[face // 2], face % 2
        a, b = (axis + 1) % 3, (axis + 2) % 3
        touching = [box for box in shape if box[axis + 3 * high] == high]
        if sum((box[a + 3] - box[a]) * (box[b + 3] - box[b]) for box in touching) > 0.999:
            bits |= 1 << face
    return bits
