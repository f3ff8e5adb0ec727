"""Choosing where a field goes, and laying it out."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from actors.farming.field import Field, has_room
from actors.farming.plants import Form, Plant
from actors.game import SIDES, BlockPos, Face
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.world import World
from actors.world.heights import highest
from actors.world.light import light_at
from actors.world.limits import Area
from actors.world.search import find_blocks

SEARCHED = 48
_NEARBY, _UP_AND_DOWN, _DEEPEST_CUT = 16, 40, 2
_WORTH, _NEW_SOIL, _PER_BLOCK_WALKED = 6.0, 3.5, 0.03
"""In blocks dug: what a cell of field is worth, and what other soil and a longer walk take off."""
_MOST_TRIED = 60
_TOO_BRIGHT = 13
_MUSHROOM_BEDS = ("podzol", "mycelium")


class Ground:
    """The land round a point at one moment, safe to search in a thread."""

    def __init__(self, world: World, near: BlockPos) -> None:
        self._game, self._near = world.game, near
        self._terrain, self._land = world.terrain.frozen(), Land.of(world).frozen()
        self._claims = world.claims.frozen()
        self._barred = [*world.off_limits, *world.refusals.areas()]

    def standing(self, plant: Plant, radius: int = SEARCHED) -> Field | None:
        """The plants of this kind that we sowed earlier, or that are shared with us."""
        names = {plant.block, f"attached_{plant.block}"}.intersection(self._game.blocks.by_name)
        terrain, claims = self._terrain, self._claims
        found = find_blocks(terrain, names, self._near, radius=radius, height=_NEARBY, limit=1024)
        plots = [
            cell
            for cell in found.positions
            if (claims.is_ours(cell) or claims.is_shared(cell))
            and terrain.block(cell.beside(Face.DOWN)).name != plant.block
            and not any(cell in area for area in self._barred)
        ]
        return Field(plant.block, plots, named=True, last_sown=len(plots)) if plots else None

    def shore(
        self, plant: Plant, half: int, *, dense: bool, radius: int = SEARCHED
    ) -> Field | None:
        """The best square of wild bank, `half` to each side, at the level of natural water."""
        low, heights, tops = self._surface(radius)
        is_water = self._game.blocks.flags({"water"})[tops]
        levels, counts = np.unique(heights[is_water], return_counts=True)
        offsets = np.indices(heights.shape) - radius
        choices: list[tuple[float, BlockPos, NDArray[np.bool_]]] = []
        for y in levels[np.argsort(-counts)[:4]].tolist():
            worth = self._worth(plant, low._replace(y=y), heights, is_water)
            walk = np.hypot(*offsets) + abs(y - self._near.y)
            scores = _sums(worth, half) / (1 + _PER_BLOCK_WALKED * walk)
            for _ in range(_MOST_TRIED // 4):
                z, x = divmod(int(scores.argmax()), len(scores))
                if scores[z, x] > 0:
                    choices.append((scores[z, x], BlockPos(low.x + x, y, low.z + z), worth > 0))
                scores[max(z - half, 0) : z + half + 1, max(x - half, 0) : x + half + 1] = 0
        for _, middle, fit in sorted(choices, key=lambda choice: -choice[0]):
            inside = (
                c for c in square(middle, half) if 0 <= c.x - low.x < len(fit) > c.z - low.z >= 0
            )
            soil = [cell for cell in inside if fit[cell.z - low.z, cell.x - low.x]]
            columns = (cell.offset(0, rise, 0) for cell in soil for rise in range(_DEEPEST_CUT + 2))
            if len(soil) > half and all(map(self._is_wild, columns)):
                return laid_out(plant, middle, soil, dense=dense)
        return None

    def spots(self, plant: Plant, most: int, radius: int = _NEARBY) -> Field | None:
        """Single places, as they are, for a plant that needs no water."""
        low, heights, tops = self._surface(radius)
        blocks = self._game.blocks
        fit = blocks.is_cube if plant.bed else blocks.flags(plant.soils)
        cells = [
            BlockPos(low.x + x, heights.item(z, x) + 1, low.z + z)
            for z, x in np.argwhere(fit[tops]).tolist()
        ]
        cells.sort(key=lambda cell: math.dist(cell, self._near))
        if plant.form is Form.MUSHROOM:
            cells = self._shady(plant, cells)
        gap, chosen = 6 if plant.grows_wild else 3 if plant.bed else 2, list[BlockPos]()
        for cell in cells:
            if len(chosen) >= most:
                break
            roots = [cell.offset(x, 0, z) for x, z in product(range(plant.side), repeat=2)]
            is_apart = all(max(abs(cell.x - c.x), abs(cell.z - c.z)) >= gap for c in chosen)
            is_fit = is_apart and all(self._is_spot(plant, root) for root in roots)
            if is_fit and (plant.form is Form.MUSHROOM or has_room(self._terrain, plant, cell)):
                chosen += roots
        if plant.bed:
            chosen = [cell.beside(bed_side(plant).opposite) for cell in chosen]
        return Field(plant.block, chosen) if chosen else None

    def _shady(self, plant: Plant, cells: list[BlockPos]) -> list[BlockPos]:
        """Where a mushroom lives, and first where it could grow huge."""
        terrain = self._terrain

        def is_covered(cell: BlockPos) -> bool:
            over = terrain.region(cell.offset(-1, 1, -1), cell.offset(1, 32, 1))
            return bool((~terrain.blocks.is_air[over]).any(axis=0).all())

        found = [c for c in cells if terrain.block(c.beside(Face.DOWN)).name in _MUSHROOM_BEDS]
        for cell in [] if found else list(filter(is_covered, cells))[:_MOST_TRIED]:
            light = light_at(self._game, terrain, cell)
            found += [cell] * (max(light.sky, light.block) < _TOO_BRIGHT)
        return sorted(found[:_MOST_TRIED], key=lambda cell: not has_room(terrain, plant, cell))

    def _is_spot(self, plant: Plant, cell: BlockPos) -> bool:
        terrain, below = self._terrain, cell.beside(Face.DOWN)
        cells = [cell, cell.beside(bed_side(plant).opposite)] if plant.bed else [cell]
        is_open = all(terrain.block(c).replaceable and not terrain.block(c).liquid for c in cells)
        around = Area(cell, cell).grown(plant.room[0] + 1)
        is_rooted = plant.bed or terrain.block(below).name in plant.soils
        is_clear = is_open and is_rooted and not any(self._claims.within(around))
        return bool(is_clear and all(map(self._is_wild, (below, *cells))))

    def _is_wild(self, cell: BlockPos) -> bool:
        is_barred = self._claims.at(cell) or any(cell in area for area in self._barred)
        return not is_barred and self._land.may_take(cell)

    def _surface(self, radius: int) -> tuple[BlockPos, NDArray[np.int32], NDArray[np.uint16]]:
        """The north-west corner, and the height and state of what is under the leaves and grass."""
        materials, terrain = materials_of(self._game), self._terrain
        is_top = ~np.isin(materials, (Material.OPEN, Material.CAVE_AIR, Material.CROWN))
        is_top &= ~self._game.blocks.flags(self._game.block_tags["small_flowers"])
        low = self._near.offset(-radius, -_UP_AND_DOWN, -radius)
        high = self._near.offset(radius, 2 * _UP_AND_DOWN if terrain.has_sky else 2, radius)
        return low, *highest(terrain, low, high, is_top)

    def _worth(
        self, plant: Plant, low: BlockPos, heights: NDArray[np.int32], is_water: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        """Of each column as a cell of field at the height of `low`, or 0."""
        blocks, side = self._game.blocks, len(heights) - 1
        pond, cut = is_water & (heights == low.y), heights - low.y
        layers = self._terrain.region(low, low.offset(side, _DEEPEST_CUT, side))
        if plant.water > 1:
            is_wet = _sums(pond, plant.water) > 0
        else:
            padded = np.pad(pond, 1)
            is_wet = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
        materials = materials_of(self._game)[layers]
        is_soft = np.isin(materials, (Material.OPEN, Material.SOIL, Material.PLANT)).all(axis=0)
        is_soft &= (materials[0] == Material.SOIL) & (layers[1] != blocks.state(plant.block))
        fit = is_wet & is_soft & ~is_water & (cut >= 0) & (cut <= _DEEPEST_CUT)
        worth: NDArray[np.float64] = (
            _WORTH - cut - _NEW_SOIL * ~blocks.flags(plant.soils)[layers[0]]
        )
        return np.where(fit, worth, 0.0)


def bed_side(plant: Plant) -> Face:
    """Where the block that holds it is."""
    return Face.NORTH if plant.block == "cocoa" else Face.DOWN


def square(middle: BlockPos, half: int) -> Iterator[BlockPos]:
    across = range(-half, half + 1)
    return (middle.offset(x, 0, z) for z in across for x in across)


def laid_out(plant: Plant, middle: BlockPos, soil: Iterable[BlockPos], *, dense: bool) -> Field:
    """Crops grow twice as fast in rows with bare ones between, which only a `dense` field fills.

    Stems always keep those rows for their fruit.
    """
    soil = list(soil)
    rows = [cell for cell in soil if (cell.z - middle.z) % 2 == 0 or not plant.is_tilled] or soil
    rows.sort(key=lambda cell: (abs(cell.z - middle.z), cell.z, cell.x))
    if dense and plant.form is Form.CROP:
        rows = list(dict.fromkeys((*rows, *soil)))
    return Field(plant.block, [cell.beside(Face.UP) for cell in rows], soil)


def around_water(world: World, plant: Plant, middle: BlockPos, half: int, *, dense: bool) -> Field:
    """A square of soil round `middle`, with water of its own unless most of it is wet already."""
    terrain, is_water = world.terrain, world.game.blocks.is_water

    def is_wet(cell: BlockPos) -> bool:
        if plant.water == 1:
            return any(is_water[terrain.state(*cell.beside(side))] for side in SIDES)
        far = plant.water
        near = terrain.region(cell.offset(-far, 0, -far), cell.offset(far, 0, far))
        return bool(is_water[near].any())

    land = [cell for cell in square(middle, half) if not is_water[terrain.state(*cell)]]
    wet = list(filter(is_wet, land))
    if len(wet) > (half if plant.water == 1 else len(land) // 2):
        return laid_out(plant, middle, wet, dense=dense)
    reach = half - 1 if plant.water == 1 else 0
    water = [middle.offset(x, 0, 0) for x in sorted(range(-reach, reach + 1), key=abs)]
    banks = {cell.beside(side) for cell in water for side in SIDES}
    soil = [c for c in square(middle, half) if c not in water and (plant.is_tilled or c in banks)]
    field = laid_out(plant, middle, soil, dense=dense)
    field.water = water
    return field


def _sums(values: NDArray[Any], half: int) -> NDArray[np.float64]:
    """Over the square round each."""
    sums = np.pad(values.astype(np.float64), half)
    for axis in (0, 1):
        sums = sliding_window_view(sums, 2 * half + 1, axis).sum(axis=-1)
    return sums
