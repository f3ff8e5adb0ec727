"""How two chests become one, and what keeps a lid shut."""

from actors.game import BlockPos, Face
from actors.sim.server.blocks.compass import SIDES, face_named, turned
from actors.sim.server.blocks.traits import OPAQUE
from actors.sim.server.blocks.world import World


def is_chest(name: str) -> bool:
    return name.endswith("chest") and name != "ender_chest"


def is_blocked(world: World, cell: BlockPos) -> bool:
    return bool(world.traits[world.get(cell.beside(Face.UP))] & OPAQUE)


def halves(world: World, cell: BlockPos) -> list[BlockPos]:
    """In the order of the window's rows."""
    state = world.get(cell)
    other = _partner(world, cell, state)
    if other is None:
        return [cell]
    return [cell, other] if world.blocks.properties(state)["type"] == "right" else [other, cell]


def join(world: World, cell: BlockPos, clicked: Face, sneaking: bool) -> None:
    """A chest was placed. Sneaking, it joins only the chest whose side was clicked."""
    if _facing_if_single(world, cell, cell) is None:
        return
    facing = _facing(world, world.get(cell))
    sides = [turned(facing, 1), turned(facing, -1)]
    if sneaking:
        sides = [clicked.opposite] if clicked in SIDES else []
    for side in sides:
        theirs = _facing_if_single(world, cell.beside(side), cell)
        if theirs in (None, side, side.opposite) or not (sneaking or theirs is facing):
            continue
        assert theirs is not None
        ours, other = ("left", "right") if side is turned(theirs, 1) else ("right", "left")
        world.alter(cell, facing=theirs.name.lower(), type=ours)
        world.alter(cell.beside(side), type=other)
        return


def part(world: World, cell: BlockPos, state: int) -> None:
    """The chest that had this state is gone, so its other half stands alone."""
    if (other := _partner(world, cell, state)) is not None:
        world.alter(other, type="single")


def _partner(world: World, cell: BlockPos, state: int) -> BlockPos | None:
    kind = world.blocks.properties(state)["type"]
    if kind == "single":
        return None
    other = cell.beside(turned(_facing(world, state), 1 if kind == "left" else -1))
    theirs = world.get(other)
    if not is_chest(world.name(other)) or _facing(world, theirs) is not _facing(world, state):
        return None
    return other if world.blocks.properties(theirs)["type"] not in ("single", kind) else None


def _facing_if_single(world: World, cell: BlockPos, like: BlockPos) -> Face | None:
    state = world.get(cell)
    if world.name(cell) != world.name(like) or world.blocks.properties(state)["type"] != "single":
        return None
    return _facing(world, state)


def _facing(world: World, state: int) -> Face:
    return face_named(world.blocks.properties(state)["facing"])
