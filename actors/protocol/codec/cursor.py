"""A checked position in the bytes of one packet."""

from actors.protocol.errors import DecodeError
from actors.protocol.limits import MAX_VALUES, bad_count

_ONE_BYTE = tuple(bytes((value,)) for value in range(0x80))


class Cursor:
    __slots__ = ("_allowance", "at", "data", "depth", "gave_up", "keeps_part")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0
        self.depth = 0
        self.gave_up: str | None = None  # why the rest was skipped, when a part was kept
        self.keeps_part = False  # of a stack with an unknown component
        self._allowance = min(MAX_VALUES, 2 * len(data))

    @property
    def remaining(self) -> int:
        return len(self.data) - self.at

    def byte(self) -> int:
        try:
            value = self.data[self.at]
        except IndexError:
            raise DecodeError("the packet ends too early") from None
        self.at += 1
        return value

    def take(self, size: int) -> bytes:
        start, end = self.at, self.at + size
        if not start <= end <= len(self.data):
            raise bad_count(size, self.remaining)
        self.at = end
        return self.data[start:end]

    def varint(self, bits: int = 32) -> int:
        value = self.byte()
        if value < 0x80:
            return value
        value, shift = value - 0x80, 7
        for byte in self.data[self.at : self.at + bits // 7]:
            self.at += 1
            if byte < 0x80:
                value |= byte << shift
                return signed(value, bits) if value >> bits - 1 else value
            value |= byte - 0x80 << shift
            shift += 7
        raise DecodeError(f"a variable-length number is cut short, or wider than {bits} bits")

    def varints(self, count: int) -> list[int]:
        """Faster than one at a time when, as in palettes, most have three bytes or fewer."""
        data, at, values = self.data, self.at, []
        last = len(data) - 2
        for _ in range(self.expect(count)):
            if at >= last or (data[at] & data[at + 1] & data[at + 2]) >= 0x80:
                self.at = at
                values.append(self.varint())
                at = self.at
            elif (low := data[at]) < 0x80:
                values.append(low)
                at += 1
            elif (middle := data[at + 1]) < 0x80:
                values.append(low - 0x80 | middle << 7)
                at += 2
            else:
                values.append(low - 0x80 | middle - 0x80 << 7 | data[at + 2] << 14)
                at += 3
        self.at = at
        return values

    def expect(self, count: int) -> int:
        """Check the length of an array before anything is allocated for it."""
        if not 0 <= count <= self.remaining:
            raise bad_count(count, self.remaining)
        self.spend(count)
        return count

    def spend(self, values: int) -> None:
        self._allowance -= values
        if self._allowance < 0:
            raise DecodeError("the packet holds too many values")


def signed(value: int, bits: int) -> int:
    """The low `bits` of `value` as a two's complement number."""
    sign = 1 << bits - 1
    return (value & sign - 1) - (value & sign)


def varint_bytes(value: int, bits: int = 32) -> bytes:
    if 0 <= value < 0x80:
        return _ONE_BYTE[value]
    if not -(1 << bits - 1) <= value < 1 << bits:
        raise OverflowError(f"{value} does not fit {bits} bits")
    value = int(value) & (1 << bits) - 1
    out = bytearray()
    while value >= 0x80:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)
