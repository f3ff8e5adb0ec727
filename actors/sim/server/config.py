"""How a server is set up, and the faults that can be switched on while it runs."""

import enum
from collections.abc import Callable

import attrs

from actors.game import BlockPos, Vec3, version_named
from actors.protocol.messages import GameMode, Message
from actors.sim.server.terrain import HEIGHT, MIN_Y

NEAREST_VIEW, FARTHEST_VIEW = 2, 32
WORLD_BORDER = 29_999_984


class Difficulty(enum.StrEnum):
    PEACEFUL = enum.auto()
    NORMAL = enum.auto()


class Profile(enum.StrEnum):
    """The programs that the simulator can play."""

    VANILLA = enum.auto()
    PAPER = enum.auto()
    ANTICHEAT = enum.auto()
    """Paper with an anti-cheat plugin."""

    def has(self, behaviour: "Behaviour") -> bool:
        if behaviour is Behaviour.ANTICHEAT:
            return self is Profile.ANTICHEAT
        return self is not Profile.VANILLA


class Behaviour(enum.Enum):
    """Each is something that vanilla does not do, and the class of Paper's that does it.

    They are from Paper's patches to the game, which show vanilla's lines beside its own.
    """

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


def _cell(value: tuple[int, int, int] | None) -> BlockPos | None:
    return None if value is None else BlockPos(*value)


@attrs.frozen(kw_only=True)
class ServerConfig:
    """Raises ValueError for a version, profile, view distance or spawn that cannot be served."""

    version: str = "1.21.11"
    profile: Profile = attrs.field(default=Profile.VANILLA, converter=Profile)
    mode: GameMode = GameMode.SURVIVAL
    difficulty: Difficulty = attrs.field(default=Difficulty.PEACEFUL, converter=Difficulty)
    spawn_mobs: bool | None = None
    """Whether mobs appear by themselves. On peaceful only animals can, and with None they do so
    only on generated terrain."""
    random_tick_speed: int = attrs.field(default=3, validator=attrs.validators.ge(0))
    """As the game rule: how fast crops grow and farmland dries. 0 stops both."""
    op: bool = False
    spawn_protection: int = attrs.field(default=0, validator=attrs.validators.ge(0))
    """Blocks around the spawn where only operators may dig or use; vanilla's default is 16.
    Vanilla applies it only once there is an operator, so we suppose one who is offline."""
    view_distance: int = 10
    spawn: BlockPos | None = attrs.field(default=None, converter=_cell)
    """The cell for the feet; the terrain's choice if None."""
    seed: int = 0
    """Decides drops, mobs, weather and entities' UUIDs. The terrain has a seed of its own."""
    hide_seed: bool = False
    """Send 0 for the hash of `seed`, as some plugins do."""
    compression: int = 256
    """The size from which packets are compressed; negative for never."""
    accepts_transfers: bool = True
    allow_nether: bool = True
    """Without it a Nether portal lights, but takes nobody anywhere."""
    trace: bool = False
    """Start with `Server.trace` switched on."""

    def __attrs_post_init__(self) -> None:
        version_named(self.version)
        if not NEAREST_VIEW <= self.view_distance <= FARTHEST_VIEW:
            raise ValueError(
                f"the view distance must be from {NEAREST_VIEW} to {FARTHEST_VIEW},"
                f" not {self.view_distance}"
            )
        if self.spawn is not None:
            x, y, z = self.spawn
            if max(abs(x), abs(z)) >= WORLD_BORDER or not MIN_Y <= y <= MIN_Y + HEIGHT:
                raise ValueError(f"the spawn {self.spawn} is outside the world")


@attrs.define
class Faults:
    """Each applies to every connection from the moment it is set. None of them is a violation."""

    lag: float = 0.0
    """Seconds each way. Order is kept."""
    refuse_digs: Callable[[BlockPos], bool] | None = None
    refuse_places: Callable[[BlockPos], bool] | None = None
    refuse_clicks: bool = False
    drop: Callable[[Message], bool] | None = None
    """Incoming messages to ignore without a word."""
    stall: bool = False
    """Hold back everything outgoing, and keep the socket open."""
    tps: float | None = attrs.field(
        default=None, validator=attrs.validators.optional(attrs.validators.gt(0))
    )
    """Overloaded: at most so many ticks a second, unannounced. Packets wait for the next one."""
    set_back: Callable[[Vec3], bool] | None = None
    """As a plugin that guards a region: a move to such a position is teleported back."""

    # Servers that say less than vanilla: Pumpkin, and bareiron for `no_attacker_ids`.
    no_statistics: bool = False
    """The request for them is never answered."""
    no_occupied_swaps: bool = False
    """A number key does nothing if both its slots hold something."""
    pickups_only_to_collector: bool = False
    no_attacker_ids: bool = False
    """In damage events."""
    respawn_resends_only_centre: bool = False
    """After a death, the client is taken to have kept every chunk but the one it stands in."""
