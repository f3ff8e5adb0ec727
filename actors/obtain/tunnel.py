"""The shape of a tunnel, and how much of it is dug."""

import attrs

from actors.game import BlockPos, Face
from actors.hands.orienting import clockwise

BRANCH_EVERY = 3
"""Two blocks stand between branches, so that each shows a face."""
SIDES = 2


@attrs.frozen
class Layout:
    """Stairs and then a level run, in one direction. Either may be left out."""

    start: BlockPos
    heading: Face
    depth: int
    """The y of the feet where the stairs end."""
    length: int = 0
    """Of the level run."""
    branch: int = 0
    """How long the branches to each side of it are."""
    to_surface: bool = False
    """The stairs end early if they come out under the sky."""

    @property
    def end(self) -> BlockPos:
        far = abs(self.depth - self.start.y) + self.length
        return _along(self.start, self.heading, far)._replace(y=self.depth)

    @property
    def branches(self) -> int:
        return SIDES * (self.length // BRANCH_EVERY) if self.branch else 0

    @property
    def last_branch_ends(self) -> list[BlockPos]:
        fork = _along(self.end, self.heading, -(self.length % BRANCH_EVERY))
        reaches = (self.branch, -self.branch) if self.branches else ()
        return [_along(fork, clockwise(self.heading), blocks) for blocks in reaches]

    @property
    def steps(self) -> int:
        return abs(self.depth - self.start.y) + self.length + self.branches * self.branch


@attrs.define
class Tunnel:
    """How far it is. This is saved."""

    layout: Layout
    tip: BlockPos
    """Where the feet are at the end of the main line."""
    level: int = 0
    """Blocks of the level run that are dug."""
    sides: int = 0
    """Branches still to be dug from the tip."""
    aside: int = 0
    """Blocks of the present branch that are dug."""
    crossing: int = 0
    """Level steps in a row, where stairs have met a cave."""
    steps: int = 0
    trail: list[BlockPos] = attrs.Factory(list)
    """The latest steps, whose floor a vein may take."""
    ores: list[BlockPos] = attrs.Factory(list)
    """Beside what we have dug. Only those that we have seen are taken."""
    ores_left: dict[str, int] = attrs.Factory(dict)
    tool: str | None = None
    """What an ore is waiting for."""
    without: list[str] = attrs.Factory(list)
    """The tools that could not be had."""
    torches: int = 0
    cut_short: int = 0
    """Branches."""
    has_ended: bool = False
    obstacle: tuple[str, str, str] | None = None
    """What ended it early: the why, reason and hint."""

    @property
    def side(self) -> Face:
        right = clockwise(self.layout.heading)
        return right if self.sides % 2 else right.opposite

    @property
    def face(self) -> BlockPos:
        """Where we stand for the next step."""
        return _along(self.tip, self.side, self.aside)


def _along(cell: BlockPos, heading: Face, blocks: int) -> BlockPos:
    return cell.offset(*(blocks * each for each in heading.normal))
