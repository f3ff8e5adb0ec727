"""How a build stands, and the blocks that it has yet to take away."""

from collections import Counter
from collections.abc import Awaitable, Callable

import attrs
import trio

from actors.game import BlockPos
from actors.runtime import BodyError, Reason
from actors.world import Terrain

_MOST_LISTED, _MOST_CAUSES = 16, 5
_GROWN_OVER = {"dirt": ("grass_block", "mycelium")}


@attrs.define
class BuildReport:
    """Owned by the caller, and kept up to date with what the server has confirmed."""

    is_surveyed: bool = False
    """Until then the counts mean nothing."""
    requested: int = 0
    """The blueprint's blocks, and the cells that had to be emptied."""
    wrong: set[BlockPos] = attrs.Factory(set)
    """Those of them that are not right yet."""
    to_empty: set[BlockPos] = attrs.Factory(set)
    """Those of them that were to be emptied."""
    skipped: dict[BlockPos, str] = attrs.Factory(dict)
    """Left as they are on purpose, with the cause."""
    failed: dict[BlockPos, str] = attrs.Factory(dict)
    inexact: dict[BlockPos, str] = attrs.Factory(dict)
    """Placed, but for a property that no click decides, such as a crop's age."""
    used: Counter[str] = attrs.Factory(Counter)
    scaffolds_left: list[BlockPos] = attrs.Factory(list)
    """As of the last return or cancel."""
    unlisted: int = 0
    """Of a build in parts, the cells that are not right and are too many to list in `wrong`."""

    @property
    def right(self) -> int:
        """Including what was right to begin with."""
        return self.requested - len(self.wrong) - self.unlisted

    @property
    def cleared(self) -> int:
        return len(self.to_empty) - len(self.to_empty & self.wrong)

    @property
    def placed(self) -> int:
        """The blocks among what is `right`."""
        return self.right - self.cleared

    @property
    def remaining(self) -> int:
        return len(self.wrong) - len(self.skipped) - len(self.failed)

    def particulars(self) -> dict[str, list[str]]:
        """A few lines on each thing that is amiss."""
        lists = {
            "failures": summarise(self.failed),
            "skippedWhy": summarise(self.skipped),
            "inexact": summarise(self.inexact),
            "scaffoldsLeft": [str(cell) for cell in self.scaffolds_left[:_MOST_LISTED]],
        }
        return {key: lines for key, lines in lists.items() if lines}

    def check(self) -> None:
        """Raises `BodyError` if a build that has ended is not its blueprint."""
        lines = [*summarise(self.failed), *summarise(self.skipped)][:4]
        lines += summarise(dict.fromkeys(self.scaffolds_left, "a scaffold is left"))
        lines += [f"{self.remaining} were not tried"] if self.remaining else []
        lines += [f"{self.unlisted} more are not right"] if self.unlisted else []
        if lines:
            raise BodyError(
                f"{self.right} of {self.requested} are right; {'; '.join(lines)}",
                reason=Reason.INCOMPLETE,
                hint='deal with those cells and call again; "replace" breaks crafted blocks',
            )


def summarise(causes: dict[BlockPos, str]) -> list[str]:
    """One line for each of the commonest causes."""
    first = {why: cell for cell, why in reversed(causes.items())}
    return [
        f"{first[why]}{f' and {count - 1} more' if count > 1 else ''}: {why}"
        for why, count in Counter(causes.values()).most_common(_MOST_CAUSES)
    ]


@attrs.define
class Scaffolds:
    """All that a build cannot tell by looking: which blocks are its own, and which were wild."""

    cells: dict[BlockPos, str] = attrs.Factory(dict)
    save: Callable[[], Awaitable[None]] = trio.lowlevel.checkpoint
    """Called before each one is placed."""
    trunks: frozenset[BlockPos] = frozenset()
    """The trees in the way, which no longer look like trees once their leaves are cleared."""
    entrance: BlockPos | None = None
    """Where we began to dig a way in, until we are back there."""

    async def add(self, cell: BlockPos, name: str) -> None:
        self.cells[cell] = name
        await self.save()

    def forget_the_gone(self, terrain: Terrain) -> None:
        for cell, name in list(self.cells.items()):
            if terrain.block(cell).name not in (name, "unloaded", *_GROWN_OVER.get(name, ())):
                del self.cells[cell]
