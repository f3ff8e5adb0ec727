"""The `mcbody` command. Heavy imports wait until needed, so that --version answers at once."""

import argparse
import importlib
import os
import signal
import sys
import textwrap
from collections.abc import Sequence
from functools import partial

import attrs

from gateway.cli.commands import USAGES
from gateway.common import about
from gateway.process import tuning
from gateway.settings.environment import Failure, Misuse
from gateway.settings.flags import (
    FAILURE,
    MISUSE,
    SUCCESS,
    ServiceParser,
    environment_of,
    print_anything,
    sim_seed,
)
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
  --spectate [PORT]  serve a read-only mirror of the bot's world, to join with your own game
  --frames [PORT]    with --spectate, have that game take the photos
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
        if words and (name := words[0]) in USAGES:
            if wants_help and name != "accounts":  # It has a longer help of its own.
                return _help(_usage(USAGES[name]))
            print_anything()
            return int(importlib.import_module(f"gateway.cli.commands.{name}").main(words[1:]))
        if wants_help:
            usage = _usage(_SERVING, *USAGES.values(), "mcbody --version | --help")
            return _help(f"{usage}\n\n{_OPTIONS}")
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
    tuning.use_one_blas_thread()
    tuning.tune_collector()  # Importing makes many objects and little garbage.
    import trio

    from gateway.common.stdio_pipe import StdioPipe
    from gateway.process.logs import start_logging

    start_logging(os.environ, environment.state_dir)
    if where is None:
        pipe = StdioPipe()  # Before any library can print.
        from gateway.transports import stdio

        trio.run(stdio.serve, pipe, environment, sim_seed(flags))
    else:
        from gateway.features import FEATURES
        from gateway.service import service
        from gateway.transports import http

        environment = attrs.evolve(environment, http_port=where.port)
        serve = partial(http.serve, where)
        trio.run(service.run, serve, FEATURES, environment, sim_seed(flags), bots)
    return SUCCESS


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
    if command := next((word for word in unknown if word in USAGES), None):
        raise Misuse(f"{command} must be the first argument")
    if unknown:
        # What follows a flag may be a secret meant for some other program.
        shown = [word.partition("=")[0] for word in unknown if word.startswith("-")] or unknown[:1]
        print(f"mcbody: ignoring {' '.join(shown)}; see mcbody --help", file=sys.stderr)
    return flags
