"""From blocks to a square of tiles."""

import enum

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, GameData
from actors.render.maps.tiles import Kinds, Tile, kinds_of
from actors.runtime import BodyError, Reason
from actors.world.heights import highest
from actors.world.terrain import States, Terrain

LARGEST_RADIUS = 96
LARGEST_SLAB = 8

_ROOFED_RANGE = -24, 10
"""Where a surface is looked for under the Nether's roof, relative to the feet."""
_HEADROOM, _TALLEST_SHELTER = 2, 16
_ROOF_RADIUS, _ROOFED_SHARE = 4, 0.8


class Mode(enum.StrEnum):
    FLOOR = "floor"
    AUTO = "auto"
    SURFACE = "surface"
    CAVE = "cave"


@attrs.frozen(kw_only=True)
class Scope:
    """What to map. Raises `BodyError` for a value out of range."""

    mode: Mode = attrs.field(default=Mode.AUTO, converter=Mode)
    radius: int = 32
    layer: int | None = None
    """The y of the floor in the floor and cave views. None is the block under the feet."""
    depth: int = 4
    """How far below it the floor view looks."""
    slab: int = 2
    """How far above and below it the cave view looks."""
    top: int | None = None
    bottom: int | None = None
    """The surface view's limits, relative to the feet. None is as far as the world goes."""

    def __attrs_post_init__(self) -> None:
        limits = (
            ("radius", 1, LARGEST_RADIUS),
            ("depth", 0, LARGEST_SLAB),
            ("slab", 1, LARGEST_SLAB),
        )
        for name, least, most in limits:
            if not least <= getattr(self, name) <= most:
                raise BodyError(
                    f"a map's {name} is from {least} to {most}", reason=Reason.BAD_ARGUMENT
                )
        if self.top is not None and self.bottom is not None and self.top < self.bottom:
            raise BodyError("a map's top is below its bottom", reason=Reason.BAD_ARGUMENT)


@attrs.frozen(eq=False)
class Chart:
    """The arrays are indexed [z, x] from `low`."""

    mode: Mode
    low: BlockPos
    high: BlockPos
    """The corners of what was examined."""
    layer: int | None
    tiles: NDArray[np.uint8]
    heights: NDArray[np.int32]
    states: States
    """The y and the state of the block that each tile stands for."""
    ground: NDArray[np.float32]
    """The y of the floor, or of the surface under the trees. NaN where there is none."""

    def cell(self, row: int, column: int) -> BlockPos:
        return BlockPos(self.low.x + column, int(self.heights[row, column]), self.low.z + row)

    def shows(self, feet: BlockPos) -> bool:
        """Whether something there is on the ground that is drawn, and not in a cave below it."""
        if (place := self.place_of(feet)) is None:
            return False
        if self.layer is not None:
            return self.low.y <= feet.y <= self.high.y + _HEADROOM
        sheltering = self.tiles[place] in (Tile.TREE, Tile.BUILT, Tile.WATER)
        return feet.y >= self.heights.item(place) - (_TALLEST_SHELTER if sheltering else 1)

    def place_of(self, cell: BlockPos) -> tuple[int, int] | None:
        """Its row and column, if it is on the chart."""
        row, column = cell.z - self.low.z, cell.x - self.low.x
        return (row, column) if 0 <= row < len(self.tiles) > column >= 0 else None


def chart(game: GameData, terrain: Terrain, feet: BlockPos, scope: Scope) -> Chart:
    kinds, mode, radius = kinds_of(game), scope.mode, scope.radius
    if mode is Mode.AUTO:
        mode = Mode.CAVE if _is_underground(kinds, terrain, feet) else Mode.SURFACE
    low, high = feet.offset(-radius, 0, -radius), feet.offset(radius - 1, 0, radius - 1)
    if mode is Mode.SURFACE:
        bottom, top = _surface_range(terrain, feet, scope)
        return _surface(kinds, terrain, low._replace(y=bottom), high._replace(y=top))
    layer = feet.y - 1 if scope.layer is None else scope.layer
    down, up = (scope.slab, scope.slab) if mode is Mode.CAVE else (scope.depth, 1)
    low, high = low._replace(y=layer - down), high._replace(y=layer + up + 2)
    states = terrain.region(low, high)
    tiles, levels = _floors(kinds, states, down, through_rock=mode is Mode.CAVE)
    if mode is Mode.CAVE:
        ore = kinds.ore[states]
        shown = ore.any(axis=0) & ~np.isin(tiles, (Tile.LAVA, Tile.HAZARD))
        tiles[shown], levels[shown] = Tile.ORE, ore.argmax(axis=0)[shown]
    if not terrain.min_y - 1 <= layer < terrain.min_y + terrain.height + down:
        tiles[:] = Tile.OUTSIDE
    chosen = np.take_along_axis(states, levels[None], 0)[0]
    heights = (low.y + levels).astype(np.int32)
    floors = np.isin(tiles, (Tile.LEVEL, Tile.STEP_UP, Tile.LOWER, Tile.WATER))
    return Chart(mode, low, high, layer, tiles, heights, chosen, _where(floors, heights))


def _where(known: NDArray[np.bool_], heights: NDArray[np.int32]) -> NDArray[np.float32]:
    return np.where(known, heights, np.nan).astype(np.float32)


def _is_underground(kinds: Kinds, terrain: Terrain, feet: BlockPos) -> bool:
    """Whether soil or rock covers most of what is around. Trees and roofs do not count."""
    earth = np.isin(kinds.material, (Tile.SOIL, Tile.SAND, Tile.ROCK)) & kinds.solid
    low, high = (
        feet.offset(-_ROOF_RADIUS, 2, -_ROOF_RADIUS),
        feet.offset(_ROOF_RADIUS, terrain.height, _ROOF_RADIUS),
    )
    heights, _ = highest(terrain, low, high, earth)
    return bool((heights >= low.y).mean() >= _ROOFED_SHARE)


def _surface_range(terrain: Terrain, feet: BlockPos, scope: Scope) -> tuple[int, int]:
    floor, ceiling = terrain.min_y, terrain.min_y + terrain.height - 1
    roofed = not terrain.has_sky and _has_bedrock_above(terrain, feet)
    bottom, top = (feet.y + dy for dy in _ROOFED_RANGE) if roofed else (floor, ceiling)
    bottom = bottom if scope.bottom is None else feet.y + scope.bottom
    top = top if scope.top is None else feet.y + scope.top
    return min(bottom, top), top


def _has_bedrock_above(terrain: Terrain, feet: BlockPos) -> bool:
    above = terrain.region(feet, feet.offset(0, terrain.height, 0))
    return terrain.blocks.state("bedrock") in above


def _surface(kinds: Kinds, terrain: Terrain, low: BlockPos, high: BlockPos) -> Chart:
    heights, states = highest(terrain, low, high, kinds.cover)
    tiles = kinds.material[states]
    [above] = terrain.region(low._replace(y=high.y + 1), high.offset(0, 1, 0))
    buried = (heights == high.y) & kinds.solid[above] & ~kinds.tree[states]
    tiles[buried & (states != terrain.blocks.unloaded_state)] = Tile.BLOCKED
    if high.y < terrain.min_y or low.y >= terrain.min_y + terrain.height:
        tiles[:] = Tile.OUTSIDE
    ground, _ = highest(terrain, low, high, kinds.ground)
    known = (ground >= low.y) & ~np.isin(tiles, (Tile.BLOCKED, Tile.UNLOADED, Tile.OUTSIDE))
    return Chart(Mode.SURFACE, low, high, None, tiles, heights, states, _where(known, ground))


def _floors(
    kinds: Kinds, states: States, layer: int, *, through_rock: bool
) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """Each column's tile, and the index in `states` of the floor nearest to the index `layer`."""
    stops, bars = kinds.stops[states], (kinds.solid | kinds.harmful)[states]
    floors = stops[:-2] & ~stops[1:-1] & ~bars[2:]
    floors[layer + 1 :] &= ~kinds.tall[states[layer + 1 : -2]]
    if not through_rock:
        closed = np.logical_or.accumulate(stops[layer + 2 : 0 : -1], axis=0)[::-1]
        floors[:layer] &= ~closed[:layer]
    rise = np.arange(len(floors)) - layer
    order = np.argsort(2 * np.abs(rise) - (rise > 0))
    levels, found = order[floors[order].argmax(axis=0)], floors.any(axis=0)
    # With no floor, what counts is whatever a body at this layer would meet.
    danger = kinds.stops.astype(np.uint8) + kinds.solid + 2 * kinds.harmful
    at_head = danger[states[layer + 2]] > danger[states[layer + 1]]
    levels = np.where(found, levels, layer + 1 + at_head)
    chosen = np.take_along_axis(states, levels[None], 0)[0]
    material = kinds.material[chosen]
    named = np.isin(material, (Tile.WATER, Tile.LAVA, Tile.HAZARD, Tile.UNKNOWN, Tile.UNLOADED))
    tiles = np.select(
        [
            named,
            ~found & stops[layer + 1 : layer + 3].any(axis=0),
            ~found,
            levels > layer,
            levels < layer,
        ],
        [material, Tile.BLOCKED, Tile.DROP, Tile.STEP_UP, Tile.LOWER],
        Tile.LEVEL,
    )
    return tiles.astype(np.uint8), levels
