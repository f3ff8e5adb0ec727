"""A chart's ground in colour: biome tints, water depth, relief and shadows."""

import numpy as np
from numpy.typing import NDArray

from actors.game import GameData, per_game
from actors.game.optics import optics_of
from actors.render.maps.charts import Chart, Mode
from actors.render.maps.tiles import Tile, kinds_of
from actors.world.heights import highest
from actors.world.terrain import States, Terrain

Colours = NDArray[np.float32]
"""Indexed [z, x, channel], from 0 to 255."""

LAVA, DROP, ROCK, UNLOADED, UNKNOWN = (
    (255, 110, 10),
    (8, 8, 22),
    (52, 49, 54),
    (120, 120, 132),
    (230, 40, 230),
)
ORE, HAZARD, OUTSIDE = (255, 214, 64), (255, 130, 160), (30, 16, 44)
_ORES = (
    *(("coal", (12, 12, 12)), ("iron", (226, 172, 138)), ("copper", (232, 116, 66))),
    *(("redstone", (235, 20, 20)), ("lapis", (40, 80, 235)), ("diamond", (80, 240, 230))),
    *(("emerald", (30, 220, 100)), ("quartz", (245, 240, 230))),
)
_GRASS, _FOLIAGE, _WATER = range(3)
_UNTINTED_LEAVES = (("spruce_leaves", (58, 94, 62)), ("birch_leaves", (96, 130, 62)))
_TINTED_LEAVES = frozenset(
    f"{t}_leaves" for t in ("oak", "jungle", "acacia", "dark_oak", "mangrove")
)
_CAVE_FLOOR = 170, 160, 145
"""Mixed into floors, so that dark ones stand out from the walls."""
_DEEPEST = 24
_LONGEST_SHADOW = 6


class _Paints:
    """By state: a colour, or a tint of the biome and how bright it is."""

    def __init__(self, game: GameData) -> None:
        blocks, optics = game.blocks, optics_of(game)
        self.colour = optics.map_colour.astype(np.float32)
        self.colour[~optics.has_map_colour] = 190, 215, 225  # Mostly glass.
        self.colour[blocks.is_lava] = LAVA
        for name, colour in (*_UNTINTED_LEAVES, ("dirt_path", (176, 146, 88))):
            self.colour[blocks.named(name).states] = colour
        self.ore = np.full_like(self.colour, ORE)
        for part, colour in _ORES:
            self.ore[blocks.flags({b.name for b in blocks if part in b.name})] = colour
        self.tint = np.full(len(self.colour), -1, np.int8)
        self.tint[blocks.named("grass_block").states] = _GRASS
        self.tint[blocks.flags(_TINTED_LEAVES)] = _FOLIAGE


_paints_of = per_game(_Paints)


def shaded(game: GameData, terrain: Terrain, chart: Chart, scale: int) -> NDArray[np.uint8]:
    """RGB, `scale` pixels to a block."""
    paints, kinds, tiles = _paints_of(game), kinds_of(game), chart.tiles
    tints = _tints(game, terrain, chart)
    colours = _painted(paints, chart.states, tints)
    heights = chart.heights.astype(np.float32)
    wet = kinds.water[chart.states]
    if wet.any():
        colours[wet] = _water(game, terrain, chart, tints)[wet]
    colours *= (1 + _grain(chart) * np.where(kinds.leaves[chart.states], 0.12, 0.03 * ~wet))[
        ..., None
    ]
    unseen = np.isin(tiles, (Tile.UNLOADED, Tile.OUTSIDE))
    if chart.layer is None:
        heights[unseen] = np.nan
        colours *= _relief(heights)[..., None]
    else:
        if chart.mode is Mode.CAVE:
            colours[~wet] += 0.35 * (_CAVE_FLOOR - colours[~wet])
        colours *= np.clip(1.25 + 0.12 * (heights - chart.layer), 0.5, 1.6)[..., None] ** (
            0.6 if chart.mode is Mode.FLOOR else 1
        )
        heights[np.isin(tiles, (Tile.BLOCKED, Tile.ORE))] = chart.high.y
        heights[tiles == Tile.DROP] = chart.low.y - 1
    walls = tiles == Tile.BLOCKED
    colours[walls] = ROCK if chart.mode is Mode.CAVE else ROCK + 0.15 * colours[walls]
    colours[tiles == Tile.ORE] = paints.ore[chart.states[tiles == Tile.ORE]]
    plain = (Tile.DROP, DROP), (Tile.LAVA, LAVA), (Tile.HAZARD, HAZARD), (Tile.UNKNOWN, UNKNOWN)
    for tile, colour in (*plain, (Tile.UNLOADED, UNLOADED), (Tile.OUTSIDE, OUTSIDE)):
        colours[tiles == tile] = colour
    return _enlarged(colours, heights, unseen, scale)


def ores_on(game: GameData, chart: Chart) -> dict[str, tuple[int, int, int]]:
    """The colour of each ore that shows."""
    ores = {}
    for state in np.unique(chart.states[chart.tiles == Tile.ORE]).tolist():
        name = game.blocks.of_state(state).name.removeprefix("deepslate_").removesuffix("_ore")
        red, green, blue = map(int, _paints_of(game).ore[state])
        ores[name] = red, green, blue
    return ores


def _painted(paints: _Paints, states: States, tints: Colours) -> Colours:
    colours: Colours = paints.colour[states]
    for tint, brightness in ((_GRASS, 0.88), (_FOLIAGE, 0.62)):
        tinted = paints.tint[states] == tint
        colours[tinted] = tints[tinted, tint] * brightness
    return colours


def _tints(game: GameData, terrain: Terrain, chart: Chart) -> Colours:
    """Indexed [z, x, tint, channel], and blended across the borders of biomes."""
    known, side = optics_of(game).biomes, len(chart.tiles)
    samples = range(0, side, 4)
    biomes = [
        known.get(terrain.biome_at(chart.cell(row, column)) or "", known["plains"])
        for row in samples
        for column in samples
    ]
    coarse = np.array([(b.grass, b.foliage, b.water) for b in biomes], np.float32)
    tints = coarse.reshape(len(samples), len(samples), 3, 3)
    nearby = np.clip(np.arange(side) + np.arange(-2, 3)[:, None], 0, side - 1) // 4
    blended: Colours = tints[nearby].mean(axis=0)[:, nearby].mean(axis=1)
    return blended


def _water(game: GameData, terrain: Terrain, chart: Chart, tints: Colours) -> Colours:
    """The bed shows through shallow water, and deep water is dark."""
    kinds = kinds_of(game)
    surfaces = chart.heights[kinds.water[chart.states]]
    low = chart.low._replace(y=int(surfaces.min()) - _DEEPEST)
    beds, states = highest(terrain, low, chart.high._replace(y=int(surfaces.max())), kinds.solid)
    depth = np.clip(chart.heights - beds, 1, _DEEPEST)[..., None]
    clear = 0.5 * np.exp(-depth / 3)
    water = tints[:, :, _WATER] * (0.45 + 0.55 * np.exp(-depth / 9))
    mixed = clear * _painted(_paints_of(game), states, tints) + (1 - clear) * water
    return np.asarray(mixed, np.float32)


def _grain(chart: Chart) -> NDArray[np.float64]:
    """From -1 to 1, and fixed to the ground, so that a map does not shimmer as we walk."""
    z, x = np.indices(chart.tiles.shape, np.int64)
    mixed = (x + chart.low.x) * 73856093 ^ (z + chart.low.z) * 19349663
    return np.asarray((mixed ^ mixed >> 13) % 101 / 50 - 1)


def _relief(heights: NDArray[np.float32]) -> NDArray[np.float32]:
    """How bright each column is under a sun in the north-west. Unknown heights are NaN."""
    side, pad = len(heights), _LONGEST_SHADOW
    padded = np.pad(heights, pad, mode="edge")

    def above(north: int, west: int) -> NDArray[np.float32]:
        return np.nan_to_num(heights - padded[pad - north :, pad - west :][:side, :side])

    slope = np.tanh((above(1, 0) + above(0, 1) - above(-1, 0) / 2 - above(0, -1) / 2) / 3)
    shadow = np.max([-above(n, n) - 1.5 * n for n in range(1, pad + 1)], axis=0)
    known = heights[~np.isnan(heights)]
    altitude = np.nan_to_num(np.tanh((heights - (np.median(known) if known.size else 0)) / 30))
    brightness = (1 + 0.2 * slope + 0.15 * altitude) * (1 - 0.25 * np.clip(shadow / 2, 0, 1))
    return np.asarray(brightness, np.float32)


def _enlarged(
    colours: Colours, heights: NDArray[np.float32], hatched: NDArray[np.bool_], scale: int
) -> NDArray[np.uint8]:
    """With a dark line under each ledge, where there is room, and stripes over what is unseen."""
    side = len(colours)
    pixels = np.empty((side, scale, side, scale, 3), np.uint8)
    pixels[:] = np.clip(colours, 0, 255)[:, None, :, None]
    if scale >= 3:
        padded = np.pad(heights, 1, mode="edge")
        for neighbour, edge in (
            (padded[:-2, 1:-1], pixels[:, 0]),
            (padded[2:, 1:-1], pixels[:, -1]),
            (padded[1:-1, :-2], pixels[:, :, :, 0].transpose(0, 2, 1, 3)),
            (padded[1:-1, 2:], pixels[:, :, :, -1].transpose(0, 2, 1, 3)),
        ):
            ledge = np.clip(np.nan_to_num(neighbour - heights), 0, 3)
            edge[:] = edge * (1 - 0.16 * np.sqrt(ledge))[..., None, None]
    picture = pixels.reshape(side * scale, side * scale, 3)
    along = np.arange(side * scale, dtype=np.int16)
    stripes = (along[:, None] + along) % 10 < 2
    picture[stripes & hatched.repeat(scale, 0).repeat(scale, 1)] //= 2
    return picture
