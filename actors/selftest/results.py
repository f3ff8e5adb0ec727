"""What a run reports, and the ways in which a check ends."""

import enum
from collections import Counter

import attrs

from actors.runtime import BodyError


class Outcome(enum.StrEnum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"


@attrs.frozen
class Result:
    name: str
    outcome: Outcome
    detail: str
    """It may quote the server."""


@attrs.define
class Report:
    server: dict[str, str | int | None] = attrs.Factory(dict)
    """Its version and brand. Not its address, where anyone might join as our operator."""
    results: list[Result] = attrs.Factory(list)
    stopped: str | None = None
    """Why the checks were refused or cut short."""

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(result.outcome for result in self.results)

    @property
    def passed(self) -> bool:
        counts = self.counts
        return counts[Outcome.PASS] > 0 and not counts[Outcome.FAIL] and self.stopped is None


class Denied(BodyError):
    """The server's account is not what it should be. The check fails."""


class Unavailable(BodyError):
    """The server cannot arrange or judge this. The check is skipped."""


class NotInVersion(BodyError):
    """The check is about something that this version of the game lacks, and is left out."""


class Refused(BodyError):
    """It would not be safe to go on. The run ends."""
