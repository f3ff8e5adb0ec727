"""What a client can read besides tools."""

import json
from collections.abc import Awaitable, Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from actors.runtime import off_loop
from gateway.common import about
from gateway.common.quoting import quoted
from gateway.notes import prompt
from gateway.notes.paths import Paths
from gateway.session.instructions import Instructions

if TYPE_CHECKING:
    from gateway.session.session import Session

WAKE_LOG = "mc://wake-log"
_JSON, _MARKDOWN = "application/json", "text/markdown"


async def list_resources(_: ServerRequestContext[Any], __: object) -> types.ListResourcesResult:
    return types.ListResourcesResult(
        resources=[
            types.Resource(
                uri=uri, name=uri.removeprefix("mc://"), description=each.about, mime_type=each.mime
            )
            for uri, each in _RESOURCES.items()
        ]
    )


async def list_templates(
    _: ServerRequestContext[Any], __: object
) -> types.ListResourceTemplatesResult:
    """We have none, but clients ask."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def read_resource(
    session: "Session", request: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    check_uri(request.uri)
    resource = _RESOURCES[request.uri]
    # A path may hold half a surrogate pair, which could not be written to the client.
    text = (await resource.read(session)).encode(errors="replace").decode()
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=request.uri, mime_type=resource.mime, text=text)]
    )


def check_uri(uri: str) -> None:
    if uri not in _RESOURCES:
        why = f"no resource {quoted(uri, 80)}; there are {', '.join(_RESOURCES)}"
        raise MCPError(types.INVALID_PARAMS, why)


async def _prompt(session: "Session") -> str:
    return session.part(Instructions).prompt.text or "There are no prompt items."


async def _rules(session: "Session") -> str:
    return await off_loop(lambda: prompt.rules(Paths(session.workspace)))


async def _state(session: "Session") -> str:
    environment, instructions = session.environment, session.part(Instructions)
    state = {
        "server": about.SERVER_NAME,
        "version": about.VERSION,
        "sessionId": about.SESSION_ID,
        "cwd": str(environment.workspace),
        "stateDir": str(environment.state_dir),
        "stateDirOverride": None if environment.legacy_dir else str(environment.state_dir),
        "memoryRoot": str(session.workspace.memory),
        "workspaceRoot": str(environment.workspace),
        "tools": len(session.tool_names),
        "toolNames": session.tool_names,
        "credentialsFile": str(environment.state_dir / "credentials.json"),
        "transports": f"http:{environment.http_port}" if environment.http_port else "stdio",
        "promptItems": [
            {"rel": item.rel, "title": item.title} for item in instructions.prompt.items
        ],
        "promptReason": instructions.reason,
    }
    return json.dumps(state, ensure_ascii=False)


async def _wake_log(session: "Session") -> str:
    """Reading leaves wake-ups unread: a client may do it without the model's knowing."""
    rows = [
        {"at": each.at, "kind": each.cause, "running": each.running, "text": each.text}
        for each in reversed(session.bot.watchdog.wakeups)
    ]
    return json.dumps(rows, ensure_ascii=False)


class _Resource(NamedTuple):
    about: str
    mime: str
    read: Callable[["Session"], Awaitable[str]]


_RESOURCES: Mapping[str, _Resource] = MappingProxyType(
    {
        "mc://prompt": _Resource("What memory added to the instructions.", _MARKDOWN, _prompt),
        "mc://rules": _Resource("The user's RULES.md, as it is now.", _MARKDOWN, _rules),
        "mc://state": _Resource("The server's version, folders and tools.", _JSON, _state),
        WAKE_LOG: _Resource("The last 50 wake-ups, newest first.", _JSON, _wake_log),
    }
)
