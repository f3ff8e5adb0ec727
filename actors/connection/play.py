"""What the connection hands to the body for one stay in a world."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol
from uuid import UUID

import attrs
import trio

from actors.game import GameData
from actors.protocol.messages import JoinGame, Message, Registry

Dial = Callable[[str, int], Awaitable[trio.abc.Stream]]
"""Opens a stream to a host and port. Raises OSError."""


@attrs.frozen
class Play:
    """From `JoinGame` until we leave or a proxy sends us back to configuration."""

    game: GameData
    name: str
    uuid: UUID
    join: JoinGame
    registries: Mapping[str, Registry]
    tags: Mapping[str, Mapping[str, tuple[int, ...]]]
    incoming: trio.MemoryReceiveChannel[Message]
    """Every later play message in wire order, `Undecoded` included. When full, reading waits."""
    send: Callable[[Message], None]
    """Queues one whole packet. Once the stay has ended it does nothing."""


class Inhabit(Protocol):
    async def __call__(self, play: Play, *, task_status: trio.TaskStatus[None]) -> None:
        """Live in the world until cancelled, calling `task_status.started` once spawned."""
