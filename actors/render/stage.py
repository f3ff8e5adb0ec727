"""The terrain around a camera as one lit array, remade only where chunks have changed."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Blocks, Vec3
from actors.game.optics import optics_of
from actors.render.edge import Chunk, cut_walls, wall_tops
from actors.render.kernel import KERNEL, layout
from actors.render.scene import FARTHEST, Scene
from actors.render.slices import run_slices
from actors.runtime import off_loop
from actors.runtime.kernels import Kernels
from actors.world import Terrain
from actors.world.light import filled_sides
from actors.world.terrain import Column

NO_BIOME = 0xFFFF
_TILE = 7
"""Chunks lit together, each way. Every tile needs a margin, so larger ones waste less."""
_SEALING = ("_slab", "_stairs", "farmland", "dirt_path", "snow", "daylight_detector")
"""They let light in, but not through a face that they fill."""


@attrs.frozen(eq=False)
class Stage:
    """Never changed once made."""

    low: BlockPos
    cells: NDArray[np.uint32]
    """Indexed [y, z, x] from `low`. `layout` gives the bits."""
    biomes: NDArray[np.uint16]
    present: NDArray[np.uint8]
    """By state: whether any cell may have it."""
    blocks: Blocks
    has_sky: bool
    sources: Mapping[Chunk, Column | None]
    """What it was made from, a chunk beyond its sides included."""
    walls: Mapping[Chunk, int]
    """How high each unloaded one of `sources` is drawn."""

    @property
    def high(self) -> BlockPos:
        """Just outside."""
        height, depth, width = self.cells.shape
        return self.low.offset(width, height, depth)

    def light(self, cell: BlockPos) -> tuple[int, int]:
        """Sky light and block light. Above, below or beside the stage: open sky."""
        if not all(self.low[axis] <= cell[axis] < self.high[axis] for axis in range(3)):
            return 15 * self.has_sky, 0
        bits = self.cells.item(cell.y - self.low.y, cell.z - self.low.z, cell.x - self.low.x)
        return bits >> layout.SKY_SHIFT & 15, bits >> layout.LAMP_SHIFT & 15


async def set_stage(scene: Scene, eye: Vec3, distance: float, last: Stage | None = None) -> Stage:
    """All within `distance` of `eye`, keeping what still holds of `last`."""
    kernel = await KERNEL.load()
    stage, tiles = await off_loop(partial(_plan, kernel, scene, eye, distance, last))
    await run_slices(tiles)
    return stage


def loaded_distance(terrain: Terrain, eye: Vec3, most: float = FARTHEST) -> float:
    """How far a camera here can look, up to `most`, without meeting an unloaded chunk."""
    low, high = eye.offset(-most, 0, -most).cell, eye.offset(most, 0, most).cell
    gaps = (
        math.hypot(max(abs(x * 16 + 8 - eye.x) - 8, 0), max(abs(z * 16 + 8 - eye.z) - 8, 0))
        for x, z in _chunks(low, high.offset(16, 0, 16))
        if terrain.column((x, z)) is None
    )
    return min(most, min(gaps, default=most))


def _plan(
    kernel: Kernels, scene: Scene, eye: Vec3, distance: float, last: Stage | None
) -> tuple[Stage, list[Callable[[], None]]]:
    """A stage, and the work that will finish it."""
    terrain = scene.terrain
    if last and (last.blocks is not terrain.blocks or last.has_sky != scene.has_sky):
        last = None
    low, high = _bounds(terrain, eye, distance)
    if last and last.low.y <= low.y and high.y <= last.high.y and last.low.y >= terrain.min_y:
        inside = all(last.low[i] <= low[i] and high[i] <= last.high[i] for i in (0, 2))
        if inside and not _stale(terrain, low, high, last):
            return last, []
        low, high = low._replace(y=last.low.y), high._replace(y=last.high.y)
    else:
        last = None
    shape = high.y - low.y, high.z - low.z, high.x - low.x
    around = _chunks(low.offset(-16, 0, -16), high.offset(16, 0, 16))
    sources = {chunk: terrain.column(chunk) for chunk in around}
    stage = Stage(
        low,
        np.empty(shape, np.uint32),
        np.full([side // 4 for side in shape], NO_BIOME, np.uint16),
        last.present.copy() if last else np.zeros(len(terrain.blocks.block_ids), np.uint8),
        terrain.blocks,
        scene.has_sky,
        sources,
        wall_tops(terrain, sources),
    )
    stale = _stale(terrain, low, high, last)
    if last:
        stale |= {c for c in _chunks(low, high) if stage.walls.get(c) != last.walls.get(c)}
    if last and len(stale) < shape[1] * shape[2] // 256:
        _copy_overlap(last, stage)
    top = max(high.y, _top(terrain, stage.sources))
    tiles: dict[Chunk, list[Chunk]] = {}
    for x, z in stale:
        tiles.setdefault(((x - low.x // 16) // _TILE, (z - low.z // 16) // _TILE), []).append(
            (x, z)
        )
    return stage, [partial(_fill, kernel, scene, stage, tile, top) for tile in tiles.values()]


def _bounds(terrain: Terrain, eye: Vec3, distance: float) -> tuple[BlockPos, BlockPos]:
    """Whole sections, without the empty sky."""
    low = BlockPos(*(math.floor(along - distance) & ~15 for along in eye))
    high = BlockPos(*((math.floor(along + distance) & ~15) + 16 for along in eye))
    top = terrain.min_y + terrain.height
    if loaded_distance(terrain, eye, distance) >= distance:
        # A section more, for the light of the highest torch.
        top = _top(terrain, {chunk: terrain.column(chunk) for chunk in _chunks(low, high)}) + 16
    floor = max(terrain.min_y, min(low.y, top - 16))
    return low._replace(y=floor), high._replace(y=max(floor + 16, min(high.y, top)))


def _top(terrain: Terrain, columns: Mapping[Chunk, Column | None]) -> int:
    """Only air lies above it."""
    sections, is_air = 0, terrain.blocks.is_air
    for column in filter(None, columns.values()):
        for index in range(len(column) - 1, sections - 1, -1):
            if not isinstance(column[index], int) or not is_air[column[index]]:
                sections = index + 1
                break
    return terrain.min_y + 16 * sections


def _chunks(low: BlockPos, high: BlockPos) -> Iterator[Chunk]:
    return itertools.product(range(low.x >> 4, high.x >> 4), range(low.z >> 4, high.z >> 4))


def _stale(terrain: Terrain, low: BlockPos, high: BlockPos, last: Stage | None) -> set[Chunk]:
    """Light crosses one chunk's border at most, so a change spoils the chunks beside it."""
    wanted = set(_chunks(low, high))
    if last is None:
        return wanted
    changed = [chunk for chunk, was in last.sources.items() if terrain.column(chunk) is not was]
    spoiled = {(x + i, z + k) for x, z in changed for i in (-1, 0, 1) for k in (-1, 0, 1)}
    return wanted - (set(_chunks(last.low, last.high)) - spoiled)


def _copy_overlap(last: Stage, stage: Stage) -> None:
    def window(of: Stage, unit: int) -> tuple[slice, ...]:
        spans = (
            (
                max(last.low[i], stage.low[i]) - of.low[i],
                min(last.high[i], stage.high[i]) - of.low[i],
            )
            for i in (1, 2, 0)
        )
        return tuple(slice(first // unit, end // unit) for first, end in spans)

    stage.cells[window(stage, 1)] = last.cells[window(last, 1)]
    stage.biomes[window(stage, 4)] = last.biomes[window(last, 4)]


def _fill(kernel: Kernels, scene: Scene, stage: Stage, tile: list[Chunk], top: int) -> None:
    terrain, optics, low = scene.terrain, optics_of(scene.game), stage.low
    (x0, x1), (z0, z1) = (
        (16 * min(along), 16 * max(along) + 16) for along in zip(*tile, strict=True)
    )
    floor = max(terrain.min_y, low.y - 16)
    states = terrain.region(BlockPos(x0 - 16, floor, z0 - 16), BlockPos(x1 + 15, top, z1 + 15))
    cut_walls(terrain, states, (x0 - 16, floor, z0 - 16), stage.walls)
    _, depth, width = states.shape
    tables = optics.opacity, optics.emission, _seals(terrain.blocks)
    scratch = (np.zeros(states.size, kind) for kind in (np.uint8, np.uint8, np.int32))
    place = low.y - floor, z0 - low.z, x0 - low.x
    kernel["light_tile"](
        states.ravel(),
        width,
        depth,
        *tables,
        scene.has_sky,
        *scratch,
        stage.present,
        stage.cells,
        *place,
    )
    first = (low.y - terrain.min_y) // 16
    for chunk in tile:
        x, z = (chunk[0] * 16 - low.x) // 4, (chunk[1] * 16 - low.z) // 4
        column = stage.biomes[:, z : z + 4, x : x + 4]
        column[:] = NO_BIOME
        sections = (terrain.biomes(chunk) or ())[first : first + len(column) // 4]
        for index, section in enumerate(sections):
            column[4 * index : 4 * index + 4] = section


@functools.cache
def _seals(blocks: Blocks) -> NDArray[np.uint8]:
    """By state, a bit for each `Face` that light cannot cross."""
    by_shape = np.array([filled_sides(shape) for shape in blocks.shapes], np.uint8)
    sealing = blocks.flags({block.name for block in blocks if block.name.endswith(_SEALING)})
    return by_shape[blocks.outline_ids] * sealing
