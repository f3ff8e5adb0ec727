"""Dividing a build that is too large to look at, or to carry, all at once."""

import enum
import math
from collections import Counter
from collections.abc import Callable, Container, Mapping

import attrs

from actors.builder import acts
from actors.builder.billing import MOST_AT_ONCE, items_for
from actors.builder.blueprint import Blueprint, Wanted, blueprint_of
from actors.builder.fittings import TOOLS
from actors.builder.site import BuildSite
from actors.game import BlockPos, Face
from actors.world import Terrain, World
from actors.world.limits import Area
from actors.world.slots import CARRIED

_LONGEST_SIDE = 128
_TILE, _WIDEST_TILE, _TILE_HEIGHT, _MOST_IN_A_BAND = 32, 48, 8, 1 << 15
_SPARE_SLOTS = 2
"""For what is dug, and for tools and buckets."""

Cells = dict[BlockPos, Wanted]


class Task(enum.Enum):
    CLEAR = enum.auto()
    BUILD = enum.auto()
    FINISH = enum.auto()
    """Liquids, frames, and a second try at whatever had nothing to hold on to."""


@attrs.frozen
class Stage:
    task: Task
    band: Area
    """Relative to the origin."""
    number: int
    """Of the band."""


def is_large(blueprint: Blueprint) -> bool:
    return max(blueprint.size) > _LONGEST_SIDE or len(blueprint.cells) > MOST_AT_ONCE


def stages_of(blueprint: Blueprint) -> list[Stage]:
    """Each tile is cleared from the top down, all rise together, and each is then finished."""
    low, high, size = blueprint.low, blueprint.high, blueprint.size
    side, height = _TILE, _TILE_HEIGHT
    if max(size.x, size.z) <= _WIDEST_TILE:
        side, height = _WIDEST_TILE, _MOST_IN_A_BAND // (size.x * size.z)
    xs, ys = range(low.x, high.x + 1, side), range(low.y, high.y + 1, height)
    rows = enumerate(range(low.z, high.z + 1, side))
    tiles = [(x, z) for row, z in rows for x in (xs[::-1] if row % 2 else xs)]
    corners = [BlockPos(x, y, z) for x, z in tiles for y in ys]
    bands = [
        Area(at, BlockPos(*map(min, at.offset(side - 1, height - 1, side - 1), high)))
        for at in corners
    ]

    def stages(task: Task, order: Callable[[int, int], tuple[int, int]]) -> list[Stage]:
        numbers = sorted(range(len(bands)), key=lambda number: order(*divmod(number, len(ys))))
        return [Stage(task, bands[number], number) for number in numbers]

    return [
        *stages(Task.CLEAR, lambda tile, level: (tile, -level)),
        *stages(Task.BUILD, lambda tile, level: (level, tile if level % 2 else -tile)),
        *stages(Task.FINISH, lambda tile, level: (tile, level)),
    ]


def is_placed(wanted: Wanted) -> bool:
    return not wanted.block.air or wanted.frame is not None


def due(band: BuildSite, terrain: Terrain, task: Task, tried: Container[BlockPos]) -> Cells:
    """What the task has left to do there, in the order to do it. It is safe in a thread."""
    states = ((at, wanted, terrain.state(*at)) for at, wanted in band if at not in tried)
    if task is Task.CLEAR:
        air = Wanted(terrain.blocks.named("air"))
        return {at: air for at, wanted, state in states if band.is_in_the_way(wanted, state)}
    wrong = {at: wanted for at, wanted, state in states if not band.is_done(at, wanted, state)}
    if task is Task.BUILD:
        wrong = {at: w for at, w in wrong.items() if not (w.block.air or w.block.liquid)}
    delays = {wanted: _delay(terrain, wanted) for wanted in set(wrong.values())}

    def turn(at: BlockPos) -> tuple[float, int, int]:
        return at.y + delays[wrong[at]], at.z, -at.x if at.z % 2 else at.x

    return {at: wrong[at] for at in sorted(wrong, key=turn)}


def _delay(terrain: Terrain, wanted: Wanted) -> float:
    """In layers: a block comes after the one that it holds on to."""
    if wanted.block.air or wanted.block.liquid:
        return math.inf if is_placed(wanted) else 0.0
    placement = acts.placements_of(terrain, wanted)[0]
    if placement.attached and placement.faces != (Face.UP,):
        return 1.5 if placement.faces == (Face.DOWN,) else 0.5
    return 0.0


def room_for(world: World) -> Callable[[Mapping[str, int]], bool]:
    """Whether we could carry so many of these in all, beside what else we have now."""
    carried, items = world.slots.totals(), world.game.items
    free = sum(world.slots[slot] is None for slot in CARRIED) - _SPARE_SLOTS

    def more_slots(name: str, count: int) -> int:
        size = items.by_name[name].stack_size if name in items else 1
        return max(math.ceil(count / size) - math.ceil(carried[name] / size), 0)

    return lambda needs: sum(map(more_slots, needs, needs.values())) <= max(free, 0)


def load_of(
    site: BuildSite, terrain: Terrain, cells: Cells, fits: Callable[[Counter[str]], bool]
) -> Cells:
    """The first of them, for as long as their materials fit. It is safe in a thread."""
    needs, load = Counter[str](), Cells()
    for cell, wanted in cells.items():
        items = items_for(site, cell, wanted, terrain.state(*cell), None)
        needs.update(item for item in items if item not in TOOLS)
        needs.update(["lava_bucket"] if wanted.block.name == "lava" else [])
        if not fits(needs):
            break
        load[cell] = wanted
        if (side := wanted.other_half) is not None and (half := site.wanted(cell.beside(side))):
            load[cell.beside(side)] = half
    return load


def part_of(cells: Cells, band: BuildSite, ground: int) -> Blueprint:
    """Its box goes down to the `ground`, so that the bot comes to it and leaves it from there."""
    return blueprint_of(cells, *(corner._replace(y=ground) for corner in (band.low, band.high)))
