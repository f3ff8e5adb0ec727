"""Starting the real program, cut off from the user's own settings."""

import functools
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import trio

from actors.movement import load_kernel
from tests.support.needs import ROOT

COMMAND = [sys.executable, "-m", "gateway"]


@functools.cache
def _compile_the_search():
    """A program that had to would keep its first move waiting."""
    with ThreadPoolExecutor() as beside_any_running_loop:
        beside_any_running_loop.submit(trio.run, load_kernel).result()


def environment(home, **variables):
    _compile_the_search()
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("MC_", "MCP_MC_AGENT_", "MCBODY_HTTP_", "HEALTH_PORT", "ALLOW_PVP"))
    }
    own = {"PYTHONPATH": str(ROOT), "MCP_MC_AGENT_HOME": str(home), "MCP_MC_AGENT_CWD": str(home)}
    return inherited | own | variables


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
