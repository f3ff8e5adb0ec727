"""How a new rail and those beside it turn to each other, as in Pumpkin's redstone/rails."""

from actors.game import BlockPos, Face
from actors.sim.server.blocks.compass import face_named
from actors.sim.server.blocks.world import World

_PREFERRED = (Face.EAST, Face.SOUTH, Face.WEST, Face.NORTH)
"""Where three meet, a rail curves to the south and the east."""


def join(world: World, cell: BlockPos) -> None:
    """A rail was placed, along the way that the player looked."""
    free = [
        side
        for side in _PREFERRED
        if (rail := _rail_beside(world, cell, side)) and len(_held(world, rail, side.opposite)) < 2
    ]
    if not free:
        return
    across = [side for side in free if side not in (free[0], free[0].opposite)]
    curves = across and world.name(cell) == "rail"
    _lay(world, cell, free[0], across[0] if curves else free[0].opposite)
    for side in _ends(world, cell):
        if side in free and (rail := _rail_beside(world, cell, side)):
            [kept] = _held(world, rail, side.opposite) or [side]
            if kept is side or world.name(rail) == "rail":
                _lay(world, rail, side.opposite, kept)


def _rail_beside(world: World, cell: BlockPos, side: Face) -> BlockPos | None:
    near = (cell.beside(side).offset(0, rise, 0) for rise in (0, 1, -1))
    return next((each for each in near if world.name(each).endswith("rail")), None)


def _ends(world: World, cell: BlockPos) -> list[Face]:
    first, second = world.properties(cell)["shape"].split("_")
    last = face_named(second)
    return [last.opposite if first == "ascending" else face_named(first), last]


def _held(world: World, cell: BlockPos, but: Face) -> list[Face]:
    """The ends at which another rail points back at it."""
    return [
        side
        for side in _ends(world, cell)
        if side is not but
        and (rail := _rail_beside(world, cell, side))
        and side.opposite in _ends(world, rail)
    ]


def _lay(world: World, cell: BlockPos, *ends: Face) -> None:
    names = [end.name.lower() for end in ends]
    if ends[0] is ends[1].opposite:
        for end in ends:
            if (rail := _rail_beside(world, cell, end)) and rail.y > cell.y:
                names = ["ascending", end.name.lower()]
    shapes = world.block(cell).properties["shape"]
    world.alter(cell, shape=next(each for each in shapes if {*each.split("_")} == {*names}))
