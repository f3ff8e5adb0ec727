"""Fitting text to what a server takes without kicking us."""

import re

from actors.connection.errors import BadInput
from actors.runtime.text import quoted, whole_characters

LONGEST_PIECE = 256
"""In UTF-16 units, as the game counts."""
LONGEST_COMMAND = 256
LONGEST_SPEECH = 2000
"""Characters in one `Say`: as many pieces as can be paced out within the budget of a call."""

_PLAYER = re.compile(r"[.*]?\w{1,16}")
"""Bedrock players get a prefix. Anything else could be a selector, or two words."""
_SELECTOR = re.compile("@(?=[aeprsn])")
_ILLEGAL = re.compile("[\x00-\x1f\x7f-\x9f§\ud800-\udfff\u2028\u2029]")
_LONGEST_WORD_KEPT_WHOLE = 40


def pieces_of(text: str, to: str | None = None) -> tuple[str, ...]:
    """`text` on one line, without illegal characters, in pieces that each fit a chat message.

    With `to`, each fits a whisper to that player.
    """
    if to is not None and not _PLAYER.fullmatch(to):
        raise BadInput(f"{quoted(to, 40)} is not a player's name", hint="give their account name")
    if len(text) > LONGEST_SPEECH:
        raise BadInput(
            f"the message has {len(text)} characters; the limit is {LONGEST_SPEECH}",
            hint="say it in several messages",
        )
    rest = " ".join(filter(None, (_ILLEGAL.sub("", word) for word in text.split())))
    if not rest:
        raise BadInput("the message is empty, or has only characters that chat does not allow")
    if to:  # An operator's whisper would turn "@a" into everybody's names.
        rest = _SELECTOR.sub("＠", rest)
    elif rest.startswith("/"):
        raise BadInput("a chat message cannot start with '/'", hint="run it as a command")
    pieces, longest = [], LONGEST_PIECE - (_units(f"/tell {to} ") if to else 0)
    while rest:
        cut = _cut(rest, longest)
        pieces.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
        if rest.startswith("/") and not to:  # some servers would run it
            rest = "…" + rest
    return tuple(pieces)


def checked_command(text: str) -> str:
    """The command without its slash. Errors never quote it, since it may hold a password."""
    if illegal := _ILLEGAL.search(text):
        raise BadInput(
            f"a command is one line without control characters or '§'; "
            f"this one has U+{ord(illegal[0]):04X} at position {illegal.start()}"
        )
    command = text.strip().removeprefix("/")
    if not command.strip():
        raise BadInput("the command is empty")
    if _units(command) > LONGEST_COMMAND:
        raise BadInput(
            f"the command has {_units(command)} characters; the limit is {LONGEST_COMMAND}"
        )
    return command


def _cut(text: str, longest: int) -> int:
    end = min(len(text), longest)
    while _units(text[:end]) > longest:
        end -= 1
    if end == len(text):
        return end
    space = text.rfind(" ", end - _LONGEST_WORD_KEPT_WHOLE, end + 1)
    return space if space > 0 else len(whole_characters(text, end))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
