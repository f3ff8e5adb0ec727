"""Bounding what a WebSocket's peer can make Hypercorn hold, which ASGI has no words for."""

from typing import Any, cast

import trio
from hypercorn.protocol.ws_stream import WebsocketBuffer
from starlette.types import ASGIApp, Receive, Scope, Send
from wsproto.events import Message


class Bounded:
    """Cuts each incoming message to one more than `longest`. It must be the outermost app."""

    def __init__(self, app: ASGIApp, longest: int) -> None:
        self._app, self._longest = app, longest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self._app(scope, receive, send)
            return
        stream = cast(Any, send).__self__
        stream.buffer = _Cutting(self._longest + 1)
        # Compression would inflate without limit, and squeeze each JPEG on the bots' thread.
        stream.handshake.extensions = None
        await self._app(scope, receive, send)
        # Hypercorn would wait for ever to queue more messages for an app that has returned.
        stream.app_put = _discard
        with trio.move_on_after(0.05):
            await receive()


class _Cutting(WebsocketBuffer):
    """Hypercorn's own goes on growing past its limit."""

    def extend(self, event: Message[Any]) -> None:
        super().extend(type(event)(data=event.data[: self.max_length - self.length]))


async def _discard(message: object) -> None:
    await trio.lowlevel.checkpoint()
