"""Choosing the version to speak when the user named none."""

import logging
import re

import trio

from actors.connection.dialling import DIAL_SECONDS, Network, Route
from actors.connection.errors import NetworkError
from actors.connection.link import load_wire
from actors.connection.status import ServerStatus, ask_status
from actors.game import NEWEST, OLDEST, VERSIONS, Version, version_for_protocol
from actors.runtime import BodyError

MOST_GUESSES = 3

_RELEASE = re.compile(r"(?<![\d.])\d+\.\d+(?:\.\d+)?(\.x)?")

logger = logging.getLogger(__name__)


class Guesses:
    """The versions worth trying. Proxies answer a ping with -1, our own number or a range."""

    def __init__(self, status: ServerStatus | None = None) -> None:
        self._status = status
        self._tried: list[Version] = []

    @classmethod
    async def by_ping(cls, network: Network, route: Route) -> "Guesses":
        """Raises `NetworkError` if there is no server at all."""
        wire = await load_wire(NEWEST)
        deadline = trio.current_time() + DIAL_SECONDS
        try:
            return cls(await ask_status(network, route, wire, deadline, echo=False))
        except NetworkError as error:
            if error.reason != "no-status":
                raise
            logger.info("guessing the version: %s", error)
            return cls()

    @property
    def loader(self) -> str | None:
        return self._status.loader if self._status else None

    def first(self) -> Version:
        self._tried = [self._by_status()[0]]
        return self._tried[0]

    def after(self, refusal: BodyError) -> Version | None:
        """The next to try. A refusal often names the version that the server wants."""
        named = versions_named_in(refusal.why) or self._by_status()
        fresh = [version for version in named if version not in self._tried]
        if not fresh or len(self._tried) == MOST_GUESSES:
            return None
        self._tried.append(fresh[0])
        return fresh[0]

    def explain(self, refusal: BodyError, ours: Version) -> BodyError:
        status = self._status
        theirs = f'the server reports "{status.version}"; ' if status else ""
        spoken = ", ".join(version.name for version in self._tried or [ours])
        return BodyError(
            f"{refusal.why} ({theirs}we tried {spoken}, "
            f"and speak {OLDEST.releases[0]} to {NEWEST.name})",
            reason=refusal.reason,
            hint=refusal.hint,
        )

    def _by_status(self) -> list[Version]:
        if self._status is None:
            return [NEWEST]
        protocol = self._status.protocol or -1
        exact = version_for_protocol(protocol)
        named = versions_named_in(self._status.version)
        nearest = OLDEST if 0 < protocol < OLDEST.protocol else NEWEST
        return [exact, *named] if exact else named or [nearest]


def versions_named_in(text: str) -> list[Version]:
    """Newest first. "1.21.x" stands for the last of its line."""
    named = set()
    for match in _RELEASE.finditer(text):
        if match[1]:
            line = match[0].removesuffix("x")
            named.update([v for v in VERSIONS if f"{v.name}.".startswith(line)][-1:])
        else:
            named.update(version for version in VERSIONS if match[0] in version.releases)
    return [version for version in reversed(VERSIONS) if version in named]
