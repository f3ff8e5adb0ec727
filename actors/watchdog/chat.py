"""Why a line of chat may wake the model, and how it is quoted."""

import logging

import regex

from actors.events import Event, quoted
from actors.watchdog.settings import Cause, WatchSettings
from actors.world import World

_LONGEST_QUOTE = 100
_VERBS = {"whisper": "whispered", "unverified": "(unverified) said"}
_MATCH_SECONDS = 0.005
"""A pattern that backtracks on a stranger's text must not hold up the tick."""

logger = logging.getLogger(__name__)


def cause_of(chat: Event, settings: WatchSettings, world: World | None, *, on_topic: bool) -> Cause:
    """The most urgent that applies and is switched on, or else `ANY_CHAT`."""
    causes = {
        Cause.MENTION: chat.addressed or _fits_a_pattern(chat.words, settings),
        Cause.NEARBY_SPEECH: world is not None and _is_near(chat, settings, world),
        Cause.ANY_CHAT: True,
        Cause.TOPIC: on_topic,
    }
    wanted = (cause for cause, holds in causes.items() if holds and settings.wants(cause))
    return next(wanted, Cause.ANY_CHAT)


def report_of(chat: Event) -> str:
    verb = _VERBS.get(chat.channel or "", "said")
    return f"{quoted(chat.who or '?')} {verb} {quoted(chat.words, _LONGEST_QUOTE)}"


def _fits_a_pattern(words: str, settings: WatchSettings) -> bool:
    for pattern in settings.mention_patterns:
        try:
            if regex.search(pattern, words, regex.IGNORECASE | regex.ASCII, timeout=_MATCH_SECONDS):
                return True
        except TimeoutError:
            logger.warning("the mention pattern %r is too slow, and was passed over", pattern)
    return False


def _is_near(chat: Event, settings: WatchSettings, world: World) -> bool:
    return any(
        world.entities.players.get(entity.uuid) == chat.who
        and entity.position.distance(world.pose.position) <= settings.near_radius
        for entity in world.entities
    )
