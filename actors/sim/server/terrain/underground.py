"""Geodes, dungeons, lava pools, emeralds, and what grows in caves.

The rates are those of the game's placed features, except the dungeons', which is from real saves.
"""

import functools
from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np

from actors.game import GameData
from actors.sim.server.terrain.area import Area
from actors.sim.server.terrain.base import MIN_Y, Column
from actors.sim.server.terrain.caves import LAVA_LEVEL, Caves
from actors.sim.server.terrain.climate import Biome, cave_biomes
from actors.sim.server.terrain.landscape import SEA_LEVEL, Relief
from actors.sim.server.terrain.noise import Dice
from actors.sim.server.terrain.stamps import Over, Piece, Stamp, box, moved, stamp_of, state_of

_GEODES, _DUNGEONS, _DEEP_POOLS, _SURFACE_POOLS = 1 / 24, 1 / 40, 1 / 9, 1 / 200
_EMERALD_TRIES = 100
_MOUNTAINS = (
    *(Biome.WINDSWEPT_HILLS, Biome.MEADOW, Biome.CHERRY_GROVE),
    *(Biome.SNOWY_SLOPES, Biome.GROVE),
)
_BUDS = ("small_amethyst_bud", "medium_amethyst_bud", "large_amethyst_bud", "amethyst_cluster")
_COVER = 13  # The least rock over a room, a geode or lichen.

_SPIKE = "pointed_dripstone vertical_direction="
_LININGS = (
    (None, False, 0.004, "", "glow_lichen up=true"),
    (Biome.LUSH_CAVES, True, 0.02, "moss_block", "azalea"),
    (Biome.LUSH_CAVES, True, 0.01, "moss_block", "flowering_azalea"),
    (Biome.LUSH_CAVES, True, 0.12, "moss_block", "moss_carpet"),
    (Biome.LUSH_CAVES, True, 0.25, "moss_block", "short_grass"),
    (Biome.LUSH_CAVES, True, 0.2, "moss_block", ""),
    (Biome.LUSH_CAVES, True, 0.01, "clay", "big_dripleaf"),
    (Biome.LUSH_CAVES, True, 0.25, "clay", ""),
    (Biome.LUSH_CAVES, False, 0.01, "moss_block", "cave_vines berries=true"),
    (Biome.LUSH_CAVES, False, 0.07, "moss_block", "cave_vines"),
    (Biome.LUSH_CAVES, False, 0.004, "moss_block", "spore_blossom"),
    (Biome.LUSH_CAVES, False, 0.005, "rooted_dirt", "hanging_roots"),
    (Biome.LUSH_CAVES, False, 0.4, "moss_block", ""),
    (Biome.DRIPSTONE_CAVES, True, 0.08, "dripstone_block", _SPIKE + "up"),
    (Biome.DRIPSTONE_CAVES, True, 0.3, "dripstone_block", ""),
    (Biome.DRIPSTONE_CAVES, False, 0.12, "dripstone_block", _SPIKE + "down"),
    (Biome.DRIPSTONE_CAVES, False, 0.3, "dripstone_block", ""),
)
"""A biome, floor or ceiling, our guess at the share, what the rock becomes, and what is on it."""


def buried(game: GameData, caves: Caves, relief: Relief, chunk: Area, dice: Random) -> list[Stamp]:
    """What starts in `chunk`. `relief` reaches 8 blocks beyond it."""
    stamps, lowest = [], int(relief.ground.min())
    x, z = chunk.x + dice.randrange(16), chunk.z + dice.randrange(16)
    if dice.random() < _GEODES and (y := dice.randint(-52, 30)) < lowest - _COVER:
        stamps.append(moved(_geode(game, dice.randrange(8)), x, y, z))
    # The game tries any height from 0 up, and looks 32 blocks down from there for rock.
    elif dice.random() < _DEEP_POOLS and (y := dice.randrange(320)) < lowest + 32:
        stamps.append(moved(_pool(game), x, min(y, lowest - _COVER), z))
    elif dice.random() < _SURFACE_POOLS:
        ground = relief.cropped(Area(x, z, 1).grown(4)).ground
        if ground.min() >= SEA_LEVEL and np.ptp(ground) <= 3:
            stamps.append(moved(_pool(game), x, int(ground.min()), z))
    elif dice.random() < _DUNGEONS:
        stamps.append(stamp_of(game, _dungeon(caves, chunk, lowest - _COVER, dice)))
    if relief.cropped(chunk).biomes.item(8, 8) in _MOUNTAINS:
        heights = [int(248 * (dice.random() + dice.random())) - 16 for _ in range(_EMERALD_TRIES)]
        ores = [
            (chunk.x + dice.randrange(16), y, chunk.z + dice.randrange(16), ore, Over.GROUND)
            for y in heights
            if y < lowest - 4 and (ore := "emerald_ore" if y > 0 else "deepslate_emerald_ore")
        ]
        stamps.append(stamp_of(game, ores))
    return stamps


@functools.cache
def _geode(game: GameData, variant: int) -> Stamp:
    dice, blocks = Random(variant), dict[tuple[int, int, int], str]()
    layers = ((11, "air"), (20, "amethyst_block"), (30, "calcite"), (42, "smooth_basalt"))
    for x, y, z in product(range(-6, 7), repeat=3):
        if block := next((b for most, b in layers if x * x + y * y + z * z <= most), None):
            blocks[x, y, z] = block
    sides = {"up": (0, 1, 0), "down": (0, -1, 0), "east": (1, 0, 0), "west": (-1, 0, 0)}
    sides |= {"south": (0, 0, 1), "north": (0, 0, -1)}
    for (x, y, z), block in list(blocks.items()):
        if block == "amethyst_block" and dice.random() < 0.083:
            blocks[x, y, z] = "budding_amethyst"
            beside = {side: (x + dx, y + dy, z + dz) for side, (dx, dy, dz) in sides.items()}
            side = next((side for side, cell in beside.items() if blocks[cell] == "air"), None)
            if side and dice.random() < 0.35:
                blocks[beside[side]] = f"{dice.choice(_BUDS)} facing={side}"
    return stamp_of(game, ((*cell, block, Over.ANYTHING) for cell, block in blocks.items()))


@functools.cache
def _pool(game: GameData) -> Stamp:
    """Its lava's top is at the origin, in a bowl of stone."""
    pieces: list[Piece] = []
    for x, y, z in product(range(-4, 5), range(-2, 4), range(-4, 5)):
        if x * x + z * z <= (10 if y >= 0 else 5) and y > -2:
            pieces.append((x, y, z, "air" if y > 0 else "lava", Over.ANYTHING))
        elif x * x + z * z <= 20 and y <= 0:
            pieces.append((x, y, z, "stone", Over.ANYTHING))
    return stamp_of(game, pieces)


def _dungeon(caves: Caves, chunk: Area, highest: int, dice: Random) -> Iterator[Piece]:
    """As in the game, a cave opens into it: its west wall stands on a cave's floor."""
    hollow = caves.hollows(chunk, highest - MIN_Y)
    floors = np.argwhere(~hollow[:-2] & hollow[1:-1] & hollow[2:])
    floors = floors[floors[:, 0] > LAVA_LEVEL - MIN_Y]
    if not len(floors):
        return
    y, z, x = (floors[dice.randrange(len(floors))] + (MIN_Y + 1, chunk.z, chunk.x + 4)).tolist()
    yield from box((x - 4, y, z - 4), (x + 4, y + 3, z + 4), "cobblestone", Over.GROUND)
    yield from box((x - 3, y, z - 3), (x + 3, y + 3, z + 3), "air", Over.ANYTHING)
    for dx, dz in product(range(-4, 5), repeat=2):
        block = "mossy_cobblestone" if dice.randrange(4) else "cobblestone"
        yield x + dx, y - 1, z + dz, block, Over.ANYTHING
    yield x, y, z, "spawner", Over.ANYTHING
    yield x + 3, y, z + dice.randint(-2, 2), "chest facing=west", Over.ANYTHING


def line_caves(game: GameData, dice: Dice, states: Column, relief: Relief) -> None:
    """Floors and ceilings, where a cave is at least two blocks high."""
    state, area = functools.partial(state_of, game), relief.area
    layers = states[: int(relief.ground.max()) - _COVER + 3 - MIN_Y]
    is_air = layers == state("air")
    is_rock = (layers == state("stone")) | (layers == state("deepslate"))
    is_roomy = is_air[1:] & is_air[:-1]
    faces = np.stack([is_roomy[:-1] & is_rock[2:], is_rock[:-2] & is_roomy[1:]])
    is_floor, y, z, x = np.unravel_index(np.flatnonzero(faces), faces.shape)
    y = y + 1
    depth = relief.ground[z, x] - MIN_Y - y
    biomes = cave_biomes(depth, relief.humidity[z, x], relief.inland[z, x], relief.biomes[z, x])
    chance = dice.roll(y, z + area.z, x + area.x) % 4096 / 4096
    chance[(depth < _COVER) | relief.in_wood[z, x]] = -1
    present = {None, *np.unique(biomes).tolist()}
    for biome, on_floor, share, rock, growth in _LININGS:
        if biome in present:
            is_there = (is_floor == on_floor) & (biome is None or biomes == biome)
            at = np.flatnonzero(is_there & (chance >= 0) & (chance < share))
            chance -= share * is_there
            for block, rise in ((rock, -1 if on_floor else 1), (growth, 0)):
                if block:
                    states[y[at] + rise, z[at], x[at]] = state(block)
