"""Unread wake-ups, as the one line that every result carries."""

import time
from collections.abc import Sequence
from itertools import groupby, zip_longest

from actors import Cause, Event, Wakeup
from actors.runtime.text import shortened
from gateway.calls.tool import Call

LONGEST_LINE = 700
_STALE_SECONDS = 10
_BETWEEN = " | "
_ROOM = LONGEST_LINE - len("and 200 more (mc_watch log)")
_ROOM_FOR_OTHERS, _LEAST_ROOM = 200, 80
_MOST_VITAL = 4
"""More would leave each too little room to say what happened."""
_MOST_URGENT = (
    *(Cause.DEATH, Cause.DISCONNECT, Cause.EMERGENCY, Cause.DAMAGE, Cause.THREAT, Cause.JOB),
    *(
        Cause.MENTION,
        Cause.NEARBY_SPEECH,
        Cause.TOPIC,
        Cause.ANY_CHAT,
        Cause.TELEPORT,
        Cause.WARNING,
    ),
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
    unread = watchdog.unread
    text, postponed = line([each for each in reversed(unread) if each.seq not in shown])
    if not call.peeking:
        watchdog.mark_read([each for each in unread if each not in postponed])
    call.bot.events.mark_read(call.events_read)
    return text


def line(wakeups: Sequence[Wakeup]) -> tuple[str, list[Wakeup]]:
    """The line for these, newest first, and the vital ones that must wait for the next line.

    The vital ones share the room evenly, but leave some of it to the most urgent of the others.
    """
    ordered = sorted(wakeups, key=_urgency)
    others = [each for each in ordered if not each.is_vital]
    by_cause = (list(alike) for _, alike in groupby(ordered, _urgency))
    vital = [each for turn in zip_longest(*by_cause) for each in turn if each and each.is_vital]
    parts: dict[Wakeup, str] = {}

    def add(wakeup: Wakeup, share: int) -> int:
        parts[wakeup] = _part(wakeup, share - len(_BETWEEN))
        return len(parts[wakeup] + _BETWEEN)

    spared = min(sum(len(_part(each) + _BETWEEN) for each in others), _ROOM_FOR_OTHERS)
    room = _ROOM - spared
    shortest_first = sorted(vital[:_MOST_VITAL], key=lambda each: len(each.text))
    for done, wakeup in enumerate(shortest_first):
        room -= add(wakeup, room // (len(shortest_first) - done))
    room += spared
    for wakeup in others:
        if room < min(len(_part(wakeup) + _BETWEEN), _LEAST_ROOM):
            break
        room -= add(wakeup, room)
    texts = [parts[each] for each in ordered if each in parts]
    if rest := len(wakeups) - len(parts):
        texts.append(f"and {rest} more (mc_watch log)")
    return _BETWEEN.join(texts), vital[_MOST_VITAL:]


def _part(wakeup: Wakeup, longest: int = LONGEST_LINE) -> str:
    age = time.time() - wakeup.at / 1000
    when = f" ({age:.0f} s ago)" if age >= _STALE_SECONDS else ""
    return shortened(f"[{wakeup.cause}] {wakeup.text}", longest - len(when)) + when


def _urgency(wakeup: Wakeup) -> int:
    return _BY_URGENCY.index(wakeup.cause)
