"""What the server says about the world, the entities in it and us."""

import enum
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

import attrs

from actors.game import ZERO, BlockPos, EntityType, Stack, Vec3
from actors.protocol.messages.base import Message
from actors.protocol.messages.displays import SignText
from actors.protocol.messages.session import Registry


class GameMode(enum.IntEnum):
    SURVIVAL = 0
    CREATIVE = 1
    ADVENTURE = 2
    SPECTATOR = 3


@attrs.frozen
class Respawn(Message):
    dimension: str
    dimension_type: str
    """A name in the dimension_type registry; `Wire` turns ids to names and back."""
    game_mode: GameMode
    keep_attributes: bool = False
    hashed_seed: int = 0
    """Signed. Some plugins zero or randomise it."""


@attrs.frozen
class JoinGame(Message):
    entity_id: int
    place: Respawn
    view_distance: int
    enforces_secure_chat: bool = False
    registries: Mapping[str, Registry] = attrs.Factory(dict)
    """Only in versions without a configuration state."""
    hardcore: bool = False
    dimensions: tuple[str, ...] = attrs.field(default=(), eq=False)
    """All that the server has."""


@attrs.frozen
class ChunkData(Message):
    """`protocol.chunks` reads and writes `sections`. Light is not read, and sent as none."""

    x: int
    z: int
    sections: bytes = attrs.field(repr=False)
    signs: tuple[SignText, ...] = ()


@attrs.frozen
class UnloadChunk(Message):
    x: int
    z: int


@attrs.frozen
class ViewCentre(Message):
    x: int
    z: int


@attrs.frozen
class ChunkBatchStart(Message):
    pass


@attrs.frozen
class ChunkBatchFinished(Message):
    size: int


@attrs.frozen
class BlockChanges(Message):
    """Positions and states. Sending it makes one packet for each section touched."""

    changes: tuple[tuple[BlockPos, int], ...]
    modded: Mapping[BlockPos, int] = attrs.field(factory=dict, eq=False, repr=False)
    """What the server sent for those that are `unknown_state`."""


@attrs.frozen
class BlockAck(Message):
    sequence: int


@attrs.frozen
class SpawnPosition(Message):
    position: BlockPos


@attrs.frozen
class Time(Message):
    age: int
    time_of_day: int | None
    """None if the packet does not mention the overworld's clock."""
    advancing: bool = True


@attrs.frozen
class Difficulty(Message):
    level: int
    """From 0, peaceful, to 3, hard."""
    locked: bool = False


@attrs.frozen
class TickRate(Message):
    """Ticks a second. Sent only with `Feature.TICK_RATE`, as is `TickStep`."""

    rate: float
    frozen: bool = False


@attrs.frozen
class TickStep(Message):
    """A frozen world runs for this many ticks more."""

    ticks: int


@attrs.frozen
class WorldBorder(Message):
    """A square about (x, z), whose side goes evenly from `size` to `target` in `seconds`."""

    x: float
    z: float
    size: float
    target: float
    seconds: float = 0.0
    """Versions that count it in ticks are read at 20 a second."""


@attrs.frozen
class BorderCentre(Message):
    x: float
    z: float


@attrs.frozen
class BorderSize(Message):
    size: float


@attrs.frozen
class BorderLerp(Message):
    """As in `WorldBorder`."""

    size: float
    target: float
    seconds: float


class GameEventKind(enum.IntEnum):
    """The others are skipped."""

    NO_RESPAWN_BLOCK = 0
    START_RAIN = 1
    STOP_RAIN = 2
    GAME_MODE = 3
    WIN_GAME = 4
    RAIN_LEVEL = 7
    THUNDER_LEVEL = 8
    WAIT_FOR_CHUNKS = 13


@attrs.frozen
class GameEvent(Message):
    kind: GameEventKind
    value: float = 0.0


class Relative(enum.IntFlag):
    """Which parts of a teleport add to the present value."""

    NONE = 0
    X = 1
    Y = 2
    Z = 4
    YAW = 8
    PITCH = 16
    VELOCITY_X = 32
    VELOCITY_Y = 64
    VELOCITY_Z = 128
    ROTATE_VELOCITY = 256


@attrs.frozen
class Teleport(Message):
    """Where a version sends no velocity, a relative axis reads as keeping its velocity."""

    id: int
    position: Vec3
    yaw: float = 0.0
    pitch: float = 0.0
    velocity: Vec3 = ZERO
    relative: Relative = Relative.NONE


@attrs.frozen
class Rotate(Message):
    yaw: float
    pitch: float
    relative: Relative = Relative.NONE


@attrs.frozen
class Health(Message):
    health: float
    food: int
    saturation: float


@attrs.frozen
class Experience(Message):
    level: int
    progress: float = 0.0
    total: int = 0


@attrs.frozen
class Cooldown(Message):
    item: str
    """Or a group of items."""
    ticks: int


@attrs.frozen
class Abilities(Message):
    invulnerable: bool = False
    flying: bool = False
    may_fly: bool = False
    instant_break: bool = False
    flying_speed: float = 0.05
    walking_speed: float = 0.1


@attrs.frozen
class Statistics(Message):
    """The answer to `RequestStatistics`. It has the figures that changed since the last."""

    mined: tuple[int, ...] = ()
    """The numbers of the kinds of block that we have mined."""


@attrs.frozen
class Death(Message):
    entity_id: int
    message: str


@attrs.frozen
class Damage(Message):
    entity_id: int
    type: str
    """A name in the damage_type registry."""
    attacker_id: int | None = None


@attrs.frozen
class Explosion(Message):
    centre: Vec3
    knockback: Vec3 = ZERO
    destroyed: tuple[BlockPos, ...] = ()
    """Only in versions that leave the removal to the client."""


@attrs.frozen
class SpawnEntity(Message):
    """Players too, in every version. Velocities are blocks a tick, angles degrees."""

    id: int
    uuid: UUID
    type: EntityType
    position: Vec3
    yaw: float = 0.0
    pitch: float = 0.0
    velocity: Vec3 = ZERO
    data: int = 0
    """Each type has its own meaning. A bobber's is the id of its owner."""


@attrs.frozen
class MoveEntity(Message):
    """A step of under 8 blocks in units of 1/4096, a turn, or both."""

    id: int
    delta: Vec3 = ZERO
    yaw: float | None = None
    pitch: float | None = None
    on_ground: bool = True


@attrs.frozen
class PlaceEntity(Message):
    id: int
    position: Vec3
    yaw: float = 0.0
    pitch: float = 0.0
    on_ground: bool = True
    relative: Relative = Relative.NONE


Motion = MoveEntity | PlaceEntity


@attrs.frozen
class Motions(Message):
    """Packets that came in a row. In a crowd nearly all are these, so they travel together."""

    each: Sequence[Motion]


@attrs.frozen
class EntityVelocity(Message):
    id: int
    velocity: Vec3


@attrs.frozen
class EntityData(Message):
    id: int
    entries: Mapping[int, tuple[str, Any]]
    """Index (see `EntityType.metadata`) to (kind, value).

    Kinds are minecraft-data's: "byte", "int", "float", "pose", "item_stack" (a `Stack` or None)...
    """
    partial: bool = False
    """An entry could not be read, and hides those after it."""


@attrs.frozen
class EntityStatus(Message):
    id: int
    status: int


@attrs.frozen
class RemoveEntities(Message):
    ids: tuple[int, ...] = attrs.field(converter=tuple[int, ...])


@attrs.frozen
class Leash(Message):
    id: int
    holder_id: int
    """Zero or less takes the lead off."""


@attrs.frozen
class Equipment(Message):
    id: int
    stacks: Mapping[int, Stack | None]
    """By slot, for those that have changed."""


@attrs.frozen
class Passengers(Message):
    vehicle_id: int
    ids: tuple[int, ...] = attrs.field(converter=tuple[int, ...])


@attrs.frozen
class ItemCollected(Message):
    item_id: int
    collector_id: int
    count: int


@attrs.frozen
class Modifier:
    id: str
    """A name, or a UUID in older versions; sprinting's is "sprinting" in all."""
    amount: float
    operation: int
    """0 adds, 1 adds a multiple of the base, 2 multiplies the total."""


@attrs.frozen
class Attribute:
    base: float
    modifiers: tuple[Modifier, ...] = ()


@attrs.frozen
class Attributes(Message):
    id: int
    attributes: Mapping[str, Attribute]
    """By name without a prefix: "movement_speed"."""


@attrs.frozen
class EffectAdded(Message):
    id: int
    effect: str
    amplifier: int
    ticks: int


@attrs.frozen
class EffectRemoved(Message):
    id: int
    effect: str


@attrs.frozen
class PlayerEntry:
    """None means not mentioned."""

    uuid: UUID
    name: str | None = None
    game_mode: GameMode | None = None
    listed: bool | None = None
    textures: str | None = None
    """The profile's property of that name: base64 of JSON that says where the skin is."""
    display_name: str | None = None
    """In the tab list. Empty for none."""


@attrs.frozen
class PlayerInfo(Message):
    entries: tuple[PlayerEntry, ...]


@attrs.frozen
class PlayersLeft(Message):
    uuids: tuple[UUID, ...] = attrs.field(converter=tuple[UUID, ...])
