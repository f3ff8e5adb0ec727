"""The subcommands of `mcbody`, one module each, named as it is typed.

A module has `USAGE`, whose first line starts with "mcbody NAME", and `main(words) -> int`, which is
given the words after the name and may raise `Misuse` or `Failure`. `--help` prints `USAGE`, unless
the module sets `OWN_HELP`. `mcbody --help` imports them all, so heavy imports go inside `main`.
"""

import importlib
import pkgutil
from typing import Protocol, cast


class Command(Protocol):
    USAGE: str

    def main(self, words: list[str]) -> int: ...


def names() -> list[str]:
    """Imports none of them."""
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def load(name: str) -> Command:
    return cast(Command, importlib.import_module(f"{__name__}.{name}"))
