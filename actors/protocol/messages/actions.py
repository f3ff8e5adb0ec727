"""What a player does."""

import enum

import attrs

from actors.game import ZERO, BlockPos, Face, Vec3
from actors.protocol.messages.base import Message


@attrs.frozen
class ConfirmTeleport(Message):
    """Where we now are; versions that send only the id read the rest as None."""

    id: int
    position: Vec3 | None = None
    rotation: tuple[float, float] | None = None


@attrs.frozen
class Move(Message):
    position: Vec3 | None
    rotation: tuple[float, float] | None
    """Yaw and pitch."""
    on_ground: bool
    against_wall: bool = False


@attrs.frozen
class Keys(Message):
    """Sent only from 1.21.2."""

    forward: bool = False
    backward: bool = False
    left: bool = False
    right: bool = False
    jump: bool = False
    sneak: bool = False
    sprint: bool = False


@attrs.frozen
class Sprint(Message):
    entity_id: int
    on: bool


@attrs.frozen
class Sneak(Message):
    """Not sent with `Feature.SNEAK_IN_INPUT`."""

    entity_id: int
    on: bool


@attrs.frozen
class StartGliding(Message):
    entity_id: int


@attrs.frozen
class LeaveBed(Message):
    entity_id: int


@attrs.frozen
class WokeUp(Message):
    """From the server: a player has left a bed. Its pose says so too."""

    entity_id: int


@attrs.frozen
class SetFlying(Message):
    on: bool


@attrs.frozen
class TickEnd(Message):
    pass


@attrs.frozen
class PlayerLoaded(Message):
    pass


@attrs.frozen
class RequestRespawn(Message):
    pass


@attrs.frozen
class RequestStatistics(Message):
    """Answered with `Statistics`, in order with the server's handling of all sent before it."""


@attrs.frozen
class ChunkBatchReceived(Message):
    chunks_per_tick: float


class Action(enum.Enum):
    START_DIG = enum.auto()
    ABORT_DIG = enum.auto()
    FINISH_DIG = enum.auto()
    DROP_STACK = enum.auto()
    DROP_ONE = enum.auto()
    RELEASE_ITEM = enum.auto()
    SWAP_HANDS = enum.auto()
    STAB = enum.auto()
    """A left click with a spear. Not sent before `Feature.SPEARS`."""


@attrs.frozen
class PlayerAction(Message):
    action: Action
    position: BlockPos = BlockPos(0, 0, 0)  # noqa: RUF009 (immutable)
    face: Face = Face.DOWN
    sequence: int = 0


@attrs.frozen
class UseItemOn(Message):
    position: BlockPos
    face: Face
    cursor: Vec3 = ZERO
    """The point hit, in the cell's own coordinates."""
    sequence: int = 0
    off_hand: bool = False


@attrs.frozen
class UseItem(Message):
    sequence: int
    yaw: float = 0.0
    pitch: float = 0.0
    off_hand: bool = False


@attrs.frozen
class Swing(Message):
    """With `Feature.PUNCH` it means a left click, and the off hand's is not sent."""

    off_hand: bool = False


@attrs.frozen
class Interact(Message):
    """Right-click an entity with the main hand."""

    entity_id: int
    point: Vec3 = ZERO
    """The point hit, from the entity's feet. Sent only with `Feature.INTERACT_AT_POINT`."""
    sneaking: bool = False


@attrs.frozen
class InteractAt(Message):
    """Goes just before `Interact`. Not sent with `Feature.INTERACT_AT_POINT`."""

    entity_id: int
    point: Vec3
    sneaking: bool = False


@attrs.frozen
class Attack(Message):
    entity_id: int
    sneaking: bool = False
