"""A notifier for each HTTP session. The SDK would share one, and only the newest would be told."""

import dataclasses
from typing import Any

import trio
from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER

from actors import Watchdog
from gateway.transports.notifying import Notifier

MOST_TOLD = 32


class OwnNotifiers:
    """MCP middleware. We never hear that a session has ended, so the longest silent is dropped."""

    def __init__(self, watchdog: Watchdog, nursery: trio.Nursery) -> None:
        self._watchdog, self._nursery = watchdog, nursery
        self._kept: dict[str, tuple[Notifier, trio.CancelScope]] = {}

    async def __call__(self, ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
        if ctx.request is not None and (key := ctx.request.headers.get(MCP_SESSION_ID_HEADER)):
            self._kept[key] = self._kept.pop(key) if key in self._kept else self._start()
            notifier, _ = self._kept[key]
            notifier.session = notifier.session or ctx.session
            ctx = dataclasses.replace(ctx, lifespan_context=notifier)
        return await call_next(ctx)

    def _start(self) -> tuple[Notifier, trio.CancelScope]:
        if len(self._kept) >= MOST_TOLD:
            _, oldest = self._kept.pop(next(iter(self._kept)))
            oldest.cancel()
        notifier, scope = Notifier(), trio.CancelScope()

        async def run() -> None:
            with scope:
                await notifier.follow(self._watchdog)

        self._nursery.start_soon(run)
        return notifier, scope
