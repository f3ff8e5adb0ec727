"""Secure chat: the chain of our signatures, and the messages that each one vouches for."""

import struct
import uuid
from collections import deque
from collections.abc import Iterable, Sequence

from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.hashes import SHA256

from actors.connection.accounts import ChatKeys
from actors.protocol.messages import ChatSession, LastSeen

WINDOW = 20
MOST_UNACKNOWLEDGED = 64
_FORMAT = 1


class SeenWindow:
    """The last `WINDOW` signed messages that we were sent. The server keeps the same list."""

    def __init__(self) -> None:
        self._entries: deque[bytes | None] = deque([None] * WINDOW, maxlen=WINDOW)
        self.unacknowledged = 0

    def add(self, signature: bytes) -> None:
        if signature != self._entries[-1]:  # a whisper to ourselves arrives twice, and counts once
            self._entries.append(signature)
            self.unacknowledged += 1

    @property
    def signatures(self) -> list[bytes]:
        return [entry for entry in self._entries if entry is not None]

    def take_offset(self) -> int:
        offset, self.unacknowledged = self.unacknowledged, 0
        return offset

    def take_update(self) -> LastSeen:
        bits = sum(1 << place for place, entry in enumerate(self._entries) if entry is not None)
        checksum = _hash_byte(_hash_byte(signature) for signature in self.signatures)
        return LastSeen(self.take_offset(), bits, checksum or 1)


class Signer:
    """One chat session. Each signature takes the next place in its chain, so it must be sent."""

    def __init__(self, sender: uuid.UUID, keys: ChatKeys) -> None:
        self.keys = keys
        self.session = ChatSession(
            uuid.uuid4(), keys.expires_at, keys.public_key, keys.key_signature
        )
        self._sender = sender
        self._index = 0

    def sign(self, text: str, timestamp: int, salt: int, seen: Sequence[bytes]) -> bytes:
        content = text.encode()
        link = struct.pack(
            ">i16s16si", _FORMAT, self._sender.bytes, self.session.id.bytes, self._index
        )
        body = struct.pack(">qqi", salt, timestamp // 1000, len(content)) + content
        vouched = struct.pack(">i", len(seen)) + b"".join(seen)
        self._index += 1
        return self.keys.private_key.sign(link + body + vouched, PKCS1v15(), SHA256())


def _hash_byte(values: Iterable[int]) -> int:
    """The low byte of Java's `Arrays.hashCode`."""
    result = 1
    for value in values:
        result = (31 * result + value) & 0xFF
    return result
