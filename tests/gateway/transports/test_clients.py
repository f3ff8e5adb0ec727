"""The Python SDK's client against the real program, on both transports and in real time."""

import base64
import json
import signal
import sys
from contextlib import asynccontextmanager

import mcp
import pytest
import trio
from mcp.client.streamable_http import streamable_http_client

from tests.gateway.processes import COMMAND, free_port
from tests.gateway.serving import (
    BEARER,
    PATIENCE_SECONDS,
    TOKEN,
    listening_program,
    quiet_world,
    samples,
    web,
)
from tests.gateway.table import plain_errors

pytestmark = pytest.mark.slow

CANCELLED_MOVES = ("mcbody_calls_total", "default", "cancelled", "mc_move")


async def ask(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content


async def until_changed(read, old):
    for _ in range(300):
        if await read() != old:
            return
        await trio.sleep(0.05)
    pytest.fail(f"{read.__name__} stayed {old}")


async def use_everything(client, http):
    """`http` reaches the server's /metrics."""

    async def cancelled_moves():
        return samples((await http.get("/metrics")).text).get(CANCELLED_MOVES, 0)

    async def doing():
        return (await ask(client, "mc_diag"))["scheduler"]["doing"]

    names = [tool.name for tool in (await client.list_tools()).tools]
    assert {"mc_status", "mc_goal", "mc_map"} <= set(names) and "mc_instance" not in names
    assert (await http.get("/health")).json()["tools"] == len(names)
    status = await ask(client, "mc_status")
    assert status["online"]
    far = status["position"] | {"x": status["position"]["x"] + 100}

    refusal = await client.call_tool("mc_scan", {"radius": "far"})
    assert refusal.is_error and "radius" in refusal.structured_content["why"]
    [log] = (await client.read_resource("mc://wake-log")).contents
    assert isinstance(json.loads(log.text), list)
    _, image = (await client.call_tool("mc_map", {"format": "image", "radius": 8})).content
    assert image.mime_type == "image/png" and base64.b64decode(image.data).startswith(b"\x89PNG")

    before = await cancelled_moves()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(client.call_tool, "mc_move", far)
        await until_changed(doing, None)
        nursery.cancel_scope.cancel()
    await until_changed(cancelled_moves, before)
    assert await doing() is None

    heard = []

    async def hear(done, total, message):
        heard.append(done)
        if len(heard) == 2:
            nursery.start_soon(client.call_tool, "mc_goal", {"action": "stop"})

    async with trio.open_nursery() as nursery:
        goal = {"action": "goto", "waitSec": 50, **far}
        ended = await client.call_tool("mc_goal", goal, progress_callback=hear)
    assert heard[0] < heard[1] and ended.structured_content["status"] == "cancelled"


@asynccontextmanager
async def patiently():
    async with plain_errors():
        with trio.fail_after(PATIENCE_SECONDS):
            yield


async def test_over_stdio_with_a_health_port(tmp_path):
    port = free_port()
    program = mcp.StdioServerParameters(
        command=COMMAND[0],
        args=[*COMMAND[1:], "--sim"],
        env=quiet_world(tmp_path, HEALTH_PORT=str(port)),
    )
    async with patiently(), mcp.Client(program) as client, web(port) as http:
        await use_everything(client, http)
        assert (await http.post("/mcp")).status_code == 404
        assert (await http.get("/metrics", headers={"Host": "evil.test"})).status_code == 403


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process these signals")
async def test_over_http_in_both_eras_with_a_token_that_is_never_logged(tmp_path):
    port, wrong = free_port(), "a-guess-that-is-nearly-right"
    variables = quiet_world(
        tmp_path, MCBODY_HTTP_TOKEN=TOKEN, MCP_MC_AGENT_VERBOSE="1", MC_LOG_LEVEL="debug"
    )
    with listening_program(port, variables, "--sim", ending=signal.SIGINT) as process:
        async with patiently(), web(port, BEARER) as http:
            for mode, revision in (("auto", "2026-07-28"), ("legacy", "2025-11-25")):
                transport = streamable_http_client(f"http://127.0.0.1:{port}/mcp", http_client=http)
                async with mcp.Client(transport, mode=mode) as client:
                    assert client.protocol_version == revision
                    await use_everything(client, http)
                    # The bot is still in the login that it made before any client came.
                    assert (await ask(client, "mc_diag"))["stats"]["connects"] == 1
            guess = await http.get(f"/?t={wrong}", headers={"Authorization": f"Bearer {wrong}"})
            assert guess.status_code == 401
    log = (tmp_path / ".mcp-mc-agent/logs/mcp-mc-agent.log").read_text()
    assert process.returncode == 0 and "Traceback" not in process.said
    assert "stopping on SIGINT" in log and "left simulator" in log
    for secret in (TOKEN, wrong):
        assert secret not in log + process.said
