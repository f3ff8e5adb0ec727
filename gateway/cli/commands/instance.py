"""`mcbody instance`: run local servers."""

import argparse
import json
import os
import re
import sys
from typing import Any

import attrs

from actors import BodyError, Reason, one_line
from gateway.instances import Instances, Listing, Status
from gateway.settings.environment import Failure, Misuse, folder, port_number, state_dirs
from gateway.settings.flags import FAILURE, SUCCESS, Parser, seed, with_values_attached

_ACTIONS = ("create", "list", "start", "stop", "status", "reset")


def main(words: list[str]) -> int:
    common = Parser()
    common.add_argument("--json", action="store_true")
    flags, rest = common.parse_known_args(with_values_attached(words, "--jvm-arg"))
    if not rest or rest[0] not in _ACTIONS:
        raise Misuse(f"instance needs one of {', '.join(_ACTIONS)}")
    action, *rest = rest
    given = vars(_parser(action).parse_args(rest))
    options = {key: value for key, value in given.items() if value is not None}

    try:
        instances = Instances(state_dirs(os.environ, flags.state_dir)[0])
        result = getattr(instances, action)(**options)
    except BodyError as error:
        kind = Misuse if error.reason == Reason.BAD_ARGUMENT else Failure
        raise kind(f"{error.why}\nhint: {error.hint}") from None
    if flags.json:
        print(json.dumps(attrs.asdict(result), indent=2, default=str))
    else:
        print(_table(result) if isinstance(result, Listing) else _details(result))
    problems = result.problems if isinstance(result, Listing) else []
    if action == "start" and not result.ready and options.get("wait") != 0:
        problems = [f"{result.name} is running, but has not yet said that it is ready"]
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return FAILURE if problems else SUCCESS


def _parser(action: str) -> Parser:
    parser = Parser()
    add = parser.add_argument
    if action != "list":
        add("name", metavar="NAME")
    if action in ("create", "start"):
        add("--accept-eula", action="store_true")
    match action:
        case "create":
            for flag in ("--version", "--host", "--java"):
                add(flag)
            for flag in ("--loader", "--preset"):
                add(flag, type=str.lower)
            add("--seed", type=seed)
            add("--port", type=lambda text: port_number(text, "--port"))
            add("--jar", type=folder)
            add("--jvm-arg", dest="jvm_args", action="append")
        case "start":
            add("--wait", type=_seconds)
        case "stop":
            add("--grace", type=_seconds)
        case "reset":
            add("--force", action="store_true")
    return parser


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", text):
        raise argparse.ArgumentTypeError(f"expected a number of seconds, not {text[:40]!r}")
    return float(text)


def _line(status: Status) -> str:
    manifest = status.manifest
    starting = " (starting)" if status.state == "running" and not status.ready else ""
    host = f"[{manifest.host}]" if ":" in manifest.host else manifest.host
    runs = f"{manifest.loader} {manifest.version}"
    return f"{status.name}: {status.state}{starting}, {runs}, {host}:{manifest.port}"


def _table(listing: Listing) -> str:
    jars = [f"stored: {loader} {', '.join(held)}" for loader, held in listing.jars.items()]
    return "\n".join([*map(_line, listing.instances), *jars]) or "no instances"


def _details(status: Status) -> str:
    facts: dict[str, Any] = {
        "pid": status.pid,
        "ended by": status.ended_by,
        "folder": status.folder,
        "log": status.log.exists() and status.log,
    }
    lines = [f"{key}: {value}" for key, value in facts.items() if value]
    lines += [f"> {one_line(line)}" for line in status.last_lines]
    return "\n  ".join([_line(status), *lines])
