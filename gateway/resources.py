"""What a client can read besides tools."""

import json
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from gateway.quoting import quoted
from gateway.session import Session

WAKE_LOG = "mc://wake-log"
_JSON = "application/json"


async def list_resources(_: ServerRequestContext[Any], __: object) -> types.ListResourcesResult:
    about = "The last 50 wake-ups, newest first."
    wake_log = types.Resource(uri=WAKE_LOG, name="wake-log", description=about, mime_type=_JSON)
    return types.ListResourcesResult(resources=[wake_log])


async def read_resource(
    session: Session, _: ServerRequestContext[Any], request: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    """Reading leaves wake-ups unread: a client may do it without the model's knowing."""
    check_uri(request.uri)
    rows = [
        {"at": each.at, "kind": each.cause, "running": each.running, "text": each.text}
        for each in reversed(session.bot.watchdog.wakeups)
    ]
    text = json.dumps(rows, ensure_ascii=False)
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=WAKE_LOG, mime_type=_JSON, text=text)]
    )


def check_uri(uri: str) -> None:
    if uri != WAKE_LOG:
        raise MCPError(types.INVALID_PARAMS, f"no resource {quoted(uri, 80)}; there is {WAKE_LOG}")
