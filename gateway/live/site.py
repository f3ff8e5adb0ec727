"""The page and the feed, on one port."""

from collections.abc import Mapping
from functools import partial
from importlib import resources
from types import MappingProxyType

import trio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, Router, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketDisconnect

from actors.runtime import off_loop, plain_failure
from gateway.live import messages
from gateway.live.channel import Channel
from gateway.live.messages import LONGEST_REQUEST, PROTOCOL, Message
from gateway.live.sources import Pacer
from gateway.live.viewer import Viewer
from gateway.session.session import Session
from gateway.web.bounds import Bounded
from gateway.web.guard import Guard
from gateway.web.listening import Address
from gateway.web.serving import serve

MOST_VIEWERS = 16
TOO_LONG, FULL, UNKNOWN_BOT = 1009, 1013, 4404

_FILES = MappingProxyType(
    {
        "index.html": "text/html",
        "page.css": "text/css",
        "page.js": "text/javascript",
        "feed.js": "text/javascript",
        "icon.svg": "image/svg+xml",
    }
)
_HEADERS = MappingProxyType(
    {
        "Content-Security-Policy": (
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
            "require-trusted-types-for 'script'; trusted-types 'none'"
        ),
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
)


async def serve_live(
    sessions: Mapping[str, Session],
    port: int,
    token: str,
    *,
    task_status: trio.TaskStatus[Address] = trio.TASK_STATUS_IGNORED,
) -> None:
    """On loopback, until cancelled. Raises `BodyError` if it cannot listen."""
    pacer = Pacer()
    channels = {name: Channel(session, pacer) for name, session in sessions.items()}
    app = _app(Feed(channels), await off_loop(_page_routes), token)
    with plain_failure():
        async with trio.open_nursery() as nursery:
            address = await nursery.start(serve, app, Address(port=port))
            for channel in channels.values():
                nursery.start_soon(channel.run)
            task_status.started(address)


class Feed:
    def __init__(self, channels: Mapping[str, Channel]) -> None:
        self._channels, self._viewers = channels, 0

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        wanted = socket.query_params.get("bot", "").lower()
        name = next((name for name in self._channels if wanted in ("", name.lower())), None)
        if name is None:
            await socket.close(UNKNOWN_BOT, "there is no bot of that name")
        elif self._viewers >= MOST_VIEWERS:
            await socket.close(FULL, f"there are {MOST_VIEWERS} viewers already")
        else:
            self._viewers += 1
            try:
                await self._serve_viewer(socket, name)
            finally:
                self._viewers -= 1

    async def _serve_viewer(self, socket: WebSocket, name: str) -> None:
        channel, turn = self._channels[name], trio.StrictFIFOLock()

        async def send(message: Message) -> None:
            key = "text" if isinstance(message, str) else "bytes"
            async with turn:
                await socket.send({"type": "websocket.send", key: message})

        bots = list(self._channels)
        await send(
            messages.text("hello", protocol=PROTOCOL, bot=name, bots=bots, cursor=channel.cursor)
        )
        try:
            with plain_failure():
                await Viewer(channel, send).run(partial(_receive, socket))
        except _TooLong:
            await socket.close(TOO_LONG, f"a request is at most {LONGEST_REQUEST} characters")
        except WebSocketDisconnect:
            return


class _TooLong(Exception):
    pass


async def _receive(socket: WebSocket) -> str | None:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    text: str | None = message.get("text")
    if len(text or message.get("bytes") or "") > LONGEST_REQUEST:
        raise _TooLong
    return text


def _app(feed: Feed, page: list[Route], token: str) -> ASGIApp:
    """The page's own files hold nothing about the bot, so only the feed needs the token."""
    not_upgraded = PlainTextResponse("this is a WebSocket", 426, {"Upgrade": "websocket"})
    guarded = Router([WebSocketRoute("/feed", feed.serve), Route("/feed", not_upgraded)])
    routes = [*page, Mount(f"/v{PROTOCOL}", Guard(guarded, token=token))]
    return Bounded(Guard(Router(routes, redirect_slashes=False)), LONGEST_REQUEST)


def _page_routes() -> list[Route]:
    folder = resources.files("gateway.live") / "page"
    return [
        Route(
            "/" + name.removesuffix("index.html"),
            partial(_file, (folder / name).read_bytes(), mime),
        )
        for name, mime in _FILES.items()
    ]


async def _file(data: bytes, mime: str, request: Request) -> Response:
    return Response(data, headers=_HEADERS, media_type=mime)
