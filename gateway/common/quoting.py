"""Showing other people's text so that it cannot pass for our own."""

import re

from actors.runtime.text import one_line, quoted

__all__ = ["one_line", "quoted", "word"]

_PLAIN_WORD = re.compile(r"[A-Za-z0-9_.:]{1,64}")


def word(name: str) -> str:
    """A name that a server chose: bare if it is one plain word, else quoted."""
    return name if _PLAIN_WORD.fullmatch(name) else quoted(name, 64)
