"""Which biome lies where.

The game reads a biome off five fields of noise. Ours have the same wavelengths and strengths
(its `worldgen/noise` files), and the thresholds are those of its table of biomes, both as Pumpkin
has them. Variants, such as the old-growth and deep ones, are folded into their main biome.
"""

from enum import IntEnum, auto

import numpy as np
from attrs import frozen

from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.noise import Floats, Noise, ramp, weights_between

WOOD = 192
"""Every world has a wood of this radius round its origin."""
_SHELF = 128  # Beyond the wood, the width in which the land may fall to the sea.
_STEP, _UNIT, _FAR_APART = 4, 4096, 1000


class Biome(IntEnum):
    PLAINS = 0
    SUNFLOWER_PLAINS = auto()
    FOREST = auto()
    FLOWER_FOREST = auto()
    BIRCH_FOREST = auto()
    DARK_FOREST = auto()
    PALE_GARDEN = auto()
    MEADOW = auto()
    CHERRY_GROVE = auto()
    WINDSWEPT_HILLS = auto()
    TAIGA = auto()
    OLD_GROWTH_PINE_TAIGA = auto()
    SAVANNA = auto()
    JUNGLE = auto()
    SPARSE_JUNGLE = auto()
    BAMBOO_JUNGLE = auto()
    DESERT = auto()
    BADLANDS = auto()
    BEACH = auto()
    RIVER = auto()
    SNOWY_PLAINS = auto()
    ICE_SPIKES = auto()
    SNOWY_TAIGA = auto()
    SNOWY_SLOPES = auto()
    GROVE = auto()
    SNOWY_BEACH = auto()
    FROZEN_RIVER = auto()
    FROZEN_OCEAN = auto()
    COLD_OCEAN = auto()
    OCEAN = auto()
    LUKEWARM_OCEAN = auto()
    WARM_OCEAN = auto()
    SWAMP = auto()
    MANGROVE_SWAMP = auto()
    LUSH_CAVES = auto()
    DRIPSTONE_CAVES = auto()


def is_frozen(biomes: Ints) -> Mask:
    return (biomes >= Biome.SNOWY_PLAINS) & (biomes <= Biome.FROZEN_OCEAN)


def _table(*rows: str) -> Ints:
    """By [temperature, humidity, weirdness above 0]. "a/b" is one for each sign."""
    cells = [[(each.upper().split("/") * 2)[:2] for each in row.split()] for row in rows]
    return np.array([[[Biome[name] for name in pair] for pair in row] for row in cells])


_TEMPERATURES, _HUMIDITIES = (-0.45, -0.15, 0.2, 0.55), (-0.35, -0.1, 0.1, 0.3)
_LOWLANDS = _table(
    "snowy_plains/ice_spikes snowy_plains snowy_plains/snowy_taiga snowy_taiga taiga",
    "plains plains forest taiga old_growth_pine_taiga",
    "flower_forest/sunflower_plains plains forest birch_forest dark_forest",
    "savanna savanna forest/plains jungle/sparse_jungle jungle/bamboo_jungle",
    "desert desert desert desert desert",
)
_PLATEAUS = _table(
    "snowy_plains/ice_spikes snowy_plains snowy_plains snowy_taiga snowy_taiga",
    "meadow/cherry_grove meadow forest/meadow taiga/meadow old_growth_pine_taiga",
    "meadow/cherry_grove meadow/cherry_grove meadow/forest meadow/birch_forest pale_garden",
    "savanna savanna forest forest jungle",
    "badlands badlands badlands badlands badlands",
)

# Each field's standard deviation, and the weight of each of its wavelengths. The game adds up
# two of each. We do so only where it matters: with one, the extremes of heat are too common.
_FIELDS = (
    (0.365, {4096: 1, 4023: 1, 1024: 0.24}),  # Temperature.
    (0.24, {1024: 1, 512: 0.5}),  # Humidity.
    (0.356, {2048: 1, 1024: 0.5, 512: 0.5, 256: 0.25, 128: 0.125}),  # Continentalness.
    (0.302, {2048: 1, 1024: 0.5, 256: 0.125, 128: 0.0625}),  # Erosion.
    (0.354, {512: 1, 256: 1, 128: 0.25}),  # Weirdness.
)
_DEVIATION = 0.242  # Of one field of `Noise`.
_INLAND = (-0.55, -0.4, -0.26, -0.19, -0.11)
_SEA_FLOOR = (36, 46, 50, 62, 64.5)
_SWAMP_FLOOR = 62.2


@frozen(eq=False)
class Climate:
    """Maps of an area, indexed [z, x]."""

    biomes: Ints
    sinking: Floats  # From 0 to 1: how far the land gives way to `floor`.
    floor: Floats
    humidity: Floats
    inland: Floats


class Climates:
    def __init__(self, seed: int) -> None:
        lengths = [(length, length) for _, octaves in _FIELDS for length in octaves]
        self._noise = Noise(seed, "climate", lengths)
        # The game looks for land to spawn on. We bring the land to the origin.
        self._shift, shifts = 0, np.arange(32, dtype=np.int64) * _FAR_APART
        inland = self.fields(shifts[:1], shifts)[2][0]
        self._shift = int(shifts[np.argmax(inland > 0)])

    def of(self, area: Area) -> Climate:
        xs, zs = (np.append(cells, cells[-1] + 1) * _STEP for cells in area.cells(_STEP))
        heat, humidity, inland, erosion, weirdness = self.fields(zs, xs)
        is_far = ramp(np.sqrt(zs[:, None] ** 2 + xs**2), WOOD + 2 * _STEP, WOOD + _SHELF)
        inland = np.maximum(inland, inland * is_far)
        biomes = biomes_of(heat, humidity, inland, erosion, weirdness)
        coast = ramp(-inland, 0.02, 0.15)
        swamp = ramp(erosion, 0.5, 0.56) * ramp(-np.abs(weirdness), -0.5, -0.38)
        swamp *= ramp(heat, -0.48, -0.44) * is_far
        floor = np.interp(inland, _INLAND, _SEA_FLOOR)
        floor -= swamp * np.maximum(floor - _SWAMP_FLOOR, 0)
        along_z = weights_between(area.z, area.size, len(zs), _STEP)
        along_x = weights_between(area.x, area.size, len(xs), _STEP)
        samples = np.rint(np.stack([np.maximum(coast, swamp), floor, humidity, inland]) * _UNIT)
        squares = np.ix_((area.zs - zs[0]) // _STEP, (area.xs - xs[0]) // _STEP)
        return Climate(biomes[squares], *(along_z @ samples @ along_x.T / _UNIT))

    def fields(self, zs: Ints, xs: Ints) -> list[Floats]:
        octaves, fields = iter(self._noise.sample(zs, xs + self._shift)), []
        for deviation, weights in _FIELDS:
            scale = deviation / _DEVIATION / np.sqrt(sum(each**2 for each in weights.values()))
            fields.append(scale * sum(each * next(octaves) for each in weights.values()))
        return fields


def biomes_of(
    heat: Floats, humidity: Floats, inland: Floats, erosion: Floats, weirdness: Floats
) -> Ints:
    warmth, damp = np.searchsorted(_TEMPERATURES, heat), np.searchsorted(_HUMIDITIES, humidity)
    row = warmth, damp, (weirdness > 0).astype(np.int64)
    is_raised, is_high = np.abs(weirdness) > 0.2666, np.abs(weirdness) > 0.4
    is_mountain = (erosion < -0.375) & (inland > 0.03) & is_high | (erosion < -0.78) & is_raised
    is_plateau = (erosion < -0.2225) & ((inland > 0.3) & is_raised | (inland > 0.03) & is_high)
    is_plateau |= (erosion < 0.05) & (inland > 0.3) & is_high
    is_mesa = (warmth == 4) & ((erosion < -0.375) | (erosion < 0.05) & (inland > 0.03) & is_raised)
    is_beach = (inland < -0.11) & (erosion > -0.2225) & ~is_high & (warmth < 4)
    is_swamp = (erosion > 0.55) & ~is_high & (warmth > 0)
    is_windswept = (erosion > 0.45) & (erosion < 0.55) & is_raised & (warmth < 3)
    choices = (
        (inland < -0.19, Biome.FROZEN_OCEAN + warmth),
        (is_beach, np.where(warmth == 0, Biome.SNOWY_BEACH, Biome.BEACH)),
        (is_swamp, np.where(warmth < 3, Biome.SWAMP, Biome.MANGROVE_SWAMP)),
        (is_windswept, Biome.WINDSWEPT_HILLS),
        (is_mountain & (warmth < 3), np.where(damp < 2, Biome.SNOWY_SLOPES, Biome.GROVE)),
        (is_mountain | is_plateau | is_mesa, _PLATEAUS[row]),
    )
    return np.select([where for where, _ in choices], [b for _, b in choices], _LOWLANDS[row])


def cave_biomes(depth: Ints, humidity: Floats, inland: Floats, above: Ints) -> Ints:
    """At `depth` blocks under the biome `above`.

    The game takes the nearest row of its table, and the surface's rows lie 0 and 128 blocks down.
    """
    to_surface = np.where(depth < 26, -1, np.minimum(depth, 128 - depth) / 128)
    to_lush, to_dripstone = np.maximum(0.7 - humidity, 0), np.maximum(0.8 - inland, 0)
    cave = np.where(to_lush < to_dripstone, Biome.LUSH_CAVES, Biome.DRIPSTONE_CAVES)
    return np.where(np.minimum(to_lush, to_dripstone) < to_surface, cave, above)
