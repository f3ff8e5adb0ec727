"""Reading a command as the game does, as far as the limits need."""

import re
import sys
import unicodedata
from collections.abc import Iterator

_ESCAPE = re.compile(r"\\(?:x(..)|u(....)|U(........)|N\{([^}]*)\}|(.))", re.DOTALL)
_NAME = re.compile(r"(?:[\w.-]*:)?([\w./-]*)")


def words_of(text: str, separator: str | None = None) -> list[str]:
    """Split at spaces, or at `separator`, but not inside quotes or brackets."""
    words, depth, quote, escaped = [""], 0, "", False
    for letter in text:
        if quote:
            quote = "" if letter == quote and not escaped else quote
            escaped = letter == "\\" and not escaped
        elif letter in "\"'" and (depth or separator or not words[-1]):
            quote = letter
        elif letter in "[{]}":
            depth = max(0, depth + (1 if letter in "[{" else -1))
        elif not depth and (letter == separator if separator else letter.isspace()):
            words.append("")
            continue
        words[-1] += letter
    return [word.strip() for word in words if word.strip()]


def name_in(word: str) -> str:
    """Of a command, block, effect or entity: without its namespace, state or data."""
    found = _NAME.match(word.lower())
    return found[1] if found else ""


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "\"'" else word


def options_of(selector: str) -> list[tuple[str, str]]:
    """Of "@e[type=!player,limit=1]", each key and its value."""
    inside = selector[2:].removeprefix("[").removesuffix("]")
    pairs = (option.partition("=") for option in words_of(inside, ","))
    return [
        (unquoted(key.strip()), re.sub(r"^!\s+", "!", value.strip())) for key, _, value in pairs
    ]


def readings(text: str) -> Iterator[str]:
    """The text, then with each layer of escapes undone: data holds strings that hold data."""
    yield text
    while (plainer := _ESCAPE.sub(_unescaped, text)) != text:
        yield (text := plainer)


def _unescaped(escape: re.Match[str]) -> str:
    if letter := escape[5]:
        return " " if letter in "bfnrst" else letter
    try:
        if escape[4] is not None:
            return unicodedata.lookup(escape[4].strip())
        return chr(min(int(escape[1] or escape[2] or escape[3], 16), sys.maxunicode))
    except (KeyError, ValueError):  # The game refuses it too.
        return " "
