"""The real program, in real time."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import mcp
import pytest
import trio

from actors import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway import cli
from gateway.cli.commands import doctor
from tests.gateway.processes import COMMAND, environment, free_port
from tests.gateway.table import write_config

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 240
NOISY = """
import os, sys, types, warnings
from gateway import cli
from gateway.tools.connection import sessions

def noisy(bot):
    print("stray print", end="")
    sys.__stdout__.write("stray buffered")
    os.write(1, b"stray write")
    warnings.warn("stray warning")
    raise RuntimeError("stray crash")

sessions.views = types.SimpleNamespace(whereabouts=noisy)
sys.exit(cli.main())
"""
CHEST = (9, 64, 3)


class Program:
    def __init__(self, process):
        self.process = process
        self.notifications = []

    def send(self, text):
        self.process.stdin.write(text.encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
        while "method" in (message := self.receive()):
            self.notifications.append(message)
        return message

    def receive(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read().decode()
        return json.loads(line)

    def notification(self):
        return self.notifications.pop(0) if self.notifications else self.receive()

    def greet(self, revision="2025-11-25"):
        client = {"name": "test", "version": "1"}
        reply = self.ask("initialize", protocolVersion=revision, capabilities={}, clientInfo=client)
        self.send('{"jsonrpc": "2.0", "method": "notifications/initialized"}')
        return reply["result"]

    def call(self, tool, **arguments):
        return self.ask("tools/call", name=tool, arguments=arguments)["result"]

    def ends_cleanly(self):
        """Closes stdin, and returns stderr."""
        out, err = self.process.communicate()
        assert (self.process.returncode, out) == (0, b""), err.decode()
        return err.decode()


@contextmanager
def running(command, home, **variables):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=environment(home, **variables), **pipes) as process:
        watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
        watchdog.start()
        try:
            yield Program(process)
        finally:
            watchdog.cancel()
            process.kill()


@pytest.fixture(scope="module")
def port():
    """Of a simulator in a thread, which is much cheaper than one more process."""
    ports, finished = queue.Queue(), threading.Event()

    async def serve():
        config = ServerConfig(view_distance=2)
        listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
        async with (
            open_server(config, FlatTerrain(game_data(config.version))) as server,
            trio.open_nursery() as nursery,
        ):
            server.set_block(CHEST, "chest")
            await nursery.start(trio.serve_listeners, server.serve_stream, listeners)
            ports.put(listeners[0].socket.getsockname()[1])
            await trio.to_thread.run_sync(finished.wait)
            nursery.cancel_scope.cancel()

    thread = threading.Thread(target=trio.run, args=(serve,), daemon=True)
    thread.start()
    yield ports.get(timeout=PATIENCE_SECONDS)
    finished.set()
    thread.join()


def log_of(home):
    return (home / ".mcp-mc-agent/logs/mcp-mc-agent.log").read_text()


def test_an_old_client_gets_only_the_protocol_and_closing_stdin_leaves_the_game(tmp_path, port):
    command = [sys.executable, "-c", NOISY, "--token", "hunter2"]
    with running(command, tmp_path, MC_HOST="127.0.0.1", MC_PORT=str(port)) as program:
        greeting = program.greet("2024-11-05")
        assert greeting["protocolVersion"] == "2024-11-05"
        assert greeting["serverInfo"]["name"] == "mcp-mc-agent"
        assert {"tools", "resources", "logging"} <= set(greeting["capabilities"])
        program.send("")
        assert program.call("mc_status")["content"][0]["text"].startswith("Offline\n")
        assert "finite" in program.call("mc_scan", radius=float("nan"))["content"][0]["text"]
        assert program.call("mc_sessions")["isError"]
        program.send("not json")
        program.send('{"jsonrpc": "2.0", "id": 2, "method": "ping"}')
        while json.loads(program.process.stdout.readline()).get("id") != 2:
            pass
        assert program.call("mc_connect")["structuredContent"]["connected"]
        program.call("mc_watch", action="disarm")
        assert "disarmed" in program.notification()["params"]["data"]
        stderr = program.ends_cleanly()
    assert "ignoring --token" in stderr and "hunter2" not in stderr
    for noise in ("print", "buffered", "write", "warning", "crash"):
        assert f"stray {noise}" in stderr
    assert stderr.count("RuntimeError: stray crash") == stderr.count("Traceback") == 1
    assert "mc_status" in log_of(tmp_path) and f"left 127.0.0.1:{port}" in log_of(tmp_path)


def test_a_client_that_stops_reading_ends_the_program(tmp_path):
    with running(COMMAND, tmp_path) as program:
        program.greet()
        program.process.stdout.close()
        program.send('{"jsonrpc": "2.0", "id": 2, "method": "ping"}')
        assert program.process.wait() == 0


async def test_a_new_client_discovers_the_server_and_finds_itself_in_the_embedded_world(tmp_path):
    write_config(tmp_path / ".mcp-mc-agent", viewDistance=2)
    program = mcp.StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "--sim", "--seed", "3"], env=environment(tmp_path)
    )
    with trio.fail_after(PATIENCE_SECONDS):
        async with mcp.Client(program) as client:
            assert client.protocol_version == "2026-07-28"
            status = await client.call_tool("mc_status")
            async with client.listen(resource_subscriptions=["mc://wake-log"]) as updates:
                await client.call_tool("mc_auto", {"action": "wake"})
                assert (await anext(aiter(updates))).uri == "mc://wake-log"
    assert status.structured_content["online"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process these signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_game_and_exits_with_0(tmp_path, port, ending):
    with running(COMMAND, tmp_path, MC_HOST="127.0.0.1", MC_PORT=str(port)) as program:
        program.greet()
        assert program.call("mc_connect")["structuredContent"]["connected"]
        program.process.send_signal(ending)
        program.process.wait()
        assert "Traceback" not in program.ends_cleanly()
    assert f"left 127.0.0.1:{port}" in log_of(tmp_path)


def test_the_doctors_exit_code_says_whether_we_could_play(tmp_path, port, capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", environment(tmp_path))
    monkeypatch.setattr(doctor, "start_logging", lambda *_: None)
    assert cli.main(["doctor", f"127.0.0.1:{port}"]) == 0
    assert "every packet was decoded" in capsys.readouterr().out
    assert cli.main(["doctor", f"127.0.0.1:{free_port()}"]) == 1
    assert "refused the connection" in capsys.readouterr().out
