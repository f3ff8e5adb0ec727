"""Between one player's connection and the server: it hands each message to the checks."""

from collections.abc import Callable
from typing import Any

from actors.game import BlockPos, Feature, Vec3
from actors.protocol import messages as m
from actors.runtime import TICK
from actors.sim.server.anticheat.aim import Aim
from actors.sim.server.anticheat.breaking import Breaking
from actors.sim.server.anticheat.clicks import Clicks
from actors.sim.server.anticheat.client import (
    DIGS,
    INTERACTS,
    LEAST_MOVE,
    Aimed,
    ClientState,
    Rotation,
    Sent,
    Step,
    Teleported,
    Tick,
    Turn,
    kind_of,
)
from actors.sim.server.anticheat.gliding import Gliding
from actors.sim.server.anticheat.order import Order
from actors.sim.server.anticheat.packets import Packets
from actors.sim.server.anticheat.reach import Reach
from actors.sim.server.anticheat.simulation import Simulation
from actors.sim.server.anticheat.sprinting import Sprinting
from actors.sim.server.anticheat.state import State
from actors.sim.server.anticheat.teleports import Teleports
from actors.sim.server.anticheat.timer import Timer
from actors.sim.server.player.player import Player

SAME_TICK = 0.015
"""A rotation that follows a click within this many seconds is the one it was made with."""
SETTLING_SECONDS = 5.0
COMING_TO_REST = 0.01
_CHECKS = (
    *(Timer, Order, Packets, Aim, Clicks, Breaking, Reach),
    *(Sprinting, Simulation, Gliding, State),
)
_BLOCKABLE = (m.Move, m.UseItemOn, m.Attack, *INTERACTS)


class AntiCheat:
    def __init__(self, player: Player) -> None:
        self._client = ClientState(player, lambda: self._teleports.set_back())
        self._teleports: Teleports = Teleports(self._client)
        self._listeners: dict[object, list[Callable[[Any], None]]] = {}
        for checks in (self._teleports, *(kind(self._client) for kind in _CHECKS)):
            for name, method in vars(type(checks)).items():
                for kind in getattr(method, "kinds", ()):
                    self._listeners.setdefault(kind, []).append(getattr(checks, name))
        self._joined_at = self._clicked_at = self._client.now
        self._stepped_at = (0.0, 0.0)
        self._clicks: list[m.PlayerAction | m.UseItemOn] = []
        self._moved_this_tick = False

    def tick(self) -> None:
        self._client.pings.send()

    def block_changed(self, cell: BlockPos, old: int) -> None:
        self._client.blocks.changed(cell, old)

    def before_sending(self, message: m.Message) -> None:
        self._tell(message, Sent(type(message)))

    def after_sending(self) -> None:
        self._client.pings.close_bracket()

    def receive(self, message: m.Message, handle: Callable[[m.Message], None]) -> None:
        """Check it, and pass it to `handle` unless it is cancelled or meant for us."""
        client = self._client
        client.cancelled = client.is_reply = client.is_duplicate = False
        for_server = self._follow(message)
        self._tell(message, m.Message)
        self._tell(message)
        if client.blocked and isinstance(message, _BLOCKABLE) and not client.is_reply:
            client.cancelled = True
        if isinstance(message, m.UseItemOn) or kind_of(message) in DIGS:
            assert isinstance(message, m.UseItemOn | m.PlayerAction)
            self._click(message, handle)
        elif isinstance(message, m.UseItem) and not client.cancelled:
            self._predicted(message, handle)
        elif for_server and not client.cancelled:
            handle(message)
        if client.player.connection.anticheat is self:
            client.pings.follow_up()

    def _tell(self, event: object, kind: object = None) -> None:
        for listener in self._listeners.get(kind or kind_of(event), ()):
            listener(event)

    def _follow(self, message: m.Message) -> bool:
        """Keep up with the client's clock and pose. False if the message answers one of ours."""
        client = self._client
        match message:
            case m.Pong():
                return not self._pong(message)
            case m.ConfirmTeleport(id=number, position=position, rotation=rotation):
                if position and rotation and self._teleports.answered_by(position, rotation):
                    self._teleported(position, rotation)
                return number >= 0
            case m.Move(position=position, rotation=rotation):
                may_answer = not client.has(Feature.CONFIRM_POSITION)
                if position and rotation and may_answer:
                    if self._teleports.answered_by(position, rotation):
                        self._teleported(position, rotation)
                        return not self._teleports.last_was_setback
                    client.is_duplicate = self._is_duplicate(position, message.on_ground)
                self._move(message)
            case m.TickEnd():
                if not self._moved_this_tick:
                    self._tell(Tick(None))
                self._moved_this_tick = False
            case m.SelectHotbar():
                self._judge_clicks()
        return True

    def _pong(self, pong: m.Pong) -> bool:
        client = self._client
        if (skipped := client.pings.skipped_by(pong)) is None:
            return False
        if skipped and self._client.now - self._joined_at > SETTLING_SECONDS:
            client.flag("TransactionOrder", f"a pong skipped {skipped} pings")
        self._judge_clicks()
        client.pings.take(skipped + 1)
        return True

    def _is_duplicate(self, position: Vec3, on_ground: bool) -> bool:
        """Before its use packet had a rotation, the game sent a move for the purpose."""
        client = self._client
        return (
            not client.has(Feature.USE_ROTATION)
            and on_ground == client.on_ground
            and position.distance(client.position) < LEAST_MOVE
        )

    def _teleported(self, position: Vec3, rotation: Rotation) -> None:
        client = self._client
        self._judge_clicks()
        client.is_reply, client.steady_ticks = True, 0
        self._turn(rotation)
        client.position = position
        self._tell(Teleported())

    def _turn(self, rotation: Rotation) -> None:
        client = self._client
        if self._client.now - self._clicked_at >= SAME_TICK:
            self._judge_clicks()
        client.last_rotation, client.rotation = client.rotation, rotation
        self._judge_clicks()
        self._tell(Turn(client.last_rotation, rotation))

    def _move(self, move: m.Move) -> None:
        client = self._client
        if move.rotation:
            self._turn(move.rotation)
        self._judge_clicks()
        if client.is_duplicate:
            return
        self._moved_this_tick = True
        self._count_steady(move.position)
        self._tell(Tick(move))
        if move.position:
            step = Step(client.position, move.position, move.on_ground)
            if not client.blocked and client.player.alive:
                self._tell(step)
            client.position = move.position
            client.flag_deferred()
        client.on_ground = move.on_ground

    def _count_steady(self, position: Vec3 | None) -> None:
        """Grim asks its prediction whether a tick could have passed unseen. We ask the clocks."""
        client, now = self._client, (self._client.now, self._client.pings.clock)
        gap = max(new - old for new, old in zip(now, self._stepped_at, strict=True))
        moving = position and position.distance(client.position) > COMING_TO_REST
        client.steady_ticks = client.steady_ticks + 1 if moving and gap < 1.5 * TICK else 0
        self._stepped_at = now

    def _judge_clicks(self) -> None:
        while self._clicks:
            self._tell(Aimed(self._clicks.pop(0)))

    def _click(
        self, click: m.UseItemOn | m.PlayerAction, handle: Callable[[m.Message], None]
    ) -> None:
        client, player = self._client, self._client.player
        self._clicked_at = self._client.now
        if client.cancelled:
            player.acknowledge(click.sequence, predicted=False)
            player.resend_block(click.position)
        else:
            self._clicks.append(click)
        if isinstance(click, m.PlayerAction):
            if not client.cancelled:
                handle(click)
        elif client.cancelled or not self._predicted(click, handle):
            client.blocks.unsure[click.position.beside(click.face)] = click.sequence

    def _predicted(self, use: m.Message, handle: Callable[[m.Message], None]) -> int:
        """Handle a right click. Returns how many blocks it changed."""
        blocks = self._client.blocks
        blocks.own_changes = 0
        handle(use)
        changes, blocks.own_changes = blocks.own_changes, None
        return changes
