"""What a piece of work has done so far."""

from collections import Counter

import attrs

from actors.game import BlockPos


@attrs.frozen
class Change:
    position: BlockPos
    block: str


@attrs.define
class Progress:
    """Owned by the caller, so a cancelled call can still say how far it got.

    Everything in it has been confirmed by the server.
    """

    dug: list[Change] = attrs.Factory(list)
    placed: list[Change] = attrs.Factory(list)
    opened: list[Change] = attrs.Factory(list)
    """Doors and gates."""
    gained: Counter[str] = attrs.Factory(Counter)
    collected: int = 0
    """How much of a `collect` is done."""
    tossed: int = 0
    said: list[str] = attrs.Factory(list)
    replans: int = 0
    swam: bool = False
    notes: list[str] = attrs.Factory(list)
