"""The user's own formats of chat, each written as "channel: regular expression"."""

import regex

from actors.connection.errors import BadInput
from actors.runtime.patterns import MOST_PATTERNS, checked_pattern

SENT, NOT_SPEECH = "sent", "system"
CHANNELS = (
    *("public", "whisper", "team", "emote", "party", "guild", "town", "staff", "discord"),
    *("teleport request", SENT, NOT_SPEECH),
)


def split_pattern(entry: str) -> tuple[str, str]:
    channel, _, pattern = entry.partition(":")
    return channel.strip().lower(), pattern.lstrip()


def check_chat_patterns(entries: tuple[str, ...]) -> None:
    """Raises `BodyError`."""
    if len(entries) > MOST_PATTERNS:
        raise BadInput(f"there may be at most {MOST_PATTERNS} chat patterns")
    for entry in entries:
        channel, pattern = split_pattern(entry)
        try:
            if channel not in CHANNELS or not pattern:
                raise regex.error(
                    f'it must be "channel: pattern", with one of {", ".join(CHANNELS)}'
                )
            if "who" not in checked_pattern(pattern).groupindex and channel != NOT_SPEECH:
                raise regex.error("it has no group (?<who>...) for the player")
        except regex.error as error:
            raise BadInput(f"the chat pattern {entry[:60]!r} cannot be used: {error}") from None
