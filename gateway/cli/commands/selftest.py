"""`mcbody selftest`: play checks that a server judges, and report them."""

import contextlib
import os
import re
import signal
from collections.abc import Callable, Mapping
from pathlib import Path

import attrs
import trio

from actors import AccountStore, AuthServices, BlockPos, Bot, one_line
from actors.game import UnsupportedVersion, version_named
from actors.runtime import BodyError, off_loop, plain_failure
from actors.runtime.files import write_json
from actors.selftest import ALL_CHECKS, CHECKS, Box, Check, Outcome, Report, Result, SelfTest
from gateway.cli.commands.doctor import aimed_at
from gateway.common import about
from gateway.common.redaction import HIDDEN, Redactor
from gateway.process.logs import start_logging
from gateway.session.session import Session
from gateway.settings.config import read_config
from gateway.settings.environment import Environment, Failure, Misuse, read_environment
from gateway.settings.flags import FAILURE, SUCCESS, Parser, names_in, with_values_attached

_WIDEST, _HIGHEST = 29_999_970, 2032
_LONGEST_DETAIL = 100_000
_LONGEST_PASS_SHOWN = 90


@attrs.frozen
class Options:
    address: str
    at: tuple[int, int, int]
    checks: Mapping[str, Check]
    json: Path | None = None
    version: str | None = None
    account: str | None = None


def main(words: list[str]) -> int:
    parser = Parser()
    parser.add_argument("address", metavar="HOST[:PORT]")
    parser.add_argument("--at", required=True)
    for flag in ("--json", "--only", "--version", "--account"):
        parser.add_argument(flag)
    flags = parser.parse_args(with_values_attached(words, "--at"))
    at, path = _cell(flags.at), None if flags.json is None else _writable(flags.json)
    environment = read_environment(os.environ, flags.state_dir)

    options = Options(flags.address, at, chosen(flags.only), path, flags.version, flags.account)
    start_logging(os.environ, environment.state_dir)
    return SUCCESS if trio.run(run, environment, options) else FAILURE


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


def chosen(only: str | None) -> Mapping[str, Check]:
    """The checks named, or of the subjects named. Raises `Misuse`."""
    if only is None:
        return CHECKS
    wanted = set(names_in(only, "--only"))
    subjects = {name: name.partition(".")[0] for name in CHECKS}
    if unknown := wanted - {*ALL_CHECKS, *subjects.values()}:
        known = ", ".join(dict.fromkeys(subjects.values()))
        raise Misuse(f"--only: {min(unknown)[:60]!r} is no check, nor one of {known}")
    return {
        name: check for name, check in ALL_CHECKS.items() if wanted & {name, subjects.get(name)}
    }


async def run(environment: Environment, options: Options) -> bool:
    """Whether some checks passed and none failed. Raises `Misuse` and `Failure`."""
    host, port, environment = aimed_at(options.address, environment)
    try:
        if options.version is not None:
            version_named(options.version)
    except UnsupportedVersion as error:
        raise Misuse(f"--version: {error}") from None
    config = await off_loop(lambda: read_config(environment))
    if config.problems:  # Its protected areas may be among what could not be read.
        raise Failure(f"mend the settings first: {'; '.join(config.problems)}")
    services = AuthServices.from_environment(os.environ)
    store = AccountStore(environment.state_dir, environment.legacy_dir, services)
    redact = Redactor(os.environ)

    async def join(bot: Bot) -> None:
        session = Session(bot, store, environment, config)
        await session.join(host, port, account=options.account, version=options.version)

    def show_progress(result: Result) -> None:
        number = list(options.checks).index(result.name) + 1
        _show(f"[{number}/{len(options.checks)}] {result.name}: {result.outcome}")

    box = Box(BlockPos(*options.at))
    _show(f"{len(options.checks)} checks in the box from {box.whole}; Ctrl-C stops and tidies up")
    test = SelfTest(
        join, box, config.settings(environment), checks=options.checks, on_result=show_progress
    )
    report = await _until_signalled(test)
    _show_table(report, redact)
    if path := options.json:
        address = re.compile(rf"(?<![\w.]){re.escape(host)}(?![\w])(:\d+)?", re.IGNORECASE)
        document = _document(report, lambda text: address.sub(HIDDEN, redact(text)))
        try:
            await off_loop(lambda: write_json(path, document))
        except (OSError, BodyError) as error:
            raise Failure(f"cannot write {path}: {error}") from None
    return report.passed


async def _until_signalled(test: SelfTest) -> Report:
    numbers = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
    ]

    async def listen() -> None:
        async for _ in signals:
            _show("stopping: putting the box and the bot back as they were")
            test.stop()

    with trio.open_signal_receiver(*numbers) as signals, plain_failure():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(listen)
            await test.run()
            nursery.cancel_scope.cancel()
    return test.report


def _show_table(report: Report, redact: Callable[[str], str]) -> None:
    width = max((len(result.name) for result in report.results), default=0)
    _show("")
    for result in report.results:
        if report.stopped and result.detail.endswith(report.stopped):
            continue
        longest = _LONGEST_PASS_SHOWN if result.outcome is Outcome.PASS else _LONGEST_DETAIL
        _show(
            f"{result.name:<{width}}  {result.outcome}  {one_line(redact(result.detail), longest)}"
        )
    if report.stopped:
        _show(f"stopped: {one_line(redact(report.stopped), _LONGEST_DETAIL)}")
    passed, failed, skipped = (report.counts[outcome] for outcome in Outcome)
    _show(f"{passed} passed, {failed} failed, {skipped} skipped")


def _document(report: Report, hide: Callable[[str], str]) -> dict[str, object]:
    def clean(text: str) -> str:
        return one_line(hide(text), _LONGEST_DETAIL)

    return {
        "server": {key: clean(v) if isinstance(v, str) else v for key, v in report.server.items()},
        "mcbody": about.VERSION,
        "checks": [
            {"name": result.name, "result": str(result.outcome), "detail": clean(result.detail)}
            for result in report.results
        ],
    }


def _show(line: str) -> None:
    with contextlib.suppress(OSError):  # A closed terminal or pipe must not stop the tidying.
        print(line)
