"""MCP over Streamable HTTP. A bot belongs to the process, so clients may come and go."""

import logging
import sys

import trio
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import Route

from gateway.calls.actor import Gateway
from gateway.common import about
from gateway.features import health
from gateway.service.service import Service
from gateway.transports.notifiers import OwnNotifiers
from gateway.transports.server import mcp_server
from gateway.web.listening import Listening, path_of
from gateway.web.serving import serve_routes

LARGEST_BODY = 4 * 1024 * 1024
MOST_SESSIONS = 1000
"""For each bot. One that is idle for half an hour ends."""

logger = logging.getLogger(__name__)


async def serve(
    listening: Listening,
    service: Service,
    *,
    task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
) -> None:
    """Until cancelled. Raises `Failure` if it cannot listen."""
    async with trio.open_nursery() as nursery:
        routes = [
            Route(path_of(name), await nursery.start(_keep_sessions, gateway))
            for name, gateway in service.gateways.items()
        ]
        await nursery.start(serve_routes, [*routes, *health.routes(service)], listening, "--http")
        for name in service.gateways:
            print(f"{about.NAME}: serving MCP at {listening.url(name)}", file=sys.stderr)
        logger.info("%s %s serving on port %d", about.NAME, about.VERSION, listening.port)
        task_status.started()
        await service.start_up()


async def _keep_sessions(
    gateway: Gateway, *, task_status: trio.TaskStatus[StreamableHTTPASGIApp]
) -> None:
    server = mcp_server(gateway)
    # Replies are event streams, because plain JSON could carry no progress.
    manager = StreamableHTTPSessionManager(
        server, max_request_body_size=LARGEST_BODY, max_sessions=MOST_SESSIONS
    )
    async with trio.open_nursery() as nursery, manager.run():
        server.middleware.append(OwnNotifiers(gateway.session.bot.watchdog, nursery))
        task_status.started(StreamableHTTPASGIApp(manager))
        await trio.sleep_forever()
