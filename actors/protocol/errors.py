"""What can go wrong on the wire. A fault inside a server's packet costs only that."""


class ProtocolError(Exception):
    """The base of this package's errors; also raised for a message that cannot be sent."""


class DecodeError(ProtocolError):
    """One packet is unreadable. The next frame starts at a known place, so the stream is fine."""


class UnknownType(DecodeError):
    """A value of a type that we lack, such as a mod's, whose size cannot be known."""


class FramingError(ProtocolError):
    """The stream can no longer be cut into packets."""


class LimitExceeded(ProtocolError):
    """The peer went past a limit that the game itself enforces."""


class ImpossibleCount(LimitExceeded):
    """An array claims more elements than the largest packet could hold."""
