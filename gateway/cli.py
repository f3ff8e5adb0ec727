"""The `mcbody` command. Heavy imports wait until needed, so that --version answers at once."""

import argparse
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from gateway import about
from gateway.environment import PREFIX, Misuse, port_number, read_environment, state_dirs, variable
from gateway.logs import start_logging

SUCCESS, FAILURE, MISUSE = 0, 1, 2
_COMMANDS = ("accounts", "demo", "doctor")
USAGE = """\
usage: mcbody [--stdio] [--state-dir DIR] [--cwd DIR]    serve MCP on stdin and stdout
       mcbody --sim [--seed N]                           the same, joined to an embedded world
       mcbody demo [--seed N]                            watch an MCP client play that world
       mcbody doctor HOST[:PORT] [--version V] [--account ID] [--state-dir DIR]
                                                         check that we can play on a server
       mcbody accounts [help]                            manage the accounts
       mcbody --version | --help

MC_HOST, MC_PORT and MC_USERNAME give mc_connect its defaults. See docs/configuration.md."""


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        self.add_argument("--state-dir")

    def error(self, message: str) -> NoReturn:
        raise Misuse(message)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit code: 0, 1 for a failure or 2 for misuse."""
    words = list(sys.argv[1:] if argv is None else argv)
    command = words[0] if words else None
    try:
        if command == "accounts":
            return _accounts(words[1:])
        if "--help" in words or "-h" in words:
            print(USAGE, file=sys.stderr)
            return SUCCESS
        if command == "demo":
            return _demo(words[1:])
        if command == "doctor":
            return _doctor(words[1:])
        return _serve(words)
    except Misuse as error:
        print(f"error: {error}\nsee mcbody --help", file=sys.stderr)
        return MISUSE


def _serve(words: Sequence[str]) -> int:
    if "--version" in words or "-v" in words:
        print(about.VERSION)
        return SUCCESS
    flags = _serving_flags(words)
    environment = read_environment(os.environ, flags.state_dir, flags.cwd)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(SUCCESS))  # Until there is a game to leave.

    import trio

    from gateway.wire import Wire

    wire = Wire()
    start_logging(os.environ, environment.state_dir)

    from gateway.stdio import serve

    trio.run(serve, wire, environment, (flags.seed or 0) if flags.sim else None)
    return SUCCESS


def _serving_flags(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser()
    parser.add_argument("--stdio", action="store_true")
    parser.add_argument("--http", nargs="?", const="")
    parser.add_argument("--cwd")
    parser.add_argument("--sim", action="store_true")
    parser.add_argument("--seed", type=_seed)
    flags, unknown = parser.parse_known_args(words)
    if flags.http is not None:
        _refuse_http(flags)
    if flags.seed is not None and not flags.sim:
        unknown.append("--seed")
    if command := next((word for word in unknown if word in _COMMANDS), None):
        raise Misuse(f"{command} must be the first argument")
    if unknown:
        # What follows a flag may be a secret meant for some other program.
        shown = [word.partition("=")[0] for word in unknown if word.startswith("-")] or unknown[:1]
        print(f"mcbody: ignoring {' '.join(shown)}; see mcbody --help", file=sys.stderr)
    return flags


def _refuse_http(flags: argparse.Namespace) -> NoReturn:
    if flags.stdio:
        raise Misuse("--stdio and --http cannot be used together")
    if flags.http:
        port_number(flags.http, "--http")
    elif port := variable(os.environ, f"{PREFIX}HTTP_PORT"):
        port_number(port, f"{PREFIX}HTTP_PORT")
    raise Misuse("--http is not built yet; use --stdio")


def _accounts(words: Sequence[str]) -> int:
    from gateway import accounts_cli

    flags, rest = _Parser().parse_known_args(words)
    return accounts_cli.main(rest, *state_dirs(os.environ, flags.state_dir))


def _demo(words: Sequence[str]) -> int:
    from gateway import demo

    parser = _Parser()
    parser.add_argument("--seed", type=_seed, default=demo.SEED)
    seed = parser.parse_args(words).seed
    _print_anything()
    return SUCCESS if demo.run(seed) else FAILURE


def _doctor(words: Sequence[str]) -> int:
    from gateway import doctor

    parser = _Parser()
    parser.add_argument("address", metavar="HOST[:PORT]")
    parser.add_argument("--version")
    parser.add_argument("--account")
    flags = parser.parse_args(words)
    environment = read_environment(os.environ, flags.state_dir)
    start_logging(os.environ, environment.state_dir)
    _print_anything()
    patient = doctor.Patient(flags.address, flags.version, flags.account)
    return SUCCESS if doctor.run(environment, patient) else FAILURE


def _seed(text: str) -> int:
    if not re.fullmatch("-?[0-9]{1,19}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text[:40]!r}")
    return int(text)


def _print_anything() -> None:
    """A server's text may not fit the console's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
