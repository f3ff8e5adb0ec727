"""The actor that runs skills inside a stay, so that they end with it."""

from collections.abc import Awaitable, Callable
from typing import Any, Generic, NoReturn, TypeVar

import attrs
import trio

from actors.body.body import Body, BodyParts
from actors.body.tally import DropTally
from actors.movement import TravelRules
from actors.protocol import messages as m
from actors.runtime import Actor, BodyError, Lease, Mailbox, Priority, Reason, Request, WhenFull
from actors.world import Progress
from actors.world.journal import Work

Result = TypeVar("Result")
Skill = Callable[[Body], Awaitable[Result]]

JOB_CLEANUP_SECONDS = 2.5
_RESPAWN_SECONDS, _INVENTORY_SECONDS = 5.0, 2.0
_SLOT_MESSAGES = (m.WindowItems, m.SetSlot, m.SetInventorySlot)


@attrs.frozen
class RunSkill(Request[Result], Generic[Result]):
    """Raises `BodyError` if we die, or change dimension other than by entering a portal."""

    skill: Skill[Result]
    lease: Lease
    progress: Progress
    rules: TravelRules
    moves: int | None = None
    """`Arrival.moves` when it was asked for, if it is meant for that world alone."""
    dimension: str | None = None
    """The one that it must begin in, if it holds coordinates. We may be about to respawn."""
    crosses: bool = False
    """It may change dimension, and goes on in the new one."""
    work: Work | None = None
    """Under which the blocks that it changes are remembered, if they are."""

    @property
    def cleanup_seconds(self) -> float:
        """A job has no budget, and may have water to scoop up."""
        is_job = self.lease.priority is Priority.JOB
        return JOB_CLEANUP_SECONDS if is_job else super().cleanup_seconds


class SkillRunner(Actor):
    def __init__(self, parts: BodyParts) -> None:
        super().__init__(Mailbox("the body", capacity=4, when_full=WhenFull.WAIT))
        self.parts = parts

    async def run(self) -> NoReturn:
        await self._mailbox.serve({RunSkill: self._perform})

    async def _perform(self, request: RunSkill[Any]) -> Any:
        world, motor = self.parts.world, self.parts.motor
        arrival = world.arrival

        def is_ready() -> bool:
            return motor.loaded and arrival.settled and not world.vitals.dead

        if not await motor.until(is_ready, _RESPAWN_SECONDS):
            raise BodyError(
                "we are dead, and the server has not respawned us"
                if world.vitals.dead
                else "the server has not yet sent the world around us",
                reason=Reason.NOT_SPAWNED,
                hint="check the bot's status, or force a rejoin",
            )
        if not world.slots.stated:  # Or all that we carry would pass for a gain.
            await world.until(lambda: world.slots.stated, _INVENTORY_SECONDS)
            world.slots.stated = True
        is_elsewhere = request.dimension not in (None, world.dimension)
        if is_elsewhere or request.moves not in (None, arrival.moves):
            why = "the server moved us to another world before this began"
            raise BodyError(why, reason=Reason.RESPAWNED, hint="check the bot's status")
        moves = arrival.moves
        carried, scope = world.slots.owned(), trio.CancelScope()
        ending: Reason | None = None
        of_others = world.slots.of_others.copy()

        def watch(message: m.Message) -> None:
            nonlocal ending
            is_lost = not (arrival.settled or world.portals.is_crossing)
            has_moved = not request.crosses and (is_lost or arrival.moves != moves)
            if not ending and (world.vitals.dead or has_moved):
                ending = Reason.DIED if world.vitals.dead else Reason.RESPAWNED
                scope.cancel()
            elif isinstance(message, m.ItemCollected):
                for name, count in (world.slots.of_others - of_others).items():
                    of_others[name] += count
                    request.progress.notes.append(
                        f"we picked up {count} {name} of somebody's in passing, and do not use it"
                    )
            elif not ending and isinstance(message, _SLOT_MESSAGES):
                request.progress.gained = world.slots.owned() - carried

        parts = attrs.asdict(self.parts, recurse=False)
        body = Body(**parts, lease=request.lease, progress=request.progress, rules=request.rules)
        tally = DropTally(world, request.progress)
        with (
            scope,
            world.listening(watch),
            world.listening(tally),
            world.journal.recording(request.work),
            world.patience(lambda: body.is_job),
        ):
            result = await request.skill(body)
            if request.lease.priority is not Priority.EMERGENCY:
                await tally.settle()
            return result
        why = "we died" if ending is Reason.DIED else f"the server moved us to {world.dimension}"
        raise BodyError(f"{why} before this was done", reason=ending, hint="check the bot's status")
