"""One link from its handshake to its end: login, then configuration and play in turn."""

from collections.abc import Callable, Mapping

import attrs
import trio

from actors.connection.accounts import Identity
from actors.connection.auto_replies import AutoReplies
from actors.connection.chat.hearing import Hearing
from actors.connection.chat.pacing import Pacer
from actors.connection.chat.voice import Voice
from actors.connection.context import Context
from actors.connection.encryption import start_encryption
from actors.connection.errors import readable
from actors.connection.kicks import kicked
from actors.connection.link import Link
from actors.connection.loaders import Loaders
from actors.connection.prompts import Prompts
from actors.connection.state import Phase
from actors.connection.stay import Stay
from actors.connection.tables import Tables
from actors.events import EventKind
from actors.game import Feature, GameData
from actors.protocol import messages as m
from actors.protocol.errors import ProtocolError
from actors.runtime import BodyError, common

_UNVERIFIED = ("online-mode", "protocol", "dropped")
_JOIN_PACKET = "login"


class Session:
    def __init__(
        self,
        context: Context,
        link: Link,
        game: GameData,
        identity: Identity,
        cookies: dict[str, bytes],
        on_spawn: Callable[[], None],
        login_command: str | None,
        loaders: Loaders,
    ) -> None:
        self._loaders = loaders
        self._login_command = login_command
        self.link = link
        self._context = context
        self._state_holder = context.state_holder
        self._game = game
        self._identity = identity
        self._on_spawn = on_spawn
        self._registries: dict[str, m.Registry] = {}
        self._tags: dict[str, Mapping[str, tuple[int, ...]]] = {}
        self._tables = common(Tables)
        self._auto_replies = AutoReplies(context, link, cookies)
        self._pacer = Pacer()
        self._stay: Stay | None = None
        self._has_played = False
        self._conversing = trio.CancelScope()
        self.prompts = Prompts(context, link, game.language, self._registries)

    @property
    def voice(self) -> Voice | None:
        return self._stay.voice if self._stay else None

    async def run(self, handshake: m.Handshake) -> m.Transfer | None:
        """Return where the server sends us next, or None after `leave`. Other ends raise."""
        with self._conversing:
            return await self._converse(handshake)
        await self.link.finish()
        return None

    def leave(self) -> None:
        self._end_stay()
        self._conversing.cancel()

    async def _converse(self, handshake: m.Handshake) -> m.Transfer:
        profile = await self._log_in(handshake)
        hearing = Hearing(self._context, profile.name, profile.uuid)
        step: m.Message
        if self._game.version.has(Feature.CONFIGURATION):
            self.link.send(m.LoginAcknowledged())
            self._auto_replies.send_brand()
            self._auto_replies.send_settings()
            step = await self._configure()
        else:
            step = await self._await_join()
        while not isinstance(step, m.Transfer):
            if isinstance(step, m.JoinGame):
                step = await self._play(profile, hearing, step)
            else:
                hearing.forget_players()
                self.link.forget_numbers()  # The next server may have other mods, or none.
                self.link.send(m.ConfigurationAcknowledged())
                step = await self._configure()
        return step

    async def _receive(self) -> m.Message:
        """The next message, after whatever it calls for in every phase."""
        if self.link.game is not self._game:
            self._game = self.link.game
            if self._stay is not None:
                return m.Renumbered(self._game.numbering)
        while (message := self._loaders.handle(await self.link.receive())) is None:
            pass
        match message:
            case m.Motions() | m.EntityData():
                pass
            case m.Ping() if self._stay is not None:
                pass  # The body answers, once it has dealt with what came before.
            case m.Kick():
                reason = self._context.redact(message.reason)
                raise kicked(attrs.evolve(message, reason=reason))
            case m.SystemChat(overlay=True):  # It may be quoted as the cause of a refusal.
                return attrs.evolve(message, text=self._context.redact(message.text))
            case m.Undecoded(salvaged=m.Message() as salvaged):
                self._auto_replies.handle(message)
                return salvaged
            case m.Registries():
                self._registries.update(self._tables.shared("registry", message.registries))
            case m.Tags():
                self._tags.update(self._tables.shared("tags", message.tags))
            case _:
                self._auto_replies.handle(message)
                self.prompts.handle(message)
        return message

    async def _log_in(self, handshake: m.Handshake) -> m.LoginSuccess:
        self._state_holder.post(phase=Phase.LOGIN)
        self.link.send(handshake)
        self.link.send(m.LoginStart(self._identity.name, self._identity.uuid))
        name, is_unverified = self._identity.name, False
        while True:
            try:
                if isinstance(message := await self._receive(), m.Undecoded):
                    raise ProtocolError(f"its {message.packet} packet is unreadable: {message.why}")
            except (BodyError, ProtocolError) as error:
                # Some servers send that kick unencrypted, so it arrives as noise.
                if is_unverified and readable(error).reason in _UNVERIFIED:
                    raise BodyError(
                        f"the server is in online mode, and {name} is an offline account",
                        reason="online-mode",
                        hint="pick a Microsoft or Yggdrasil account, then join again",
                    ) from error
                raise
            match message:
                case m.EncryptionRequest():
                    is_unverified = message.authenticate and not self._identity.online
                    await start_encryption(self.link, message, self._identity)
                    self._state_holder.post(encrypted=True)
                case m.LoginSuccess():
                    self._state_holder.post(name=message.name)
                    return message

    async def _configure(self) -> m.Message:
        self._state_holder.post(phase=Phase.CONFIGURATION)
        while True:
            match message := await self._receive():
                case m.Transfer():
                    return message
                case m.FinishConfiguration():
                    self.link.send(message)
                    self.prompts.close()
                    return await self._await_join()

    async def _await_join(self) -> m.Message:
        self._state_holder.post(phase=Phase.SPAWNING)
        while not _moves_us(message := await self._receive()):
            if isinstance(message, m.Undecoded) and message.packet == _JOIN_PACKET:
                raise ProtocolError(f"its {message.packet} packet is unreadable: {message.why}")
        return message

    async def _play(self, profile: m.LoginSuccess, hearing: Hearing, join: m.JoinGame) -> m.Message:
        """Host the body until the server moves us, and return the message that did."""
        if not self._game.version.has(Feature.CONFIGURATION):
            self._auto_replies.send_brand()
        self._auto_replies.send_settings()  # some servers only listen for them in play
        registries = self._tables.shared("registry", join.registries)
        self._registries.update(registries)
        self._game = self.link.game
        join = attrs.evolve(join, registries=registries)
        stay = self._stay = Stay(
            self._context,
            self.link,
            self._game,
            profile,
            join,
            dict(self._registries),
            dict(self._tags),
            hearing,
            self._pacer,
            switched=self._has_played,
        )
        self._has_played = True
        async with trio.open_nursery() as nursery:
            try:
                stay.start(nursery, self._identity, self._on_spawn, self._login_command)
                while not _moves_us(message := await self._receive()):
                    if isinstance(message, (m.PlayerInfo, m.PlayersLeft)):
                        hearing.note_players(message)
                    await stay.deliver(message)
                if isinstance(message, m.StartConfiguration):
                    stay.acknowledge()
                self._context.events.add(EventKind.LIFECYCLE, "the server is moving us elsewhere")
            finally:
                self._end_stay()
            nursery.cancel_scope.cancel()
        return message

    def _end_stay(self) -> None:
        if self._stay is not None:
            self._stay.end()
            self._stay = None
            self._state_holder.post(
                phase=Phase.SPAWNING,
                online_since=None,
                chat_signed=False,
                chat_unavailable=None,
                whisper_command=None,
            )
            self.prompts.close()


def _moves_us(message: m.Message) -> bool:
    return isinstance(message, (m.JoinGame, m.StartConfiguration, m.Transfer))
