"""What a call has singled out."""

import attrs

from actors.game import BlockPos
from actors.world import Entity


@attrs.frozen
class Intent:
    """It travels with each request to the hands. Nothing in it lifts a limit of the user's."""

    named: frozenset[BlockPos | Entity] = frozenset()
    """These may be acted on even if they are somebody's."""
    force: bool = False
    """The call means to set off what explodes or kills."""
    singled: str | None = None
    """The identity of the stack to use up, even if it is precious."""


UNASKED = Intent()
"""Of whatever the bot chooses by itself."""
