"""The table, and the record of every trial."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import cattrs

from actors.runtime.files import BrokenFile, read_json_object
from actors.sim.scenarios.suites import Part, Result, Suite, Trial
from actors.sim.server import Profile

FORMAT = 1


@attrs.frozen
class Row:
    suite: Suite
    variant: str
    trials: Sequence[Trial]
    outcomes: dict[int, Result] = attrs.Factory(dict)
    """By index in `trials`, of those that have finished."""
    profile: Profile = Profile.VANILLA
    parts: Sequence[Part] = ()
    earlier: dict[str, Result] = attrs.Factory(dict)
    """By name, the trials that another run played."""

    @property
    def where(self) -> str:
        """To end a name with."""
        return "" if self.profile is Profile.VANILLA else f" on {self.profile}"

    @property
    def name(self) -> str:
        return f"{self.suite.name}/{self.variant}{self.where}"

    @property
    def played(self) -> list[tuple[str, Result]]:
        now = [(self.trials[index].name, self.outcomes[index]) for index in sorted(self.outcomes)]
        replayed = {name for name, _ in now}
        return [*(each for each in self.earlier.items() if each[0] not in replayed), *now]

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.played]


def table(rows: Sequence[Row]) -> str:
    """In Markdown, padded to be read as it is."""
    lines: list[tuple[str, ...]] = [
        ("Row", "Passed", "Crashed or hung", "Objections", "CPU", "Figures")
    ]
    for row in rows:
        if not row.parts:
            lines.append(_line(row.name, row.suite, row.results))
        for part in row.parts:
            results = [result for name, result in row.played if part.has(name)]
            lines.append(_line(f"{row.name}: {part.name}", row.suite, results, part.remark))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[*map(str.ljust, line, widths)] for line in lines]
    padded.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(line)} |\n" for line in padded)


def _line(name: str, suite: Suite, results: Sequence[Result], *remarks: str) -> tuple[str, ...]:
    return (
        name,
        f"{sum(result.passed for result in results)} of {len(results)}",
        str(sum(result.broke for result in results)),
        str(sum(len(result.objections) for result in results)),
        f"{sum(result.cpu_seconds for result in results):.0f} s",
        "; ".join([*remarks, suite.summarise(results)] if results else remarks),
    )


def read_record(path: Path) -> dict[str, dict[str, Result]]:
    """What `record` wrote, by row and trial. Raises `BrokenFile`."""
    document, rows = read_json_object(path), dict[str, dict[str, Result]]()
    if document and document.get("format") != FORMAT:
        raise BrokenFile(path, f"its format is not {FORMAT}")
    try:
        for each in document.get("trials", ()):
            rows.setdefault(each["row"], {})[each["trial"]] = cattrs.structure(each, Result)
    except (cattrs.BaseValidationError, KeyError, TypeError):
        raise BrokenFile(path, "a trial in it is malformed") from None
    return rows


def record(rows: Sequence[Row]) -> dict[str, Any]:
    trials = [
        {"row": row.name, "trial": name, **attrs.asdict(result)}
        for row in rows
        for name, result in row.played
    ]
    return {"format": FORMAT, "trials": trials}
