"""The table, and the record of every trial."""

from collections.abc import Sequence
from typing import Any

import attrs

from actors.sim.scenarios.suites import Result, Suite, Trial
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

    @property
    def where(self) -> str:
        """To end a name with."""
        return "" if self.profile is Profile.VANILLA else f" on {self.profile}"

    @property
    def name(self) -> str:
        return f"{self.suite.name}/{self.variant}{self.where}"

    @property
    def played(self) -> list[tuple[Trial, Result]]:
        return [(self.trials[index], self.outcomes[index]) for index in sorted(self.outcomes)]

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.played]


def table(rows: Sequence[Row]) -> str:
    """In Markdown, padded to be read as it is."""
    lines = [("Row", "Passed", "Crashed or hung", "Objections", "CPU", "Figures")]
    for row in rows:
        results = row.results
        lines.append(
            (
                row.name,
                f"{sum(result.passed for result in results)} of {len(results)}",
                str(sum(result.broke for result in results)),
                str(sum(len(result.objections) for result in results)),
                f"{sum(result.cpu_seconds for result in results):.0f} s",
                row.suite.summarise(results),
            )
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[*map(str.ljust, line, widths)] for line in lines]
    padded.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(line)} |\n" for line in padded)


def record(rows: Sequence[Row]) -> dict[str, Any]:
    trials = [
        {"row": row.name, "trial": trial.name, **attrs.asdict(result)}
        for row in rows
        for trial, result in row.played
    ]
    return {"format": FORMAT, "trials": trials}
