"""Why something failed, and what that says about trying again."""

import enum
from collections.abc import Mapping
from types import MappingProxyType
from typing import Self


class Recovery(enum.Enum):
    INTERRUPTED = enum.auto()
    """It says nothing against the work."""
    RETRY = enum.auto()
    OTHER_TARGET = enum.auto()
    """Another block, mob or chest may do."""
    GIVE_UP = enum.auto()
    """Trying again cannot change it."""


class Reason(enum.StrEnum):
    """Those that skills and jobs raise. Joining and accounts have plain strings of their own."""

    recovery: Recovery

    def __new__(cls, code: str, recovery: Recovery) -> Self:
        reason = str.__new__(cls, code)
        reason._value_, reason.recovery = code, recovery
        return reason

    BUDGET = "budget", Recovery.INTERRUPTED
    OFFLINE = "offline", Recovery.INTERRUPTED
    PREEMPTED = "preempted", Recovery.INTERRUPTED
    RESPAWNED = "respawned", Recovery.INTERRUPTED
    TIMEOUT = "timeout", Recovery.INTERRUPTED

    BAD_BLUEPRINT = "bad-blueprint", Recovery.RETRY
    BUSY = "busy", Recovery.RETRY
    CANCELLED = "cancelled", Recovery.RETRY
    CANNOT_COMPILE = "cannot-compile", Recovery.RETRY
    COMPILING = "compiling", Recovery.RETRY
    DANGEROUS = "dangerous", Recovery.RETRY
    DIED = "died", Recovery.RETRY
    ELSEWHERE = "elsewhere", Recovery.RETRY
    ENDED = "ended", Recovery.RETRY
    FAILED = "failed", Recovery.RETRY
    INCOMPLETE = "incomplete", Recovery.RETRY
    LOW_HEALTH = "low-health", Recovery.RETRY
    NO_DROP = "no-drop", Recovery.RETRY
    NO_LEVELS = "no-levels", Recovery.RETRY
    NO_RECIPE = "no-recipe", Recovery.RETRY
    RECIPE_DIFFERS = "recipe-differs", Recovery.GIVE_UP
    NO_ROOM = "no-room", Recovery.RETRY
    NO_TABLE = "no-table", Recovery.RETRY
    NO_TASK = "no-task", Recovery.RETRY
    NO_VIEW = "no-view", Recovery.RETRY
    NO_WAY_OUT = "no-way-out", Recovery.RETRY
    NOT_HUNGRY = "not-hungry", Recovery.RETRY
    NOT_SPAWNED = "not-spawned", Recovery.RETRY
    NOT_TAKEN = "not-taken", Recovery.RETRY
    TOO_FAR = "too-far", Recovery.RETRY
    UNCONFIRMED = "unconfirmed", Recovery.RETRY
    UNKNOWN = "unknown", Recovery.RETRY
    UNSAFE = "unsafe", Recovery.RETRY
    UNWRITABLE_FILE = "unwritable-file", Recovery.RETRY
    WOKEN = "woken", Recovery.RETRY

    CHANGED = "changed", Recovery.OTHER_TARGET
    GONE = "gone", Recovery.OTHER_TARGET
    NO_STANCE = "no-stance", Recovery.OTHER_TARGET
    NO_SUPPORT = "no-support", Recovery.OTHER_TARGET
    NO_TARGET = "no-target", Recovery.OTHER_TARGET
    NOT_OPENED = "not-opened", Recovery.OTHER_TARGET
    NOT_OURS = "not-ours", Recovery.OTHER_TARGET
    OBSTRUCTED = "obstructed", Recovery.OTHER_TARGET
    OCCUPIED = "occupied", Recovery.OTHER_TARGET
    OUT_OF_REACH = "out-of-reach", Recovery.OTHER_TARGET
    SERVER_REFUSED = "server-refused", Recovery.OTHER_TARGET
    STUCK = "stuck", Recovery.OTHER_TARGET
    UNLOADED = "unloaded", Recovery.OTHER_TARGET
    UNREACHABLE = "unreachable", Recovery.OTHER_TARGET

    AMBIGUOUS = "ambiguous", Recovery.GIVE_UP
    ASTRAY = "astray", Recovery.GIVE_UP
    BAD_ARGUMENT = "bad-argument", Recovery.GIVE_UP
    BROKEN_FILE = "broken-file", Recovery.GIVE_UP
    CANNOT_LISTEN = "cannot-listen", Recovery.GIVE_UP
    CRASHED = "crashed", Recovery.GIVE_UP
    FULL = "full", Recovery.GIVE_UP
    NOT_ALLOWED = "not-allowed", Recovery.GIVE_UP
    NOT_FOUND = "not-found", Recovery.GIVE_UP
    NOT_NIGHT = "not-night", Recovery.GIVE_UP
    NO_FUEL = "no-fuel", Recovery.GIVE_UP
    NO_ITEM = "no-item", Recovery.GIVE_UP
    NO_SPECTATOR = "no-spectator", Recovery.GIVE_UP
    NO_TOOL = "no-tool", Recovery.GIVE_UP
    OUT_OF_WORLD = "out-of-world", Recovery.GIVE_UP
    PROTECTED = "protected", Recovery.GIVE_UP
    UNKNOWN_NAME = "unknown-name", Recovery.GIVE_UP
    UNOBTAINABLE = "unobtainable", Recovery.GIVE_UP
    WRONG_MODE = "wrong-mode", Recovery.GIVE_UP


RECOVERY: Mapping[str, Recovery] = MappingProxyType({each: each.recovery for each in Reason})
NO_ROUTE = (Reason.UNREACHABLE, Reason.STUCK, Reason.UNLOADED)
"""How a walk fails when the fault lies with where it was to go."""
