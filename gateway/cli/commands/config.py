"""`mcbody config`: print the settings that an MCP client needs."""

import argparse
import json
import os
import sys
from types import MappingProxyType
from typing import Any

import attrs

from actors import BodyError, parse_address
from gateway.process.launching import own_launch
from gateway.settings.environment import Misuse, folder
from gateway.settings.flags import SUCCESS, ServiceParser, environment_of
from gateway.tools.sets import listed_tools
from gateway.web import listening

_ENTRY = "minecraft"


@attrs.frozen
class Client:
    key: str
    stdio_file: str
    http_file: str
    variable: str
    """How its file refers to an environment variable."""
    types: frozenset[str]
    """The transports whose entries say so."""


_CURSOR = "~/.cursor/mcp.json, or .cursor/mcp.json in a project"
_VSCODE = ".vscode/mcp.json"
CLIENTS = MappingProxyType(
    {
        "claude": Client(
            "mcpServers",
            "claude_desktop_config.json (Claude Desktop) or .mcp.json (Claude Code)",
            ".mcp.json (Claude Code)",
            "${%s}",
            frozenset({"http"}),
        ),
        "cursor": Client("mcpServers", _CURSOR, _CURSOR, "${env:%s}", frozenset()),
        "vscode": Client("servers", _VSCODE, _VSCODE, "${env:%s}", frozenset({"stdio", "http"})),
    }
)


def main(words: list[str]) -> int:
    parser = ServiceParser()
    parser.add_argument("client", type=str.lower, choices=list(CLIENTS))
    parser.add_argument("--server")
    parser.add_argument("--username")
    listening.add_flags(parser)
    flags = parser.parse_args(words)
    client, bots = CLIENTS[flags.client], listening.read_bots(flags)
    if flags.http is None:
        transport, file, entries = "stdio", client.stdio_file, {_ENTRY: _started(flags)}
    else:
        transport, file, entries = "http", client.http_file, _reached(flags, client, bots)
    typed = {"type": transport} if transport in client.types else {}
    print(
        json.dumps({client.key: {name: typed | each for name, each in entries.items()}}, indent=2)
    )
    print(f"Add this to {file}.", file=sys.stderr)
    return SUCCESS


def _started(flags: argparse.Namespace) -> dict[str, Any]:
    if flags.host is not None:
        raise Misuse("--host is for --http; name the Minecraft server with --server")
    if flags.sim and flags.server:
        raise Misuse("--sim and --server cannot be used together")
    if flags.seed is not None and not flags.sim:
        raise Misuse("--seed needs --sim")
    environment, launch = environment_of(flags, os.environ), own_launch()
    listed_tools(environment)
    try:
        if flags.server is not None:
            parse_address(flags.server)
        if flags.username is not None:
            listening.check_name(flags.username, "--username")
    except BodyError as error:
        raise Misuse(f"--server: {error.why}") from None
    options = {
        # A client may start us in a folder that cannot be written.
        "--cwd": environment.workspace,
        "--state-dir": flags.state_dir and folder(flags.state_dir),
        "--seed": flags.seed,
        "--tools": ",".join(environment.tools) or None,
        "--view": environment.view_port,
        "--spectate": environment.spectate_port,
        "--frames": environment.frames_port,
    }
    switches = {
        "--sim": flags.sim,
        "--allow-admin": flags.allow_admin,
        "--instances": flags.instances,
    }
    command, *arguments = launch.words
    arguments += [switch for switch, on in switches.items() if on]
    for option, value in options.items():
        arguments += [] if value is None else [option, str(value)]
    variables = launch.variables | {"MC_HOST": flags.server, "MC_USERNAME": flags.username}
    given = {name: value for name, value in variables.items() if value}
    return {"command": command, "args": arguments} | ({"env": given} if given else {})


def _reached(
    flags: argparse.Namespace, client: Client, bots: tuple[str, ...]
) -> dict[str, dict[str, Any]]:
    for name, value in vars(flags).items():
        if (
            name not in ("client", "http", "host", "bots")
            and value is not None
            and value is not False
        ):
            raise Misuse(f"--{name.replace('_', '-')} is not for a client of --http")
    where = listening.read_listening(flags, os.environ)
    bearer = f"Bearer {client.variable % listening.TOKEN}"
    headers = {"headers": {"Authorization": bearer}} if where.token else {}
    return {
        f"{_ENTRY}-{bot}" if bot else _ENTRY: {"url": where.url(bot)} | headers
        for bot in bots or [""]
    }
