"""Forge on 1.20.1: it speaks during the login, to clients that mark the host name."""

import re

import attrs

from actors.connection.loaders.loader import Exchange, Loader, NeedsMods, Rejoin, mods_of
from actors.connection.state import Phase
from actors.protocol import messages as m
from actors.protocol.loaders import forge
from actors.protocol.loaders.forge import Step
from actors.protocol.loaders.payloads import Parts

_REFUSAL = re.compile(r"require (Neo)?Forge")
"""On 1.20.1 NeoForge is a fork with the same handshake."""
_BRAND = m.PluginMessage("minecraft:brand", b"\5forge")


class Forge(Loader):
    name = "forge"

    def __init__(self, exchange: Exchange, *, announced: bool) -> None:
        """`announced`: the server's status says that it runs Forge."""
        super().__init__(exchange)
        self._is_spoken = forge.is_spoken(exchange.version)
        self._is_marked = self._is_spoken and (announced or exchange.demands.forge)
        self._has_spoken = False
        self._split = Parts()

    @property
    def host_mark(self) -> str:
        return forge.HOST_MARK if self._is_marked else ""

    def handle(self, message: m.Message) -> m.Message | bytes | None:
        if not self._is_spoken:
            return message
        match message:
            case m.LoginPluginRequest(channel=forge.WRAPPER):
                return self._answer(message)
            case m.LoginSuccess() if self._has_spoken:
                self._exchange.apply()
            case m.LoginSuccess() | m.Kick() if self._is_marked and not self._has_spoken:
                self._demand_mark(False)  # Another server may have taken its place.
            case m.Kick() if self._exchange.phase is Phase.LOGIN and not self._is_marked:
                if _REFUSAL.search(message.reason):
                    raise self._rejoin()
            case m.PluginMessage(forge.PLAY, data):
                return forge.as_vanilla(self._exchange.version, data)
            case m.PluginMessage(forge.SPLIT, data):
                return self._split.add_marked(data)
            case _ if message == _BRAND and not self._is_marked:
                # It has let us in as a plain client, which is told no names.
                if self._exchange.phase is Phase.SPAWNING:
                    raise self._rejoin()
        return message

    def _answer(self, request: m.LoginPluginRequest) -> m.Message | None:
        self._has_spoken = True
        self._recognise()
        channel, step, body = forge.unwrap(request.data)
        if channel != forge.HANDSHAKE:
            return attrs.evolve(request, channel=channel)  # A mod's own, which we decline.
        reply: bytes = Step.ACKNOWLEDGE
        match step:
            case Step.MOD_DATA:
                return None
            case Step.MISMATCH:
                mods = mods_of(forge.read_mismatch(body))
                raise NeedsMods(f"the server refuses a client without {mods}")
            case Step.MOD_LIST:
                reply = forge.mod_list_reply(body)
            case Step.REGISTRY:
                self._exchange.learn(forge.read_registry(body))
        self._exchange.link.send(m.LoginPluginResponse(request.id, forge.wrap(reply)))
        return None

    def _demand_mark(self, wanted: bool) -> None:
        self._exchange.demands = attrs.evolve(self._exchange.demands, forge=wanted)

    def _rejoin(self) -> Rejoin:
        self._demand_mark(True)
        return Rejoin("the server wants Forge's handshake")
