"""The real program, in real time."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import mcp
import pytest
import trio

from tests.gateway.processes import COMMAND, environment, free_port

PATIENCE_SECONDS = 240
NOISY = """
import os, sys, warnings
from gateway import cli
from gateway.tools import views

def noisy(bot):
    print("stray print", end="")
    sys.__stdout__.write("stray buffered")
    os.write(1, b"stray write")
    warnings.warn("stray warning")
    raise RuntimeError("stray crash")

views.activity = noisy
sys.exit(cli.main([]))
"""


class Program:
    def __init__(self, process):
        self.process = process

    def send(self, text):
        self.process.stdin.write(text.encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read().decode()
        return json.loads(line)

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


def test_an_old_client_gets_its_revision_and_bad_lines_end_nothing(tmp_path):
    with running([*COMMAND, "--token", "hunter2"], tmp_path, MC_HOST="127.0.0.1") as program:
        greeting = program.greet("2024-11-05")
        assert greeting["protocolVersion"] == "2024-11-05"
        assert greeting["serverInfo"]["name"] == "mcp-mc-agent"
        program.send("")
        assert program.call("mc_status")["content"][0]["text"].startswith("Offline\n")
        assert "finite" in program.call("mc_scan", radius=float("nan"))["content"][0]["text"]
        program.send("not json")
        program.send('{"jsonrpc": "2.0", "id": 2, "method": "ping"}')
        while json.loads(program.process.stdout.readline()).get("id") != 2:
            pass
        stderr = program.ends_cleanly()
    assert "ignoring --token" in stderr and "hunter2" not in stderr
    assert "mc_status" in (tmp_path / ".mcp-mc-agent/logs/mcp-mc-agent.log").read_text()


def test_stdout_carries_only_the_protocol(tmp_path):
    with running([sys.executable, "-c", NOISY], tmp_path) as program:
        program.greet()
        assert program.call("mc_sessions")["isError"]
        stderr = program.ends_cleanly()
    for noise in ("print", "buffered", "write", "warning", "crash"):
        assert f"stray {noise}" in stderr


def test_a_client_that_stops_reading_ends_the_program(tmp_path):
    with running(COMMAND, tmp_path) as program:
        program.greet()
        program.process.stdout.close()
        program.send('{"jsonrpc": "2.0", "id": 2, "method": "ping"}')
        assert program.process.wait() == 0


async def test_a_new_client_discovers_the_server_and_finds_itself_in_the_embedded_world(tmp_path):
    program = mcp.StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "--sim", "--seed", "3"], env=environment(tmp_path)
    )
    with trio.fail_after(PATIENCE_SECONDS):
        async with mcp.Client(program) as client:
            assert client.protocol_version == "2026-07-28"
            status = await client.call_tool("mc_status")
    assert status.structured_content["online"]


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    number = free_port()
    serve = ["-m", "actors.sim", "serve", "--flat", "--view-distance", "2", "--port", str(number)]
    with running([sys.executable, *serve], tmp_path_factory.mktemp("server")) as server:
        assert server.process.stdout.readline().strip() == b"ready"
        yield number


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_ending_leaves_the_game_and_exits_with_0(tmp_path, port, ending):
    if ending and sys.platform == "win32":
        pytest.skip("Windows cannot send a process these signals")
    variables = {"MC_HOST": "127.0.0.1", "MC_PORT": str(port), "MC_LOG": str(tmp_path / "log")}
    with running(COMMAND, tmp_path, **variables) as program:
        program.greet()
        assert program.call("mc_connect")["structuredContent"]["connected"]
        if ending:
            program.process.send_signal(ending)
            program.process.wait()
        assert "Traceback" not in program.ends_cleanly()
    assert f"left 127.0.0.1:{port}" in (tmp_path / "log").read_text()


def test_the_doctors_exit_code_says_whether_we_could_play(tmp_path, port):
    def doctor(number):
        with running([*COMMAND, "doctor", f"127.0.0.1:{number}"], tmp_path) as program:
            return program.process.stdout.read().decode(), program.process.wait()

    report, code = doctor(port)
    assert code == 0 and "every packet was decoded" in report
    report, code = doctor(free_port())
    assert code == 1 and "refused the connection" in report
