"""An SVG with a panel for each suite and profile: the share of its trials, against game time."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from actors.sim.scenarios.bench.report import Row

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
"""Okabe and Ito's, which the colour-blind can tell apart."""
_WIDTH, _PANEL = 800, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 560, 44, 194
_STEPS = (1, 2, 5, 10, 20, 60, 120, 300, 600)
"""Seconds between marks."""
_MOST_MARKS = 8


def plot(rows: Sequence[Row]) -> str:
    suites = [list(group) for _, group in groupby(rows, lambda row: (row.suite.name, row.profile))]
    panels = (
        f'<g transform="translate(0 {number * _PANEL})">{"".join(_panel(suite))}</g>'
        for number, suite in enumerate(suites)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{len(suites) * _PANEL}"'
        ' font-family="Helvetica, Arial, DejaVu Sans, sans-serif" font-size="12" fill="#222">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(panels)}</svg>\n'
    )


def curve(row: Row) -> list[tuple[float, float]]:
    """The seconds at which the share that has finished, or is still alive, takes a new value."""
    results, endures = row.results, row.suite.endures
    times = sorted(result.seconds for result in results if result.passed != endures)
    shares = [(seconds, done / len(results)) for done, seconds in enumerate([0.0, *times])]
    return [(seconds, 1 - share if endures else share) for seconds, share in shares]


def _panel(rows: Sequence[Row]) -> Iterator[str]:
    longest = max(1.0, *(result.seconds for row in rows for result in row.results))
    step = next((step for step in _STEPS if longest / step <= _MOST_MARKS), _STEPS[-1])
    end = math.ceil(longest / step) * step
    unit, per_unit = ("minutes", 60) if step >= 60 else ("seconds", 1)

    def x(seconds: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * seconds / end, 1)

    def y(share: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)

    title = f"{rows[0].suite.title}{rows[0].where}"
    yield f'<text x="{_LEFT}" y="28" font-size="15" font-weight="bold">{title}</text>'
    for share in (0, 0.25, 0.5, 0.75, 1):
        yield f'<path d="M{_LEFT} {y(share)}H{_RIGHT}" stroke="#ddd"/>'
        yield _text(_LEFT - 8, y(share) + 4, f"{share:.0%}", "end")
    for seconds in range(0, end + 1, step):
        yield f'<path d="M{x(seconds)} {_BOTTOM}v5" stroke="#888"/>'
        yield _text(x(seconds), _BOTTOM + 18, str(seconds // per_unit), "middle")
    yield _text(x(end / 2), _BOTTOM + 35, f"game {unit}", "middle")
    for number, row in enumerate(rows):
        (_, share), *changes = curve(row)
        steps = "".join(f"H{x(seconds)}V{y(value)}" for seconds, value in changes)
        # Later rows are thinner, so that one on top of another hides nothing.
        pen = f'fill="none" stroke="{_COLOURS[number]}" stroke-width="{4 - 0.9 * number:g}"'
        last = max(result.seconds for result in row.results) if row.suite.endures else end
        yield f'<path d="M{_LEFT} {y(share)}{steps}H{x(last)}" {pen}/>'
        level, passed = _TOP + 6 + 20 * number, sum(result.passed for result in row.results)
        yield f'<path d="M{_RIGHT + 16} {level}h18" {pen}/>'
        label = f"{row.variant}: {passed} of {len(row.results)}"
        yield _text(_RIGHT + 40, level + 4, label, "start")


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'
