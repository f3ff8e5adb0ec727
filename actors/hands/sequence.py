"""The numbers by which a server acknowledges digs and uses."""

from actors.protocol import messages as m


class Sequence:
    """It starts again in another dimension, but not after a death."""

    def __init__(self, dimension: str) -> None:
        self._dimension = dimension
        self.last = self.acknowledged = 0

    def next(self) -> int:
        """Take one only as its packet goes out: anti-cheats allow no gaps."""
        self.last += 1
        return self.last

    def hear(self, message: m.Message) -> None:
        # A number that we have not used is left over from the last dimension.
        if isinstance(message, m.BlockAck) and message.sequence <= self.last:
            self.acknowledged = max(self.acknowledged, message.sequence)
        elif isinstance(message, m.Respawn) and message.dimension != self._dimension:
            self._dimension, self.last, self.acknowledged = message.dimension, 0, 0
