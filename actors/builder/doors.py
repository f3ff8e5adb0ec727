"""Whether one could walk in at the doors of a build that does not stand yet."""

from collections.abc import Iterator

import numpy as np

from actors.builder.sketch import Sketch
from actors.builder.walking import Ground, Stop, explore
from actors.game import BlockPos, Face, GameData
from actors.movement.search import layout
from actors.movement.search.traits import traits_of
from actors.world import Terrain

_MOST_DOORS = 8
_CLEAR_OF_IT = 4
"""How far from the walls a walk must get. A pit before the door is no way in."""
_FARTHEST_DOWN = 32


def doors_of(game: GameData, terrain: Terrain, sketch: Sketch) -> dict[BlockPos, str | None]:
    """The lowest doors, each with what keeps a walker from it, if anything does."""
    blocks = game.blocks
    is_door = blocks.flags(game.block_tags["doors"])[sketch.states] & sketch.drawn
    halves = [sketch.low.offset(x, y, z) for y, z, x in np.argwhere(is_door).tolist()]
    if not halves:
        return {}
    built = sketch.laid_over(terrain)
    facings = {
        cell: Face[properties["facing"].upper()]
        for cell in halves
        if (properties := blocks.properties(built.state(*cell))).get("half") == "lower"
    }
    opened = dict.fromkeys(halves, blocks.state("air"))
    ground = Ground(built, traits_of(game), frozenset(), layout.JUMP_HEIGHT, 0.0, opened)
    return {
        cell: _hindrance(ground, sketch, cell, facings[cell])
        for cell in list(facings)[:_MOST_DOORS]
    }


def _hindrance(ground: Ground, sketch: Sketch, door: BlockPos, facing: Face) -> str | None:
    def steps(stop: Stop) -> Iterator[Stop]:
        """Those that can be walked back."""
        return (to for to in ground.moves(stop) if stop.floor - to.floor <= layout.JUMP_HEIGHT)

    def to_go(stop: Stop) -> float:
        (x, _, z), low, high = stop.cell, sketch.low, sketch.high
        return _CLEAR_OF_IT + min(x - low.x, high.x - x, z - low.z, high.z - z)

    start = Stop(door, door.y)
    first = [(to.cell.x, to.cell.z) for to in steps(start)]
    # A door that was drawn with no facing may stand either way.
    across = Face.EAST if facing in (Face.NORTH, Face.SOUTH) else Face.SOUTH
    shut = [
        [cell for cell in map(door.beside, (side, side.opposite)) if (cell.x, cell.z) not in first]
        for side in (facing, across)
    ]
    if all(shut):
        return _obstacle(ground, shut[0][0])
    if any(to_go(stop) <= 0 for stop in explore(start, steps, lambda stop: 2 * to_go(stop))):
        return None
    return "no way leads to it without climbing"


def _obstacle(ground: Ground, doorstep: BlockPos) -> str:
    terrain, (x, y, z) = ground.terrain, doorstep
    for cell in (doorstep, doorstep.beside(Face.UP)):
        if not ground.is_clear(x, z, cell.y, cell.y + 1):
            return f"{terrain.block(cell).name} at {cell} is in the way"
    for depth in range(2, _FARTHEST_DOWN):
        if ground.floor(x, y - depth, z) is not None:
            return f"it is {depth} above the ground at {doorstep}, and needs steps"
    return f"there is nothing to stand on at {doorstep}"
