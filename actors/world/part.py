"""What the mirror is made of."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from actors.protocol.messages import Message, Respawn


class WorldPart(ABC):
    """One subject that the server tells of. `World` feeds each that it has as an attribute."""

    __slots__ = ()
    handles: ClassVar[tuple[type[Message], ...]]

    @abstractmethod
    def apply(self, message: Message) -> None:
        """Take in one of the messages that it `handles`."""

    def reset(self, place: Respawn, *, new_dimension: bool) -> Self:
        """Return what takes its place after a respawn: itself, or a fresh one."""
        return self
