"""Who we are to a game server."""

import hashlib
from typing import Protocol
from uuid import UUID

import attrs
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

from actors.runtime import BodyError

LONGEST_NAME = 16


@attrs.frozen
class ChatKeys:
    """The key pair that signs chat, and the auth service's signature on its public half."""

    private_key: RSAPrivateKey = attrs.field(repr=False)
    public_key: bytes
    """DER, as it goes on the wire."""
    key_signature: bytes
    expires_at: int
    """Epoch milliseconds."""


class Identity(Protocol):
    """A player that can log in. Failures are `BodyError`s with a reason and a hint."""

    @property
    def name(self) -> str: ...

    @property
    def uuid(self) -> UUID: ...

    @property
    def online(self) -> bool:
        """Whether an auth service vouches for this player."""

    async def join_session(self, server_hash: str) -> None:
        """Tell the session service that we are joining the server that has this hash."""

    async def chat_keys(self) -> ChatKeys | None:
        """Keys that have not expired, or None if the account's service issues none."""


def offline_uuid(name: str) -> UUID:
    """The UUID that a server in offline mode gives to `name`."""
    digest = hashlib.md5(f"OfflinePlayer:{name}".encode(), usedforsecurity=False).digest()
    return UUID(bytes=digest, version=3)


def check_player_name(name: str) -> None:
    """Raises `BodyError` for a name that no server lets in."""
    if not name:
        fault = "is empty"
    elif " " in name or not name.isprintable():
        fault = "has spaces or control characters"
    elif len(name.encode("utf-16-le")) // 2 > LONGEST_NAME:
        fault = f"is over {LONGEST_NAME} characters"
    else:
        return
    raise BodyError(
        f"the player name {name[:40]!r} {fault}",
        reason="bad-name",
        hint=f"use 1 to {LONGEST_NAME} letters, digits or underscores",
    )


@attrs.frozen(init=False)
class OfflineIdentity:
    """A name that nobody vouches for: enough for a server in offline mode."""

    name: str
    uuid: UUID

    def __init__(self, name: str, uuid: UUID | None = None) -> None:
        check_player_name(name)
        self.__attrs_init__(name, uuid or offline_uuid(name))

    @property
    def online(self) -> bool:
        return False

    async def join_session(self, server_hash: str) -> None:
        raise BodyError(
            f"the server needs a real account, and {self.name} is an offline one",
            reason="account-required",
            hint="in a terminal, run `mcbody accounts add microsoft --email E` and then "
            "`mcbody accounts login <innerID>` (or `mcbody accounts add yggdrasil` for a "
            "third-party auth server), then connect with that account",
        )

    async def chat_keys(self) -> ChatKeys | None:
        return None
