"""/health and /metrics on HEALTH_PORT."""

from typing import Any

import trio

from gateway.service.service import Service
from gateway.settings.environment import Environment
from gateway.web.listening import Listening, read_token


def wanted(environment: Environment) -> bool:
    return environment.health_port not in (None, environment.http_port)


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    from gateway.features import health_routes
    from gateway.web.site import serve_routes

    environment = service.environment
    assert environment.health_port is not None
    listening = Listening(environment.health_port, token=read_token(environment.variables))
    await serve_routes(
        health_routes.routes(service), listening, "HEALTH_PORT", task_status=task_status
    )
