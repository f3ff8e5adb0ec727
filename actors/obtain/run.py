"""What one `obtain` knows beyond the world, kept as JSON so that it outlives the process."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any

import attrs

from actors.game import BlockPos
from actors.recall.places import Place
from actors.world import World

ORIGIN = "origin"
SHUNNED = "shunned"
"""The cells that we have given up on."""
SPARED = "spared"
"""By item, words about a block that would have done if it were wild."""
REFUSED = "refused"
"""How often the server has refused us since we last gained what we dug for."""
_MOST_KEPT = 96


@attrs.frozen
class ObtainRun:
    memo: dict[str, Any]
    report: Callable[[str, int, int], None]
    """What we are doing, how many steps are done, and of how many."""
    blocks_seen: Callable[[Collection[str]], Awaitable[Sequence[BlockPos]]]
    """Where we remember blocks of these kinds, nearest first."""
    chests: Callable[[], Awaitable[Mapping[BlockPos, Mapping[str, int]]]]
    """Our own, nearest first, and what we last saw in each."""
    last_death: Callable[[], Awaitable[Place | None]]
    """In this dimension. A reflex may have had the body then, so the errand did not see it."""

    def begin(self, step: str, steps_left: int) -> None:
        total = max(self.memo.get("steps", 0), steps_left)
        self.memo.update({"step": step, "steps": total, "done": total - steps_left})
        self.tell()

    def tell(self, detail: str = "") -> None:
        """How far the present step has got."""
        self.report(self.memo["step"] + detail, self.memo["done"], self.memo["steps"])

    def allows(self, world: World, cell: BlockPos) -> bool:
        """Whether it is near enough to where we set out for the user's limit, and in the border."""
        origin = BlockPos(*self.memo[ORIGIN])
        near = origin.centre.distance(cell.centre) <= world.limits.max_action_distance
        return near and cell in world.border.inside

    def cells(self, key: str) -> list[BlockPos]:
        return [BlockPos(*cell) for cell in self.memo.get(key, ())]

    def add(self, key: str, *cells: BlockPos) -> None:
        self.memo[key] = [*self.memo.get(key, ()), *map(list, cells)][-_MOST_KEPT:]

    def remove(self, key: str, cell: BlockPos) -> None:
        self.memo[key] = [list(other) for other in self.cells(key) if other != cell]
