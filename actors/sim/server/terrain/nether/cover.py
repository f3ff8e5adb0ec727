"""What stands on the Nether's floors and hangs from its ceilings. Rates are from real saves."""

import functools
from collections.abc import Callable, Iterator
from itertools import product
from random import Random

import numpy as np

from actors.sim.server.terrain.area import Ints
from actors.sim.server.terrain.nether.tile import (
    AIR,
    CODE,
    HEIGHT,
    LAVA,
    LAYER,
    NETHERRACK,
    ROW,
    Biome,
    Codes,
    Tile,
)
from actors.sim.server.terrain.noise import Dice

VARIANTS = 32
CHANCES = 100_000
PATCH = 8
PUDDLE = 2

Blocks = Iterator[tuple[int, int, int, str]]
Shape = Callable[[Random], Blocks]


def _fungus(kind: str, cap: str, dice: Random) -> Blocks:
    height = dice.randint(4, 13) * (2 if dice.randrange(12) == 0 else 1)
    rim = max(height - min(5 + dice.randrange(1 + height // 3), height), 1)
    for y, x, z in product(range(rim, height + 1), range(-2, 3), range(-2, 3)):
        radius, out = 2 if y < height - 1 else 1, max(abs(x), abs(z))
        is_shell = out == radius or (y == height and out < radius)
        chance = 0.25 if y < rim + 2 or abs(x) == abs(z) == 2 else 0.85
        if dice.random() < (chance if is_shell else 0.2 * (0 < out < radius)):
            yield x, y, z, "shroomlight" if dice.random() < (0.01 if is_shell else 0.15) else cap
    yield from ((0, y, 0, f"{kind}_stem") for y in range(height))


def _vine(name: str, way: int, dice: Random) -> Blocks:
    length = dice.randint(1, 7)
    for y in range(length):
        yield 0, way * y, 0, name if y == length - 1 else f"{name}_plant"


def _glowstone(dice: Random) -> Blocks:
    """As in the game, a block is added only where it touches exactly one."""
    grown = {(0, 0, 0): None}
    for _ in range(500):
        x, y, z = dice.randint(-3, 3), -dice.randrange(8), dice.randint(-3, 3)
        if sum(abs(x - a) + abs(y - b) + abs(z - c) == 1 for a, b, c in grown) == 1:
            grown[x, y, z] = None
    return ((*cell, "glowstone") for cell in grown)


def _fossil(dice: Random) -> Blocks:
    """Ribs."""
    height, is_turned = dice.randint(2, 4), dice.random() < 0.5
    for along in range(-2, dice.randint(-1, 3), 2):
        for across, y in (*((0, y) for y in range(height)), (1, height), (2, height)):
            yield (
                (along, y, across, "bone_block") if is_turned else (across, y, along, "bone_block")
            )


@functools.cache
def _variants(shape: Shape) -> list[tuple[Ints, Codes]]:
    drawn = [list(shape(Random(number))) for number in range(VARIANTS)]
    return [
        (
            np.array([y * LAYER + z * ROW + x for x, y, z, _ in blocks]),
            np.array([CODE[name] for *_, name in blocks]),
        )
        for blocks in drawn
    ]


_CRIMSON = functools.partial(_fungus, "crimson", "nether_wart_block")
_WARPED = functools.partial(_fungus, "warped", "warped_wart_block")
_WEEPING = functools.partial(_vine, "weeping_vines", -1)
_TWISTING = functools.partial(_vine, "twisting_vines", 1)

# The ground, what stands on it, and on what share of it. The first to come keeps a cell.
_STANDING: tuple[tuple[str, Shape | str, float], ...] = (
    ("crimson_nylium", _CRIMSON, 0.035),
    ("warped_nylium", _WARPED, 0.035),
    ("warped_nylium", _TWISTING, 0.015),
    ("soul_soil", _fossil, 0.0025),
    ("crimson_nylium", "crimson_roots", 0.135),
    ("crimson_nylium", "crimson_fungus", 0.018),
    ("crimson_nylium", "warped_fungus", 0.0015),
    ("warped_nylium", "warped_roots", 0.11),
    ("warped_nylium", "warped_fungus", 0.017),
    ("warped_nylium", "nether_sprouts", 0.09),
)
_PATCHES = (  # Likewise, and in what share of the land. There it is on one block in eight.
    ("netherrack", "fire", 0.05),
    ("netherrack", "brown_mushroom", 0.008),
    ("netherrack", "red_mushroom", 0.006),
    ("soul_soil", "soul_fire", 0.07),
    ("soul_soil", "crimson_roots", 0.03),
)
_GLOWSTONE, _SPRINGS, _PILLARS, _VINES = 0.0005, 0.0006, 0.0012, 0.04
"""Shares of the ceiling."""


class Cover:
    def __init__(self, seed: int) -> None:
        self._dice, self._patches = Dice(seed, "nether cover"), Dice(seed, "nether patches")

    def add(self, tile: Tile) -> None:
        is_air, is_ground = tile.cells == AIR, tile.cells >= NETHERRACK
        floors = np.flatnonzero(is_air[1:] & is_ground[:-1]) + LAYER
        ceilings = np.flatnonzero(is_air[:-1] & is_ground[1:])
        self._roughen(tile, floors[tile.biomes[floors % LAYER] == Biome.BASALT_DELTAS])
        self._hang(tile, ceilings)
        self._stand(tile, floors)

    def _roughen(self, tile: Tile, floors: Ints) -> None:
        """The deltas' pools, sunk in the floor and edged with magma, and their columns."""
        if not len(floors):
            return
        ground, plots = floors - LAYER, tile.roll(self._patches, floors, 4) % 16
        rolls = tile.roll(self._dice, floors) >> 32
        around = tile.flat.take(ground[:, None] + np.array([1, -1, ROW, -ROW, -LAYER]))
        held = (around >= NETHERRACK).all(axis=1)
        tile.flat[ground[held & (plots < 5)]] = LAVA
        tile.flat[ground[held & (plots < 7) & (rolls % 4 == 0)]] = CODE["magma_block"]
        heights = np.select([plots == 15, plots >= 11], [3 + rolls % 7, rolls % 4])
        for up in range(heights.max()):
            tile.put(floors[heights > up] + up * LAYER, CODE["basalt"])

    def _stand(self, tile: Tile, floors: Ints) -> None:
        ground, rolls = tile.flat[floors - LAYER], tile.roll(self._dice, floors)
        luck, passed = rolls % CHANCES / CHANCES, dict[str, float]()
        for soil, what, share in _STANDING:
            low = passed.get(soil, 0.0)
            passed[soil] = low + share
            chosen = (ground == CODE[soil]) & (luck >= low) & (luck < low + share)
            if isinstance(what, str):
                tile.put(floors[chosen], CODE[what])
            else:
                _grow(tile, what, floors[chosen], rolls[chosen])
        floors, ground = floors[luck > 7 / 8], ground[luck > 7 / 8]
        luck, low = tile.roll(self._patches, floors, PATCH) % CHANCES / CHANCES, 0.0
        for soil, name, share in _PATCHES:
            tile.put(
                floors[(ground == CODE[soil]) & (luck >= low) & (luck < low + share)], CODE[name]
            )
            low += share

    def _hang(self, tile: Tile, ceilings: Ints) -> None:
        rolls, biomes = tile.roll(self._dice, ceilings), tile.biomes[ceilings % LAYER]
        luck, above = (rolls >> 32) % CHANCES / CHANCES, tile.flat[ceilings + LAYER]
        is_rock, is_valley = above <= CODE["blackstone"], biomes == Biome.SOUL_SAND_VALLEY
        for cell in ceilings[is_valley & (luck < _PILLARS)].tolist():
            tile.put(_drop(tile, cell), CODE["basalt"])
        for cell in ceilings[is_rock & (luck > 1 - _SPRINGS)].tolist():
            _pour(tile, cell)
        lit = is_rock & (luck < _GLOWSTONE)
        _grow(tile, _glowstone, ceilings[lit], rolls[lit])
        hung = (above == NETHERRACK) & (biomes == Biome.CRIMSON_FOREST) & (luck < _VINES)
        _grow(tile, _WEEPING, ceilings[hung], rolls[hung])


def _grow(tile: Tile, shape: Shape, cells: Ints, rolls: Ints) -> None:
    if len(cells):
        variants = _variants(shape)
        steps, codes = zip(*(variants[n] for n in ((rolls >> 20) % VARIANTS).tolist()), strict=True)
        blocks = np.concatenate(steps) + cells.repeat([len(each) for each in steps])
        tile.put(blocks, np.concatenate(codes))


def _drop(tile: Tile, cell: int) -> Ints:
    """The air from there down."""
    below = cell - LAYER * np.arange(HEIGHT)
    return below[: (tile.flat.take(below, mode="clip") != AIR).argmax()]


def _pour(tile: Tile, cell: int) -> None:
    """A spring in the ceiling, its fall and the puddle at its foot."""
    if not len(fall := _drop(tile, cell)):
        return
    tile.flat[cell + LAYER], tile.flat[fall] = LAVA, CODE["lava level=8"]
    for x, z in product(range(-PUDDLE, PUDDLE + 1), repeat=2):
        there, run = fall[-1:] + z * ROW + x, abs(x) + abs(z)
        if 0 < run <= PUDDLE and tile.flat[there[0] - LAYER] >= NETHERRACK:
            tile.put(there, CODE[f"lava level={run}"])
