"""Unread wake-ups, as the one line that every result carries."""

import time
from collections.abc import Sequence

from actors import Cause, Event, Wakeup
from gateway.calls.tool import Call

LONGEST_LINE = 700
_STALE_SECONDS = 10
_ROOM = LONGEST_LINE - len(" | and 50 more (mc_watch log)")
_MOST_URGENT = (
    *(Cause.DEATH, Cause.DISCONNECT, Cause.EMERGENCY, Cause.DAMAGE, Cause.THREAT, Cause.MENTION),
    *(Cause.NEARBY_SPEECH, Cause.TOPIC, Cause.ANY_CHAT, Cause.TELEPORT, Cause.WARNING),
)
_LEAST_URGENT = (Cause.REMINDER, Cause.HEARTBEAT, Cause.IDLE)
_BY_URGENCY = (
    *_MOST_URGENT,
    *(cause for cause in Cause if cause not in _MOST_URGENT + _LEAST_URGENT),
    *_LEAST_URGENT,
)


def is_wakeup(event: Event) -> bool:
    return event.topic == "wake"


def deliver(call: Call) -> str:
    """The line for this call's result, or "". Unless it only peeks, they then count as read."""
    watchdog = call.bot.watchdog
    if not call.listening:
        watchdog.attend()
    shown = {event.seq for event in call.events_shown}
    newest_first = reversed(watchdog.unread if call.peeking else watchdog.take_unread())
    call.bot.events.mark_read(call.events_read)
    return line([each for each in newest_first if each.seq not in shown])


def line(wakeups: Sequence[Wakeup]) -> str:
    """Texts are left out whole, since cutting one could leave a player's words unquoted."""
    parts: list[str] = []
    for wakeup in sorted(wakeups, key=lambda each: _BY_URGENCY.index(each.cause)):
        age = time.time() - wakeup.at / 1000
        when = f" ({age:.0f} s ago)" if age >= _STALE_SECONDS else ""
        part = f"[{wakeup.cause}] {wakeup.text}{when}"
        if len(" | ".join([*parts, part])) > _ROOM:
            break
        parts.append(part)
    if rest := len(wakeups) - len(parts):
        parts.append(f"and {rest} more (mc_watch log)")
    return " | ".join(parts)
