"""What the server writes down for whoever judges a client by it."""

import enum
import hashlib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from actors.game import BlockPos
from actors.protocol.messages import ChunkData, Message


class Rule(enum.StrEnum):
    """Something that a legal client never does. docs/internals/simulator.md has the answers."""

    PROTOCOL = enum.auto()
    KEEP_ALIVE = enum.auto()
    NOT_LOADED = enum.auto()
    TICK_ORDER = enum.auto()
    SEQUENCE = enum.auto()
    TELEPORT = enum.auto()
    INVALID_MOVE = enum.auto()
    MOVED_TOO_QUICKLY = enum.auto()
    MOVED_WRONGLY = enum.auto()
    GRAZED = enum.auto()
    SPEED = enum.auto()
    FLYING = enum.auto()
    REACH = enum.auto()
    DIG_TIME = enum.auto()
    DIG = enum.auto()
    PLACE = enum.auto()
    CLICK = enum.auto()
    CHAT = enum.auto()
    SPAM = enum.auto()
    ATTACK = enum.auto()
    ANTICHEAT = enum.auto()
    """The detail begins with the check's name: see docs/internals/anticheat.md."""
    PUNCH = enum.auto()


class Violation(NamedTuple):
    tick: int
    player: str
    rule: Rule
    detail: str


class BlockChange(NamedTuple):
    tick: int
    player: str
    pos: BlockPos
    old: int
    new: int


class Injury(NamedTuple):
    tick: int
    victim: str
    """A player's name or a kind of mob, as is `attacker`."""
    amount: float
    """What armour left of it."""
    type: str
    attacker: str | None


class ChatLine(NamedTuple):
    tick: int
    player: str
    text: str
    """A command keeps its slash."""


class Traced(NamedTuple):
    tick: int
    direction: Literal["in", "out"]
    message: Message


def trace_digest(trace: Iterable[Traced]) -> str:
    """Equal for two runs only if the same messages passed on the same ticks."""
    digest = hashlib.sha256()
    for entry in trace:
        digest.update(repr(entry).encode(errors="backslashreplace"))
        if isinstance(entry.message, ChunkData):
            digest.update(entry.message.sections)
    return digest.hexdigest()
