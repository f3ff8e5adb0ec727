"""What a piece of work has done so far."""

from collections import Counter

import attrs

from actors.game import BlockPos


@attrs.frozen
class Change:
    position: BlockPos
    block: str
    """The name of what was dug, placed or opened."""
    before: int
    after: int
    """Block states, as `GameData.blocks` numbers them. Until it is done, `after` is a guess."""


@attrs.define
class Progress:
    """Owned by the caller, so a cancelled call can still say how far it got.

    What it lists as dug, placed, gained, tossed or hit, the server has confirmed.
    """

    dug: list[Change] = attrs.Factory(list)
    placed: list[Change] = attrs.Factory(list)
    placing: Change | None = None
    """The last block sent for placing, whether or not it was confirmed."""
    opened: list[Change] = attrs.Factory(list)
    """Doors and gates."""
    gained: Counter[str] = attrs.Factory(Counter)
    dropped: Counter[str] = attrs.Factory(Counter)
    """By the blocks that it dug."""
    picked_up: Counter[str] = attrs.Factory(Counter)
    collected: int = 0
    """How much of a `collect` is done."""
    tossed: int = 0
    target: str | None = None
    swings: int = 0
    """Blows struck, which the server may or may not have counted."""
    hits: int = 0
    target_health: float | None = None
    said: list[str] = attrs.Factory(list)
    replans: int = 0
    swam: bool = False
    notes: list[str] = attrs.Factory(list)

    @property
    def left(self) -> Counter[str]:
        """What its digging dropped and we did not get: it lies there, or has been lost."""
        return self.dropped - (self.picked_up | self.gained)  # Not every server tells of pickups.

    def merge(self, other: "Progress", since: "Progress | None" = None) -> None:
        """Add what `other` changed and said, but for what it already held `since`."""
        since = since or Progress()
        self.dug += other.dug[len(since.dug) :]
        self.placed += other.placed[len(since.placed) :]
        self.opened += other.opened[len(since.opened) :]
        self.said += other.said[len(since.said) :]
        self.notes += other.notes[len(since.notes) :]
        self.gained += Counter(other.gained) - since.gained
        self.dropped += other.dropped - since.dropped
        self.picked_up += other.picked_up - since.picked_up
