"""Reading an auth service's answer without trusting its shape or repeating its secrets."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeGuard
from urllib.parse import quote, quote_plus

import attrs

from actors.runtime import BodyError

LONGEST_QUOTE = 200
LONGEST_SECONDS = 10**9
_TELLING_LENGTH = 6
"""A piece of a secret this long counts as the secret."""


def is_token(value: object) -> TypeGuard[str]:
    """Whether this can go in a header. The HTTP library would quote a bad one in its error."""
    return isinstance(value, str) and value != "" and all("!" <= char <= "~" for char in value)


@attrs.frozen
class Reply:
    service: str
    status: int
    headers: Mapping[str, str] = attrs.field(repr=False)
    body: Any = attrs.field(repr=False)
    """The parsed JSON; None if there was none."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def get(self, *path: str | int) -> Any:
        """The value at `path`, or None."""
        value = self.body
        for step in path:
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list) and isinstance(step, int) and step < len(value):
                value = value[step]
            else:
                return None
        return value

    def text(self, *path: str | int) -> str:
        value = self.get(*path)
        if not isinstance(value, str) or not value:
            raise self.malformed(*path)
        return value

    def token(self, *path: str | int) -> str:
        value = self.get(*path)
        if not is_token(value):
            raise self.malformed(*path)
        return value

    def seconds(self, key: str) -> int:
        value = self.get(key)
        if isinstance(value, str) and value.isdecimal() and len(value) < 10:
            return int(value)
        if type(value) not in (int, float) or not 0 <= value < LONGEST_SECONDS:
            raise self.malformed(key)
        return int(value)

    def said(self, key: str, *, hiding: Iterable[str | None]) -> str:
        """The service's own words, quoted, to end a message. Empty if they echo a secret."""
        words = self.get(key)
        if not isinstance(words, str) or not words:
            return ""
        if any(_echoes(words, secret) for secret in hiding if secret):
            return ""
        return f" (it said {words[:LONGEST_QUOTE]!r})"

    def require_ok(self) -> None:
        if not self.ok:
            raise BodyError(
                f"{self.service} answered with HTTP {self.status}",
                reason="auth-refused",
                hint="check the account and the auth server's URL",
            )

    def malformed(self, *path: str | int) -> BodyError:
        fault = "is not JSON" if self.body is None else f"has no usable {'.'.join(map(str, path))}"
        return BodyError(
            f"the reply from {self.service} {fault}",
            reason="bad-reply",
            hint="try again later; a wrong URL, a proxy or a captive portal can also cause this",
        )


def _echoes(words: str, secret: str) -> bool:
    raw = secret.encode(errors="replace")
    for form in (secret, json.dumps(secret)[1:-1], quote(raw, safe=""), quote_plus(raw)):
        size = min(len(form), _TELLING_LENGTH)
        if any(form[start : start + size] in words for start in range(len(form) - size + 1)):
            return True
    return False
