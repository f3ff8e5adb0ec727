"""The codes by which the owner shows that a whisper is theirs."""

import re
import secrets
from collections import deque
from collections.abc import Collection

import attrs
import trio

LENGTH = 8
FRESH_SECONDS, USED_SECONDS = 600.0, 12 * 3600.0
MOST_MISSES = 1000
"""Too few to guess one of 2**37, and too many for a stranger to lock the owner out by."""
HIDDEN = "***"

_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
"""Nothing that looks alike, and no vowels, so that no chat filter finds a word in a code."""
_TOKEN = re.compile(r"[A-Za-z0-9]+")


@attrs.define(eq=False)
class Code:
    text: str = attrs.field(repr=False)
    whispered: bool
    """To the owner. Otherwise it was shown to whoever runs the bot."""
    expires_at: float = 0
    used: bool = False
    misses: int = 0


class Codes:
    """One may be in use, beside a fresh one that is whispered and one that is shown.

    None is stored.
    """

    def __init__(self) -> None:
        self._codes: list[Code] = []
        self._issued: deque[str] = deque(maxlen=16)

    @property
    def live(self) -> list[Code]:
        now = trio.current_time()
        return [c for c in self._codes if c.expires_at > now and c.misses < MOST_MISSES]

    def issue(self, *, whispered: bool) -> str:
        """The fresh one, or else a new one. Either way its time starts again."""
        code = next((c for c in self.live if c.whispered == whispered and not c.used), None)
        if code is None:
            code = Code(_new_text(), whispered)
            self._codes = [*self.live, code]
            self._issued.append(code.text)
        code.expires_at = trio.current_time() + FRESH_SECONDS
        return code.text

    def use(self, code: Code) -> None:
        """A fresh one takes the place of the one in use."""
        self._codes = [each for each in self._codes if not each.used]
        code.used, code.expires_at = True, trio.current_time() + USED_SECONDS

    def within(self, text: str) -> list[Code]:
        return [code for code in self.live if code.text in text.lower()]

    def revoke(self, codes: Collection[Code] | None = None) -> None:
        """These, or all."""
        self._codes = [] if codes is None else [c for c in self._codes if c not in codes]

    def redact(self, text: str) -> str:
        """Mistyped ones go too, by their shape alone, so that this tells nothing of a real one."""
        if not self._issued:
            return text
        known = (*self._issued, *(code.text for code in self._codes))
        text = re.sub("|".join(known), HIDDEN, text, flags=re.IGNORECASE)
        return _TOKEN.sub(lambda word: HIDDEN if resembles_code(word[0]) else word[0], text)


def resembles_code(word: str) -> bool:
    """Whether it is at most one slip of the finger away from some code."""
    if abs(len(word) - LENGTH) > 1 or word.isalpha() or word.isdigit():
        return False
    return sum(letter not in _ALPHABET for letter in word.lower()) <= 1


def _new_text() -> str:
    """With enough digits and letters that a slip leaves one of each."""
    while True:
        text = "".join(secrets.choice(_ALPHABET) for _ in range(LENGTH))
        if 2 <= sum(map(str.isdigit, text)) <= LENGTH - 2:
            return text
