"""Why a connection could not be made, or ended."""

import errno
import logging

from actors.protocol.errors import ProtocolError
from actors.runtime import BodyError, Reason

logger = logging.getLogger(__name__)


class BadInput(BodyError):
    reason = Reason.BAD_ARGUMENT


class Transient(BodyError):
    """A failure that may be gone by the next try."""

    hint = "ping the server to see whether it is up, then join again"


class NetworkError(Transient):
    """`code` is an errno name such as "ECONNREFUSED"."""

    reason = Reason.UNREACHABLE

    def __init__(
        self, why: str, code: str, *, reason: str | None = None, hint: str | None = None
    ) -> None:
        super().__init__(why, reason=reason, hint=hint)
        self.code = code


def may_pass(error: BodyError) -> bool:
    """When our own network is down, the sign-in service is the first thing to fail."""
    return isinstance(error, Transient) or error.reason in ("auth-unreachable", "rate-limited")


def readable(error: Exception) -> BodyError:
    """What to tell the caller. A fault of our own is also logged with its traceback."""
    while isinstance(error, ExceptionGroup):
        error, *others = error.exceptions
        for other in others:
            logger.warning("at the same time: %s", readable(other))
    if isinstance(error, BodyError):
        return error
    if isinstance(error, ProtocolError):
        return BodyError(
            f"the server broke the protocol: {error}",
            reason="protocol",
            hint="ping the server for its version, and join with that version",
        )
    logger.error("the login ended with an internal error", exc_info=error)
    return BodyError(
        f"internal error: {type(error).__name__}: {error}",
        reason=Reason.CRASHED,
        hint="join again; the log has the details",
    )


def code_of(error: BaseException) -> str:
    """Its errno name, which on Windows would start with WSA."""
    return errno.errorcode.get(getattr(error, "errno", None) or 0, "EIO").removeprefix("WSA")
