"""Showing other people's text so that it cannot pass for our own."""

import json
import re

from actors import one_line

LONGEST_QUOTE = 500
_PLAIN_WORD = re.compile(r"[A-Za-z0-9_.:]{1,64}")


def quoted(text: str, limit: int = LONGEST_QUOTE) -> str:
    """A JSON string on one line. The caller says whose words they are."""
    return json.dumps(one_line(text, limit), ensure_ascii=False)


def word(name: str) -> str:
    """A name that a server chose: bare if it is one plain word, else quoted."""
    return name if _PLAIN_WORD.fullmatch(name) else quoted(name, 64)
