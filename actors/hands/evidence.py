"""Judging a block action by what the server answers."""

from collections.abc import Callable

import trio

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.runtime import ANSWER_SECONDS, TICK, Catching, Reason, Unconfirmed, trying_target
from actors.world import World

_ACK_SECONDS = 0.25
"""An acknowledgement follows its block updates within a tick, from servers that send one."""
_UPDATE_SECONDS = 1.25
"""Longer than between two reports of the clock, so that a slowing server shows itself."""


class Sequence:
    """The numbers that a server acknowledges. They restart only in another dimension."""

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


class BlockEvidence:
    """Listens for what the server says about one cell. Use it with `World.listening`."""

    def __init__(self, world: World, position: BlockPos, sequence: Sequence) -> None:
        self._world = world
        self.position = position
        self._sequence = sequence
        self.stated = False
        """The server has said what is in the cell, changed or not."""
        self.dropped = False
        """An item has appeared in it."""

    def __call__(self, message: m.Message) -> None:
        match message:
            case m.BlockChanges():
                self.stated |= any(position == self.position for position, _ in message.changes)
            case m.SpawnEntity() if message.type.name == "item":
                self.dropped |= message.position.cell == self.position

    async def took_effect(
        self, sequence: int, happened: Callable[[], bool], work_seconds: float = 0.0
    ) -> bool | None:
        """Whether action `sequence` took effect, or None if the server does not say.

        An acknowledgement with no change is a refusal. But a server that is behind finishes a
        dig by itself, in up to `work_seconds` of its own time.
        """
        world = self._world
        await world.until(
            lambda: self._sequence.acknowledged >= sequence or happened(), ANSWER_SECONDS
        )
        if happened():
            # A protection plugin's undoing, and repeats that would confuse the next action.
            await world.until(lambda: self._sequence.acknowledged >= sequence, _ACK_SECONDS)
            return happened()
        if self._sequence.acknowledged < sequence:
            return False if self.stated else None

        def shown() -> bool:
            return happened() or self.dropped

        if self.stated:
            await world.until(shown, _ACK_SECONDS)
            return happened()
        since, patience = trio.current_time(), max(work_seconds, _UPDATE_SECONDS)
        while world.pace.slowing or trio.current_time() - since < world.pace.scaled(patience):
            if await world.until(shown, 5 * TICK):
                break
        return happened()


def trying_cell(*also: Reason) -> Catching:
    """Catch a failure that concerns one cell alone, so that a route or a build can do without."""
    return trying_target(Reason.UNCONFIRMED, Reason.PROTECTED, *also)


def cut_off(action: str) -> str:
    return f"{action} was sent and may have worked; no answer had come yet"


def unconfirmed(action: str) -> Unconfirmed:
    return Unconfirmed(f"the server did not say whether {action} worked")
