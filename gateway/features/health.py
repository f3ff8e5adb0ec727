"""The routes by which a process is watched, /health and /metrics, also on HEALTH_PORT."""

from typing import Any

import trio
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gateway.common import about
from gateway.service.service import Service
from gateway.settings.environment import Environment
from gateway.web.listening import Listening, read_token


def wanted(environment: Environment) -> bool:
    return environment.health_port not in (None, environment.http_port)


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    from gateway.web.site import serve_routes

    environment = service.environment
    assert environment.health_port is not None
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
