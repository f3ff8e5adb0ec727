"""Failures that a caller is meant to hear about, with what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager

import attrs

from actors.runtime.reasons import RECOVERY, Reason, Recovery


class BodyError(Exception):
    """Something could not be done. `reason` is a short code, `hint` says what to try."""

    reason: str = Reason.FAILED
    hint = ""

    def __init__(self, why: str, *, reason: str | None = None, hint: str | None = None) -> None:
        super().__init__(why)
        self.why = why
        self.reason = reason or self.reason
        self.hint = hint or self.hint

    @property
    def recovery(self) -> Recovery:
        return RECOVERY.get(self.reason, Recovery.RETRY)


class Disconnected(BodyError):
    """We are not in a game, or left it while the work was under way."""

    reason = Reason.OFFLINE
    hint = "join a server"


class Preempted(BodyError):
    """Something more urgent took the body."""

    reason = Reason.PREEMPTED
    hint = "read the recent events, then repeat the call"


class Busy(BodyError):
    """A bounded queue is full."""

    reason = Reason.BUSY
    hint = "wait for the earlier calls to finish"


class Unconfirmed(BodyError):
    """We acted, and the server said neither yes nor no."""

    reason = Reason.UNCONFIRMED
    hint = "look at the world or the inventory before repeating it"


@attrs.define
class Outcome:
    error: BodyError | None = None


@contextmanager
def trying_target() -> Iterator[Outcome]:
    """Catch a failure after which another target may do, and let all others through."""
    outcome = Outcome()
    try:
        yield outcome
    except BodyError as error:
        if error.recovery is not Recovery.OTHER_TARGET:
            raise
        outcome.error = error
