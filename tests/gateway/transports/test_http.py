"""The HTTP server in this process, on a loopback port and so in real time."""

import argparse
import gc
import socket
import threading
from contextlib import asynccontextmanager

import mcp
import pytest
import trio

from actors import AccountStore, game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway.features import FEATURES
from gateway.service import simulated
from gateway.service.service import open_service
from gateway.settings.environment import Environment, Failure, Misuse
from gateway.transports import http as endpoint
from gateway.transports import notifiers
from gateway.web import listening, serving
from gateway.web.listening import Listening
from tests.gateway.processes import free_port
from tests.gateway.serving import BEARER, PATIENCE_SECONDS, TOKEN, samples, web
from tests.gateway.table import plain_errors

PATHS = ("/", "/health", "/metrics", "/mcp", "/mcp/", "/mcp/Ann", "/nowhere")
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """`async with served() as (service, where, http)`. With `sim`, the world is flat."""
    config = ServerConfig(view_distance=2)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(
        simulated,
        "open_world",
        lambda _: open_server(config, FlatTerrain(game_data(config.version))),
    )

    @asynccontextmanager
    async def serve(*bots, sim=False, port=None, health_port=None, **options):
        where = Listening(port or free_port(), **options)
        environment = Environment(
            state_dir=tmp_path,
            workspace=tmp_path,
            auto=False,
            http_port=where.port,
            health_port=health_port,
        )
        async with (
            plain_errors(),
            open_service(FEATURES, environment, 0 if sim else None, bots) as service,
            trio.open_nursery() as nursery,
            web(where.port) as http,
        ):
            with trio.fail_after(PATIENCE_SECONDS):
                await nursery.start(endpoint.serve, where, service)
                yield service, where, http
            nursery.cancel_scope.cancel()

    return serve


async def statuses(http, headers):
    return {
        (await http.request(method, path, headers=headers)).status_code
        for path in PATHS
        for method in ("GET", "POST", "DELETE", "OPTIONS")
    }


async def test_health_is_as_in_the_contract_and_other_paths_are_missing(served):
    async with served() as (service, _, http):
        report = {"ok": True, "server": "mcp-mc-agent", "tools": len(service.gateway.tools)}
        for path in ("/", "/health"):
            assert report.items() <= (await http.get(path)).json().items()
        for path in ("/mcp/Ann", "/nowhere", "/health/more"):
            assert (await http.get(path)).status_code == 404


async def test_host_and_origin_are_checked_on_every_route(served):
    async with served(names=("bots.test",)) as (_, where, http):
        for host in ("evil.test", f"evil.test:{where.port}", "localhost.evil.test"):
            assert await statuses(http, {"Host": host}) == {403}
        for origin in ("http://evil.test", "null", "http://localhost.evil.test"):
            assert await statuses(http, {"Origin": origin}) == {403}
        for host in (f"localhost:{where.port}", f"bots.test:{where.port}"):
            own = {"Host": host, "Origin": f"http://{host}"}
            assert (await http.get("/health", headers=own)).status_code == 200


async def test_with_a_token_every_route_demands_it(served):
    async with served(token=TOKEN) as (_, _, http):
        assert await statuses(http, {}) == {401}
        for wrong in (f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer", b"Bearer \xff"):
            assert await statuses(http, {"Authorization": wrong}) == {401}
        assert (await http.get("/health", params={"token": TOKEN})).status_code == 401
        assert await statuses(http, BEARER | {"Origin": "http://evil.test"}) == {403}
        assert (await http.get("/metrics", headers=BEARER)).status_code == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "bots.test", "127.0.0.1.test", "0"])
def test_an_address_beyond_loopback_needs_a_token(host):
    flags = argparse.Namespace(http="", host=host)
    with pytest.raises(Misuse, match="MCBODY_HTTP_TOKEN"):
        listening.read_listening(flags, {"MCBODY_HTTP_TOKEN": " "})
    where = listening.read_listening(flags, {"MCBODY_HTTP_TOKEN": TOKEN})
    assert where.token == TOKEN and TOKEN not in repr(where)


@pytest.mark.parametrize("host", [None, "localhost", "LocalHost", "127.0.0.2", "[::1]"])
def test_loopback_needs_none(host):
    flags = argparse.Namespace(http="", host=host)
    assert listening.read_listening(flags, {"MCP_MC_AGENT_HTTP_PORT": "81"}).port == 81


async def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(served):
    async def endless():
        for _ in range(80):
            yield b" " * 65536

    headers = ACCEPT | {"Content-Type": "application/json"}
    async with served() as (_, _, http):
        for content in (b" " * (endpoint.LARGEST_BODY + 1), endless()):
            reply = await http.post("/mcp", content=content, headers=headers)
            assert (reply.status_code, reply.headers["connection"]) == (413, "close")
        assert (await http.post("/mcp", content=b"{", headers=headers)).status_code == 400


async def test_a_client_that_stops_reading_does_not_hold_up_the_end():
    sending = trio.Event()

    async def flood(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        sending.set()
        await send({"type": "http.response.body", "body": bytes(64 * 1024 * 1024)})

    async with trio.open_nursery() as nursery:
        address = await nursery.start(serving.serve, flood, serving.Address())
        stalled = socket.create_connection((address.host, address.port))
        stalled.sendall(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n")
        await sending.wait()
        await trio.sleep(0.2)
        rescue = threading.Timer(30, stalled.close)
        rescue.start()
        nursery.cancel_scope.cancel()
    rescue.cancel()
    with stalled:
        assert stalled.fileno() != -1


@pytest.mark.parametrize(("option", "source"), [("port", "--http"), ("health_port", "HEALTH_PORT")])
async def test_a_port_in_use_is_named(served, option, source):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Failure, match=f"{source}.*{port}.*in use"):
            async with served(**{option: port}):
                pass


async def test_bots_share_a_world_and_nothing_else(served):
    async with (
        served("Ann", "Bo", sim=True) as (_, where, http),
        mcp.Client(where.url("Ann")) as ann,
        mcp.Client(where.url("Bo"), mode="legacy") as bo,
    ):
        assert (await bo.call_tool("mc_status")).structured_content["online"]
        goal = {"action": "goto", "x": 200, "y": 64, "z": 0, "waitSec": 0}
        assert not (await ann.call_tool("mc_goal", goal)).is_error
        assert "Bo" in (await ann.call_tool("mc_status")).content[0].text
        await bo.call_tool("mc_disconnect")
        await bo.call_tool("mc_made_up")
        assert (await http.post("/mcp", json=PING, headers=ACCEPT)).status_code == 404
        health, figures = (await http.get("/health")).json(), await http.get("/metrics")
    assert health["bots"] == {"Ann": {"online": True}, "Bo": {"online": False}}
    figures = samples(figures.text)
    assert [figures["mcbody_jobs", bot, "running"] for bot in ("Ann", "Bo")] == [1, 0]
    assert [figures["mcbody_online", bot] for bot in ("Ann", "Bo")] == [1, 0]
    assert figures["mcbody_health", "Ann"] == 20 and ("mcbody_health", "Bo") not in figures
    assert figures["mcbody_calls_total", "Bo", "failed", "unknown"] == 1
    assert figures["mcbody_call_seconds_bucket", "Ann", "+Inf", "mc_status"] == 1


async def test_a_bot_has_its_own_memory_and_the_account_or_offline_name_that_it_goes_by(
    served, tmp_path
):
    stored = await AccountStore(tmp_path).add_offline("Ann")
    async with served("ann", "Bo") as (service, _, _):
        ann, bo = (gateway.session for gateway in service.gateways.values())
        assert (ann.selected_account, bo.selected_account) == (stored.inner_id, None)
        assert bo.bot.settings.username == "Bo"
        for name, session in (("ann", ann), ("Bo", bo)):
            own = tmp_path / ".mcp-mc-agent" / "bots" / name
            assert session.bot.settings.memory_dir == session.workspace.memory == own


async def test_each_session_is_told_of_wakeups_by_its_own_choice(served, monkeypatch):
    monkeypatch.setattr(notifiers, "MOST_TOLD", 3)

    @asynccontextmanager
    async def session(http, *requests):
        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        opening = PING | {"method": "initialize", "params": hello}
        reply = await http.post("/mcp", json=opening, headers=ACCEPT)
        headers = ACCEPT | {"Mcp-Session-Id": reply.headers["Mcp-Session-Id"]}
        async with http.stream("GET", "/mcp", headers=headers) as stream:
            for request in ({"jsonrpc": "2.0", "method": "notifications/initialized"}, *requests):
                await http.post("/mcp", json=request, headers=headers)
            yield (line async for line in stream.aiter_lines() if line.startswith("data: {"))

    subscribe = PING | {"method": "resources/subscribe", "params": {"uri": "mc://wake-log"}}
    hush = PING | {"method": "logging/setLevel", "params": {"level": "error"}}
    async with served(sim=True) as (service, _, http):
        for _ in range(3):
            async with session(http, PING):
                pass
        async with session(http, PING) as warned, session(http, subscribe, hush) as subscribed:
            await service.gateway.call("mc_watch", {"action": "disarm"})
            with trio.fail_after(20):
                assert "disarmed" in await anext(warned)
                assert "resources/updated" in await anext(subscribed)
