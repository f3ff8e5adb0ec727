import os
import re
from pathlib import Path

from gateway.process.logs import start_logging
from gateway.settings.environment import Misuse, read_environment
from gateway.settings.flags import FAILURE, SUCCESS, Parser, print_anything, with_values_attached

USAGE = """\
mcbody selftest HOST[:PORT] --at X,Y,Z [--json FILE] [--only A,B] [--version V] [--account ID]
    as an operator, play checks that the server judges, in a box of 13x11x13 around X,Y,Z"""

_WIDEST, _HIGHEST = 29_999_970, 2032


def main(words: list[str]) -> int:
    parser = Parser()
    parser.add_argument("address", metavar="HOST[:PORT]")
    parser.add_argument("--at", required=True)
    for flag in ("--json", "--only", "--version", "--account"):
        parser.add_argument(flag)
    flags = parser.parse_args(with_values_attached(words, "--at"))
    at, path = _cell(flags.at), None if flags.json is None else _writable(flags.json)
    environment = read_environment(os.environ, flags.state_dir)

    import trio

    from gateway.cli import selftest

    order = selftest.Order(
        flags.address, at, selftest.chosen(flags.only), path, flags.version, flags.account
    )
    start_logging(os.environ, environment.state_dir)
    print_anything()
    return SUCCESS if trio.run(selftest.run, environment, order) else FAILURE


def _cell(text: str) -> tuple[int, int, int]:
    parts = re.split("[,，]", text)
    if len(parts) != 3 or not all(re.fullmatch(r"\s*[-+]?[0-9]{1,12}\s*", each) for each in parts):
        raise Misuse(f"--at takes three whole numbers, such as -10,64,5, not {text[:60]!r}")
    x, y, z = map(int, parts)
    if max(abs(x), abs(z)) > _WIDEST or abs(y) > _HIGHEST:
        raise Misuse(f"--at {x},{y},{z} is outside every world")
    return x, y, z


def _writable(text: str) -> Path:
    """Told now, and not after minutes of checks."""
    path = Path(os.path.expanduser(text))
    if os.path.exists(path) and not os.path.isfile(path):
        raise Misuse(f"--json: {path} is not a file")
    if not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):
        raise Misuse(f"--json: {path.parent} is not a folder that can be written to")
    return path
