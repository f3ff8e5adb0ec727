"""What the commands share: exit codes, the parser, and the flags of anything that runs a bot."""

import argparse
import io
import re
import secrets
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import attrs

from gateway.settings.environment import (
    Environment,
    Misuse,
    port_number,
    read_environment,
    variable,
)

SUCCESS, FAILURE, MISUSE = 0, 1, 2
VIEW_PORT, FRAMES_PORT, SPECTATE_PORT = 3922, 3923, 25566


class Parser(argparse.ArgumentParser):
    """Knows --state-dir, and raises `Misuse`."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        self.add_argument("--state-dir")

    def error(self, message: str) -> NoReturn:
        raise Misuse(message)


class ServiceParser(Parser):
    """For a command that calls `gateway.service.service.run`."""

    def __init__(self) -> None:
        super().__init__()
        self.add_argument("--cwd")
        self.add_argument("--sim", action="store_true")
        self.add_argument("--seed", type=seed)
        self.add_argument("--tools", action="append")
        self.add_argument("--allow-admin", action="store_true")
        self.add_argument("--instances", action="store_true")
        self.add_argument("--view", nargs="?", const=str(VIEW_PORT))
        self.add_argument("--spectate", nargs="?", const=str(SPECTATE_PORT))
        self.add_argument("--frames", nargs="?", const=str(FRAMES_PORT))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        return super().parse_known_args(with_dashed_values(args, "--tools"), namespace)


def environment_of(flags: argparse.Namespace, variables: Mapping[str, str]) -> Environment:
    """From what a `ServiceParser` read. Raises `Misuse`."""
    view, spectate, frames = (
        None if (text := getattr(flags, name)) is None else port_number(text, f"--{name}")
        for name in ("view", "spectate", "frames")
    )
    if frames and not spectate:
        raise Misuse("--frames needs --spectate")
    return attrs.evolve(
        read_environment(_with_frame_source(variables, frames), flags.state_dir, flags.cwd),
        allow_admin=flags.allow_admin,
        instances=flags.instances,
        tools=names_in(",".join(flags.tools), "--tools") if flags.tools else (),
        view_port=view,
        spectate_port=spectate,
        frames_port=frames,
    )


def _with_frame_source(variables: Mapping[str, str], port: int | None) -> Mapping[str, str]:
    if port is None:
        return variables
    if variable(variables, "VISION_FRAME_URL"):
        raise Misuse("--frames is a frame source, so unset VISION_FRAME_URL")
    url = f"http://127.0.0.1:{port}/frame?token={secrets.token_urlsafe(24)}"
    patience = variable(variables, "VISION_FRAME_TIMEOUT_MS") or "5000"
    return {**variables, "VISION_FRAME_URL": url, "VISION_FRAME_TIMEOUT_MS": patience}


def sim_seed(flags: argparse.Namespace) -> int | None:
    """Of the embedded world, if one was asked for."""
    return (flags.seed or 0) if flags.sim else None


def names_in(text: str, flag: str) -> tuple[str, ...]:
    """Of a comma-separated list. Raises `Misuse` if there are none."""
    names = tuple(filter(None, map(str.strip, re.split("[,，]", text))))
    if not names:
        raise Misuse(f"{flag} needs names, separated by commas")
    return names


def seed(text: str) -> int:
    if not re.fullmatch("-?[0-9]{1,19}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text[:40]!r}")
    return int(text)


def print_anything() -> None:
    """A server's text may not fit the console's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)


def with_values_attached(words: Sequence[str], flag: str) -> list[str]:
    """For a flag whose value may start with a dash, which argparse would take for another flag."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word == flag else word for word in rest]


def with_dashed_values(words: Sequence[str], flag: str) -> list[str]:
    """The same where a value may start with one dash, as in `--tools -dig`, but not two."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == [flag] and not word.startswith("--"):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached
