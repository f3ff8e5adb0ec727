"""What the hands need from the rest of the body."""

from contextlib import AbstractContextManager
from typing import Protocol

from actors.game import Vec3
from actors.runtime import Lease


class Controls(Protocol):
    ticks: int
    """How many have ended."""

    async def tick(self) -> None:
        """Wait until the next tick has been sent."""

    def turn(self, yaw: float, pitch: float, lease: Lease) -> None:
        """The server hears of it with the next movement."""

    def note_placement(self) -> None:
        """No hand makes exactly the same turn before two in a row, and anti-cheats know it."""

    async def look_at(self, point: Vec3, lease: Lease) -> None:
        """Turn, and wait until the server has been told."""

    async def turn_head(self) -> None:
        """Wait until the server's copy of our head, too, faces the way that we do."""

    def recoil(self) -> None:
        """A blow that knocks a player back ends our sprint, and takes the pace off."""

    def sneaking(self, lease: Lease) -> AbstractContextManager[None]:
        """Hold the sneak key for the block."""
