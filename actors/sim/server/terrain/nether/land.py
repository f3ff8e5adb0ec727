"""Rock, the lava sea, biomes and their soils, after the game's noise settings for the Nether."""

import numpy as np

from actors.sim.server.terrain.area import Area, Ints, Mask
from actors.sim.server.terrain.nether.tile import (
    AIR,
    CODE,
    HEIGHT,
    LAVA,
    LAYER,
    NETHERRACK,
    ROW,
    SEA_LEVEL,
    Biome,
    Tile,
)
from actors.sim.server.terrain.noise import Dice, Floats, Noise, weights_between

STEP, STEP_UP = 4, 8  # Blocks between samples of the density.
UNIT = 4096  # Samples are rounded to whole numbers of 1 / UNIT.
BEDROCK_LAYERS = 5
SHORE = range(30, 35)

# The game's blended noise: a third field chooses between two. Finer octaves fall between samples.
_OCTAVES = ((128, 192, 192), (64, 96, 96), (32, 48, 48), (16, 24, 24), (8, 12, 12))
_CHOOSING_OCTAVES = ((30, 60, 60), (15, 30, 30), (8, 15, 15))
_LOUDEST, _LOUDEST_CHOOSING = 0.5, 6.4
_MORE_ROCK = 0.03
"""Ours. Without it a third is open, and in both real saves about a quarter."""

_CLIMATES = np.array([(0, 0, 0), (0.4, 0, 0), (0, 0.5, 0.375), (0, -0.5, 0), (-0.5, 0, 0.175)])
"""Of each biome: temperature, humidity and a handicap. The nearest one wins."""
_CLIMATE_GAIN = 1.25

# Fitted to the cave air of real saves. Like the game's, a tunnel is five times as high as wide.
_TUNNEL_HEIGHTS = (28, 64, 102)
_TUNNEL_WIDTH, _TUNNEL_HALF_HEIGHT = 0.055, 17

_Y = np.arange(HEIGHT, dtype=np.int8)[:, None, None]


class Land:
    def __init__(self, seed: int) -> None:
        octaves = (*_OCTAVES, *_OCTAVES, *_CHOOSING_OCTAVES)
        self._density = Noise(seed, "nether density", octaves, smear=STEP_UP)
        self._climate = Noise(seed, "nether climate", [(512, 512), (256, 256)] * 2)
        self._soils = Noise(seed, "nether soils", [(n, n) for n in (16, 32, 160, 160, 8, 64)])
        tunnels = [(72, 72), (90, 90), (56, 56)] * len(_TUNNEL_HEIGHTS)
        self._tunnels = Noise(seed, "nether tunnels", tunnels)
        self._dice = Dice(seed, "nether rock")

    def biomes(self, xs: Ints, zs: Ints) -> Ints:
        """At those blocks, by [z, x]."""
        fields = self._climate.sample(zs, xs)
        heat, damp = _CLIMATE_GAIN * (fields[::2] + fields[1::2] / 2)
        its_heat, its_damp, handicap = _CLIMATES.T[:, :, None, None]
        gaps = np.square(heat - its_heat) + np.square(damp - its_damp) + np.square(handicap)
        nearest: Ints = gaps.argmin(axis=0)
        return nearest

    def tile(self, area: Area) -> Tile:
        rock = self._rock(area)
        cells = rock * NETHERRACK
        cells[:SEA_LEVEL] += ~rock[:SEA_LEVEL] * LAVA
        biomes = self.biomes(area.xs[::STEP], area.zs[::STEP]).repeat(STEP, 0).repeat(STEP, 1)
        tile = Tile(area, cells, biomes.reshape(-1))
        self._lay_soil(tile, rock)
        self._lay_basalt(tile)
        self._carve(tile)
        depth = _Y[:BEDROCK_LAYERS]
        for end, layers in enumerate((cells, cells[::-1])):
            rolls = self._dice.roll(depth, area.zs[:, None], area.xs, end + 1)
            layers[:BEDROCK_LAYERS][rolls % BEDROCK_LAYERS >= depth] = CODE["bedrock"]
        return tile

    def _rock(self, area: Area) -> Mask:
        xs, zs = (np.append(cells, cells[-1] + 1) * STEP for cells in area.cells(STEP))
        ys = np.arange(0, HEIGHT + 1, STEP_UP, dtype=np.int64)
        first, second, choice = np.split(
            self._density.sample(ys, zs, xs), [len(_OCTAVES), 2 * len(_OCTAVES)]
        )
        share = np.clip(0.5 + _LOUDEST_CHOOSING * _summed(choice), 0, 1)
        density = _LOUDEST * (_summed(first) * (1 - share) + _summed(second) * share)
        density += _MORE_ROCK
        y = ys[:, None, None]
        density += (0.9375 - density) * np.clip((y - 104) / 24, 0, 1)
        density += (2.5 - density) * np.clip((24 - y) / 32, 0, 1)

        weights = weights_between(0, area.size, len(xs), STEP)
        planes = (weights @ np.rint(density * UNIT) @ weights.T).astype(np.float32)
        parts = (np.arange(STEP_UP, dtype=np.float32) / STEP_UP)[:, None, None]
        rock: Mask = (planes[:-1] - planes[1:])[:, None] * parts < planes[:-1, None]
        return rock.reshape(HEIGHT, area.size, area.size)

    def _lay_soil(self, tile: Tile, rock: Mask) -> None:
        fields = self._soils.sample(tile.area.zs, tile.area.xs).reshape(-1, LAYER)
        choice, patch, sand, gravel, bare, deep = fields
        depths = (4.5 + 3.5 * deep).astype(np.int64)
        is_delta, is_valley = (
            tile.biomes == each for each in (Biome.BASALT_DELTAS, Biome.SOUL_SAND_VALLEY)
        )
        souls = np.where(choice > 0, CODE["soul_sand"], CODE["soul_soil"])
        over = np.select([is_delta, is_valley], [CODE["basalt"], souls], NETHERRACK)
        under = np.where(is_delta & (choice < 0), CODE["blackstone"], over)
        is_waste, is_lined = tile.biomes == Biome.NETHER_WASTES, is_delta | is_valley
        is_gravel = (is_lined & (patch > 0)) | (is_waste & (gravel > 0))
        shore = np.where(is_gravel, CODE["gravel"], under)
        shore[is_waste & (sand > 0)] = CODE["soul_sand"]

        floors = np.flatnonzero(rock[:-1] > rock[1:])
        ceilings = np.flatnonzero(rock[1:] > rock[:-1]) + LAYER
        y, at = np.divmod(floors, LAYER)
        for biome, name in ((Biome.CRIMSON_FOREST, "crimson"), (Biome.WARPED_FOREST, "warped")):
            grown = (tile.biomes[at] == biome) & (y >= SEA_LEVEL - 1) & (bare[at] < 0.42)
            tile.flat[floors[grown]] = CODE[f"{name}_nylium"]
        soils = np.where((y + 1 >= SHORE.start) & (y + 1 < SHORE.stop), shore[at], under[at])
        thick = np.where(is_waste[at] & (soils == CODE["gravel"]), 1, depths[at])
        above = ceilings % LAYER
        linings = (ceilings, over[above], depths[above], LAYER), (floors, soils, thick, -LAYER)
        for faces, codes, counts, step in linings:
            for depth in range(counts.max(initial=0)):
                lined = (counts > depth) & (codes != NETHERRACK)
                tile.put(faces[lined] + depth * step, codes[lined], over=NETHERRACK)

    def _lay_basalt(self, tile: Tile) -> None:
        """The game's hundred blobs a chunk leave little netherrack in the deltas."""
        area, is_delta = tile.area, (tile.biomes == Biome.BASALT_DELTAS).reshape(ROW, ROW)
        if is_delta.any():
            xs, zs = area.cells(STEP)
            kinds = np.array([*[CODE["basalt"]] * 6, CODE["blackstone"], NETHERRACK])
            blobs = kinds[self._dice.roll(_Y[::STEP], zs[:, None], xs) % len(kinds)]
            blobs = blobs.repeat(STEP, 2).repeat(STEP, 1).repeat(STEP, 0)
            np.copyto(tile.cells, blobs, where=(tile.cells == NETHERRACK) & is_delta)

    def _carve(self, tile: Tile) -> None:
        """A tunnel follows the line where a field is zero. Below the sea it is full of lava."""
        fields = self._tunnels.sample(tile.area.zs, tile.area.xs).reshape(-1, 3, ROW, ROW)
        hollow = np.zeros(tile.cells.shape, np.bool_)
        for usual, (line, rise, girth) in zip(_TUNNEL_HEIGHTS, fields, strict=True):
            size = np.clip(0.8 + 3 * girth, 0, 1.4)
            room = np.square(size) - np.square(line / _TUNNEL_WIDTH)
            half, middle = _TUNNEL_HALF_HEIGHT * np.sqrt(np.maximum(room, 0)), usual + 50 * rise
            low = np.maximum(middle - half, middle - 0.7 * _TUNNEL_HALF_HEIGHT * size)
            bottom, top = (np.clip(y, 1, HEIGHT - 8).astype(np.int8) for y in (low, middle + half))
            hollow |= (bottom <= _Y) & (top > _Y)
        tile.cells[SEA_LEVEL:][hollow[SEA_LEVEL:]] = AIR
        tile.cells[:SEA_LEVEL][hollow[:SEA_LEVEL]] = LAVA


def _summed(octaves: Floats) -> Floats:
    """Each is half as loud as the one before."""
    total: Floats = octaves[-1]
    for octave in octaves[-2::-1]:
        total = octave + total / 2
    return total
