"""Each biome's soil, trees, plants and snow."""

import functools
from random import Random

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.base import MIN_Y, Column
from actors.sim.server.terrain.climate import Biome, is_frozen
from actors.sim.server.terrain.flora import FLORA, IN_THE_WOOD, Bed, Flora, Patch
from actors.sim.server.terrain.landscape import SEA_LEVEL, Relief
from actors.sim.server.terrain.noise import Dice
from actors.sim.server.terrain.shapes import SHAPES, VARIANTS, shaped
from actors.sim.server.terrain.stamps import LACKING, Over, Stamp, moved, stamp_of, state_of

REACH = 8
"""How far from its chunk a patch looks at the land."""

Seedlings = Ints
"""A row for each plant that may grow: x, y, z and its number in `_PLANTS`."""

_WATER_TOP = SEA_LEVEL - 1
_SOIL_DEPTH = 12
_BANDS = ("", "orange_", "", "yellow_", "", "brown_", "", "red_", "white_", "light_gray_", "")
_RED_SAND_TO = 74
_SOILS = ("grass_block", "dirt", "podzol", "mud")
_SANDS = ("sand", "red_sand")
_BEDS = {
    Bed.SOIL: _SOILS,
    Bed.SHADE: _SOILS,
    Bed.DRY: (*_SOILS, *_SANDS, *(f"{band}terracotta" for band in _BANDS)),
    Bed.SAND: _SANDS,
    Bed.BANK: (*_SOILS, *_SANDS),
    Bed.WATER: ("water",),
    Bed.SEA_FLOOR: (*_SOILS, *_SANDS, "gravel", "clay"),
}
_PATCHES = [each for flora in (*FLORA.values(), *IN_THE_WOOD.values()) for each in flora.patches]
_PLANTS = list(dict.fromkeys((plant, each.bed) for each in _PATCHES for plant in each.plants))
_NUMBERS = {each: [_PLANTS.index((plant, each.bed)) for plant in each.plants] for each in _PATCHES}
_BED_OF = np.array([bed.value for _, bed in _PLANTS])
_TRIES = Dice(0, "tries").roll(np.arange(4096))
_OFFSETS = {
    spread: np.stack(
        [
            (_TRIES >> 16 * axis & 255) % (reach + 1)
            - (_TRIES >> 16 * axis + 8 & 255) % (reach + 1)
            for axis, reach in enumerate((spread, 3 if spread > 4 else 0, spread))
        ]
        + [_TRIES >> 48],
        axis=1,
    )
    for spread in {each.spread for each in _PATCHES}
}
"""By spread, a long list of tries: x, y, z and a number that chooses the plant."""


def times(dice: Random, average: float) -> range:
    return range(int(average + dice.random()))


class Planting:
    """What starts in one chunk. It may reach into the next."""

    def __init__(self, game: GameData, relief: Relief, dice: Random) -> None:
        """`relief` is of the chunk and `REACH` round it."""
        self._game, self._relief, self._dice = game, relief, dice
        self._shade = np.zeros(relief.ground.shape, np.bool_)
        self._tries: list[Ints] = []
        self._middles: list[tuple[int, int, int]] = []
        self.stamps: list[Stamp] = []
        zones = relief.biomes + len(Biome) * relief.in_wood
        for zone in np.unique(zones[REACH:-REACH, REACH:-REACH]).tolist():
            in_wood, biome = divmod(zone, len(Biome))
            flora, is_zone = (IN_THE_WOOD if in_wood else FLORA)[biome], zones == zone
            for _ in times(dice, flora.per_chunk):
                self._raise(flora, is_zone)
            for patch in flora.patches:
                for _ in times(dice, patch.per_chunk):
                    self._scatter(patch, is_zone)

    def _spot(self, width: int) -> tuple[int, int]:
        z, x = divmod(int(self._dice.random() * width * width), width)
        return x + REACH, z + REACH

    def _raise(self, flora: Flora, is_zone: Mask) -> None:
        # Trunks keep off the chunk's last row, so that none touches one of the next chunk.
        relief, dice, (x, z) = self._relief, self._dice, self._spot(14)
        if self._shade[z, x] or not is_zone[z, x] or relief.roof[z, x] == 0:
            return
        [name] = dice.choices(list(flora.shapes), list(flora.shapes.values()))
        shape, ground = SHAPES[name], relief.ground.item(z, x)
        if _WATER_TOP - ground not in shape.depths:
            return
        reach = shape.shade
        self._shade[z - reach : z + reach + 1, x - reach : x + reach + 1] = True
        foot = relief.area.x + x, _WATER_TOP if shape.floats else ground + 1, relief.area.z + z
        self.stamps.append(moved(shaped(self._game, name, dice.randrange(VARIANTS)), *foot))
        if dice.random() < flora.nests:
            tree = self.stamps[-1]
            below = int(tree[tree[:, 4] == Over.AIR, 1].min()) - 1
            nest = foot[0], max(below, foot[1] + 1), foot[2] + 1
            piece = (*nest, "bee_nest facing=south", Over.AIR_OR_WATER)
            self.stamps.append(stamp_of(self._game, [piece]))

    def _scatter(self, patch: Patch, is_zone: Mask) -> None:
        dice, (x, z) = self._dice, self._spot(16)
        if not is_zone[z, x] or (self._shade[z, x] and not patch.under_trees):
            return
        first, numbers = int(dice.random() * (len(_TRIES) - patch.tries)), _NUMBERS[patch]
        tries = _OFFSETS[patch.spread][first : first + patch.tries].copy()
        tries[:, 3] = np.take(numbers, (tries[:, 3] if patch.mixed else first) % len(numbers))
        self._tries.append(tries)
        self._middles.append((x, max(self._relief.ground.item(z, x), _WATER_TOP), z))

    def seedlings(self) -> Seedlings:
        """The tries that land on the ground, as far as the relief tells."""
        if not self._tries:
            return np.empty((0, 4), np.int64)
        relief, tries = self._relief, np.concatenate(self._tries)
        tries[:, :3] += np.repeat(self._middles, list(map(len, self._tries)), axis=0)
        x, y, z, number = tries.T
        ground, bed = relief.ground[z, x], _BED_OF[number]
        is_sunk = bed == Bed.SEA_FLOOR.value
        fits = np.where(is_sunk, ground < _WATER_TOP, y == np.maximum(ground, _WATER_TOP))
        beside = z + np.array([[1], [-1], [0], [0]]), x + np.array([[0], [0], [1], [-1]])
        around = relief.ground[beside]
        is_bank = ((around < _WATER_TOP) & ~is_frozen(relief.biomes[beside])).any(axis=0)
        fits &= (bed != Bed.BANK.value) | (is_bank & (ground == _WATER_TOP))
        fits &= (bed != Bed.SAND.value) | (around <= ground).all(axis=0)
        rows = x + relief.area.x, np.where(is_sunk, ground, y) + 1, z + relief.area.z, number
        seedlings: Seedlings = np.stack(rows, axis=1)[fits]
        return seedlings


class Cover:
    """Works on a square of block states."""

    def __init__(self, game: GameData) -> None:
        state = self._state = functools.partial(state_of, game)
        self._soils = np.full((_SOIL_DEPTH, len(Biome), 2), LACKING)
        for biome, flora in FLORA.items():
            for is_wet, layers in enumerate((flora.soil.split(), flora.bed.split())):
                self._soils[: len(layers), biome, is_wet] = [state(each) for each in layers]
        self._bands = np.array([state(f"{band}terracotta") for band in _BANDS])
        stalks = [[state(block) for block in plant.split(",")] for plant, _ in _PLANTS]
        stalks = [[block for block in stalk if block != LACKING] for stalk in stalks]
        self._heights = np.array(list(map(len, stalks)))
        self._stalks = np.array([s + [0] * (self._heights.max() - len(s)) for s in stalks])
        self._beds = np.zeros((len(Bed) + 1, game.blocks.state_count), np.bool_)
        for bed, names in _BEDS.items():
            self._beds[bed.value, [state(name) for name in names]] = True

    def lay_soil(self, states: Column, relief: Relief) -> None:
        state, ground = self._state, relief.ground
        new = self._soils[:, relief.biomes, (ground < _WATER_TOP).astype(np.int64)]
        down, z, x = np.nonzero(new != LACKING)
        new, y = new[down, z, x], ground[z, x] - down
        is_band = (new == self._bands[0]) | (new == state("red_sand")) & (y >= _RED_SAND_TO)
        new = np.where(is_band, self._bands[y % len(_BANDS)], new)
        y -= MIN_Y
        for sand in _SANDS:  # Over a cave it would fall.
            new[(new == state(sand)) & (states[y - 1, z, x] == state("air"))] = state(
                f"{sand}stone"
            )
        is_solid = states[y, z, x] != state("air")
        states[y[is_solid], z[is_solid], x[is_solid]] = new[is_solid]

    def sow(self, states: Column, area: Area, seedlings: Seedlings) -> None:
        seedlings = seedlings[area.holds(seedlings[:, 0], seedlings[:, 2])]
        x, y, z, number = (seedlings - np.array((area.x, MIN_Y, area.z, 0))).T
        # One to a column, before asking whether it fits: versions differ in the plants they have.
        first = np.unique(z * area.size + x, return_index=True)[1]
        x, y, z, number = x[first], y[first], z[first], number[first]
        bed, heights, air = _BED_OF[number], self._heights[number], self._state("air")
        room = np.where(bed == Bed.SEA_FLOOR.value, self._state("water"), air)
        rise = np.arange(self._stalks.shape[1])
        is_stalk = rise < heights[:, None]
        shaft = states[y[:, None] + rise, z[:, None], x[:, None]]
        fits = self._beds[bed, states[y - 1, z, x]] & ((shaft == room[:, None]) | ~is_stalk).all(1)
        fits &= (bed != Bed.SHADE.value) | (shaft != air).any(axis=1)
        plant, rise = np.nonzero(is_stalk & fits[:, None])
        states[y[plant] + rise, z[plant], x[plant]] = self._stalks[number[plant], rise]

    def freeze(self, states: Column, relief: Relief) -> None:
        state, (z, x) = self._state, np.nonzero(is_frozen(relief.biomes))
        y = np.maximum(relief.ground[z, x], _WATER_TOP) - MIN_Y
        top, above = states[y, z, x], states[y + 1, z, x]
        is_bare = (above == state("air")) & (top != state("air")) & (top != state("water"))
        states[y + 1, z, x] = np.where(is_bare, state("snow"), above)
        top[is_bare & (top == state("grass_block"))] = state("grass_block snowy=true")
        states[y, z, x] = np.where(top == state("water"), state("ice"), top)
