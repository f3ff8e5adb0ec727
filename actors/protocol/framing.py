"""Cutting a byte stream into packets and back: length prefixes, compression and encryption."""

import zlib
from collections.abc import Callable, Container, Iterable
from typing import TypeVar

from cryptography.hazmat.decrepit.ciphers.modes import CFB8
from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext
from cryptography.hazmat.primitives.ciphers.algorithms import AES

from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.errors import DecodeError, FramingError, LimitExceeded, ProtocolError
from actors.protocol.limits import MAX_FRAME, MAX_INFLATED

_SECRET_SIZE = 16
_PREFIX_SIZE = len(varint_bytes(MAX_FRAME))
_LONGEST_RUN = 2048  # bytes

Read = TypeVar("Read")


class Framer:
    def __init__(self) -> None:
        self.threshold = -1  # packets of this size or more are compressed; negative: none are
        self._buffer = bytearray()
        self._decryptor: CipherContext | None = None
        self._encryptor: CipherContext | None = None

    def enable_encryption(self, secret: bytes) -> None:
        if self._decryptor is not None:
            raise ProtocolError("encryption is already on")
        if len(secret) != _SECRET_SIZE:
            raise ProtocolError(f"the shared secret has {len(secret)} bytes, not {_SECRET_SIZE}")
        cipher = Cipher(AES(secret), CFB8(secret))
        self._decryptor, self._encryptor = cipher.decryptor(), cipher.encryptor()
        self._buffer = bytearray(self._decryptor.update(bytes(self._buffer)))

    def feed(self, data: bytes) -> None:
        self._buffer += self._decryptor.update(data) if self._decryptor else data

    @property
    def is_drained(self) -> bool:
        return not self._buffer

    def next_packet(self) -> bytes | None:
        """The id and body of the next packet, or None until all of it has been fed."""
        frame = self._next_frame()
        if frame is None or self.threshold < 0:
            return frame
        return _inflate(frame) if frame[0] else frame[1:]

    def next_run(
        self,
        ids: Container[int],
        read: Callable[[bytes], Read | None],
        ignored: Container[int],
        passed: Callable[[bytes], None] | None = None,
    ) -> list[Read]:
        """What `read` makes of the short packets with these `ids` that come next.

        `ignored` ones are passed over. It stops before any other, and before one read as None.
        `passed` is shown each packet that it gets past.
        """
        data, head = bytes(self._buffer[:_LONGEST_RUN]), 1 if self.threshold < 0 else 2
        at, length = 0, len(data)
        run: list[Read] = []
        while at < length:
            size, start = data[at], at + head
            end = at + 1 + size
            if size >= 0x80 or not start < end <= length or (head == 2 and data[at + 1]):
                break
            if data[start] in ids and (item := read(data[start:end])) is not None:
                run.append(item)
            elif data[start] not in ignored:
                break
            if passed:
                passed(data[start:end])
            at = end
        del self._buffer[:at]
        return run

    def frames(self, packets: Iterable[bytes], compression_level: int) -> bytes:
        """All of them or none: the cipher does not advance unless every packet fits."""
        data = b"".join([self._frame(packet, compression_level) for packet in packets])
        return self._encryptor.update(data) if self._encryptor else data

    def _frame(self, packet: bytes, compression_level: int) -> bytes:
        if len(packet) > MAX_INFLATED:
            raise LimitExceeded(f"a packet of {len(packet)} bytes is over {MAX_INFLATED}")
        if 0 <= self.threshold <= len(packet):
            packet = varint_bytes(len(packet)) + zlib.compress(packet, compression_level)
        elif self.threshold >= 0:
            packet = b"\0" + packet
        if len(packet) > MAX_FRAME:
            raise LimitExceeded(f"a frame of {len(packet)} bytes is over {MAX_FRAME}")
        return varint_bytes(len(packet)) + packet

    def _next_frame(self) -> bytes | None:
        if self._buffer and self._buffer[0] < 0x80:
            return self._cut(1, self._buffer[0])
        size = 0
        for index, byte in enumerate(self._buffer[:_PREFIX_SIZE]):
            size |= (byte & 0x7F) << 7 * index
            if byte < 0x80:
                return self._cut(index + 1, size)
        if len(self._buffer) >= _PREFIX_SIZE:
            raise LimitExceeded(f"a frame is longer than {MAX_FRAME} bytes")
        return None

    def _cut(self, start: int, size: int) -> bytes | None:
        if size == 0:
            raise FramingError("a frame is empty")
        end = start + size
        if len(self._buffer) < end:
            return None
        frame = bytes(self._buffer[start:end])
        del self._buffer[:end]
        return frame


def _inflate(frame: bytes) -> bytes:
    cursor = Cursor(frame)
    try:
        size = cursor.varint()
        if size == 0:  # not compressed; some servers pad even this number to three bytes
            return frame[cursor.at :]
        if not 0 < size <= MAX_INFLATED:
            raise LimitExceeded(f"a packet inflates to {size} bytes; the limit is {MAX_INFLATED}")
        packet = zlib.decompressobj().decompress(frame[cursor.at :], size + 1)
    except (DecodeError, zlib.error) as error:
        raise FramingError(f"a compressed frame is corrupt: {error}") from None
    if len(packet) != size:
        raise FramingError(f"a compressed frame does not inflate to the {size} bytes it announces")
    return packet
