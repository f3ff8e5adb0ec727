"""The flags, and the run from start to end."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

import attrs
from tqdm import tqdm

from actors.builder import BadBlueprint
from actors.runtime.files import (
    BrokenFile,
    UnwritableFile,
    make_writable_folder,
    write_atomic,
    write_json,
)
from actors.runtime.offloop import cores
from actors.sim.scenarios.bench.cluster import ClusterError, play_on_ray
from actors.sim.scenarios.bench.plot import plot
from actors.sim.scenarios.bench.report import Row, read_record, record, table
from actors.sim.scenarios.bench.workers import Finished, play_here
from actors.sim.scenarios.suites import SUITES, Choice
from actors.sim.scenarios.worlds import saved, terrain_of
from actors.sim.server import Profile
from actors.sim.server.dimensions import END, NETHER
from actors.sim.server.terrain import WorldFileError

FAILED, INTERRUPTED = 1, 130
_ROWS = tuple(f"{suite.name}/{variant}" for suite in SUITES for variant in suite.rows)
_LONG_ROWS = tuple(f"{suite.name}/{variant}" for suite in SUITES for variant in suite.long_rows)
_MOST = 100_000
_TIMEOUT, _LONG_TIMEOUT = 1800, 4 * 3600
_TRIALS = "trials.json"


def main(argv: Sequence[str]) -> int:
    """`argv` is what follows the word `bench`. Exits 2 for a bad flag."""
    parser = _parser()
    flags = parser.parse_args(argv)
    for name in flags.rows:
        if name not in (*_ROWS, *(suite.name for suite in SUITES)):
            parser.error(f"no suite or row is called {name!r}; the rows are {', '.join(_ROWS)}")
        if "/saves" in name and not flags.regions:
            parser.error(f"{name} needs --regions")
        if name == "fights/rods" and not flags.fortress:
            parser.error(f"{name} needs --fortress")
        if name == "travel/nether-save" and not flags.nether:
            parser.error(f"{name} needs --nether")
        if name == "dragon/island" and not flags.end:
            parser.error(f"{name} needs --end")
        if name == "building/schematics" and not flags.schematics:
            parser.error(f"{name} needs --schematics")
        if name.startswith("items") and not flags.items:
            parser.error(f"{name} needs --items")
    try:
        return _run(flags)
    except (
        WorldFileError,
        ClusterError,
        BrokenFile,
        BadBlueprint,
        UnwritableFile,
        OSError,
    ) as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m actors.sim bench",
        description="Play the suites in virtual time, and write a table and a plot.",
        epilog=f"The rows: {', '.join(_ROWS)}.",
        allow_abbrev=False,
    )
    add, positive = parser.add_argument, partial(_number, least=1)
    add("rows", nargs="*", metavar="SUITE[/ROW]", help=f"default: all but {', '.join(_LONG_ROWS)}")
    add("--regions", type=Path, nargs="+", default=[], metavar="DIR", help="also play these saves")
    add("--fortress", type=Path, metavar="DIR", help="also fight blazes in this save")
    add("--nether", type=Path, metavar="DIR", help="also travel in this save of the Nether")
    add("--end", type=Path, metavar="DIR", help="also play this save of the End")
    add("--items", type=Path, metavar="FILE", help="also play the items of these task lists")
    add("--schematics", type=Path, nargs="+", default=[], metavar="FILE", help="also build these")
    add("--draw", type=_number, default=0, metavar="N", help="the seed that shuffles them")
    add("--profile", choices=[*map(str, Profile), "all"], default="vanilla", help="of the server")
    add("--count", type=positive, metavar="N", help="trials in each row")
    add("--first", type=_number, metavar="N", help="the first seed, or pair of travel")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=positive, metavar="N", help="default: one for each core")
    where.add_argument("--ray", metavar="ADDRESS", help="play on this cluster")
    add("--timeout", type=positive, metavar="S", help="real seconds for one trial")
    add("--out", type=Path, default=Path("mcbody-bench"), metavar="DIR", help="for the results")
    add("--resume", action="store_true", help="keep the trials in --out, and play only the others")
    add("--verbose", action="store_true", help="print every trial, and each phase of a goal")
    return parser


def _number(text: str, least: int = 0) -> int:
    if not (text.isdecimal() and least <= int(text) <= _MOST):
        raise argparse.ArgumentTypeError(f"expected {least} to {_MOST}, not {text!r}")
    return int(text)


def _run(flags: argparse.Namespace) -> int:
    rows, out = _choose(flags), flags.out
    try:
        make_writable_folder(out)
    except OSError as error:
        raise OSError(f"cannot write in {out}: {error.strerror}") from error
    trials, status = [trial for row in rows for trial in row.trials], 0
    is_long = any(row.trials and row.variant in row.suite.long_rows for row in rows)
    timeout = flags.timeout or (_LONG_TIMEOUT if is_long else _TIMEOUT)
    if flags.ray is None:
        finished = play_here(trials, flags.workers or cores(), timeout)
    else:
        finished = play_on_ray(trials, flags.ray, timeout)
    try:
        _gather(rows, finished, out, verbose=flags.verbose)
    except KeyboardInterrupt:
        print("interrupted; keeping the trials that had finished", file=sys.stderr)
        status = INTERRUPTED
    finally:
        finished.close()
        if rows := [row for row in rows if row.played]:
            print(table(rows), end="")
            write_json(out / _TRIALS, record(rows))
            write_atomic(out / "table.md", table(rows))
            write_atomic(out / "plot.svg", plot(rows))
            print(f"table.md, plot.svg and trials.json are in {out}")
    failed = any(each.broke or each.flagged for row in rows for each in row.results)
    return status or (FAILED if failed else 0)


def _choose(flags: argparse.Namespace) -> list[Row]:
    regions = [region.resolve() for region in flags.regions]
    for region in regions:
        saved(region)  # A bad one is refused before anything is played.
    if end := flags.end and flags.end.resolve():
        terrain_of(end, END)
    profiles = list(Profile) if flags.profile == "all" else [Profile(flags.profile)]
    stored = read_record(flags.out / _TRIALS) if flags.resume else {}
    asked = Choice(flags.first, flags.count, regions, flags.verbose)
    if fortress := flags.fortress and flags.fortress.resolve():
        terrain_of(fortress, NETHER)
        asked = attrs.evolve(asked, fortress=fortress)
    if nether := flags.nether and flags.nether.resolve():
        terrain_of(nether, NETHER)
        asked = attrs.evolve(asked, nether=nether)
    asked = attrs.evolve(asked, schematics=[path.resolve() for path in flags.schematics])
    asked, rows = attrs.evolve(asked, items=flags.items, draw=flags.draw, end=end), []
    for suite, profile in product(SUITES, Profile):
        choice = attrs.evolve(asked, profile=profile)
        for variant, trials in suite.rows.items():
            row = Row(suite, variant, (), profile=profile)
            earlier = stored.get(row.name, {})
            named = not {suite.name, f"{suite.name}/{variant}"}.isdisjoint(flags.rows)
            named |= not flags.rows and variant not in suite.long_rows
            chosen = trials(choice) if named and profile in profiles else ()
            left = [t for t in chosen if t.name not in earlier or earlier[t.name].broke]
            if left or earlier:
                parts = list(suite.parts(choice))
                rows.append(attrs.evolve(row, trials=left, parts=parts, earlier=earlier))
    return rows


def _gather(rows: Sequence[Row], finished: Finished, out: Path, *, verbose: bool) -> None:
    places = [(row, index) for row in rows for index in range(len(row.trials))]
    for number, result in tqdm(finished, total=len(places), unit="trial", smoothing=0):
        row, index = places[number]
        row.outcomes[index] = result
        write_json(out / _TRIALS, record(rows))  # Even a run that is killed can be resumed.
        if verbose or result.objections or not result.passed:
            told = "; ".join([result.ending, *result.objections[:1]])
            tqdm.write(f"{row.name}, {row.trials[index].name}: {told}")
