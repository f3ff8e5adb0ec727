"""Asking an actor to do something, and cancelling the work by cancelling the asker."""

import enum
import logging
import math
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Generic, NoReturn, TypeVar

import attrs
import trio

from actors.runtime.errors import Busy, Disconnected
from actors.runtime.groups import plain_failure

Reply = TypeVar("Reply")
Handlers = Mapping[type, Callable[[Any], Awaitable[Any]]]

CLEANUP_SECONDS = 0.5
"""The longest that a cancelled ask waits for its handler to end."""

logger = logging.getLogger(__name__)


class Request(Generic[Reply]):
    """The base of a message that is answered with a `Reply`."""

    __slots__ = ()


class WhenFull(enum.Enum):
    WAIT = enum.auto()
    REFUSE = enum.auto()


@attrs.define(eq=False)
class _Ask:
    request: Request[Any]
    scope: trio.CancelScope = attrs.Factory(trio.CancelScope)
    done: trio.Event = attrs.Factory(trio.Event)
    reply: Any = None
    error: Exception | None = None


class Mailbox:
    """Holds at most `capacity` asks, counting those being handled."""

    def __init__(self, name: str, *, capacity: int, when_full: WhenFull) -> None:
        self._name = name
        self._when_full = when_full
        self._room = trio.Semaphore(capacity)
        self._post, self._posted = trio.open_memory_channel[_Ask](math.inf)
        self._open: dict[_Ask, None] = {}
        self._ended = False

    async def ask(self, request: Request[Reply]) -> Reply:
        """Return the handler's reply, or raise what it raised.

        Cancelling cancels the handler and waits, at most `CLEANUP_SECONDS`, for it to end.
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
            with trio.move_on_after(CLEANUP_SECONDS, shield=True):
                await ask.done.wait()
            raise
        if ask.error is not None:
            raise ask.error
        reply: Reply = ask.reply
        return reply

    async def serve(self, handlers: Handlers) -> NoReturn:
        """Handle each ask in a child task, until cancelled. An exception fails its ask alone."""
        try:
            async with trio.open_nursery() as nursery:
                while True:
                    nursery.start_soon(self._handle, handlers, await self._posted.receive())
        finally:
            self._ended = True
            for ask in list(self._open):
                self._abandon(ask)
        raise AssertionError("the loop ends only by an exception")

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
