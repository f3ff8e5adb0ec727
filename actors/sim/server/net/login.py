"""Status, offline login and configuration: everything before a player is in the world."""

from __future__ import annotations

import hashlib
import json
import re
import uuid
from typing import TYPE_CHECKING

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server import datapack
from actors.sim.server.player import lifecycle

if TYPE_CHECKING:
    from actors.sim.server.net.connection import Connection

BRAND = m.PluginMessage("minecraft:brand", b"\x06mcbody")
MOTD = "mcbody simulator"
MAX_PLAYERS = 100
_VALID_NAME = re.compile("[!-~]{1,16}")
_FIRST_TO_BE_CALLED_INCOMPATIBLE = 754
_STEPS = (
    m.LoginStart,
    m.LoginAcknowledged,
    m.KnownPacks,
    m.FinishConfiguration,
    m.ConfigurationAcknowledged,
    m.StatusRequest,
    m.EncryptionResponse,
)
"""Messages that are an error unless awaited."""


def offline_uuid(name: str) -> uuid.UUID:
    digest = hashlib.md5(f"OfflinePlayer:{name}".encode(), usedforsecurity=False).digest()
    return uuid.UUID(bytes=digest, version=3)


class Login:
    def __init__(self, connection: Connection) -> None:
        self.name = ""
        self._connection = connection
        self._server = connection.server
        self._version = connection.server.game.version
        self._awaited: type[m.Message] | None = None

    def handle(self, message: m.Message) -> None:
        if isinstance(message, _STEPS):
            if type(message) is not self._awaited:
                self._connection.reject(f"unexpected {type(message).__name__}")
                return
            self._awaited = None
        match message:
            case m.Handshake():
                self._greet(message)
            case m.StatusRequest():
                self._connection.send(m.StatusResponse(self._status()))
            case m.StatusPing():
                self._connection.send(message)
                self._connection.close()
            case m.LoginStart(name=name):
                self._log_in(name)
            case m.LoginAcknowledged() | m.ConfigurationAcknowledged():
                self._configure()
            case m.KnownPacks(packs=packs):
                self._send_registries(client_has_them=packs == self._packs)
            case m.FinishConfiguration():
                self._enter()

    def reconfigure(self) -> None:
        lifecycle.leave(self._connection)
        self._ask(m.StartConfiguration(), m.ConfigurationAcknowledged)

    @property
    def _packs(self) -> tuple[tuple[str, str, str], ...]:
        return (("minecraft", "core", self._server.config.version),)

    def _ask(self, message: m.Message, answer: type[m.Message]) -> None:
        self._connection.send(message)
        self._awaited = answer

    def _greet(self, handshake: m.Handshake) -> None:
        config = self._server.config
        if handshake.intent is m.Intent.STATUS:
            self._awaited = m.StatusRequest
        elif handshake.intent is m.Intent.TRANSFER and not config.accepts_transfers:
            self._connection.kick_for("multiplayer.disconnect.transfers_disabled")
        elif handshake.protocol != self._version.protocol:
            ancient = handshake.protocol < _FIRST_TO_BE_CALLED_INCOMPATIBLE
            key = "outdated_client" if ancient else "incompatible"
            self._connection.kick_for(f"multiplayer.disconnect.{key}", config.version)
        else:
            self._awaited = m.LoginStart

    def _status(self) -> str:
        players = self._server.players.values()
        sample = [{"name": player.name, "id": str(player.uuid)} for player in players][:12]
        return json.dumps(
            {
                "version": {
                    "name": self._server.config.version,
                    "protocol": self._version.protocol,
                },
                "players": {"max": MAX_PLAYERS, "online": len(players), "sample": sample},
                "description": {"text": MOTD},
            }
        )

    def _log_in(self, name: str) -> None:
        if not _VALID_NAME.fullmatch(name):
            self._connection.reject("Invalid characters in username")
            return
        self.name = name
        self._displace_namesake()
        if len(self._server.players) >= MAX_PLAYERS:
            self._connection.kick_for("multiplayer.disconnect.server_full")
            return
        if self._server.config.compression >= 0:
            self._connection.send(m.SetCompression(self._server.config.compression))
        self._connection.send(m.LoginSuccess(offline_uuid(name), name))
        if self._version.has(Feature.CONFIGURATION):
            self._awaited = m.LoginAcknowledged
        else:
            self._enter()

    def _displace_namesake(self) -> None:
        if older := self._server.players.get(self.name):
            older.connection.kick_for("multiplayer.disconnect.duplicate_login")

    def _configure(self) -> None:
        self._connection.send(BRAND)
        self._connection.send(m.FeatureFlags(("minecraft:vanilla",)))
        if self._version.has(Feature.KNOWN_PACKS):
            self._ask(m.KnownPacks(self._packs), m.KnownPacks)
        else:
            self._send_registries(client_has_them=False)

    def _send_registries(self, client_has_them: bool) -> None:
        for message, packets in datapack.configuration(self._server.game, client_has_them):
            self._connection.send(message, packets)
        self._ask(m.FinishConfiguration(), m.FinishConfiguration)

    def _enter(self) -> None:
        self._displace_namesake()
        lifecycle.join(self._connection, self.name, offline_uuid(self.name))
        if not self._version.has(Feature.CONFIGURATION):
            self._connection.send(BRAND)
