"""Why something failed, and what that says about trying again."""

import enum
from collections.abc import Mapping
from types import MappingProxyType


class Reason(enum.StrEnum):
    """Those that skills and jobs raise. Joining and accounts have plain strings of their own."""

    ASTRAY = "astray"
    BAD_ARGUMENT = "bad-argument"
    BAD_BLUEPRINT = "bad-blueprint"
    BROKEN_FILE = "broken-file"
    BUDGET = "budget"
    BUSY = "busy"
    CANCELLED = "cancelled"
    CANNOT_COMPILE = "cannot-compile"
    CHANGED = "changed"
    COMPILING = "compiling"
    CRASHED = "crashed"
    DANGEROUS = "dangerous"
    DIED = "died"
    ELSEWHERE = "elsewhere"
    ENDED = "ended"
    FAILED = "failed"
    FULL = "full"
    GONE = "gone"
    INCOMPLETE = "incomplete"
    LOW_HEALTH = "low-health"
    NO_DROP = "no-drop"
    NO_FUEL = "no-fuel"
    NO_ITEM = "no-item"
    NO_LEVELS = "no-levels"
    NO_RECIPE = "no-recipe"
    NO_ROOM = "no-room"
    NO_STANCE = "no-stance"
    NO_SUPPORT = "no-support"
    NO_TABLE = "no-table"
    NO_TARGET = "no-target"
    NO_TASK = "no-task"
    NO_TOOL = "no-tool"
    NO_VIEW = "no-view"
    NO_WAY_OUT = "no-way-out"
    NOT_ALLOWED = "not-allowed"
    NOT_FOUND = "not-found"
    NOT_HUNGRY = "not-hungry"
    NOT_NIGHT = "not-night"
    NOT_OPENED = "not-opened"
    NOT_OURS = "not-ours"
    NOT_SPAWNED = "not-spawned"
    NOT_TAKEN = "not-taken"
    OBSTRUCTED = "obstructed"
    OCCUPIED = "occupied"
    OFFLINE = "offline"
    OUT_OF_REACH = "out-of-reach"
    OUT_OF_WORLD = "out-of-world"
    PREEMPTED = "preempted"
    PROTECTED = "protected"
    RESPAWNED = "respawned"
    SERVER_REFUSED = "server-refused"
    STUCK = "stuck"
    TIMEOUT = "timeout"
    TOO_FAR = "too-far"
    UNCONFIRMED = "unconfirmed"
    UNKNOWN = "unknown"
    UNKNOWN_NAME = "unknown-name"
    UNLOADED = "unloaded"
    UNOBTAINABLE = "unobtainable"
    UNREACHABLE = "unreachable"
    UNSAFE = "unsafe"
    UNWRITABLE_FILE = "unwritable-file"
    WOKEN = "woken"
    WRONG_MODE = "wrong-mode"


class Recovery(enum.Enum):
    INTERRUPTED = enum.auto()
    """It says nothing against the work."""
    RETRY = enum.auto()
    OTHER_TARGET = enum.auto()
    """Another block, mob or chest may do."""
    GIVE_UP = enum.auto()
    """Trying again cannot change it."""


RECOVERY: Mapping[str, Recovery] = MappingProxyType(
    {
        Reason.BUDGET: Recovery.INTERRUPTED,
        Reason.TIMEOUT: Recovery.INTERRUPTED,
        Reason.PREEMPTED: Recovery.INTERRUPTED,
        Reason.OFFLINE: Recovery.INTERRUPTED,
        Reason.RESPAWNED: Recovery.INTERRUPTED,
        Reason.UNREACHABLE: Recovery.OTHER_TARGET,
        Reason.STUCK: Recovery.OTHER_TARGET,
        Reason.UNLOADED: Recovery.OTHER_TARGET,
        Reason.OUT_OF_REACH: Recovery.OTHER_TARGET,
        Reason.NO_STANCE: Recovery.OTHER_TARGET,
        Reason.NO_TARGET: Recovery.OTHER_TARGET,
        Reason.GONE: Recovery.OTHER_TARGET,
        Reason.CHANGED: Recovery.OTHER_TARGET,
        Reason.NOT_OURS: Recovery.OTHER_TARGET,
        Reason.SERVER_REFUSED: Recovery.OTHER_TARGET,
        Reason.NOT_OPENED: Recovery.OTHER_TARGET,
        Reason.OBSTRUCTED: Recovery.OTHER_TARGET,
        Reason.OCCUPIED: Recovery.OTHER_TARGET,
        Reason.NO_SUPPORT: Recovery.OTHER_TARGET,
        Reason.BAD_ARGUMENT: Recovery.GIVE_UP,
        Reason.UNKNOWN_NAME: Recovery.GIVE_UP,
        Reason.NOT_ALLOWED: Recovery.GIVE_UP,
        Reason.PROTECTED: Recovery.GIVE_UP,
        Reason.WRONG_MODE: Recovery.GIVE_UP,
        Reason.OUT_OF_WORLD: Recovery.GIVE_UP,
        Reason.NO_TOOL: Recovery.GIVE_UP,
        Reason.NO_ITEM: Recovery.GIVE_UP,
        Reason.NO_FUEL: Recovery.GIVE_UP,
        Reason.FULL: Recovery.GIVE_UP,
        Reason.UNOBTAINABLE: Recovery.GIVE_UP,
        Reason.NOT_FOUND: Recovery.GIVE_UP,
        Reason.NOT_NIGHT: Recovery.GIVE_UP,
        Reason.ASTRAY: Recovery.GIVE_UP,
        Reason.BROKEN_FILE: Recovery.GIVE_UP,
        Reason.CRASHED: Recovery.GIVE_UP,
        Reason.FAILED: Recovery.RETRY,
        Reason.UNKNOWN: Recovery.RETRY,
        Reason.UNCONFIRMED: Recovery.RETRY,
        Reason.BUSY: Recovery.RETRY,
        Reason.DIED: Recovery.RETRY,
        Reason.NOT_SPAWNED: Recovery.RETRY,
        Reason.CANCELLED: Recovery.RETRY,
        Reason.ENDED: Recovery.RETRY,
        Reason.ELSEWHERE: Recovery.RETRY,
        Reason.NO_TASK: Recovery.RETRY,
        Reason.BAD_BLUEPRINT: Recovery.RETRY,
        Reason.INCOMPLETE: Recovery.RETRY,
        Reason.NO_WAY_OUT: Recovery.RETRY,
        Reason.NO_ROOM: Recovery.RETRY,
        Reason.NO_RECIPE: Recovery.RETRY,
        Reason.NO_TABLE: Recovery.RETRY,
        Reason.NO_LEVELS: Recovery.RETRY,
        Reason.NO_DROP: Recovery.RETRY,
        Reason.NO_VIEW: Recovery.RETRY,
        Reason.NOT_TAKEN: Recovery.RETRY,
        Reason.NOT_HUNGRY: Recovery.RETRY,
        Reason.LOW_HEALTH: Recovery.RETRY,
        Reason.DANGEROUS: Recovery.RETRY,
        Reason.TOO_FAR: Recovery.RETRY,
        Reason.UNSAFE: Recovery.RETRY,
        Reason.WOKEN: Recovery.RETRY,
        Reason.COMPILING: Recovery.RETRY,
        Reason.CANNOT_COMPILE: Recovery.RETRY,
        Reason.UNWRITABLE_FILE: Recovery.RETRY,
    }
)
