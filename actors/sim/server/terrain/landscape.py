"""The shape of the land, its soil and its water."""

import functools

import numpy as np
from attrs import fields, frozen

from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.base import MIN_Y
from actors.sim.server.terrain.climate import WOOD, Biome, Climates, is_frozen
from actors.sim.server.terrain.materials import Cells, Material
from actors.sim.server.terrain.noise import Dice, Floats, Noise, ramp

SEA_LEVEL = 63  # The first y above the water.
RIVER_BED = 57
SOIL_DEPTH = 3
ROOF = 5  # Blocks between a cave and the surface, away from cave mouths.
BEDROCK_LAYERS = 5
MARGIN = 4  # How far around an area its relief is known.
HILLS_FROM = 100
FOREST_FROM = 0.5  # The share of places for a tree that have one.

_TILE, _TILE_MARGIN, _REMEMBERED_TILES = 64, 8, 48
_WAVELENGTHS = (210, 56, 19, 160, 30, 300, 52, 110, 13)


@frozen(eq=False)
class Relief:
    """Maps of `area`, indexed [z, x]."""

    area: Area
    ground: Ints  # The y of the top block.
    roof: Ints  # How far below the ground caves stop.
    woods: Floats  # The chance that a place for a tree has one.
    patches: Floats  # Small-scale noise, for kinds of soil and plants.
    in_wood: Mask
    biomes: Ints
    humidity: Floats
    inland: Floats

    def cropped(self, area: Area) -> "Relief":
        x, z = area.x - self.area.x, area.z - self.area.z
        part = np.s_[z : z + area.size, x : x + area.size]
        return Relief(area, *(getattr(self, each.name)[part] for each in fields(Relief)[1:]))

    def cave_ceiling(self, area: Area) -> Ints:
        """The highest y that caves may take. Under and beside water it keeps the bed whole."""
        around = self.cropped(area.grown(1)).ground
        across = np.minimum(np.minimum(around[:-2], around[1:-1]), around[2:])
        lowest = np.minimum(np.minimum(across[:, :-2], across[:, 1:-1]), across[:, 2:])
        here = self.cropped(area)
        return np.where(lowest <= SEA_LEVEL, lowest - ROOF, here.ground - here.roof)


class Landscape:
    def __init__(self, seed: int, has_pale_gardens: bool) -> None:
        self._climates, self._has_pale_gardens = Climates(seed), has_pale_gardens
        self._tiles = functools.lru_cache(_REMEMBERED_TILES)(self._shape)
        self._noise = Noise(seed, "land", [(length, length) for length in _WAVELENGTHS])
        self._bedrock = Dice(seed, "bedrock")

    def relief(self, area: Area) -> Relief:
        """Not to be written to: it is cut from a tile that many chunks share, if it fits one."""
        x, z = ((at + _TILE_MARGIN) // _TILE * _TILE for at in (area.x, area.z))
        fits = max(area.x - x, area.z - z) + area.size <= _TILE + _TILE_MARGIN
        tile = Area(x, z, _TILE).grown(_TILE_MARGIN)
        return self._tiles(tile).cropped(area) if fits else self._shape(area)

    def _shape(self, area: Area) -> Relief:
        land, hills, bumps, uplands, crags, river, mouths, woods, patches = self._noise.sample(
            area.zs, area.xs
        )
        steepness = ramp(uplands, 0.12, 0.42)
        height = 70 + 16 * land + 7 * hills + 1.8 * bumps + steepness * (22 + 40 * crags)
        # Valleys widen with the land's height, or rivers would cut slots through the hills.
        valley = 1 - ramp(np.abs(river + 0.07 * hills), 0, 0.11 + 0.2 * steepness)
        height -= valley * np.maximum(height - RIVER_BED - 2 * bumps, 0)
        climate = self._climates.of(area)
        height -= climate.sinking * np.maximum(height - climate.floor - 2 * bumps, 0)
        ground = np.floor(height).astype(np.int64)
        roof = np.floor(ROOF * (1 - ramp(mouths, 0.1, 0.2))).astype(np.int64)
        woods = 0.12 + 0.83 * ramp(woods, -0.3, 0.15)
        in_wood = area.zs[:, None] ** 2 + area.xs**2 < WOOD**2
        wild = climate.biomes
        if not self._has_pale_gardens:
            wild = np.where(wild == Biome.PALE_GARDEN, Biome.DARK_FOREST, wild)
        is_river = (ground < SEA_LEVEL - 1) & (wild < Biome.FROZEN_OCEAN)
        wild = np.where(is_river, np.where(is_frozen(wild), Biome.FROZEN_RIVER, Biome.RIVER), wild)
        biomes = np.select(
            [~in_wood, ground < SEA_LEVEL, ground >= HILLS_FROM, woods >= FOREST_FROM],
            [wild, Biome.RIVER, Biome.WINDSWEPT_HILLS, Biome.FOREST],
            Biome.PLAINS,
        )
        # The wood has no cave biomes.
        humidity, inland = (
            np.where(in_wood, 0, each) for each in (climate.humidity, climate.inland)
        )
        return Relief(area, ground, roof, woods, patches, in_wood, biomes, humidity, inland)

    def strata(self, relief: Relief, layers: int) -> Cells:
        """Bedrock, stone, soil and water, from MIN_Y up, indexed [y, z, x]."""
        area, ground = relief.area, relief.ground
        cells = np.full((layers, area.size, area.size), Material.STONE, np.uint8)
        lowest = int(ground.min()) - SOIL_DEPTH
        y = np.arange(lowest, MIN_Y + layers)[:, None, None]
        top, soil = _soils(relief)
        surface = cells[lowest - MIN_Y :]
        np.copyto(surface, soil.astype(np.uint8), where=y >= ground - SOIL_DEPTH)
        np.copyto(surface, top.astype(np.uint8), where=y == ground)
        above = np.where(y < SEA_LEVEL, Material.WATER, Material.AIR)
        np.copyto(surface, above.astype(np.uint8), where=y > ground)
        floor = np.arange(BEDROCK_LAYERS)[:, None, None]
        rolls = self._bedrock.roll(floor, area.zs[:, None], area.xs)
        cells[:BEDROCK_LAYERS][rolls % BEDROCK_LAYERS >= floor] = Material.BEDROCK
        return cells


def _soils(relief: Relief) -> tuple[Ints, Ints]:
    """The top block, and those just below it."""
    ground, patches = relief.ground, relief.patches
    bank, wet = ground < SEA_LEVEL, ground < SEA_LEVEL - 1
    soil = np.select(
        [wet & (patches < -0.35), bank & (patches > 0.25), bank],
        [Material.CLAY, Material.GRAVEL, Material.SAND],
        Material.DIRT,
    )
    return np.where(bank, soil, Material.GRASS_BLOCK), soil
