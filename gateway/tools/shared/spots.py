"""Things and their whereabouts, in results."""

from collections.abc import Sequence

from actors.survey import Sighting, Spot
from gateway.calls.tool import Result
from gateway.common.quoting import quoted, word
from gateway.tools.shared.items import aside

LONGEST_LABEL = 64


def spot_view(spot: Spot) -> Result:
    return {
        "name": spot.name,
        "at": str(spot.position.cell),
        "distance": round(spot.distance, 1),
        "bearing": spot.bearing,
    }


def spot_words(spot: Spot) -> str:
    count = f" x{spot.count}" if spot.count > 1 else ""
    return f"{word(spot.name)}{count} {spot.distance:.0f} {spot.bearing} ({spot.position.cell})"


def entity_words(sighting: Sighting) -> str:
    stack = sighting.stack
    return (
        (f"{stack.count} {stack.name}{aside(stack)} as " if stack else "")
        + spot_words(sighting.spot)
        + label_words(sighting.label)
    )


def label_words(label: str | None) -> str:
    return f" labelled {quoted(label, LONGEST_LABEL)}" if label else ""


def spots_words(spots: Sequence[Spot], most: int) -> str:
    more = [f"{len(spots) - most} more"] if len(spots) > most else []
    return "; ".join([*map(spot_words, spots[:most]), *more]) or "none"


def legend_words(legend: dict[str, str]) -> str:
    return ", ".join(f"{glyph} {meaning}" for glyph, meaning in legend.items())
