"""What a kick means: whether to come back, and what the caller can do about it.

Proxies and plugins kick with text of their own, so each rule reads the translation key and the
text together. The first rule that fits decides, and the lasting refusals come first.
"""

import re

import attrs

from actors.connection.errors import Transient
from actors.events import one_line, quoted
from actors.protocol.messages import Kick
from actors.runtime import BodyError

NEEDS_MODS = "needs-mods"
WRONG_VERSION = "wrong-version"


@attrs.frozen
class _Rule:
    reason: str
    pattern: str
    hint: str
    opening: str = "kicked"
    transient: bool = False


_LOADER = r"\b((neo)?forge|fabric|quilt|fml)\b"
_RULES = (
    _Rule("banned", r"banned|\bban\b", "ask the server's operator; joining again will not help"),
    _Rule(
        "not-whitelisted",
        r"white.?list|allow.?list",
        "ask the operator to whitelist this player, or pick another account",
    ),
    _Rule(
        "duplicate-login",
        r"duplicate_login|name_taken|another location|already (connected|online|playing|logged)",
        "someone else is playing under this name; pick another account",
    ),
    _Rule(
        NEEDS_MODS,
        rf"^(neoforge|fml)\.|(requir|install|running|need).*{_LOADER}|{_LOADER}.*(requir|install)",
        "we pass for Fabric, Forge on 1.20.1 and NeoForge from 1.21, but have no mods",
        "the server demands a mod loader or a mod that we cannot stand in for",
    ),
    _Rule(
        WRONG_VERSION,
        r"outdated|incompatible|unsupported (client|protocol|version)|only compatible with",
        "ping the server for its version, and join with that version",
    ),
    _Rule(
        "online-mode",
        r"unverified_username|failed to verify username|not authenticated",
        "the server could not verify this account; check it",
    ),
    _Rule(
        "server-closed",
        r"server_shutdown|server (is )?(closed|stopp)|shut(ting)? ?down|restart(?!(ing)? your)",
        "ping the server until it is back, then join again",
        transient=True,
    ),
    _Rule(
        "timeout",
        r"disconnect\.timeout|slow_login|timed out|readtimeout",
        "join again",
        transient=True,
    ),
    _Rule(
        "not-ready",
        r"still starting|connection throttled|logging in too fast|authservers_down",
        "wait a few seconds, then join again",
        transient=True,
    ),
    _Rule(
        "server-closed",
        r"(unable to|could not|can.?t) connect|went down|no available servers|lost connection to",
        "the server behind the proxy is down; join again once it is back",
        transient=True,
    ),
)
_OTHER = _Rule("kicked", "", "read the reason, then join again if it allows")


def kicked(kick: Kick) -> BodyError:
    text = one_line(" ".join(kick.reason.split())) or "no reason given"
    evidence = f"{one_line(kick.key or '')} {text}".lower()
    rule = next((rule for rule in _RULES if re.search(rule.pattern, evidence)), _OTHER)
    kind = Transient if rule.transient else BodyError
    return kind(f"{rule.opening}: {quoted(text, len(text))}", reason=rule.reason, hint=rule.hint)
