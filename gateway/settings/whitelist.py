"""Which server commands the model may run."""

import re
from collections.abc import Sequence

from gateway.common.quoting import quoted
from gateway.common.values import BadValue

DEFAULT_WHITELIST = (
    *("tp", "teleport", "give", "time", "weather", "say", "tell", "msg", "gamemode", "effect"),
    *("enchant", "setblock", "fill", "clone", "summon", "title", "spawnpoint", "difficulty"),
    *("kill", "clear", "xp", "experience"),
)

PLAYER_NAME = re.compile(r"[.*]?[A-Za-z0-9_]{1,16}")
"""Bedrock players get a prefix. Anything else could be a selector in a command, or two words."""

_PATTERN = re.compile(r"/(.+)/([a-z]*)", re.DOTALL)


class Whitelist:
    """Entries are names, /regex/flags or "*". Raises `BadValue` for a regex that is not one."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._everything = "*" in entries
        self._patterns = [_compiled(match) for match in map(_PATTERN.fullmatch, entries) if match]
        self._names = {
            _canonical(entry.removeprefix("/"))
            for entry in entries
            if entry and not _PATTERN.fullmatch(entry)
        }

    def allows(self, name: str) -> bool:
        """`name` is a command's first word, without the slash."""
        name = _canonical(name)
        if self._everything or name in self._names:
            return True
        # "plugin:op" must not get through on the strength of its prefix, nor "op" under one.
        spellings = (name, name.rpartition(":")[2])
        return any(all(map(pattern.search, spellings)) for pattern in self._patterns)


def _canonical(name: str) -> str:
    return name.lower().removeprefix("minecraft:")


def _compiled(entry: re.Match[str]) -> re.Pattern[str]:
    """Names are compared in lower case whatever the flags, since many servers ignore case."""
    try:
        return re.compile(entry[1], re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise BadValue(f"has {quoted(entry[0], 80)}, which is not a regex: {error}") from None
