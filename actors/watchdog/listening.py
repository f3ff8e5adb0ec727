"""Watching the event log for chat and lost connections."""

import logging
from collections.abc import Callable
from typing import NoReturn

import regex

from actors.events import DISCONNECTED, Event, EventKind, EventLog, quoted
from actors.watchdog.actor import Watchdog
from actors.watchdog.settings import Cause
from actors.world import World

_LONGEST_QUOTE = 100
_MATCH_SECONDS = 0.005
"""A pattern that backtracks on a stranger's text must not hold up the tick."""

logger = logging.getLogger(__name__)


async def listen(events: EventLog, dog: Watchdog, world: Callable[[], World | None]) -> NoReturn:
    cursor = events.last_seq
    while True:
        await events.added.until(lambda: events.last_seq > cursor)  # noqa: B023
        fresh, cursor = events.recent(since=cursor), events.last_seq
        for event in fresh:
            if event.topic == DISCONNECTED:
                dog.trigger(Cause.DISCONNECT, event.text, event)
            elif event.kind is EventKind.CHAT and not event.own:
                _hear(event, dog, world())


def _hear(event: Event, dog: Watchdog, world: World | None) -> None:
    causes = {
        Cause.MENTION: event.addressed or _fits_a_pattern(event.words, dog),
        Cause.NEARBY_SPEECH: world is not None and _is_near(event, dog, world),
        Cause.ANY_CHAT: True,
        Cause.TOPIC: dog.in_conversation,
    }
    cause = next((cause for cause, holds in causes.items() if holds and dog.wants(cause)), None)
    verb = {"whisper": "whispered", "unverified": "(unverified) said"}.get(
        event.channel or "", "said"
    )
    dog.trigger(
        cause or Cause.ANY_CHAT,
        f"{quoted(event.who or '?')} {verb} {quoted(event.words, _LONGEST_QUOTE)}",
        event,
    )


def _fits_a_pattern(words: str, dog: Watchdog) -> bool:
    for pattern in dog.settings.mention_patterns:
        try:
            if regex.search(pattern, words, regex.IGNORECASE | regex.ASCII, timeout=_MATCH_SECONDS):
                return True
        except TimeoutError:
            logger.warning("the mention pattern %r is too slow, and was passed over", pattern)
    return False


def _is_near(event: Event, dog: Watchdog, world: World) -> bool:
    return any(
        world.entities.players.get(entity.uuid) == event.who
        and entity.position.distance(world.pose.position) <= dog.settings.near_radius
        for entity in world.entities
    )
