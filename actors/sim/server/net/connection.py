"""One client's messages, from the handshake until the socket closes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import trio

from actors.protocol import ProtocolError, Side, State, Wire
from actors.protocol import messages as m
from actors.protocol.framing import Framer
from actors.runtime import TICK
from actors.sim.server.actions import moving
from actors.sim.server.config import NEAREST_VIEW
from actors.sim.server.net import play
from actors.sim.server.net.link import END, Link
from actors.sim.server.net.login import Login
from actors.sim.server.player import lifecycle
from actors.sim.server.records import Rule, Traced, Violation

if TYPE_CHECKING:
    from actors.sim.server.anticheat.listener import AntiCheat
    from actors.sim.server.player.player import Player
    from actors.sim.server.server import Server

KEEP_ALIVE_TICKS = 300
LOGIN_TICKS = 600
FASTEST_COMPRESSION = 1


class Connection:
    def __init__(self, server: Server, stream: trio.abc.Stream) -> None:
        self.server = server
        self.link = Link(stream, server.faults, self._received)
        self.wire = Wire(server.game, Side.SERVER)
        self.wire.compression_level = FASTEST_COMPRESSION
        self.login = Login(self)
        self.player: Player | None = None
        self.anticheat: AntiCheat | None = None
        self.open = True
        self.view_distance = server.config.view_distance
        self.sent_signed_chat = False
        self._dropped: set[type[m.Message]] = set()
        self._idle_ticks = 0.0
        """By the wall clock."""
        self._awaited_keep_alive: int | None = None

    def send(self, message: m.Message, packets: tuple[bytes, ...] | None = None) -> None:
        if not self.open:
            return
        if self.anticheat:
            self.anticheat.before_sending(message)
        self.link.write(self.wire.send(message, packets))
        if isinstance(message, m.PlayerChat) and message.signature:
            self.sent_signed_chat = True
        if self.server.trace is not None:
            self.server.trace.append(Traced(self.server.tick, "out", message))
        if self.anticheat:
            self.anticheat.after_sending()

    def send_raw(self, packet: bytes) -> None:
        framer = Framer()
        framer.threshold = self.server.config.compression
        self.link.write(framer.frames([packet], FASTEST_COMPRESSION))

    def violate(self, rule: Rule, detail: str, *unless_dropped: type[m.Message]) -> None:
        """Record it, unless the loss of a message to `Faults.drop` would explain it."""
        if self._dropped.isdisjoint(unless_dropped):
            self.server.violations.append(
                Violation(self.server.tick, self.login.name, rule, detail)
            )

    def kick(self, reason: str, key: str | None = None) -> None:
        if self.wire.outgoing not in (State.HANDSHAKE, State.STATUS):
            self.send(m.Kick(reason, key))
        self.close()

    def kick_for(self, key: str, *arguments: object) -> None:
        self.kick(self.server.translate(key, *arguments), key)

    def reject(self, detail: str) -> None:
        """What vanilla does about a packet that it cannot read or did not expect."""
        self.violate(Rule.PROTOCOL, detail)
        self.kick_for("disconnect.genericReason", f"Internal Exception: {detail}")

    def close(self) -> None:
        if self.open:
            self.open = False
            self.link.close()
            lifecycle.leave(self)

    def cut(self) -> None:
        self.close()
        self.link.cut()

    def tick(self) -> None:
        if self.server.faults.stall or not self.open:
            return
        if self.anticheat:
            self.anticheat.tick()
        self._idle_ticks += self.server.clock.period / TICK
        if self.wire.outgoing in (State.CONFIGURATION, State.PLAY):
            if self._idle_ticks >= KEEP_ALIVE_TICKS:
                self._keep_alive()
        elif self._idle_ticks >= LOGIN_TICKS:
            self.kick_for("multiplayer.disconnect.slow_login")

    def _keep_alive(self) -> None:
        if self._awaited_keep_alive is not None:
            self._time_out("no answer in 15 seconds")
            return
        self._idle_ticks = 0
        self._awaited_keep_alive = self.server.tick
        self.send(m.KeepAlive(self.server.tick))

    def _time_out(self, detail: str) -> None:
        if 2 * self.server.faults.lag < KEEP_ALIVE_TICKS / 20:
            self.violate(Rule.KEEP_ALIVE, detail, m.KeepAlive)
        self.kick_for("disconnect.timeout")

    def _received(self, data: bytes) -> None:
        if data == END:
            self.close()
        elif self.open:
            self.wire.feed(data)
            while self.open and (message := self._next_message()) is not None:
                self._admit(message)
            self.link.flush()

    def _next_message(self) -> m.Message | None:
        try:
            return self.wire.next_message()
        except ProtocolError as error:
            self.reject(str(error))
            return None

    def _admit(self, message: m.Message) -> None:
        server = self.server
        if server.trace is not None:
            server.trace.append(Traced(server.tick, "in", message))
        if self.anticheat:
            self.anticheat.receive(message, self._dispatch)
        else:
            self._dispatch(message)

    def _dispatch(self, message: m.Message) -> None:
        server = self.server
        if server.faults.drop and server.faults.drop(message):
            self._dropped.add(type(message))
        elif self.player and type(message) in play.HANDLERS:
            play.handle(self.player, message)
        else:
            self._handle(message)

    def _handle(self, message: m.Message) -> None:
        match message:
            case m.Undecoded(packet="position" | "position_look" | "look") if self.player:
                moving.refuse_unreadable(self.player, message)
            case m.Undecoded(packet=packet, why=why):
                self.reject(f"cannot read packet {packet}: {why}")
            case m.KeepAlive(id=answer) if answer == self._awaited_keep_alive:
                self._awaited_keep_alive = None
            case m.KeepAlive(id=answer):
                self._time_out(f"answered {answer}, which was not asked")
            case m.ClientSettings(view_distance=wanted):
                self.view_distance = max(
                    NEAREST_VIEW, min(wanted, self.server.config.view_distance)
                )
            case _:
                self.login.handle(message)
