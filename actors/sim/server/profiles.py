"""The programs that the simulator can play, and where they differ.

Paper's rules are from its patches to the game, which show vanilla's lines beside them.
"""

import enum
from collections.abc import Mapping
from types import MappingProxyType


class Profile(enum.StrEnum):
    VANILLA = enum.auto()
    PAPER = enum.auto()
    ANTICHEAT = enum.auto()
    """Paper with an anti-cheat plugin."""

    def has(self, behaviour: "Behaviour") -> bool:
        return behaviour in _BEHAVIOURS[self]


class Behaviour(enum.Enum):
    """Each is something that vanilla does not do."""

    ANTICHEAT = "an anti-cheat watches every packet"


_PAPER = frozenset(Behaviour) - {Behaviour.ANTICHEAT}
_BEHAVIOURS: Mapping[Profile, frozenset[Behaviour]] = MappingProxyType(
    {
        Profile.VANILLA: frozenset(),
        Profile.PAPER: _PAPER,
        Profile.ANTICHEAT: _PAPER | {Behaviour.ANTICHEAT},
    }
)
