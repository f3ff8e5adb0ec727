"""A Nether portal's opening, as Paper's patch to PortalShape and Pumpkin's nether.rs find it."""

from collections.abc import Callable, Iterator

import attrs

from actors.game import BlockPos, Face
from actors.sim.server.blocks.world import World

PORTAL, FRAME = "nether_portal", "obsidian"
NARROWEST, LOWEST, LARGEST = 2, 3, 21
ALONG = {"x": Face.EAST, "z": Face.SOUTH}


@attrs.frozen
class Opening:
    corner: BlockPos
    """The lowest."""
    axis: str
    width: int = NARROWEST
    height: int = LOWEST

    def at(self, along: int, up: int, across: int = 0) -> BlockPos:
        x, z = (along, across) if self.axis == "x" else (across, along)
        return self.corner.offset(x, up, z)

    def cells(self) -> Iterator[BlockPos]:
        return (self.at(along, up) for up in range(self.height) for along in range(self.width))

    def frame(self) -> Iterator[BlockPos]:
        """It needs no corners."""
        yield from (self.at(along, up) for along in range(self.width) for up in (-1, self.height))
        yield from (self.at(along, up) for up in range(self.height) for along in (-1, self.width))


def framed_at(world: World, cell: BlockPos, axis: str) -> Opening | None:
    """The opening round `cell`, if its size is legal and obsidian shuts it in."""

    def is_empty(at: BlockPos) -> bool:
        return world.block(at).air or world.name(at) in ("fire", "soul_fire", PORTAL)

    opening = _spanning(cell, axis, is_empty)
    fits = NARROWEST <= opening.width <= LARGEST and LOWEST <= opening.height <= LARGEST
    is_shut = fits and all(world.name(at) == FRAME for at in opening.frame())
    return opening if is_shut and all(map(is_empty, opening.cells())) else None


def lit_at(world: World, cell: BlockPos) -> Opening:
    """The portal blocks round `cell`, framed or not."""
    state = world.get(cell)
    return _spanning(cell, world.properties(cell)["axis"], lambda at: world.get(at) == state)


def is_broken(world: World, cell: BlockPos, changed_side: Face) -> bool:
    """Of a portal block. What changes before or behind it does not matter."""
    axis, state = world.properties(cell)["axis"], world.get(cell)
    if changed_side not in (Face.UP, Face.DOWN, ALONG[axis], ALONG[axis].opposite):
        return False
    if world.get(cell.beside(changed_side)) == state:
        return False
    opening = framed_at(world, cell, axis)
    return opening is None or any(world.get(at) != state for at in opening.cells())


def _spanning(cell: BlockPos, axis: str, belongs: Callable[[BlockPos], bool]) -> Opening:
    def run(start: BlockPos, face: Face) -> tuple[BlockPos, int]:
        length = 1
        while length <= LARGEST and belongs(beyond := start.beside(face)):
            start, length = beyond, length + 1
        return start, length

    corner, _ = run(run(cell, Face.DOWN)[0], ALONG[axis].opposite)
    return Opening(corner, axis, run(corner, ALONG[axis])[1], run(corner, Face.UP)[1])
