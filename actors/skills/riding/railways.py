"""Where a minecart would take us.

A cart cannot be steered or braked, and rolls on if it is left. So a line is of use only if the cart
stops by itself in the right place.
"""

import math
from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from actors.game import BlockPos, Face, Vec3
from actors.movement.hazards import HAZARDS
from actors.world import Terrain, World

SLOW = 0.1
"""Under this speed a rider's key pushes the cart, which is then slower than a walk."""
UNDER_WAY = 0.12
_RAILS = ("rail", "powered_rail", "detector_rail", "activator_rail")
_NEAR, _NEAR_HEIGHT, _STARTS = 16, 6, 3
_LONGEST_LINE, _LONGEST_START = 2000, 100
_PUSH, _SLOPE, _FALL, _BOOST, _DRAG = 0.001, 1 / 128, 0.05, 0.06, 0.997
_FASTEST, _MOST_MOMENTUM, _RIDDEN = 0.4, 2.0, 0.75


@attrs.frozen
class _Rail:
    cell: BlockPos
    rise: int
    """The way that we go."""
    powered: bool | None
    """None unless it is a powered rail."""


@attrs.frozen
class Line:
    points: Sequence[Vec3]
    ticks: float
    is_open_ended: bool


def starts_near(world: World) -> list[BlockPos]:
    """The nearest rails, plain and powered, on which a cart would wait for us."""
    here, terrain = world.pose.position, world.terrain
    low = here.cell.offset(-_NEAR, -_NEAR_HEIGHT, -_NEAR)
    states = terrain.region(low, here.cell.offset(_NEAR, _NEAR_HEIGHT, _NEAR))
    ids, starts = terrain.blocks.block_ids[states], list[BlockPos]()
    for name in _RAILS[:2]:
        found = np.argwhere(ids == terrain.blocks.named(name).id).tolist()
        cells = (low.offset(x, y, z) for y, z, x in found)
        fit = [at for at in cells if _holds_still(terrain, at) and not world.is_off_limits(at)]
        starts += sorted(fit, key=lambda cell: cell.centre.distance(here))[:_STARTS]
    return starts


def lines_from(terrain: Terrain, start: BlockPos) -> Iterator[Line]:
    for side in _exits(terrain, start):
        if line := _roll(*_trace(terrain, start, side)):
            yield line


def _exits(terrain: Terrain, cell: BlockPos) -> dict[Face, int]:
    """Each side that the track leaves by, and how high it is there."""
    if terrain.block(cell).name not in _RAILS:
        return {}
    first, second = terrain.blocks.properties(terrain.state(*cell))["shape"].upper().split("_")
    if first == "ASCENDING":
        return {Face[second]: 1, Face[second].opposite: 0}
    return {Face[first]: 0, Face[second]: 0}


def _is_on(terrain: Terrain, cell: BlockPos, name: str) -> bool | None:
    if terrain.block(cell).name != name:
        return None
    return terrain.blocks.properties(terrain.state(*cell))["powered"] == "true"


def _is_solid(terrain: Terrain, cell: BlockPos) -> bool:
    return bool(terrain.blocks.is_cube[terrain.state(*cell)])


def _holds_still(terrain: Terrain, cell: BlockPos) -> bool:
    exits = _exits(terrain, cell)
    buffered = any(_is_solid(terrain, cell.beside(side)) for side in exits)
    return not any(exits.values()) and not (buffered and _is_on(terrain, cell, "powered_rail"))


def _trace(terrain: Terrain, cell: BlockPos, side: Face) -> tuple[list[_Rail], bool | None]:
    """The rails, and whether a cart stops safely at their end. None if that is out of sight."""
    rails: list[_Rail] = []
    while len(rails) < _LONGEST_LINE:
        exits = _exits(terrain, cell)
        rise = 2 * exits[side] - sum(exits.values())
        rails.append(_Rail(cell, rise, _is_on(terrain, cell, "powered_rail")))
        ahead = cell.beside(side).offset(0, exits[side], 0)
        if not terrain.is_loaded(ahead):
            return rails, None
        below = ahead.offset(0, -1, 0)
        onto = below if _exits(terrain, below).get(side.opposite) else ahead
        if not (exits := _exits(terrain, onto)):
            if _is_solid(terrain, ahead):
                return rails, _holds_still(terrain, cell)
            floors = (below, below.beside(side))
            cells = (*floors, ahead, ahead.beside(side))
            is_safe = not any(terrain.block(each).name in HAZARDS for each in cells)
            return rails, is_safe and all(_is_solid(terrain, floor) for floor in floors)
        throws_us_out = _is_on(terrain, onto, "activator_rail")
        if side.opposite not in exits or throws_us_out or _is_solid(terrain, onto.offset(0, 1, 0)):
            break
        cell, side = onto, next(each for each in exits if each is not side.opposite)
    return rails, False


def _roll(rails: Sequence[_Rail], stops: bool | None) -> Line | None:
    """Tick by tick, for a cart that we push off and then leave to itself."""
    along, speed, ticks, under_way = 0.5, 0.0, 0, False
    while along < len(rails):
        rail, ticks = rails[math.floor(along)], ticks + 1
        speed = min(speed, _MOST_MOMENTUM) - _SLOPE * rail.rise
        if speed < SLOW and not under_way:
            speed += _PUSH
        elif rail.powered is False:
            speed /= 2
        moved = min(speed * _RIDDEN, _FASTEST)
        speed = speed * _DRAG - moved * rail.rise * _FALL
        speed += _BOOST * (bool(rail.powered) and speed > 0.01)
        along, under_way = along + moved, under_way or speed > UNDER_WAY
        if speed < 0 or (ticks > _LONGEST_START and not under_way):
            return None
        if under_way and speed < SLOW:
            rolls_to = rails[math.floor(along) : math.floor(along) + 4]
            stops = not any(each.rise or each.powered for each in rolls_to) or speed < SLOW / 2
            stops = stops or rail.powered is False
            break
    if stops is False or not under_way:
        return None
    cells = (rail.cell for rail in rails[: math.floor(along) + 1])
    return Line([cell.centre._replace(y=cell.y) for cell in cells], ticks, stops is None)
