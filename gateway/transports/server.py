"""The gateway, spoken to in MCP."""

import base64
import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server

from gateway.common import about
from gateway.common.arguments import schema
from gateway.session.instructions import Instructions
from gateway.transports import notifying, resources

if TYPE_CHECKING:
    from actors import Watchdog
    from gateway.calls.actor import Gateway
    from gateway.calls.tool import Tool


def mcp_server(gateway: "Gateway") -> Server[Any]:
    async def opened() -> "Gateway":
        return gateway

    return early_server(gateway.session.part(Instructions).text, opened)


def early_server(instructions: str, opened: Callable[[], Awaitable["Gateway"]]) -> Server[Any]:
    """One that greets a client with no body imported. What needs the gateway awaits `opened`."""

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        gateway = await opened()
        return types.ListToolsResult(tools=[describe(tool) for tool in gateway.tools.values()])

    async def call_tool(
        context: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        gateway = await opened()
        reply = await gateway.call(
            request.name, request.arguments or {}, context.session.report_progress
        )
        images = [
            types.ImageContent(
                type="image", data=base64.b64encode(image.data).decode(), mime_type=image.mime
            )
            for image in reply.images
        ]
        # Given `structuredContent`, some clients drop all else, pictures included.
        is_structured = reply.stays_structured or not images
        text, fields = (reply.text, reply.fields) if is_structured else (reply.json, None)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text), *images],
            structured_content=fields,
            is_error=reply.is_error,
        )

    async def read_resource(
        _: ServerRequestContext[Any], request: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        return await resources.read_resource((await opened()).session, request)

    async def watchdog() -> "Watchdog":
        return (await opened()).session.bot.watchdog

    server = Server(
        about.SERVER_NAME,
        title=about.NAME,
        version=about.VERSION,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=resources.list_resources,
        on_list_resource_templates=resources.list_templates,
        on_read_resource=read_resource,
        lifespan=lambda _: notifying.open_notifier(watchdog),
    )
    notifying.add_handlers(server)
    return server


def fields_of(result: types.CallToolResult) -> dict[str, Any]:
    """For a client of ours: a result's keys, with or without a picture."""
    block = result.content[0]
    assert isinstance(block, types.TextContent)
    fields: dict[str, Any] = result.structured_content or json.loads(block.text)
    return fields


def describe(tool: "Tool[Any]") -> types.Tool:
    described = types.Tool(
        name=tool.name, description=tool.description, input_schema=schema(tool.arguments)
    )
    if tool.read_only:
        described.annotations = types.ToolAnnotations(read_only_hint=True)
    return described
