"""Which way to run: over the ground close by, to where the monsters are farthest.

The path search finds the quickest way, and cannot weigh a swim or a cave against a creeper. So this
tries every short walk. All scores are in one measure, in which a block from a far monster is half.
"""

import heapq
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Vec3
from actors.gate.materials import Material, materials_of
from actors.movement.search import layout
from actors.movement.search.traits import traits_of
from actors.world import World
from actors.world.glimpses import in_sight
from actors.world.heights import highest

SAFE_BLOCKS = 18.0
"""Most monsters follow from 16."""
_REACH, _HEIGHT = 14, 8
_CLOSE, _BRUSHING = 7.0, 3.0
"""A creeper's fuse goes out beyond the first, and is lit within the second."""
_NEAR_THE_POST, _NEAR_IT_UNDER_FIRE = 20.0, 48.0
"""Circling the post shakes off no archer."""
_WATER, _CAVE, _PAST_A_MONSTER, _PAST_THE_LEASH, _NO_WAY_BACK = 10.0, 10.0, 9.0, 16.0, 5.0
_OUR_TUNNEL, _DEEPER, _FARTHER_OFF, _STEP = 3.0, 0.7, 0.75, 0.05
_COVER, _MOST_ARCHERS = 3.0, 3
_LEAST_GAIN, _BRINK = 0.5, 4.0
_SPAN = (0, _REACH, 2 * _REACH)

_ROW = 2 * _REACH + 1
_LAYER = _ROW * _ROW
_DEEPEST_FALL = 3
_HERE = _HEIGHT * _LAYER + _REACH * _ROW + _REACH
"""A cell is its flat index in the box that is looked at, by y, z and x. We are in the middle."""
_HEADINGS = tuple((dx, dz) for dx in (-1, 0, 1) for dz in (-_ROW, 0, _ROW) if dx or dz)

Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]


def way_out(
    world: World,
    start: BlockPos,
    monsters: Sequence[Vec3],
    post: Vec3,
    archers: Sequence[Vec3] = (),
) -> list[BlockPos]:
    """The cells of the best short walk from `start`. Empty if none is better than staying.

    `archers` are the eyes that it is good to be hidden from.
    """
    low = start.offset(-_REACH, -_HEIGHT, -_REACH)
    ground, here = _Ground(world, low), _HERE
    near = _NEAR_IT_UNDER_FIRE if archers else _NEAR_THE_POST
    merits, risks = _scores(world, ground, monsters, post, near)
    for eye in archers[:_MOST_ARCHERS]:
        heads = np.add(ground.places[:, (2, 0, 1)] + low, (0.5, 1.6, 0.5))
        hidden = np.delete(ground.places, in_sight(world.terrain, eye, heads), axis=0)
        merits[*hidden.T] += _COVER
    came_from: dict[int, int] = {}
    queue, best, most = [(0.0, 0.0, here, here)], here, merits.item(here) + _LEAST_GAIN
    while queue:
        risk, walked, cell, previous = heapq.heappop(queue)
        if cell in came_from:
            continue
        came_from[cell] = previous
        if (score := merits.item(cell) - risk - _STEP * walked) > most:
            best, most = cell, score
        for step, length in ground.steps(cell):
            if step not in came_from and walked + length <= _REACH:
                fall = _NO_WAY_BACK * (step // _LAYER < cell // _LAYER - 1)
                worst = max(risk, risks.item(step), fall)
                heapq.heappush(queue, (worst, walked + length, step, cell))
    way = []
    while best != here:
        way.append(low.offset(best % _ROW, best // _LAYER, best % _LAYER // _ROW))
        best = came_from[best]
    return way[::-1]


class _Ground:
    def __init__(self, world: World, low: BlockPos) -> None:
        terrain, high = world.terrain, low.offset(2 * _REACH, 2 * _HEIGHT, 2 * _REACH)
        states = terrain.region(low.offset(0, -1, 0), high.offset(0, 1, 0))
        traits = traits_of(world.game)[states]
        flags, tops = traits["flags"], traits["high"]
        is_harmless = flags & (layout.HAZARD | layout.UNLOADED) == 0
        is_floor = is_harmless & (flags & layout.FLOOR > 0)
        is_open = is_harmless & (tops <= 0.5) & (traits["walls"] == 0)
        is_water = flags & layout.WATER > 0
        below, feet, head = slice(0, -2), slice(1, -1), slice(2, None)
        has_room = is_open[feet] & is_open[head] & ~is_water[head]
        is_carried = (is_floor & (tops > 0.5))[below] | (is_floor | is_water)[feet]
        self.low, self.wet = low, is_water[feet]
        self.brinks = _brinks(has_room & ~is_carried, world.game.blocks.is_lava[states])
        # So that no step leads out of the box.
        has_room[0] = has_room[-1] = False
        has_room[:, (0, -1)] = has_room[:, :, (0, -1)] = False
        self._room, self._stands = has_room.tobytes(), (has_room & is_carried).tobytes()
        self.places = np.argwhere(has_room & is_carried)
        materials = materials_of(world.game)
        earth = (materials >= Material.SOIL) & (materials <= Material.ORE)
        self.surface = highest(terrain, low, high._replace(y=high.y + 64), earth)[0]

    def steps(self, cell: int) -> Iterator[tuple[int, float]]:
        """Each with its length."""
        stands, room = self._stands, self._room
        for dx, dz in _HEADINGS:
            ahead = cell + dx + dz
            if dx and dz:
                if stands[ahead] and room[cell + dx] and room[cell + dz]:
                    yield ahead, math.sqrt(2)
            elif room[ahead]:
                while room[ahead] and not stands[ahead]:
                    ahead -= _LAYER
                if stands[ahead] and cell // _LAYER - ahead // _LAYER <= _DEEPEST_FALL:
                    yield ahead, 1.0
            elif stands[ahead + _LAYER] and room[cell + _LAYER]:
                yield ahead + _LAYER, 1.5


def _brinks(in_the_air: Mask, lava: Mask) -> Mask:
    """The cells beside lava or a long drop, which a blow would throw us into."""
    falls = in_the_air.copy()
    for depth in range(1, _DEEPEST_FALL + 2):
        falls[depth:] &= in_the_air[:-depth]
    falls |= lava[:-2] | lava[1:-1]
    beside = np.zeros_like(falls)
    for axis in (1, 2):
        beside |= np.roll(falls, 1, axis) | np.roll(falls, -1, axis)
    return beside


def _scores(
    world: World, ground: _Ground, monsters: Sequence[Vec3], post: Vec3, near: float
) -> tuple[Scores, Scores]:
    """How good each cell is to end in, and how bad it is to pass through."""
    low, shape, here = ground.low, ground.wet.shape, (_HEIGHT, _REACH, _REACH)
    y, z, x = np.indices(shape, np.float64)
    x, y, z = x + low.x + 0.5, y + low.y, z + low.z + 0.5
    nearest, brushing = np.full(shape, SAFE_BLOCKS + 1), np.zeros(shape, np.bool_)
    for at in monsters:
        away = np.sqrt((x - at.x) ** 2 + (y - at.y) ** 2 + (z - at.z) ** 2)
        nearest = np.minimum(nearest, away)
        brushing |= away < min(_BRUSHING, away[here] - 0.5)
    off_post = np.hypot(x - post.x, z - post.z)
    merits = nearest / 2 + 2.5 * np.minimum(nearest, _CLOSE) - _WATER * ground.wet
    merits -= _STEP * off_post + _FARTHER_OFF * np.maximum(off_post - near, 0)

    leash, buried = world.leash.around(post.cell), y < ground.surface
    strayed = np.hypot(x - 0.5 - leash.centre.x, z - 0.5 - leash.centre.z)
    merits -= _FARTHER_OFF * np.maximum(strayed - leash.length, 0)
    risks = np.maximum(
        _PAST_A_MONSTER * brushing, _PAST_THE_LEASH * (strayed > max(leash.length, strayed[here]))
    )
    merits -= _BRINK * ground.brinks
    risks = np.maximum(risks, _BRINK / 2 * ground.brinks)
    if not ground.wet[here]:
        risks = np.maximum(risks, _WATER / 2 * ground.wet)
    if not buried[here]:
        return merits, np.maximum(risks, _CAVE * buried)
    # Underground, what we have not seen lies deeper, and the way that we dug is safe.
    merits -= _DEEPER * np.maximum(post.y - y, 0)
    for chunk in {low.offset(dx, 0, dz).chunk for dx in _SPAN for dz in _SPAN}:
        for dug in world.claims.dug_in_chunk(chunk):
            cell = dug.y - low.y, dug.z - low.z, dug.x - low.x
            if all(0 <= at < side for at, side in zip(cell, shape, strict=True)):
                merits[cell] += _OUR_TUNNEL
    return merits, risks
