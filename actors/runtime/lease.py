"""The one right to move the body."""

import enum
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import attrs
import trio

from actors.runtime.errors import Preempted
from actors.runtime.timing import Signal


class Priority(enum.IntEnum):
    IDLE = 0
    JOB = 1
    NEED = 2
    """A reflex that interrupts a job, and no call."""
    CALL = 3
    EMERGENCY = 4


@attrs.define(eq=False)
class Lease:
    """Proof of holding the body. It travels in messages, so a handler never takes its own."""

    priority: Priority
    purpose: str
    on_guard: bool = attrs.field(default=False, init=False)
    """Its holder sees to monsters and meals itself, so reflexes leave those to it."""
    _granted: trio.Event = attrs.field(factory=trio.Event, init=False)
    _scope: trio.CancelScope = attrs.field(factory=trio.CancelScope, init=False)
    _released: bool = attrs.field(default=False, init=False)
    _taken_by: str | None = attrs.field(default=None, init=False)

    @property
    def held(self) -> bool:
        return self._granted.is_set() and not self._released

    def check(self) -> None:
        """Raises `Preempted` if this lease has been given back."""
        if not self.held:
            raise Preempted(f"{self.purpose} no longer holds the body")


class BodyLock:
    """Hands out the lease: the highest priority first, equals in the order they asked."""

    def __init__(self) -> None:
        self._holder: Lease | None = None
        self._waiting: list[Lease] = []
        self.last_call = ""
        """The purpose of the latest call."""
        self.last_call_ended = -math.inf
        self.reserved_until = -math.inf
        """Jobs leave the body alone until then."""
        self.changed = Signal()

    @property
    def holder(self) -> Lease | None:
        return self._holder

    @asynccontextmanager
    async def take(self, priority: Priority, purpose: str) -> AsyncIterator[Lease]:
        """Hold the body for the block, first cancelling a lower holder and awaiting its cleanup.

        Raises `Preempted` on leaving the block if a higher priority cancelled it.
        """
        lease = Lease(priority, purpose)
        self._waiting.append(lease)
        try:
            self._settle()
            await lease._granted.wait()
            if lease._scope.cancel_called:
                raise Preempted(f"{purpose} was interrupted by {lease._taken_by}")
            with lease._scope:
                yield lease
            if lease._scope.cancelled_caught:
                raise Preempted(f"{purpose} was interrupted by {lease._taken_by}")
        finally:
            lease._released = True
            if self._holder is lease:
                self._holder = None
                if lease.priority is Priority.CALL:
                    self.last_call, self.last_call_ended = purpose, trio.current_time()
            else:
                self._waiting.remove(lease)
            self._settle()

    def reserve(self, seconds: float) -> None:
        """Keep the body for further calls, as for a menu that is being read. 0 frees it."""
        self.reserved_until = trio.current_time() + seconds
        self.changed.fire()

    def demote(self, lease: Lease, priority: Priority) -> None:
        """Go on at a lower priority, without letting go."""
        lease.priority = min(lease.priority, priority)
        self._settle()

    async def evict(self, why: str) -> None:
        """Interrupt the holder and all who wait, short of an emergency, and await their cleanup."""
        leases = [lease for lease in (self._holder, *self._waiting) if lease]
        for lease in leases:
            if lease.priority < Priority.EMERGENCY:
                lease._taken_by = why
                lease._scope.cancel()
        if leases and leases[0].priority < Priority.EMERGENCY:
            async with self.take(Priority.CALL, why):
                await trio.lowlevel.checkpoint()

    def _settle(self) -> None:
        self.changed.fire()
        if not self._waiting:
            return
        best = max(self._waiting, key=lambda lease: lease.priority)
        if self._holder is None:
            self._waiting.remove(best)
            self._holder = best
            best._granted.set()
        elif best.priority > self._holder.priority:
            self._holder._taken_by = best.purpose
            self._holder._scope.cancel()
