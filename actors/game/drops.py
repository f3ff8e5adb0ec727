"""What digging a block or killing a mob yields, without fortune or looting."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from actors.game.recipes import grouped


@attrs.frozen
class Yield:
    source: str
    """A block or an entity type."""
    item: str
    average: float
    """For each dig or kill."""
    sure: bool
    """There is always at least one."""
    needs: str | None
    """None for a dig with a tool that harvests the block, or a player's kill. Otherwise "shears" or
    "silk_touch", or for a mob a short condition such as "fire". Such a yield is listed only where
    it differs from the ordinary one."""
    state: Mapping[str, str] = attrs.field(hash=False)
    """What must hold of the source: a crop's age, a sheep's `color`, a slime's `size`.
    Empty when nothing matters."""


class Drops:
    """Every yield of one version. Read-only."""

    def __init__(self, table: dict[str, Any], modded: Iterable[Yield] = ()) -> None:
        blocks, mobs = ([Yield(*row) for row in table[kind]] for kind in ("blocks", "mobs"))
        blocks += modded
        self._from_blocks = grouped(blocks, lambda found: [found.item])
        self._from_mobs = grouped(mobs, lambda found: [found.item])
        self._of_block = grouped(blocks, lambda found: [found.source])
        self._of_mob = grouped(mobs, lambda found: [found.source])

    def from_blocks(self, item: str) -> tuple[Yield, ...]:
        return self._from_blocks.get(item, ())

    def from_mobs(self, item: str) -> tuple[Yield, ...]:
        return self._from_mobs.get(item, ())

    def of_block(self, name: str) -> tuple[Yield, ...]:
        return self._of_block.get(name, ())

    def of_mob(self, name: str) -> tuple[Yield, ...]:
        return self._of_mob.get(name, ())
