"""Serving an ASGI app on an address."""

import logging
import re
import socket
from typing import Any, cast

import attrs
import trio
from starlette.types import ASGIApp

from actors import BodyError
from actors.runtime import sole_error
from gateway.common.quoting import quoted

_ADDRESS = re.compile(r"(?:(?:\[([0-9a-fA-F:.]+)\]|([\w.-]{1,253}))?:)?([0-9]{1,5})")

logger = logging.getLogger(__name__)


@attrs.frozen
class Address:
    host: str = "127.0.0.1"
    port: int = 0
    """0 is any free one."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """From "port", "host:port" or "[v6]:port". Raises ValueError."""
        match = _ADDRESS.fullmatch(text.strip())
        if match is None or int(match[3]) > 65535:
            raise ValueError(f"{quoted(text, 60)} is not a port, host:port or [v6]:port")
        return cls(match[1] or match[2] or cls().host, int(match[3]))

    @property
    def url(self) -> str:
        """For a browser on this machine."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{attrs.evolve(self, host=host)}"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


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
    wrapped = wrap_app(cast(Any, app), config.wsgi_max_body_size, "asgi")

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
            reason="cannot-listen",
            hint="have the user choose another address or port",
        ) from None
