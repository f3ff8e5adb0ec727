"""The `mcbody` command. Heavy imports wait until needed, so that --version answers at once."""

import argparse
import os
import signal
import sys
import textwrap
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import attrs

from gateway.cli import commands
from gateway.common import about
from gateway.process import tuning
from gateway.process.importing import tune_libraries, uncollected
from gateway.process.logs import start_logging
from gateway.settings.environment import Environment, Failure, Misuse
from gateway.settings.flags import FAILURE, MISUSE, SUCCESS, ServiceParser, environment_of, sim_seed
from gateway.web import listening

_SERVING = """\
mcbody [--stdio] [OPTIONS]
    serve MCP on stdin and stdout
mcbody --http [PORT] [--host ADDRESS] [--bots A,B,C] [OPTIONS]
    serve MCP at /mcp, or each bot at /mcp/NAME"""
_OPTIONS = """\
options:
  --sim [--seed N]   start joined to an embedded world
  --tools A,B,-C     list only these tools or sets (core, pictures, readonly, all); -C removes
  --view [PORT]      serve a live page of what the bot sees
  --allow-admin      let tool calls widen their own permissions
  --instances        let the model create and run servers
  --state-dir DIR    where accounts, config.json and the log are kept
  --cwd DIR          the workspace

MC_HOST, MC_PORT and MC_USERNAME give mc_connect its defaults. See
docs/reference/configuration.md."""


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit code: 0, 1 for a failure or 2 for misuse."""
    words = list(sys.argv[1:] if argv is None else argv)
    wants_help = "--help" in words or "-h" in words
    tuning.share_one_arena()
    try:
        if words and words[0] in commands.names():
            command = commands.load(words[0])
            if wants_help and not hasattr(command, "OWN_HELP"):
                return _help(_usage(command.USAGE))
            return command.main(words[1:])
        if wants_help:
            usages = [commands.load(name).USAGE for name in commands.names()]
            return _help(f"{_usage(_SERVING, *usages, 'mcbody --version | --help')}\n\n{_OPTIONS}")
        if "--version" in words or "-v" in words:
            print(about.VERSION)
            return SUCCESS
        return _serve(_serving_flags(words))
    except Misuse as error:
        print(f"error: {error}\nsee mcbody --help", file=sys.stderr)
        return MISUSE
    except Failure as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILURE


def _usage(*usages: str) -> str:
    return "usage: " + textwrap.indent("\n".join(usages), " " * len("usage: ")).lstrip()


def _help(text: str) -> int:
    print(text, file=sys.stderr)
    return SUCCESS


def _serve(flags: argparse.Namespace) -> int:
    environment, bots = environment_of(flags, os.environ), listening.read_bots(flags)
    where = None if flags.http is None else listening.read_listening(flags, os.environ)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(SUCCESS))  # Until there is a game to leave.
    start_logging(os.environ, environment.state_dir)
    with uncollected():
        if where is None:
            serve = _on_stdio(environment, sim_seed(flags))
        else:
            serve = _on_http(where, environment, sim_seed(flags), bots)

    import trio

    trio.run(serve)
    return SUCCESS


def _on_stdio(environment: Environment, seed: int | None) -> Callable[[], Awaitable[None]]:
    from gateway.common.stdio_pipe import Wire

    wire = Wire()  # Before any library can print.
    tune_libraries()

    from gateway.transports import stdio

    return partial(stdio.serve, wire, environment, seed)


def _on_http(
    where: listening.Listening, environment: Environment, seed: int | None, bots: Sequence[str]
) -> Callable[[], Awaitable[None]]:
    tune_libraries()

    from gateway.features import FEATURES
    from gateway.service import service
    from gateway.transports import http

    environment = attrs.evolve(environment, http_port=where.port)
    return partial(service.run, partial(http.serve, where), FEATURES, environment, seed, bots)


def _serving_flags(words: Sequence[str]) -> argparse.Namespace:
    parser = ServiceParser()
    parser.add_argument("--stdio", action="store_true")
    listening.add_flags(parser)
    flags = argparse.Namespace()
    _, unknown = parser.parse_known_args(words, flags)
    if flags.stdio and flags.http is not None:
        raise Misuse("--stdio and --http cannot be used together")
    if flags.host is not None and flags.http is None:
        unknown.append("--host")
    if flags.seed is not None and not flags.sim:
        unknown.append("--seed")
    if command := next((word for word in unknown if word in commands.names()), None):
        raise Misuse(f"{command} must be the first argument")
    if unknown:
        # What follows a flag may be a secret meant for some other program.
        shown = [word.partition("=")[0] for word in unknown if word.startswith("-")] or unknown[:1]
        print(f"mcbody: ignoring {' '.join(shown)}; see mcbody --help", file=sys.stderr)
    return flags
