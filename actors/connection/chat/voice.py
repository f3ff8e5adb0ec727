"""Chat for one stay in a world: speaking in turn, and waiting for the server's answer."""

import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import trio

from actors.connection.accounts import Identity
from actors.connection.chat.arguments import whisper_command
from actors.connection.chat.composer import Composer
from actors.connection.chat.hearing import Hearing
from actors.connection.chat.lines import WHISPER_COMMAND
from actors.connection.chat.pacing import Pacer
from actors.connection.chat.signing import MOST_UNACKNOWLEDGED, Signer
from actors.connection.play import Play
from actors.connection.requests import CommandCheck, CommandSent, Feedback, Said, Say
from actors.connection.state import StateHolder
from actors.events import EventKind, quoted
from actors.protocol import messages as m
from actors.runtime import BodyError, Busy, Disconnected, Signal

ECHO_SECONDS = 2.0
FIRST_REPLY_SECONDS = 1.0
LATER_REPLIES_SECONDS = 0.25
FEEDBACK_SECONDS = 15.0
FEEDBACK_AFTER_TEXT_SECONDS = 3.0
"""A server without translation keys answers in plain text, which may also be anyone's chat."""
MOST_REPLIES = 20
MOST_WAITING = 16
KEY_SECONDS = 5.0
KEY_MARGIN_SECONDS = 600.0
KEY_RETRY_SECONDS = 60.0

_PERMISSION_STATUSES, _OPERATOR_STATUSES = range(24, 29), range(26, 29)
_REFUSALS = frozenset(
    f"chat.disabled.{cause}"
    for cause in ("missingProfileKey", "expiredProfileKey", "chain_broken", "invalid_signature")
)

logger = logging.getLogger(__name__)


class Voice:
    def __init__(
        self, play: Play, hearing: Hearing, pacer: Pacer, state_holder: StateHolder
    ) -> None:
        self._play = play
        self._hearing = hearing
        self._pacer = pacer
        self._state_holder = state_holder
        self._composer = Composer(play.game.version)
        self._floor = trio.Lock()
        self._stirred = Signal()
        self._replies: list[str] = []
        self._awaited_keys: tuple[str, ...] = ()
        self._feedback: Feedback | None = None
        self._enforced = play.join.enforces_secure_chat
        self._why_unsigned: str | None = None
        self._ready = False
        self._ended = False
        state_holder.post(hardcore=play.join.hardcore, operator=False)

    async def keep_session(self, identity: Identity) -> None:
        """Start a chat session where the game would, and a new one before its key expires."""
        signing = identity.online and self._state_holder.state.encrypted
        while signing:
            await self._renew(identity)
            self._set_ready()
            signer = self._composer.signer
            left = signer.keys.expires_at / 1000 - time.time() if signer else 0
            await trio.sleep(max(left - KEY_MARGIN_SECONDS, KEY_RETRY_SECONDS))
        self._set_ready()

    def hear(self, message: m.Message) -> None:
        match message:
            case m.Commands():
                self._composer.commands = message
                self._state_holder.post(whisper_command=whisper_command(message))
            case m.SecureChatEnforced():
                self._enforced = True
                self._post_if_unavailable()
            case m.EntityStatus(id=self._play.join.entity_id, status=status):
                if status in _PERMISSION_STATUSES:
                    self._state_holder.post(operator=status in _OPERATOR_STATUSES)
            case m.PlayerChat():
                self._hearing.hear_player(message)
                self._note_seen(message.signature)
                self._stirred.fire()
            case m.SystemChat():
                self._hear_system(message)
                self._stirred.fire()

    def acknowledge(self) -> None:
        if offset := self._composer.window.take_offset():
            self._play.send(m.ChatAck(offset))

    def end(self) -> None:
        self._ended = True
        self._stirred.fire()

    async def say(self, pieces: tuple[str, ...], request: Say) -> Said:
        echoes = []
        async with self._turn():
            for piece in pieces:
                await self._pace()
                self._send(piece, request)
                echoes.append(self._hearing.expect(piece, request.to))
                request.sent.append(piece)

        def confirmed() -> bool:
            return all(echo.heard for echo in echoes)

        def refused() -> bool:
            return not request.to and bool(self._state_holder.state.chat_unavailable)

        await self._until(lambda: confirmed() or refused(), ECHO_SECONDS)
        if not confirmed():
            self._check_present()
            self._check_available()
        return Said(pieces, confirmed())

    def _send(self, piece: str, request: Say) -> None:
        if not request.to:
            self._check_available()
            self._play.send(self._composer.message(piece))
            return
        # A plugin's whisper takes no signature, so it may work where chat does not.
        command = f"{self._state_holder.state.whispers_with} {request.to} {piece}"
        if request.check:
            request.check(command)
        self._play.send(self._composer.command(command))

    async def run_command(
        self,
        command: str,
        keys: tuple[str, ...] = (),
        *,
        paced: bool = True,
        check: CommandCheck | None = None,
        awaits_replies: bool = True,
    ) -> CommandSent:
        """A command that ends the stay, as a server switch does, still counts as sent."""
        async with self._turn():
            if paced or not self._state_holder.state.operator:
                await self._pace()
            self._check_present()
            if check:  # Only now, since we may have moved while it waited its turn.
                check(command)
            replies = self._replies = []
            self._awaited_keys, self._feedback = keys, None
            self._play.send(self._composer.command(command))
            if (whisper := WHISPER_COMMAND.fullmatch(command)) and whisper["text"]:
                self._hearing.expect(whisper["text"].strip(), whisper["to"])
            if keys:
                await self._until(lambda: self._feedback or replies, FEEDBACK_SECONDS)
                await self._until(lambda: self._feedback, FEEDBACK_AFTER_TEXT_SECONDS)
                return CommandSent(f"/{command}", tuple(replies), self._feedback)
            if awaits_replies:
                await self._until(lambda: replies, FIRST_REPLY_SECONDS)
            if replies:
                await self._until(lambda: len(replies) == MOST_REPLIES, LATER_REPLIES_SECONDS)
            return CommandSent(f"/{command}", tuple(replies))

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        if self._floor.statistics().tasks_waiting >= MOST_WAITING:
            raise Busy(f"{MOST_WAITING} messages and commands are already waiting to be sent")
        async with self._floor:
            await self._until(lambda: self._ready)
            yield

    async def _pace(self) -> None:
        pace = self._play.pace
        await self._stirred.until(lambda: self._ended, self._pacer.delay(pace))
        self._check_present()
        self._pacer.count(pace)

    async def _until(self, condition: Callable[[], object], timeout: float = float("inf")) -> None:
        timeout = self._play.pace.scaled(timeout)
        await self._stirred.until(lambda: self._ended or condition(), timeout)

    def _check_present(self) -> None:
        if self._ended:
            raise Disconnected("we left the world before the server had it all")

    def _check_available(self) -> None:
        if why := self._state_holder.state.chat_unavailable:
            raise BodyError(
                f"chat is unavailable: {why}",
                reason="chat-unavailable",
                hint="force a rejoin, using an account that can sign",
            )

    def _set_ready(self) -> None:
        self._ready = True
        self._stirred.fire()

    async def _renew(self, identity: Identity) -> None:
        keys, problem = None, "this account has no key"
        try:
            with trio.fail_after(KEY_SECONDS):
                keys = await identity.chat_keys()
        except (BodyError, trio.TooSlowError) as error:
            problem = f"our key could not be fetched: {str(error) or 'no answer in time'}"
            logger.warning("chat is not signed: %s", problem)
        if self._ended:
            return
        signer = self._composer.signer
        if keys and (signer is None or keys.public_key != signer.keys.public_key):
            signer = self._composer.signer = Signer(self._play.uuid, keys)
            self._play.send(signer.session)
            self._why_unsigned = None
            self._state_holder.post(chat_signed=True, chat_unavailable=None)
        elif signer is None:
            self._why_unsigned = problem
            self._post_if_unavailable()

    def _post_if_unavailable(self) -> None:
        # Offline servers claim to enforce signing just to hide a warning, so there we try anyway.
        if self._enforced and self._why_unsigned:
            why = f"the server demands signed chat, and {self._why_unsigned}"
            self._state_holder.post(chat_unavailable=why)

    def _note_seen(self, signature: bytes | None) -> None:
        if signature is not None:
            self._composer.window.add(signature)
            if self._composer.window.unacknowledged > MOST_UNACKNOWLEDGED:
                self.acknowledge()

    def _hear_system(self, message: m.SystemChat) -> None:
        key = None if message.overlay else message.key
        if key and key.startswith(self._awaited_keys) and self._feedback is None:
            self._feedback = Feedback(key, message.arguments, message.text)
        event = self._hearing.hear_system(message)
        if event is None or (event.kind is not EventKind.SYSTEM and not event.own):
            return
        if len(self._replies) < MOST_REPLIES:
            self._replies.append(self._hearing.shown(message.text))
        if message.key in _REFUSALS:
            self._state_holder.post(chat_unavailable=f"the server says {quoted(event.text, 200)}")
