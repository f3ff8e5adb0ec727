"""What can go wrong on the wire. Only a `DecodeError` leaves the connection usable."""


class ProtocolError(Exception):
    """The base of this package's errors; also raised for a message that cannot be sent."""


class DecodeError(ProtocolError):
    """One packet is unreadable. The next frame starts at a known place, so the stream is fine."""


class FramingError(ProtocolError):
    """The stream can no longer be cut into packets."""


class LimitExceeded(ProtocolError):
    """The peer went past a limit that the game itself enforces by disconnecting."""


class ImpossibleCount(LimitExceeded):
    """An array claims more elements than the largest packet could hold."""
