"""Actors on Trio: mailboxes, the lease on the body, supervision and the seam for blocking work."""

from actors.runtime.commons import common
from actors.runtime.errors import (
    BodyError,
    Busy,
    Catching,
    Disconnected,
    Full,
    Preempted,
    Unconfirmed,
    trying_target,
)
from actors.runtime.groups import plain_failure, sole_error
from actors.runtime.lease import BodyLock, Lease, Priority
from actors.runtime.mailbox import Actor, Mailbox, Request, WhenFull
from actors.runtime.offloop import charge, in_virtual_time, off_loop
from actors.runtime.reasons import NO_ROUTE, Reason, Recovery
from actors.runtime.supervision import supervise
from actors.runtime.timing import (
    ANSWER_SECONDS,
    BUDGET_SECONDS,
    CALL_SECONDS,
    TICK,
    Metronome,
    Signal,
    Ticker,
)

__all__ = [
    "ANSWER_SECONDS",
    "BUDGET_SECONDS",
    "CALL_SECONDS",
    "NO_ROUTE",
    "TICK",
    "Actor",
    "BodyError",
    "BodyLock",
    "Busy",
    "Catching",
    "Disconnected",
    "Full",
    "Lease",
    "Mailbox",
    "Metronome",
    "Preempted",
    "Priority",
    "Reason",
    "Recovery",
    "Request",
    "Signal",
    "Ticker",
    "Unconfirmed",
    "WhenFull",
    "charge",
    "common",
    "in_virtual_time",
    "off_loop",
    "plain_failure",
    "sole_error",
    "supervise",
    "trying_target",
]
