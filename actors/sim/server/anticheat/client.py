"""What is known of one client from its packets, and the means by which a check flags it."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import trio

from actors.game import Feature, Vec3
from actors.protocol import messages as m
from actors.sim.server.anticheat.drawn import Drawn
from actors.sim.server.anticheat.penalties import PENALTIES
from actors.sim.server.anticheat.pings import Pings
from actors.sim.server.anticheat.terrain import KnownBlocks
from actors.sim.server.player.player import Player
from actors.sim.server.records import Rule

LEAST_MOVE = 2e-4
"""A client keeps a smaller change of position to itself."""
STEADY_TICKS = 3

F = TypeVar("F", bound=Callable[[Any, Any], None])
Rotation = tuple[float, float]
DIGS = (m.Action.START_DIG, m.Action.FINISH_DIG, m.Action.ABORT_DIG)
DROPS = (m.Action.DROP_ONE, m.Action.DROP_STACK)
INTERACTS = (m.Interact, m.InteractAt)
UNORDERED = (m.KeepAlive, m.ChunkBatchReceived)
"""The game sends these from its network thread, at any moment."""


class Tick(NamedTuple):
    """A client's tick has ended: with this move, or with a tick end that no move came before."""

    move: m.Move | None


class Turn(NamedTuple):
    old: Rotation
    new: Rotation


class Step(NamedTuple):
    start: Vec3
    end: Vec3
    on_ground: bool


class Aimed(NamedTuple):
    """The rotation with which this dig or placement was made is now known."""

    click: m.PlayerAction | m.UseItemOn


class Teleported(NamedTuple):
    """The client has accepted a teleport."""


class Sent(NamedTuple):
    """As a kind to listen to: the server is about to send such a message."""

    kind: type[m.Message]


def kind_of(event: object) -> object:
    return event.action if isinstance(event, m.PlayerAction) else type(event)


def name_of(kind: object) -> str:
    return kind.name if isinstance(kind, m.Action) else getattr(kind, "__name__", str(kind))


def on(*kinds: object) -> Callable[[F], F]:
    """Marks a method of a `Checks` as a listener. `m.Message` stands for all that come in."""

    def mark(method: F) -> F:
        vars(method)["kinds"] = kinds
        return method

    return mark


class ClientState:
    def __init__(self, player: Player, set_back: Callable[[], None]) -> None:
        self.player = player
        self.has = player.server.game.version.has
        self.skips_ticks = not self.has(Feature.TICK_END)
        """Whether a tick in which it stands still can pass with no packet."""
        self.set_back = set_back
        self.pings = Pings(player.send)
        self.blocks = KnownBlocks(player, self.pings)
        self.position = player.position
        self.rotation: Rotation = (player.yaw, player.pitch)
        self.last_rotation = self.rotation
        self.on_ground = self.sprinting = self.sneaking = self.using = False
        self.may_be_gliding = False
        self.keys = m.Keys()
        self.food = player.food
        self.effects: set[str] = set()
        self.drawn: dict[int, Drawn] = {}
        self.riding: int | None = None
        """The id of its vehicle."""
        self.ticks = 0
        self.steady_ticks = 0
        """How many ticks running are sure to have each sent a position."""
        self.blocked = True
        """Until a teleport is accepted, it may not move, place or attack."""
        # Of the message in hand:
        self.cancelled = self.is_reply = self.is_duplicate = False
        self._flags: Counter[str] = Counter()
        self._deferred: list[tuple[str, str]] = []

    @property
    def now(self) -> float:
        """When the message in hand arrived. A plugin reads it then, however slow the server is."""
        connection = self.player.connection
        return trio.current_time() - max(connection.link.delay - connection.server.faults.lag, 0.0)

    @property
    def ticks_reliably(self) -> bool:
        return not self.skips_ticks or self.steady_ticks > STEADY_TICKS

    def flag(self, check: str, detail: str, *, cancel: bool = True) -> None:
        penalty = PENALTIES[check]
        self._flags[check] += 1
        self.player.violate(Rule.ANTICHEAT, f"{check}: {detail}")
        if cancel and self._flags[check] >= penalty.cancel:
            self.cancelled = True
        if self._flags[check] >= penalty.set_back:
            self.set_back()

    def flag_within_tick(self, check: str, detail: str, *, cancel: bool = True) -> None:
        """For a fault that an unseen tick would explain, which only the next move can rule out."""
        if self.skips_ticks:
            self._deferred = [*self._deferred[-9:], (check, detail)]
        else:
            self.flag(check, detail, cancel=cancel)

    def flag_deferred(self) -> None:
        deferred, self._deferred = self._deferred, []
        for check, detail in deferred if self.ticks_reliably else ():
            self.flag(check, detail, cancel=False)


class Checks:
    """The checks of one subject, for one player."""

    def __init__(self, client: ClientState) -> None:
        self.client = client
        self.flag = client.flag
