"""Asking an actor to do something, and cancelling the work by cancelling the asker."""

import enum
import logging
import math
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Generic, NoReturn, TypeVar

import attrs
import trio

from actors.runtime.errors import Busy, Disconnected
from actors.runtime.groups import drop_locals, plain_failure
from actors.runtime.timing import Signal

Reply = TypeVar("Reply")
Handlers = Mapping[type, Callable[[Any], Awaitable[Any]]]

CLEANUP_SECONDS = 0.5
"""The longest that a cancelled ask waits for its handler to end, unless its request says."""

logger = logging.getLogger(__name__)


class Request(Generic[Reply]):
    """The base of a message that is answered with a `Reply`."""

    __slots__ = ()

    @property
    def cleanup_seconds(self) -> float:
        return CLEANUP_SECONDS


class WhenFull(enum.Enum):
    WAIT = enum.auto()
    """An ask waits for room. A tell cannot wait, so it makes room by `catch_up`."""
    REFUSE = enum.auto()


@attrs.define(eq=False)
class _Ask:
    request: Request[Any]
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)
    done: trio.Event = attrs.Factory(trio.Event)
    reply: Any = None
    error: Exception | None = None


class Mailbox:
    """Holds at most `capacity` asks, counting those being handled, and as many told messages.

    `told` has the handlers of messages that need no reply. They never wait, and run in order.
    """

    def __init__(
        self,
        name: str,
        *,
        capacity: int,
        when_full: WhenFull,
        told: Mapping[Any, Callable[[Any], None]] | None = None,
    ) -> None:
        self._name, self._capacity = name, capacity
        self._when_full = when_full
        self._room = trio.Semaphore(capacity)
        self._post, self._posted = trio.open_memory_channel[_Ask](math.inf)
        self._open: dict[_Ask, None] = {}
        self._ended = self._catching_up = False
        self._told_handlers = told or {}
        self._told, self._was_told = deque[object](), Signal()

    def tell(self, message: object) -> None:
        """Post a message that needs no reply. Raises `Busy` if a refusing mailbox is full."""
        if len(self._told) >= self._capacity:
            if self._when_full is WhenFull.REFUSE:
                raise Busy(f"{self._name} has too many messages waiting")
            self.catch_up()
        self._told.append(message)
        self._was_told.fire()

    def catch_up(self) -> None:
        """Handle now all that was told, so that a synchronous read of the actor reflects it."""
        if self._catching_up:
            return
        self._catching_up = True
        try:
            while self._told:
                message = self._told.popleft()
                try:
                    self._told_handlers[type(message)](message)
                except Exception:
                    logger.exception("%s failed to handle %r", self._name, message)
        finally:
            self._catching_up = False

    async def ask(self, request: Request[Reply]) -> Reply:
        """Return the handler's reply, or raise what it raised.

        Cancelling cancels the handler and waits, at most its `cleanup_seconds`, for it to end.
        Raises `Disconnected` if the actor ends first, and `Busy` if a refusing mailbox is full.
        """
        if self._when_full is WhenFull.WAIT:
            await self._room.acquire()
        else:
            await trio.lowlevel.checkpoint()
            if not self._room.value:
                raise Busy(f"{self._name} has too many requests waiting")
            self._room.acquire_nowait()
        ask = _Ask(request)
        self._open[ask] = None
        if self._ended:
            self._abandon(ask)
        else:
            self._post.send_nowait(ask)
        try:
            await ask.done.wait()
        except BaseException:
            ask.scope.cancel()
            with trio.move_on_after(request.cleanup_seconds, shield=True):
                await ask.done.wait()
            raise
        if ask.error is not None:
            try:
                raise ask.error
            finally:
                ask.error = None  # Or its traceback would hold all the work's data in a cycle.
        reply: Reply = ask.reply
        return reply

    async def serve(self, handlers: Handlers) -> NoReturn:
        """Handle each ask in a child task, until cancelled. An exception fails its ask alone."""
        try:
            async with trio.open_nursery() as nursery:
                if self._told_handlers:
                    nursery.start_soon(self._keep_up)
                while True:
                    nursery.start_soon(self._handle, handlers, await self._posted.receive())
        finally:
            self._ended = True
            for ask in list(self._open):
                self._abandon(ask)
        raise AssertionError("the loop ends only by an exception")

    async def _keep_up(self) -> NoReturn:
        while True:
            self.catch_up()
            await self._was_told.wait()

    async def _handle(self, handlers: Handlers, ask: _Ask) -> None:
        with ask.scope:
            await trio.lowlevel.checkpoint_if_cancelled()
            try:
                with plain_failure():
                    ask.reply = await handlers[type(ask.request)](ask.request)
            except Exception as error:
                ask.error = error
                if ask.scope.cancel_called:
                    logger.exception("%s failed after its asker had gone", self._name)
            except BaseException as cancellation:
                drop_locals(cancellation)
                raise
        self._finish(ask)

    def _abandon(self, ask: _Ask) -> None:
        ask.error = Disconnected(
            f"the connection ended before {self._name} had finished",
            hint="check the bot's status: unless it is reconnecting, join again",
        )
        self._finish(ask)

    def _finish(self, ask: _Ask) -> None:
        del self._open[ask]
        self._room.release()
        ask.done.set()


class Actor:
    """One task that owns its state and serves a mailbox."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox

    async def ask(self, request: Request[Reply]) -> Reply:
        """See `Mailbox.ask`."""
        return await self._mailbox.ask(request)

    def tell(self, message: object) -> None:
        """See `Mailbox.tell`."""
        self._mailbox.tell(message)
