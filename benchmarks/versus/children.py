"""The processes that are measured. Each takes one JSON line on stdin and answers with one."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from actors.sim.scenarios.worlds import VERSION
from tests.gateway.processes import free_port
from tests.interop.node import HERE as INTEROP

HERE = Path(__file__).parent
VIEW_DISTANCE = 8
MB = 2**20


class Child:
    def __init__(self, popen):
        self._popen = popen
        self.process = psutil.Process(popen.pid)

    def tell(self, **request):
        self._popen.stdin.write(json.dumps(request).encode() + b"\n")
        self._popen.stdin.flush()

    def line(self):
        return self._popen.stdout.readline() or sys.exit(f"{self._popen.args} has ended")

    def ask(self, **request):
        self.tell(**request)
        return json.loads(self.line())

    def megabytes(self):
        return self.process.memory_info().rss / MB

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])

    def busy_share(self, seconds):
        """Of one core, over the next `seconds`."""
        before = self.cpu_seconds()
        time.sleep(seconds)
        return (self.cpu_seconds() - before) / seconds

    def pin(self, core):
        """macOS has no such thing. Linux pins threads one by one, and new ones inherit it."""
        if hasattr(self.process, "cpu_affinity"):
            cores = psutil.Process().cpu_affinity()
            threads = self.process.threads() if psutil.LINUX else ()
            for each in [self.process, *(psutil.Process(thread.id) for thread in threads)]:
                each.cpu_affinity([cores[core % len(cores)]])


@contextmanager
def child(scratch, *command, **variables):
    """Its files go in `scratch`. It may write bytecode, which an installed package has."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name != "PYTHONDONTWRITEBYTECODE" and not name.startswith("MC_")
    }
    environment |= {
        "NODE_PATH": str(INTEROP / "node_modules"),
        "MCP_MC_AGENT_HOME": str(scratch / "home"),
        "MC_LOG_LEVEL": "quiet",
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(list(map(str, command)), env=environment | variables, **pipes) as popen:
        try:
            yield Child(popen)
        finally:
            popen.kill()


@contextmanager
def simulator(scratch, land, version=VERSION):
    """Yields the process and its port."""
    port = free_port()
    flags = ("--op", "--port", port, "--version", version, "--view-distance", VIEW_DISTANCE)
    with child(scratch, sys.executable, "-m", "actors.sim", "serve", *flags, *land.flags) as server:
        server.line()
        yield server, port


def bots(scratch, side, version=VERSION):
    """A process that joins bots to order. `side` is "ours" or "theirs"."""
    if side == "ours":
        return child(scratch, sys.executable, "-m", "benchmarks.versus.ours", version)
    return child(scratch, "node", HERE / "theirs.js", version)


def mcp_server(scratch, side):
    if side == "ours":
        folders = ("--state-dir", scratch / "state", "--cwd", scratch)
        return child(scratch, sys.executable, "-m", "gateway", *folders, MC_USERNAME="Ours")
    return child(scratch, "node", HERE / "mcp_server.js")
