"""Where monsters could spawn in an area, and the few torches that stop them.

In the overworld they need a firm floor, room above it, and no block light at all.
"""

from collections.abc import Callable, Collection

import attrs
import numpy as np
from numpy.typing import NDArray

from actors.game import BlockPos, Face, GameData, per_game
from actors.gate.materials import Material, materials_of
from actors.world import Terrain
from actors.world.heights import highest
from actors.world.light import TORCH, block_light, filled_sides
from actors.world.limits import Area

Mask = NDArray[np.bool_]
_BELOW_GROUND, _STOREY, _TALLEST = 3, 6, 32
_TRIED_EXACTLY = 4
_NO_FLOOR = ("glass", "_leaves", "_grate", "bedrock", "barrier", "magma_block", "unloaded")


class _Kinds:
    """Tables by state."""

    def __init__(self, game: GameData) -> None:
        blocks, materials = game.blocks, materials_of(game)
        names = {block.name for block in blocks} | {"unloaded"}
        no_floor = blocks.flags({name for name in names if name.endswith(_NO_FLOOR)})
        has_top = np.array([bool(filled_sides(shape) >> Face.UP & 1) for shape in blocks.shapes])
        is_dry = ~(blocks.is_water | blocks.is_lava)
        self.floor = has_top[blocks.collision_ids] & ~no_floor
        self.room = np.array([not shape for shape in blocks.shapes])[blocks.collision_ids] & is_dry
        self.empty = blocks.flags({block.name for block in blocks if block.replaceable}) & is_dry
        self.earth = (materials >= Material.SOIL) & (materials <= Material.ORE)


_kinds_of = per_game(_Kinds)


@attrs.frozen
class Lighting:
    torches: list[BlockPos]
    """In an order to walk them in."""
    dark: list[BlockPos]
    """Where monsters could spawn now."""
    out_of_reach: list[BlockPos]
    """Those of them that the torches will not light."""


def space_of(game: GameData, terrain: Terrain, columns: Area, centre: BlockPos) -> Area:
    """From just under the lowest ground to above the roofs; or, deep down, the one storey."""
    low, high = columns.low, columns.high
    low, high = low._replace(y=centre.y - _TALLEST), high._replace(y=centre.y + _TALLEST)
    kinds = _kinds_of(game)
    above = terrain.region(centre, centre.offset(0, _TALLEST, 0))
    if kinds.earth[above].sum() > _BELOW_GROUND:
        return Area(low._replace(y=centre.y - _STOREY), high._replace(y=centre.y + _STOREY))
    grounds, _ = highest(terrain, low, high, kinds.earth | terrain.blocks.is_water)
    tops, _ = highest(terrain, low, high, kinds.floor)
    # A shaft or a ravine is a cave, and no part of the lie of the land.
    bottom = min(int(np.percentile(grounds, 2)), centre.y) - _BELOW_GROUND
    return Area(low._replace(y=bottom), high._replace(y=max(int(tops.max()), centre.y) + 2))


def plan_lighting(
    game: GameData,
    terrain: Terrain,
    space: Area,
    start: BlockPos,
    walkable: Collection[BlockPos],
    is_allowed: Callable[[BlockPos], bool],
) -> Lighting:
    """Torches go where we can walk if that will do. It is safe in a thread."""
    kinds, low = _kinds_of(game), space.low
    states = terrain.region(low.offset(0, -1, 0), space.high.offset(0, 1, 0))
    floors, cells, heads = kinds.floor[states[:-2]], states[1:-1], states[2:]
    is_open = _joined(~kinds.earth[cells], [start, *walkable], space)
    stands = floors & is_open & kinds.room[cells] & kinds.room[heads]
    dark = _cells(stands & (block_light(game, terrain, space) == 0), low)
    spots = _cells(stands & kinds.empty[cells], low)
    usable = np.array([is_allowed(BlockPos(*at)) for at in spots.tolist()], np.bool_)
    spots = spots[usable]
    on_foot = np.array([BlockPos(*at) in walkable for at in spots.tolist()], np.bool_)

    def lit_from(cell: NDArray[np.intp], others: NDArray[np.intp]) -> Mask:
        torch = BlockPos(*cell.tolist())
        near = np.abs(others - cell).sum(axis=1) < TORCH
        light = block_light(game, terrain, Area(torch, torch).grown(TORCH - 1), torch)
        x, y, z = (others[near] - cell + TORCH - 1).T
        near[near] = light[y, z, x] > 0
        return np.asarray(near)

    chosen: dict[BlockPos, Mask] = {}
    todo = np.ones(len(dark), np.bool_)
    while todo.any():
        # Corners first, since they leave the fewest choices.
        left = dark[todo]
        corner = np.flatnonzero(todo)[np.abs(left - left.mean(axis=0)).sum(axis=1).argmax()]
        near = lit_from(dark[corner], spots)
        options = spots[near & on_foot if (near & on_foot).any() else near]
        left = left[np.abs(left - dark[corner]).sum(axis=1) < 2 * TORCH]
        hopes = np.array([(np.abs(left - at).sum(axis=1) < TORCH).sum() for at in options])
        # Walls may belie the hope, and then a spot beside the corner is the better one.
        closest = np.abs(options - dark[corner]).sum(axis=1).argsort(kind="stable")[:1]
        best = options[[*(-hopes).argsort(kind="stable")[:_TRIED_EXACTLY], *closest]]
        tried = {BlockPos(*at.tolist()): lit_from(at, dark) for at in best}
        if torch := max(tried, key=lambda at: (tried[at] & todo).sum(), default=None):
            chosen[torch] = tried[torch]
            todo &= ~tried[torch]
        todo[corner] = False
    times_lit = sum(chosen.values(), np.zeros(len(dark), int))
    for torch, lit in list(chosen.items()):
        if (times_lit[lit] > 1).all():
            times_lit -= chosen.pop(torch)
    listed = [BlockPos(*at) for at in dark.tolist()]
    unlit = [at for at, times in zip(listed, times_lit, strict=True) if not times]
    return Lighting(_in_turn(start, chosen), listed, unlit)


def _cells(mask: Mask, low: BlockPos) -> NDArray[np.intp]:
    """Rows of x, y and z."""
    return np.argwhere(mask)[:, (2, 0, 1)] + low


def _joined(hollow: Mask, seeds: list[BlockPos], space: Area) -> Mask:
    """What no earth cuts off from the sky or the seeds. Sealed caves are not ours to know of."""
    found = np.logical_and.accumulate(hollow[::-1])[::-1].copy()
    low = space.low
    for x, y, z in filter(space.__contains__, seeds):
        found[y - low.y, z - low.z, x - low.x] = True
    count = 0
    while count < (count := int(found.sum())):
        for axis in range(3):
            each = np.moveaxis(found, axis, 0)
            room = np.moveaxis(hollow, axis, 0)
            each[1:] |= each[:-1] & room[1:]
            each[:-1] |= each[1:] & room[:-1]
    return found


def _in_turn(start: BlockPos, cells: Collection[BlockPos]) -> list[BlockPos]:
    way, left = [start], list(cells)
    while left:
        way.append(min(left, key=lambda at: at.centre.distance(way[-1].centre)))
        left.remove(way[-1])
    return way[1:]
