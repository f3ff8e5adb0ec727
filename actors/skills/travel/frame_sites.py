"""Where a portal's frame can stand, and which cells it takes.

The frame is sunk one block, so that the ground holds up its posts. One that is cast also has a wall
behind it to pour against, and a gutter before it, which keeps the water off the bot and the lava.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import SIDES, BlockPos, Face, GameData
from actors.gate import Land
from actors.gate.materials import Material, materials_of
from actors.movement.hazards import HAZARDS
from actors.runtime import BodyError, Reason, off_loop
from actors.world import Terrain, World
from actors.world.claims import Maker

Spot = tuple[int, int, int]
"""Along the frame from its first post, up from its sill, and out from its face."""


def _box(along: Iterable[int], up: Iterable[int], out: Iterable[int]) -> list[Spot]:
    return list(product(along, up, out))


SILL, LINTEL = _box((1, 2), [0], [0]), _box((1, 2), [4], [0])
POSTS = [(u, v, 0) for v in (1, 2, 3) for u in (0, 3)]
OBSIDIAN = [*SILL, *POSTS, *LINTEL]
CORNERS, OPENING = _box((0, 3), [4], [0]), _box((1, 2), (1, 2, 3), [0])
WALL, GUTTER = _box(range(4), range(1, 5), [-1]), _box(range(4), [0], [1])
STANCE = 1, 1, 2
_ROOM = [*_box((1, 2), range(1, 5), [2]), *_box(range(4), range(1, 5), [1]), *OPENING, *OBSIDIAN]
_GROUND = [*_box(range(-1, 5), [0], range(-1, 3)), *_box(range(4), [-1], (0, 1))]
_ROOF = _box(range(4), [5], range(3))
_SURROUNDINGS = _box(range(-1, 5), range(-1, 6), range(-2, 4))

_RADIUS, _HEIGHT, _RIM = 20, 10, 7
_MOST_JUDGED = 3000
_DIG_SECONDS, _PLACE_SECONDS = 1.2, 0.5
_WALK_SECONDS, _HAUL_SECONDS = 0.3, 3.0
"""For each block of the way there: once, or with every bucket."""


@attrs.frozen
class Frame:
    corner: BlockPos
    """The lowest of its opening."""
    front: Face

    def at(self, spot: Spot) -> BlockPos:
        along, up, out = spot
        x, _, z = self.front.normal
        return self.corner.offset(
            (along - 1) * abs(z) + out * x, up - 1, (along - 1) * abs(x) + out * z
        )

    def cells(self, spots: Iterable[Spot]) -> list[BlockPos]:
        return list(map(self.at, spots))


def room(*, cast: bool) -> list[Spot]:
    """What must be empty, but for the frame itself."""
    return [*_ROOM, CORNERS[1], *GUTTER] if cast else _ROOM


async def choose(world: World, near: BlockPos, *, cast: bool) -> Frame:
    """The wild, dry site that takes least work. In a cave it is dug into the rock.

    Raises `BodyError` if there is none.
    """
    terrain, land, claims = world.terrain.frozen(), Land.of(world).frozen(), world.claims.frozen()
    barred, here, farthest = world.off_limits, world.pose.position, world.limits.max_action_distance

    @cache
    def is_wild(cell: BlockPos) -> bool:
        claim = claims.at(cell)
        is_built = claim is not None and claim.maker is not Maker.SCAFFOLD
        return not (is_built or land.spares(cell) or any(cell in area for area in barred))

    def best() -> Frame | None:
        frames = _by_cost(world.game, terrain, near, cast)
        close = (each for each in frames if each.corner.centre.distance(here) <= farthest)
        return next(
            (each for each in close if all(map(is_wild, map(each.at, _SURROUNDINGS)))), None
        )

    if frame := await off_loop(best):
        return frame
    raise BodyError(
        f"we see no dry, wild ground for a portal within {_RADIUS} blocks of {near}",
        reason=Reason.NOT_FOUND,
        hint="go somewhere else, and ask again",
    )


def _by_cost(game: GameData, terrain: Terrain, near: BlockPos, cast: bool) -> Iterator[Frame]:
    blocks, materials = game.blocks, materials_of(game)
    reach = _RADIUS + _RIM, _HEIGHT + _RIM, _RADIUS + _RIM
    states = terrain.region(near.offset(*(-each for each in reach)), near.offset(*reach))
    is_earth = (materials >= Material.SOIL) & (materials <= Material.ORE) & blocks.is_cube
    is_hazard = blocks.flags(HAZARDS) | blocks.is_water
    is_slight = blocks.flags({b.name for b in blocks if b.replaceable or b.hardness == 0})
    is_slight &= materials <= Material.PLANT
    is_slight[[blocks.unloaded_state, blocks.outside_state]] = False
    firm, loose = is_earth[states], blocks.flags({b.name for b in blocks if b.falls})[states]
    wet = is_hazard[states]
    for axis in (0, 1, 1, 2, 2):
        wet = wet | np.roll(wet, 1, axis) | np.roll(wet, -1, axis)
    digging = np.where(is_slight[states], 0.0, np.where(firm, _DIG_SECONDS, np.inf))
    digging[wet | (materials == Material.ORE)[states]] = np.inf
    parts: list[tuple[list[Spot], NDArray[Any]]] = [
        (room(cast=cast), digging),
        (_GROUND, np.where(firm, 0.0, np.inf)),
        (_ROOF, np.where(loose, np.inf, 0.0)),
        (WALL * cast, np.where(firm, 0.0, np.where(is_slight[states], _PLACE_SECONDS, np.inf))),
    ]
    y, z, x = np.mgrid[-_HEIGHT : _HEIGHT + 1, -_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1]
    costs = np.empty((len(SIDES), *x.shape))
    for cost, front in zip(costs, SIDES, strict=True):
        offsets = Frame(BlockPos(0, 0, 0), front)
        stance = offsets.at(STANCE)
        way = np.hypot(x + stance.x, z + stance.z) + 3 * np.abs(y)
        cost[:] = way * (_HAUL_SECONDS if cast else _WALK_SECONDS)
        for spots, seconds in parts:
            for east, up, south in offsets.cells(spots):
                cost += seconds[tuple(slice(_RIM + by, by - _RIM) for by in (up, south, east))]
    count = min(int(np.isfinite(costs).sum()), _MOST_JUDGED)
    for index in np.argsort(costs, axis=None, kind="stable")[:count].tolist():
        side, at = divmod(index, x.size)
        yield Frame(near.offset(x.item(at), y.item(at), z.item(at)), SIDES[side])
