"""Our own routes, behind the guard."""

from collections.abc import Sequence

import trio
from starlette.routing import BaseRoute, Router

from actors import BodyError
from gateway.settings.environment import Failure
from gateway.web.guard import Guard
from gateway.web.listening import Listening
from gateway.web.serving import Address, serve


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
