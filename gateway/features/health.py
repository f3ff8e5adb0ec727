"""The routes by which a process is watched, /health and /metrics, also on HEALTH_PORT."""

from typing import Any

import trio
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gateway.common import about
from gateway.service.service import Service
from gateway.web.listening import Listening, read_token
from gateway.web.serving import serve_routes


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    environment = service.environment
    if environment.health_port is None or environment.health_port == environment.http_port:
        task_status.started()
        return
    listening = Listening(environment.health_port, token=read_token(environment.variables))
    await serve_routes(routes(service), listening, "HEALTH_PORT", task_status=task_status)


def routes(service: Service) -> list[Route]:
    from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

    from gateway.features.metrics import exposition

    async def health(_: Request) -> Response:
        """`ok` is about the process: a bot that nobody has told to join is not a fault."""
        report = {
            "ok": True,
            "server": about.SERVER_NAME,
            "version": about.VERSION,
            "tools": len(service.gateway.tools),
        }
        bots = {
            name: {"online": gateway.session.bot.connection.online}
            for name, gateway in service.gateways.items()
        }
        return JSONResponse(report | bots.get("", {"bots": bots}))

    async def metrics(_: Request) -> Response:
        return Response(await exposition(service), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return [Route("/", health), Route("/health", health), Route("/metrics", metrics)]
