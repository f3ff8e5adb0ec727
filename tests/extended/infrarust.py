"""The proxy Infrarust on loopback. docs/internals/testing.md says how to get it."""

import functools
import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager

import trio

from tests.support.needs import missing

HOST = "127.0.0.1"
READY = b"infrarust is ready"

# Its web API, Docker discovery and telemetry are off while their tables are absent.
PROXY = """\
bind = "{host}:{port}"
worker_threads = 2

[permissions]
player_commands = ["server"]
"""
# Only an `offline` proxy can switch servers without asking Mojang who we are.
BACKEND = """\
name = "{name}"
network = "test"
proxy_mode = "offline"
domains = {domains}
addresses = ["{host}:{port}"]
"""


def program():
    found = shutil.which(os.environ.get("MCBODY_INFRARUST", "infrarust"))
    if found is None:
        missing("needs infrarust on the PATH, or MCBODY_INFRARUST naming it")
    return os.path.abspath(found)


@asynccontextmanager
async def open_proxy(command, folder, backends):
    """Yields its port. `backends` has each server's port by name; players land on the first."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "infrarust.toml").write_text(PROXY.format(host=HOST, port=port))
    (folder / "servers").mkdir()
    for index, (name, backend) in enumerate(backends.items()):
        domains = [name] if index else [name, HOST]
        text = BACKEND.format(name=name, domains=domains, host=HOST, port=backend)
        (folder / "servers" / f"{name}.toml").write_text(text)

    run = functools.partial(
        trio.run_process,
        [command],
        cwd=folder,
        env=os.environ | {"RUST_LOG": "info"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    async with trio.open_nursery() as nursery:
        process = await nursery.start(run)
        with trio.fail_after(30):
            await nursery.start(_print_log, process.stdout)
        yield port
        nursery.cancel_scope.cancel()


async def _print_log(stream, task_status):
    """Started once the proxy listens. pytest shows the log with a failure."""
    log = b""
    async for piece in stream:
        print(piece.decode(errors="replace"), end="")
        was_ready, log = READY in log, log + piece
        if READY in log and not was_ready:
            task_status.started()
