"""Failures that a caller is meant to hear about, with what to do next."""

from typing import Self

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


class Full(BodyError):
    reason = Reason.FULL
    hint = "make room: store or toss something"


class Unconfirmed(BodyError):
    """We acted, and the server said neither yes nor no."""

    reason = Reason.UNCONFIRMED
    hint = "look at the world or the inventory before repeating it"


class Catching:
    """A `with` block that catches a `BodyError` for one of `reasons`, and keeps it as `error`."""

    def __init__(self, *reasons: Reason) -> None:
        self._reasons = reasons
        self.error: BodyError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, BodyError) and error.reason in self._reasons:
            self.error = error.with_traceback(None)  # Or it and the frame would form a cycle.
        return self.error is not None


def trying_target(*also: Reason) -> Catching:
    """Catch a failure after which another target may do, or one that is `also` given."""
    return Catching(*(each for each in Reason if each.recovery is Recovery.OTHER_TARGET), *also)
