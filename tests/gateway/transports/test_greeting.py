"""On stdio the client is greeted first, and the body is imported afterwards."""

import json
import signal
import sys

import pytest

from gateway.settings.config import read_config
from gateway.settings.environment import Environment
from gateway.settings.memory_config import read_memory_config
from tests.gateway.processes import COMMAND
from tests.gateway.table import write_config
from tests.gateway.transports.test_stdio import running

CLIENT = {"name": "test", "version": "1"}
TELLING = """
import json, math, sys
from gateway import cli
from gateway.common.stdio_pipe import StdioPipe
from gateway.transports import stdio

def tell_then_write(self, data):
    StdioPipe._write = write
    print(json.dumps(list(sys.modules)), file=sys.stderr)
    write(self, data)

write, StdioPipe._write = StdioPipe._write, tell_then_write
stdio.GREETING_SECONDS = math.inf
sys.exit(cli.main())
"""
STUCK = """
import sys, threading
from gateway import cli

def stick(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        print("importing", file=sys.stderr)
        threading.Event().wait()

sys.addaudithook(stick)
sys.exit(cli.main())
"""


@pytest.mark.slow
def test_the_greeting_needs_no_body_and_later_requests_wait_for_it(tmp_path):
    write_config(tmp_path / ".mcp-mc-agent", memoryDir="elsewhere")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/README.md").write_text("The base is by the lake.")
    with running([sys.executable, "-c", TELLING], tmp_path) as program:
        instructions = program.greet()["instructions"]
        modules = json.loads(program.process.stderr.readline())
        assert "mc_status" in [
            tool["name"] for tool in program.ask("tools/list")["result"]["tools"]
        ]
        prompt = program.ask("resources/read", uri="mc://prompt")["result"]["contents"][0]["text"]
    assert "by the lake" in prompt and prompt in instructions[:2048]
    assert {name.split(".")[1] for name in modules if name.startswith("actors.")} == {"runtime"}
    assert not {"numpy", "numba", "PIL", "regex", "sqlite3", "gateway.tools"} & set(modules)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process this signal")
def test_the_body_is_imported_for_a_silent_client_and_a_signal_does_not_wait_for_it(tmp_path):
    with running([sys.executable, "-c", STUCK], tmp_path) as program:
        assert program.process.stderr.readline().strip() == b"importing"
        program.process.send_signal(signal.SIGTERM)
        program.process.wait()
        assert program.ends_cleanly() == ""


@pytest.mark.slow
def test_misuse_is_reported_though_stdin_closed_before_it_was_found(tmp_path):
    with running([*COMMAND, "--tools", "digg"], tmp_path) as program:
        out, err = program.process.communicate()
    assert (program.process.returncode, out) == (2, b"")
    assert err.startswith(b"error: --tools: no tool or set is named")


@pytest.mark.parametrize(
    "text",
    [
        '{"memoryDir": " ~/notes ", "memoryPerSession": "yes"}',
        '{"memoryDir": "C:\\notes", "memoryPerSession": true}',
        '{"memoryDir": "notes", "memoryPerSession": [], "protectedAreas": 1}',
        '{"memoryDir": null}',
        '{"memoryDir": "notes"',
    ],
)
def test_the_greeting_reads_the_memory_that_the_session_will(tmp_path, text):
    (tmp_path / "config.json").write_text(text)
    environment = Environment(state_dir=tmp_path, workspace=tmp_path)
    early, late = read_memory_config(environment), read_config(environment).values
    assert early.workspace(environment) == late.workspace(environment)


@pytest.mark.slow
def test_requests_that_are_piped_in_are_answered_though_stdin_has_long_closed(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    requests = (
        {"id": 1, "method": "initialize", "params": hello | {"clientInfo": CLIENT}},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    )
    with running(COMMAND, tmp_path) as program:
        lines = "".join(json.dumps({"jsonrpc": "2.0"} | each) + "\n" for each in requests)
        output, _ = program.process.communicate(lines.encode())
    assert json.loads(output.splitlines()[1])["result"]["tools"]
