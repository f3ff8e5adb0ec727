"""MineCollab's construction tasks: levels, each rows from north to south of bare block names."""

import functools
from typing import Any

from actors.builder.blueprint import (
    ORIGIN,
    BadBlueprint,
    Palette,
    Wanted,
    blank,
    doubles_in,
    size_between,
    split_state,
    typed_state,
    with_both_halves,
    with_cells,
)
from actors.builder.grid import Grid
from actors.builder.substitutes import Substitutes
from actors.game import BlockPos, Blocks, Face
from actors.game.geometry import SIDES
from actors.runtime.text import quoted

_MOST_LEVELS = 2048


def read_task(substitutes: Substitutes, document: dict[str, Any]) -> Grid[Wanted]:
    levels = _levels_of(document)
    if not 0 < len(levels) <= _MOST_LEVELS:
        raise BadBlueprint(f"it has {len(levels)} levels, and we read 1 to {_MOST_LEVELS}")
    starts = [_start_of(level, number) for number, level in enumerate(levels, 1)]
    plans = [level["placement"] for level in levels]
    for number, plan in enumerate(plans, 1):
        if not plan or any(not isinstance(row, list) or len(row) != len(plan[0]) for row in plan):
            raise BadBlueprint(f"the rows of level {number} are not lists of one length")
    ends = [
        at.offset(len(rows[0]) - 1, 0, len(rows) - 1)
        for at, rows in zip(starts, plans, strict=True)
    ]
    low, high = (
        BlockPos(*map(min, zip(*starts, strict=True))),
        BlockPos(*map(max, zip(*ends, strict=True))),
    )
    indices, palette = blank(size_between(low, high)), Palette()

    @functools.cache
    def index(name: str | None) -> int:
        wanted = None if name is None else substitutes.saved(*split_state(name))
        return palette.index(wanted and typed_state(substitutes.blocks, str(wanted)))

    for start, plan in zip(starts, plans, strict=True):
        x, y, z = start.offset(-low.x, -low.y, -low.z)
        for line, row in enumerate(plan, z):
            indices[y, line, x : x + len(row)] = list(map(index, row))
    grid = Grid(ORIGIN, indices, palette.kinds)
    return with_both_halves(with_cells(grid, _beds(grid) | _wall_torches(substitutes.blocks, grid)))


def _levels_of(document: dict[str, Any]) -> list[Any]:
    """Of a file of tasks, of one task, or of its blueprint alone."""
    tasks = {"": document} if {"levels", "blueprint"} & document.keys() else document
    plans = {name: t.get("blueprint", t) for name, t in tasks.items() if isinstance(t, dict)}
    plans = {name: plan for name, plan in plans.items() if "levels" in plan}
    if len(plans) > 1:
        why = f"it has {len(plans)} tasks, from {quoted(next(iter(plans)), 40)} on"
        raise BadBlueprint(why, hint="save the one to build in a file of its own")
    if not plans:
        raise BadBlueprint(
            'it is JSON, but no MineCollab task: it has no "blueprint" with "levels"'
        )
    return list(plans.popitem()[1]["levels"])


def _start_of(level: dict[str, Any], number: int) -> BlockPos:
    point = [float(each) for each in level["coordinates"]]
    if len(point) != 3 or not all(each.is_integer() for each in point):
        raise BadBlueprint(f"the coordinates of level {number} are not three whole numbers")
    return BlockPos(*map(int, point))


def _beds(grid: Grid[Wanted]) -> dict[BlockPos, Wanted]:
    """The format has no facings, so two cells side by side make a bed."""
    beds: dict[BlockPos, Wanted] = {}
    for cell, bed in doubles_in(grid).items():
        if "part" in bed.block.properties and not bed.properties and cell not in beds:
            for side in (Face.EAST, Face.SOUTH):
                if grid.get(head := cell.beside(side)) == bed and head not in beds:
                    beds[cell] = beds[head] = bed.having(facing=side.name.lower())
                    break
    return beds


def _wall_torches(blocks: Blocks, grid: Grid[Wanted]) -> dict[BlockPos, Wanted]:
    """It also calls one on a wall a torch."""

    def is_cube(cell: BlockPos) -> bool:
        return bool((there := grid.get(cell)) and blocks.is_cube[there.block.default_state])

    found = {}
    for cell, _ in grid.where(lambda each: each.block.name == "torch"):
        below = grid.get(cell.beside(Face.DOWN))
        walls = [side for side in SIDES if is_cube(cell.beside(side))]
        if below and below.block.air and walls:
            facing = walls[0].opposite.name.lower()
            found[cell] = Wanted(blocks.named("wall_torch"), {"facing": facing})
    return found
