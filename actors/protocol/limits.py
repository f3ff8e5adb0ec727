"""The game's own limits on what a peer may send."""

from actors.protocol.errors import DecodeError, ImpossibleCount, ProtocolError

MAX_FRAME = 2**21 - 1  # a frame's length is a varint of at most three bytes
MAX_INFLATED = 2**23
MAX_NBT_DEPTH = 512
MAX_NBT_BYTES = 2**21
MAX_NBT_TAGS = MAX_NBT_BYTES // 8  # the game charges every tag at least 8 bytes
MAX_STRING = 2**18  # UTF-16 units in the longest string of any packet, a JSON text component

# Ours, far above real traffic: they bound the time and memory that one packet can cost.
MAX_NESTING = 64  # items inside items, and other types that contain themselves
MAX_VALUES = 2**20  # array elements and NBT tags


def bad_count(count: int, remaining: int) -> ProtocolError:
    """The error for an array whose `count` elements cannot be in the `remaining` bytes."""
    if count > MAX_INFLATED:
        return ImpossibleCount(f"an array of {count} elements is longer than any packet may be")
    return DecodeError(f"a length of {count} does not fit the {remaining} bytes that are left")
