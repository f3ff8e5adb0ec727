"""Serving an ASGI app on an address."""

import logging
import socket
from collections.abc import Sequence
from typing import Any, cast

import attrs
import trio
from starlette.routing import BaseRoute, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from actors import BodyError, Reason
from actors.runtime import sole_error
from gateway.settings.environment import Failure
from gateway.web.guard import Guard
from gateway.web.listening import Address, Listening

logger = logging.getLogger(__name__)


async def serve(
    app: ASGIApp,
    address: Address,
    *,
    task_status: trio.TaskStatus[Address] = trio.TASK_STATUS_IGNORED,
) -> None:
    """Serve until cancelled. `nursery.start` gives the address with its real port.

    Raises `BodyError` if it cannot listen there. Nothing is guarded unless `app` is a `Guard`.
    The app is sent no lifespan events.
    """
    # Not hypercorn's own `serve`: there, one connection's exception ends them all, and a client
    # that has stopped reading cannot be cancelled.
    from hypercorn.config import Config
    from hypercorn.trio.tcp_server import TCPServer
    from hypercorn.trio.worker_context import WorkerContext
    from hypercorn.typing import ConnectionState
    from hypercorn.utils import wrap_app

    config, context = Config(), WorkerContext(None)
    # There is no access log, because links hold secrets.
    config.errorlog, config.include_server_header = logger, False
    wrapped = wrap_app(cast(Any, _closing_after_errors(app)), config.wsgi_max_body_size, "asgi")

    async def serve_connection(stream: trio.SocketStream) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_close_at_the_end, stream)
                await TCPServer(wrapped, config, context, ConnectionState({}), cast(Any, stream))
                nursery.cancel_scope.cancel()
        except* Exception as errors:  # noqa: BLE001 (their text may quote the request)
            logger.warning("dropped a connection: %s", type(sole_error(errors)).__name__)

    with trio.socket.from_stdlib_socket(_listening(address)) as listener:
        task_status.started(attrs.evolve(address, port=listener.getsockname()[1]))
        await trio.serve_listeners(serve_connection, [trio.SocketListener(listener)])


async def serve_routes(
    routes: Sequence[BaseRoute],
    listening: Listening,
    source: str,
    *,
    task_status: trio.TaskStatus[Address] = trio.TASK_STATUS_IGNORED,
) -> None:
    """Until cancelled. Raises `Failure`, naming the flag or variable `source`, if it cannot."""
    hosts = [listening.host, *listening.names]
    app = Guard(Router(routes), hosts=hosts, token=listening.token, in_links=False)
    try:
        await serve(app, Address(listening.host, listening.port), task_status=task_status)
    except BodyError as error:
        raise Failure(f"{source}: {error.why}") from None


def _closing_after_errors(app: ASGIApp) -> ASGIApp:
    """Hypercorn hangs up on a body that was refused unread, and a client must not reuse that."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] >= 400:
                message["headers"] = [*message.get("headers", ()), (b"connection", b"close")]
            await send(message)

        await app(scope, receive, send_marked if scope["type"] == "http" else send)

    return wrapped


async def _close_at_the_end(stream: trio.SocketStream) -> None:
    try:
        await trio.sleep_forever()
    finally:
        stream.socket.close()


def _listening(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        return socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        raise BodyError(
            f"cannot listen on {address}: {error.strerror}",
            reason=Reason.CANNOT_LISTEN,
            hint="have the user choose another address or port",
        ) from None
