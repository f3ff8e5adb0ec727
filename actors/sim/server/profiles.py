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
    """Each is something that vanilla does not do, and the class of Paper's that does it."""

    HEAD_TURNS_AT_ONCE = "the head follows each turn, not each tick (Entity)"
    EQUIPMENT_AT_ONCE = "a change of item counts after each action, not each tick (Player)"
    SILENT_CANCELS = "a click that a plugin cancels restates nothing (ServerPlayerGameMode)"
    LAG_COMPENSATION = "digs, meals and moves are timed by the wall clock (ServerLevel)"
    RATE_LIMITS = "packets, right clicks and drops are rationed (GlobalConfiguration)"
    KICKS_FOR_NONSENSE = "a bad hotbar slot or a click on oneself is a kick (the packet listener)"
    CLICK_ENDS_USE = "a right click on a block ends eating or blocking (the packet listener)"
    IGNORES_THE_IMMOBILE = "the dead and sleepers cannot use their hands (the packet listener)"
    NAMESPACED_COMMANDS = "each command also answers to minecraft:NAME (Commands)"
    ANTICHEAT = "an anti-cheat watches every packet"


_PAPER = frozenset(Behaviour) - {Behaviour.ANTICHEAT}
_BEHAVIOURS: Mapping[Profile, frozenset[Behaviour]] = MappingProxyType(
    {
        Profile.VANILLA: frozenset(),
        Profile.PAPER: _PAPER,
        Profile.ANTICHEAT: _PAPER | {Behaviour.ANTICHEAT},
    }
)
