"""Clearing what cannot be dug from the top down, such as a room inside a hill."""

import math
from collections.abc import Awaitable, Callable, Iterable

import trio

from actors.body.body import Body
from actors.builder.worker import NoStance, Worker
from actors.game import BlockPos, Face
from actors.gate.materials import Material, materials_of
from actors.hands.evidence import trying_cell
from actors.runtime import BodyError
from actors.world import Terrain

_MOST_SEARCHES = 6
"""For a stance, in vain and in a row."""
_MOST_GOALS = 16
_WITHIN_REACH = 4


def is_buried(terrain: Terrain, cell: BlockPos) -> bool:
    around = [terrain.state(*cell.beside(face)) for face in Face]
    return terrain.is_loaded(cell) and bool(terrain.blocks.is_cube[around].all())


async def hollow(
    body: Body,
    worker: Worker,
    cells: Iterable[BlockPos],
    is_due: Callable[[BlockPos], object],
    dig: Callable[[BlockPos], Awaitable[object]],
) -> dict[BlockPos, BodyError]:
    """Work inwards from the faces that show, and dig a way to the rest.

    `dig` may raise `NoStance`. Returns the cells that we could not get at, each with the cause.
    """
    world, todo = body.world, set(cells)
    stuck: dict[BlockPos, BodyError] = {}
    """Until something beside them is dug."""
    searches = 0
    failure: BodyError | None = None

    def awkwardness(cell: BlockPos) -> tuple[int, bool, float, BlockPos]:
        """Our floor goes last, and before it what takes scaffolds."""
        rise, eye = cell.y - world.pose.position.cell.y, world.pose.eye
        return max(-rise, 0), rise > _WITHIN_REACH, math.dist(eye, cell.centre), cell

    while todo := set(filter(is_due, todo)):
        await trio.lowlevel.checkpoint()
        showing = (at for at in todo if at not in stuck and not is_buried(world.terrain, at))
        if searches < _MOST_SEARCHES and (cell := min(showing, key=awkwardness, default=None)):
            try:
                await dig(cell)
            except NoStance as error:
                stuck[cell], searches, failure = error, searches + 1, error
                continue
            searches = 0
            for face in Face:
                stuck.pop(cell.beside(face), None)
            continue
        materials = materials_of(world.game)
        earth = (
            at
            for at in todo
            if Material.SOIL <= materials[world.terrain.state(*at)] <= Material.ORE
        )
        if goals := sorted(earth, key=awkwardness)[:_MOST_GOALS]:
            with trying_cell() as tried:
                await worker.dig_way_to(goals, is_due)
            if not tried.error:
                stuck, searches = {}, 0
                continue
            failure = failure or tried.error
        return dict.fromkeys(sorted(todo), failure or worker.no_stance())
    return {}
