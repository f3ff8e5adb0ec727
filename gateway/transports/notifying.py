"""Pushing wake-ups to a client. It is only a hint: most clients show the model none of it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import trio
from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated

from actors.runtime import plain_failure, supervise
from gateway.common import about
from gateway.transports.resources import WAKE_LOG, check_uri

if TYPE_CHECKING:
    from actors import Wakeup, Watchdog

_LEVELS_ABOVE_WARNING = ("error", "critical", "alert", "emergency")


class Notifier:
    """One client's, in a task of its own. One that falls behind gets what the watchdog keeps."""

    def __init__(self) -> None:
        self._told = 0
        self._bus = InMemorySubscriptionBus()
        self.listen = ListenHandler(self._bus)
        self.session: ServerSession | None = None
        """Only revisions before 2026-07-28 have one."""
        self.subscribed = False
        self.wants_warnings = True

    async def follow(self, watchdog: "Watchdog") -> None:
        """Tell of the wake-ups from now on, until cancelled."""
        self._told = _newest(watchdog)
        await supervise("notifications", partial(self._tell, watchdog))

    async def _tell(self, watchdog: "Watchdog") -> NoReturn:
        while True:
            await watchdog.woken.until(lambda: _newest(watchdog) > self._told)
            fresh = [each for each in watchdog.wakeups if (each.seq or 0) > self._told]
            self._told = _newest(watchdog)
            await self._bus.publish(ResourceUpdated(uri=WAKE_LOG))
            if self.session and self.wants_warnings:
                for wakeup in fresh:
                    await self.session.send_notification(_warning(wakeup))
            if self.session and self.subscribed:
                await self.session.send_resource_updated(WAKE_LOG)


Context = ServerRequestContext[Notifier]


@asynccontextmanager
async def open_notifier(watchdog: Callable[[], Awaitable["Watchdog"]]) -> AsyncIterator[Notifier]:
    """A client can subscribe before `watchdog` has returned."""
    notifier = Notifier()

    async def follow() -> None:
        await notifier.follow(await watchdog())

    with plain_failure():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(follow)
            yield notifier
            nursery.cancel_scope.cancel()


def add_handlers(server: Server[Any]) -> None:
    """The server's lifespan must be `open_notifier`. The handlers also declare the capabilities."""
    add = server.add_request_handler
    add("subscriptions/listen", types.SubscriptionsListenRequestParams, _listen)
    add("resources/subscribe", types.SubscribeRequestParams, partial(_subscribe, True))
    add("resources/unsubscribe", types.UnsubscribeRequestParams, partial(_subscribe, False))
    add("logging/setLevel", types.SetLevelRequestParams, _set_level)
    server.add_notification_handler("notifications/initialized", types.NotificationParams, _greet)


async def _greet(context: Context, _: object) -> None:
    context.lifespan_context.session = context.session


async def _listen(
    context: Context, request: types.SubscriptionsListenRequestParams
) -> types.SubscriptionsListenResult:
    return await context.lifespan_context.listen(context, request)


async def _subscribe(
    wanted: bool,
    context: Context,
    request: types.SubscribeRequestParams | types.UnsubscribeRequestParams,
) -> types.EmptyResult:
    check_uri(request.uri)
    if request.uri == WAKE_LOG:  # The others are read afresh, and announce no changes.
        context.lifespan_context.subscribed = wanted
    return types.EmptyResult()


async def _set_level(context: Context, request: types.SetLevelRequestParams) -> types.EmptyResult:
    context.lifespan_context.wants_warnings = request.level not in _LEVELS_ABOVE_WARNING
    return types.EmptyResult()


def _newest(watchdog: "Watchdog") -> int:
    return max((each.seq or 0 for each in watchdog.wakeups), default=0)


def _warning(wakeup: "Wakeup") -> types.LoggingMessageNotification:
    return types.LoggingMessageNotification(
        params=types.LoggingMessageNotificationParams(
            level="warning", logger=about.SERVER_NAME, data=f"[wake:{wakeup.cause}] {wakeup.text}"
        )
    )
