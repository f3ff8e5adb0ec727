"""`mcbody accounts`: the only way that a password or a Microsoft sign-in gets in."""

import argparse
import getpass
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TextIO
from uuid import UUID

import trio

from actors import AccountStore, AccountType, AccountView, AuthServices, BodyError, DeviceCode
from gateway.settings.environment import Misuse, state_dirs
from gateway.settings.flags import FAILURE, MISUSE, SUCCESS, Parser, with_dashed_values

BAD_ARGUMENTS = ("bad-name", "bad-login", "bad-url")
USAGE = """\
usage: mcbody accounts [COMMAND] [--state-dir DIR]

  list            show the accounts (the default command); ★ marks the default account
  servers         show the Yggdrasil auth servers
  add offline NAME [--uuid UUID] [--default]
  add yggdrasil --url URL --login LOGIN [--password P | --password-stdin]
                [--name PLAYER] [--server-name NAME] [--default]
  add microsoft --email EMAIL [--name NAME] [--default]
  login ID        sign in to a Microsoft account with a code
  refresh ID      get new tokens (Yggdrasil: with the stored password)
  use ID          make an account the default
  remove ID       delete an account and its secrets
  help            show this text

ID is an innerID, or a player name that only one account has."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse quotes what it rejects, and a misplaced word may be a password.
        raise Misuse(re.sub(r"(invalid choice|explicit argument):? .*", r"\1", message))


def main(words: list[str]) -> int:
    flags, rest = Parser().parse_known_args(words)
    return run(rest, *state_dirs(os.environ, flags.state_dir))


def run(
    argv: Sequence[str],
    state_dir: Path,
    legacy_dir: Path | None,
    *,
    services: AuthServices | None = None,
) -> int:
    """Run the words after `accounts`. Returns 0, 1 for a failure or 2 for misuse."""
    if [*argv[:1]] == ["help"] or "--help" in argv or "-h" in argv:
        _say(USAGE)
        return SUCCESS
    store = AccountStore(
        state_dir, legacy_dir, services or AuthServices.from_environment(os.environ)
    )
    try:
        arguments = _parse(argv or ["list"])
        if arguments.command == "add" and arguments.type == "yggdrasil":
            arguments.password = _password(arguments)
        return trio.run(_run, store, arguments)
    except Misuse as error:
        _say(f"error: {error}\n\n{USAGE}", sys.stderr)
        return MISUSE
    except BodyError as error:
        _say(f"error: {error.why}\nhint: {error.hint}", sys.stderr)
        adding = arguments.command == "add"
        return MISUSE if adding and error.reason in BAD_ARGUMENTS else FAILURE
    except (KeyboardInterrupt, EOFError):
        _say("cancelled", sys.stderr)
        return FAILURE


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="mcbody accounts", allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("list")
    commands.add_parser("servers")
    for command in ("login", "refresh", "use", "remove"):
        commands.add_parser(command).add_argument("id", metavar="ID")
    types = commands.add_parser("add").add_subparsers(dest="type", required=True)
    offline, yggdrasil, microsoft = (
        types.add_parser(kind, allow_abbrev=False) for kind in ("offline", "yggdrasil", "microsoft")
    )
    offline.add_argument("name", metavar="NAME")
    offline.add_argument("--uuid", type=UUID)
    yggdrasil.add_argument("--url", required=True)
    yggdrasil.add_argument("--login", required=True)
    yggdrasil.add_argument("--server-name")
    password = yggdrasil.add_mutually_exclusive_group()
    password.add_argument("--password")
    password.add_argument("--password-stdin", action="store_true")
    microsoft.add_argument("--email", "--login", required=True)
    for online in (yggdrasil, microsoft):
        online.add_argument("--name")
    for adding in (offline, yggdrasil, microsoft):
        adding.add_argument("--default", action="store_true")
    arguments, extra = parser.parse_known_args(with_dashed_values(argv, "--password"))
    if extra:
        flag = extra[0].partition("=")[0]
        known_typo = re.fullmatch("--[a-z-]+", flag)
        raise Misuse(f"unknown option {flag}" if known_typo else "too many arguments")
    return arguments


def _piped_line() -> str:
    """PowerShell pipes UTF-8, while Python on Windows expects the system's code page."""
    line = sys.stdin.buffer.readline()
    for encoding in ("utf-8", sys.stdin.encoding):
        with suppress(UnicodeDecodeError):
            return line.decode(encoding)
    raise Misuse(f"standard input is not {sys.stdin.encoding} text")


def _password(arguments: argparse.Namespace) -> str | None:
    if arguments.password is not None:
        return str(arguments.password)
    if sys.stdin is not None and sys.stdin.isatty():
        return getpass.getpass(f"Password for {arguments.login}: ")
    if not arguments.password_stdin:
        return None
    line = _piped_line() if sys.stdin else ""
    # PowerShell can put a byte-order mark before what it pipes.
    password = line.removeprefix("\ufeff").rstrip("\r\n")
    if not password:
        raise Misuse("--password-stdin found no password on standard input")
    return password


async def _run(store: AccountStore, arguments: argparse.Namespace) -> int:
    match arguments.command:
        case "list":
            return await _list(store)
        case "servers":
            _table([s.id, s.name, s.url] for s in (await store.list()).auth_servers)
        case "add":
            _report_added(await _add(store, arguments))
        case "login":
            _say(f"Signed in as {_label(await store.login(arguments.id, _show_code))}")
        case "refresh":
            account = await store.refresh(arguments.id)
            offline = account.type is AccountType.OFFLINE
            _say(f"{'Nothing to refresh for' if offline else 'Refreshed'} {_label(account)}")
        case "use":
            _say(f"The default account is now {_label(await store.use(arguments.id))}")
        case "remove":
            account = await store.remove(arguments.id)
            _say(f"Removed {_label(account)}")
            if account.default:
                _say(f"The default account is now {_label(await store.find(None))}")
    return SUCCESS


async def _list(store: AccountStore) -> int:
    listing = await store.list()
    _table(
        [
            account.inner_id,
            "★" if account.default else "",
            account.type.value,
            account.name,
            str(account.uuid or "-"),
            account.login or "",
            account.server.name if account.server else "",
            _standing(account),
        ]
        for account in listing.accounts
    )
    for problem in listing.problems:
        _say(f"error: {problem}", sys.stderr)
    return FAILURE if listing.problems else SUCCESS


async def _add(store: AccountStore, arguments: argparse.Namespace) -> AccountView:
    name, default = arguments.name, arguments.default
    if arguments.type == "offline":
        return await store.add_offline(name, uuid=arguments.uuid, default=default)
    if arguments.type == "microsoft":
        return await store.add_microsoft(arguments.email, name=name, default=default)
    return await store.add_yggdrasil(
        arguments.url,
        arguments.login,
        arguments.password,
        name=name,
        server_name=arguments.server_name,
        default=default,
    )


def _report_added(account: AccountView) -> None:
    _say(f"Saved {_label(account)}{' as the default' if account.default else ''}")
    if account.type is AccountType.MICROSOFT and not account.has_credential:
        _say(f"To sign in: mcbody accounts login {account.inner_id}")
    if account.type is AccountType.YGGDRASIL and not account.has_credential:
        _say("It cannot sign in without a password: add it again with --password-stdin")
    if not account.default:
        _say(f"To make it the default: mcbody accounts use {account.inner_id}")


def _show_code(code: DeviceCode) -> None:
    _say(f"Open {code.url} and enter the code {code.user_code}")
    _say(f"Waiting for up to {code.expires_in // 60} minutes...")


def _label(account: AccountView) -> str:
    return f"{account.inner_id} ({_printable(account.name)}, {account.type.value})"


def _standing(account: AccountView) -> str:
    if account.type is AccountType.OFFLINE or account.has_credential:
        return ""
    return "(secrets unreadable)" if account.problem else "(not signed in)"


def _printable(text: str) -> str:
    return "".join("?" if unicodedata.category(char) == "Cc" else char for char in text)


def _width(text: str) -> int:
    """Terminal columns: two for a Chinese character, none for an accent on its own."""
    spacing = [char for char in text if not unicodedata.combining(char)]
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def _table(rows: Iterable[list[str]]) -> None:
    cells = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (w - _width(cell)) for cell, w in zip(row, widths, strict=True) if w)
        _say("  ".join(padded).rstrip())


def _say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    if not "★".encode(encoding, "ignore"):
        text = text.replace("★", "*")
    print(text.encode(encoding, "replace").decode(encoding), file=stream, flush=True)
