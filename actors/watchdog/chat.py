"""Why a line of chat may wake the model, and how it is quoted."""

import regex

from actors.events import Event, quoted
from actors.runtime.patterns import search_briefly
from actors.watchdog.settings import Cause, WatchSettings
from actors.world import World

_LONGEST_QUOTE = 100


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
    channel = chat.claimed_channel or chat.channel
    verb = {None: "said", "public": "said", "whisper": "whispered"}.get(
        channel, f"said ({channel})"
    )
    mark = "(unverified) " * (chat.channel == "unverified")
    return f"{quoted(chat.who or '?')} {mark}{verb} {quoted(chat.words, _LONGEST_QUOTE)}"


def _fits_a_pattern(words: str, settings: WatchSettings) -> bool:
    flags = regex.IGNORECASE | regex.ASCII
    return any(search_briefly(pattern, words, flags) for pattern in settings.mention_patterns)


def _is_near(chat: Event, settings: WatchSettings, world: World) -> bool:
    return any(
        world.entities.players.get(entity.uuid) == chat.who
        and entity.position.distance(world.pose.position) <= settings.near_radius
        for entity in world.entities
    )
