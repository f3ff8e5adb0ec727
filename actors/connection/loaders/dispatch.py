"""Passes one login's messages to the loaders, and finds the mod at fault when it fails."""

from actors.connection.errors import Transient
from actors.connection.kicks import NEEDS_MODS, WRONG_VERSION
from actors.connection.link import Link
from actors.connection.loaders.demands import Demands
from actors.connection.loaders.fabric import Fabric
from actors.connection.loaders.forge import Forge
from actors.connection.loaders.loader import Exchange, NeedsMods, mods_of
from actors.connection.loaders.neoforge import NeoForge
from actors.connection.state import Phase, StateHolder
from actors.protocol import messages as m
from actors.protocol.errors import DecodeError
from actors.protocol.loaders.payloads import is_id
from actors.runtime import BodyError, Reason

MOST_UNANSWERED = 64

_OF_INTEREST = (m.PluginMessage, m.LoginPluginRequest, m.Ping, m.LoginSuccess, m.JoinGame, m.Kick)
_EVERY_TICK = (m.Motions, m.Ping)
_WHILE_WAITING = (m.KeepAlive, m.Ping, m.Kick)
_NOT_MODS = ("minecraft:", "c:", "fabric:", "fabric-", "fml:", "forge:", "neoforge:", "velocity:")
_UNEXPLAINED = ("kicked", "dropped", NEEDS_MODS, WRONG_VERSION, Reason.TIMEOUT)
_MOST_WRAPPINGS = 3


class Loaders:
    def __init__(
        self,
        link: Link,
        state_holder: StateHolder,
        demands: Demands,
        announced: str | None,
    ) -> None:
        """`announced` is the loader that the server's status names."""
        self._exchange = exchange = Exchange(link, state_holder, link.game.version, demands)
        forge = Forge(exchange, announced=announced == Forge.name)
        self._loaders = (Fabric(exchange), forge, NeoForge(exchange))
        self.host_mark = forge.host_mark
        """What follows the host name in the handshake."""

    @property
    def demands(self) -> Demands:
        return self._exchange.demands

    def handle(self, message: m.Message) -> m.Message | None:
        """What is left of `message` for the session to deal with. Raises `NeedsMods`."""
        if isinstance(message, _EVERY_TICK) and self._exchange.phase is Phase.PLAY:
            return message
        if isinstance(message, m.StartConfiguration):  # The next server may have other mods.
            self._exchange.forget()
        left: m.Message | None = message
        if isinstance(message, _OF_INTEREST):
            try:
                left = self._unwrapped(message)
            except DecodeError as error:
                channel = getattr(message, "channel", "")
                left = m.Undecoded(channel, str(error))
        if self._exchange.phase is Phase.PLAY:
            self._exchange.unanswered.clear()
        elif left is not None:
            self._note(left)
        return left

    def explain(self, error: BodyError) -> BodyError:
        """`error`, naming the mod if the server was waiting for us to answer one."""
        channels = self._exchange.unanswered
        if not channels or error.reason not in _UNEXPLAINED or isinstance(error, NeedsMods):
            return error
        why = f"only a client with {mods_of(channels)} can answer what the server asked"
        kind = Transient if isinstance(error, Transient) else BodyError
        return kind(f"{why}; {error.why}", reason=NEEDS_MODS, hint=NeedsMods.hint)

    def _unwrapped(self, message: m.Message) -> m.Message | None:
        for _ in range(_MOST_WRAPPINGS):
            results = (loader.handle(message) for loader in self._loaders)
            result = next((each for each in results if each is not message), message)
            if not isinstance(result, bytes):
                return result
            if (inner := self._exchange.link.read_packet(result)) is None:
                return None
            message = inner
        raise DecodeError("it is wrapped too many times")

    def _note(self, message: m.Message) -> None:
        exchange = self._exchange
        # Plugins send payloads too, so outside the login only a loader's count as questions.
        if isinstance(message, m.LoginPluginRequest) or (
            isinstance(message, m.PluginMessage) and exchange.state_holder.state.loader
        ):
            if is_id(message.channel) and not message.channel.startswith(_NOT_MODS):
                if len(exchange.unanswered) < MOST_UNANSWERED:
                    exchange.unanswered[message.channel] = None
            elif exchange.phase is not Phase.LOGIN:
                exchange.unanswered.clear()
        elif not isinstance(message, _WHILE_WAITING):
            exchange.unanswered.clear()
