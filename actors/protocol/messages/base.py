"""What every message is, and those that are not on the wire."""

import attrs

from actors.game.numbering import Numbering


class Message:
    """One thing that a side says, the same in every version."""

    __slots__ = ()


@attrs.frozen
class Undecoded(Message):
    """Not on the wire: stands for a packet that could not be read."""

    packet: str
    why: str
    carried_inventory: bool = False
    salvaged: Message | None = None
    """What is still sure of it, to be applied in its place."""


@attrs.frozen
class Renumbered(Message):
    """Not on the wire: the messages after it use these numbers of a modded server's."""

    numbering: Numbering
