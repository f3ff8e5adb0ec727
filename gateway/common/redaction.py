"""Taking secrets out of text that is about to be logged."""

import re
from collections.abc import Mapping

HIDDEN = "***"
_SHORTEST_VALUE = 6
"""A variable's value that is shorter, such as "1" or "true", would be found all over the log."""
_WORDS = "password|passwd|secret|token|api[_-]?key|private[_-]?key|device_code|cookie"
_SECRET_VARIABLE = re.compile(rf"(?:{_WORDS}|_key)$", re.IGNORECASE)
_VALUE = r"""(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[^\s,;&"'})]+)"""
_AFTER_LABEL = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"""((?:authorization|cookie)["']?\s{0,3}[:=,]\s{0,3}b?["']?)[^"'\n]+""",
        r"(\bBearer\s{1,3}|\bXBL3\.0 x=)[\w.~+/=;-]+",
        rf"""((?:{_WORDS})["']?\s{{0,3}}[:=]\s{{0,3}}b?){_VALUE}""",
        r"((?<![\w/.:-])/(?:login|l|register|reg|changepassword|auth|2fa) )[^\n\"]+",
        r"(://)[^\s/@]{1,300}(?=@)",
        r"""([?&#](?:t|k|key|code|auth|sig)=)[^\s&"']+""",
        r"()(?<![\w-])(?:eyJ[\w-]{8,}\.[\w.-]{8,}|sk-[\w-]{16,})",
    )
)
_LINK = re.compile(r"""(?:\b(?:https?|wss?)://[^\s/]*|\b(?:GET|HEAD|POST) )(/[^\s"']*)""")
_LONG_SEGMENT = re.compile(r"[\w-]{20,}", re.ASCII)


class Redactor:
    """Hides the values of secret variables, and whatever looks like a secret."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        values = {
            value.strip()
            for name, value in variables.items()
            if _SECRET_VARIABLE.search(name) and len(value.strip()) >= _SHORTEST_VALUE
        }
        values.update(variables.get("MC_LOGIN_COMMAND", "").split()[1:])
        self._values = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, HIDDEN)
        for pattern in _AFTER_LABEL:
            text = pattern.sub(rf"\1{HIDDEN}", text)
        return _LINK.sub(_without_token, text)


def _without_token(link: re.Match[str]) -> str:
    """A link to a shared file is its own password."""
    return link[0].removesuffix(link[1]) + _LONG_SEGMENT.sub(HIDDEN, link[1])
