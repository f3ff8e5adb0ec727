"""--view: the live page and its feed."""

import re
import secrets
import sys
from typing import Any

import trio

from actors import BodyError
from actors.runtime import plain_failure
from gateway.service.service import Service
from gateway.settings.environment import Failure, Misuse, variable
from gateway.web.listening import SHORTEST_TOKEN

TOKEN = "MCBODY_VIEW_TOKEN"


async def run(service: Service, *, task_status: trio.TaskStatus[Any]) -> None:
    environment = service.environment
    if environment.view_port is None:
        task_status.started()
        return
    from gateway.live.site import serve_live

    chosen = variable(environment.variables, TOKEN)
    if chosen and not re.fullmatch(f"[A-Za-z0-9_-]{{{SHORTEST_TOKEN},256}}", chosen):
        raise Misuse(f"{TOKEN} must be {SHORTEST_TOKEN} to 256 letters, digits, - or _")
    token = chosen or secrets.token_urlsafe(24)
    sessions = {name: gateway.session for name, gateway in service.gateways.items()}
    try:
        with plain_failure():
            async with trio.open_nursery() as nursery:
                address = await nursery.start(serve_live, sessions, environment.view_port, token)
                # Not logged. A browser sends nobody what follows the "#", not even as a Referer.
                link = f"{address.url}/#token={token}"
                print(f"mcbody: live view at {link}", file=sys.stderr, flush=True)
                task_status.started()
    except BodyError as error:
        raise Failure(f"--view: {error.why}") from None
