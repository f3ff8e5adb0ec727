"""The two ways to run mcbody: in this process, or as a program that joins over TCP."""

import gc
import json
import logging
import os
import sys
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import attrs
import mcp
import psutil
import trio
from mcp.client.stdio import stdio_client

from actors import open_bot
from actors.sim.scenarios.invariants import living_tasks
from actors.world import World
from benchmarks.soak.memory import MB, OURS, heap
from gateway.calls.actor import open_gateway
from gateway.settings.environment import Environment
from gateway.tools.sets import listed_tools
from gateway.transports.server import mcp_server

NAME, VIEW_DISTANCE, LOOPBACK = "Soaker", 4, "127.0.0.1"
_INHERITED = ("MCBODY_CACHE_DIR", "XDG_CACHE_HOME")


@attrs.frozen
class Host:
    client: mcp.Client
    address: dict
    """The arguments of mc_connect."""
    complaints: object
    """Returns the warnings and errors logged since it was last called."""
    measure: object
    """Returns megabytes by name, and counts by name."""
    allowances: dict
    """Megabytes, for each size that is judged. The chunks in view move it by about as much."""
    quick_to_measure: bool = False


class _Complaints(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self._lines = []

    def emit(self, record):
        self._lines.append(self.format(record))

    def take(self):
        text, self._lines = "\n".join(self._lines), []
        return text


def _configure(folder):
    (folder / "config.json").write_text(json.dumps({"viewDistance": VIEW_DISTANCE}), "utf-8")


@asynccontextmanager
async def embedded(server, folder):
    def measure():
        resident = psutil.Process().memory_info().rss / MB
        sizes = heap(server) | {"all, resident": resident}
        worlds = sum(type(each) is World for each in gc.get_objects())
        return sizes, {"Trio tasks": living_tasks().total(), "mirrors of the world": worlds}

    _configure(folder)
    environment = Environment(state_dir=folder, workspace=folder, username=NAME)
    logging.getLogger().addHandler(complaints := _Complaints())
    try:
        async with (
            open_gateway(environment, listed_tools(environment), dial=server.dial) as gateway,
            mcp.Client(mcp_server(gateway)) as client,
        ):
            yield Host(client, {"host": "simulator"}, complaints.take, measure, {OURS: 3.0})
    finally:
        logging.getLogger().removeHandler(complaints)


@asynccontextmanager
async def launched(server, folder):
    _configure(folder)
    async with open_bot() as bot:
        await bot.prepare()  # Compiling happens once on a machine, and is no part of a long run.
    variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    program = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "gateway", "--state-dir", str(folder)],
        cwd=Path(__file__).parents[2],
        env=variables | {"MC_USERNAME": NAME, "MCP_MC_AGENT_CWD": str(folder)},
    )
    listeners = await trio.open_tcp_listeners(0, host=LOOPBACK)
    address = {"host": LOOPBACK, "port": listeners[0].socket.getsockname()[1]}
    stderr, others = folder / "stderr.txt", set(psutil.Process().children())
    with stderr.open("w") as written, stderr.open(encoding="utf-8", errors="replace") as read:
        async with trio.open_nursery() as nursery:
            await nursery.start(trio.serve_listeners, server.serve_stream, listeners)
            async with mcp.Client(stdio_client(program, errlog=written)) as client:
                (process,) = set(psutil.Process().children()) - others
                measure = partial(_measure_process, process)
                allowances = dict.fromkeys(measure()[0], 15.0)
                yield Host(client, address, read.read, measure, allowances, quick_to_measure=True)
            nursery.cancel_scope.cancel()


def _measure_process(process):
    files = process.num_handles() if psutil.WINDOWS else process.num_fds()
    counts = {"threads": process.num_threads(), "open files": files}
    held = process.memory_info()
    sizes = {"mcbody, resident": held.rss / MB}
    if psutil.LINUX:  # The system may drop pages of libraries, which would hide a leak.
        sizes["the same, less mapped files"] = (held.rss - held.shared) / MB
    return sizes, counts
