"""Making the packets of chat and commands, signed if we have a key."""

import secrets
import time

import trio

from actors.connection.chat.arguments import message_argument
from actors.connection.chat.signing import SeenWindow, Signer
from actors.game import Feature, Version
from actors.protocol.messages import ChatCommand, ChatMessage, Commands
from actors.runtime import in_virtual_time


class Composer:
    """Each packet acknowledges messages and extends the chain, so it has to be sent at once."""

    def __init__(self, version: Version) -> None:
        self.window = SeenWindow()
        self.signer: Signer | None = None
        self.commands: Commands | None = None
        self._version = version
        self._timestamp = 0

    def message(self, text: str) -> ChatMessage:
        timestamp, salt = self._stamp()
        signature = self._sign(text, timestamp, salt)
        return ChatMessage(text, timestamp, salt, signature, self.window.take_update())

    def command(self, command: str) -> ChatCommand:
        argument = message_argument(self.commands, command) if self.commands else None
        if argument is None and self._version.has(Feature.UNSIGNED_COMMANDS):
            return ChatCommand(command)
        timestamp, salt = self._stamp()
        signature = self._sign(argument[1], timestamp, salt) if argument else None
        signatures = ((argument[0], signature),) if argument and signature else ()
        return ChatCommand(command, timestamp, salt, signatures, self.window.take_update())

    def _sign(self, text: str, timestamp: int, salt: int) -> bytes | None:
        if self.signer is None:
            return None
        return self.signer.sign(text, timestamp, salt, self.window.signatures)

    def _stamp(self) -> tuple[int, int]:
        # A virtual clock keeps packet traces repeatable. Servers kick if time runs backwards.
        now = trio.current_time() if in_virtual_time() else time.time()
        self._timestamp = max(self._timestamp, int(now * 1000))
        return self._timestamp, secrets.randbits(63) if self.signer else 0
