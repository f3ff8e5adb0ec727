"""What the connection hands to the body for one stay in a world."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol
from uuid import UUID

import attrs
import trio

from actors.connection.outbox import Outbox
from actors.connection.pace import Pace
from actors.game import GameData
from actors.protocol.messages import JoinGame, Message, Registry

CHUNKS_PER_TICK = 16.0
"""What we ask for when we acknowledge a batch."""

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
    outbox: Outbox
    """The body must answer pings, teleports and chunk batches, in the order that they came."""
    switched: bool = False
    """The server moved us here from an earlier stay, without a new login."""
    pace: Pace = attrs.Factory(Pace)
    """The body's mirror keeps it."""
    redact: Callable[[str], str] = attrs.field(default=str, kw_only=True)
    """Takes our secrets out of a text that the server shows."""

    def send(self, message: Message) -> None:
        """Queue one whole packet. Once the stay has ended this does nothing."""
        self.outbox.send(message)


class Inhabit(Protocol):
    async def __call__(self, play: Play, *, task_status: trio.TaskStatus[None]) -> None:
        """Live in the world until cancelled, calling `task_status.started` once spawned."""
