"""What accounts.json holds, and the views of it that may be shown to anyone."""

import enum
from typing import Any
from uuid import UUID

import attrs

from actors.connection.accounts.identity import offline_uuid


class AccountType(enum.StrEnum):
    OFFLINE = "offline"
    YGGDRASIL = "yggdrasil"
    MICROSOFT = "microsoft"


@attrs.frozen
class Profile:
    """A player, as an auth service knows it."""

    uuid: UUID
    name: str


@attrs.frozen
class AuthServer:
    id: str
    name: str
    url: str
    builtin: bool = False

    def as_json(self) -> dict[str, Any]:
        return attrs.asdict(self)


@attrs.frozen
class Account:
    inner_id: str
    type: AccountType
    name: str
    uuid: UUID | None = None
    login: str | None = None
    user_id: str | None = None
    server: AuthServer | None = None
    """None also for a Yggdrasil account whose server is no longer in the file."""

    @property
    def player_uuid(self) -> UUID | None:
        """None for an online account that has never signed in."""
        if self.uuid is None and self.type is AccountType.OFFLINE:
            return offline_uuid(self.name)
        return self.uuid


@attrs.frozen
class AccountView:
    """An account and its standing. Nothing in it is secret."""

    inner_id: str
    type: AccountType
    name: str
    uuid: UUID | None
    uuid_source: str
    """`custom`, `derived-from-name` or `unknown`."""
    login: str | None
    user_id: str | None
    server: AuthServer | None
    default: bool
    has_credential: bool
    problem: str | None
    """Why its secrets cannot be read, if they cannot."""

    def as_json(self) -> dict[str, Any]:
        """The keys that an account is listed with."""
        return {
            "innerID": self.inner_id,
            "id": self.user_id,
            "login": self.login,
            "name": self.name,
            "uuid": str(self.uuid) if self.uuid else None,
            "uuidSource": self.uuid_source,
            "type": self.type.value,
            "server": {
                "kind": self.type.value,
                "name": self.server.name if self.server else None,
                "url": self.server.url if self.server else None,
            },
            "hasCredential": self.has_credential,
            "credIndexOk": self.problem is None,
            "default": self.default,
        }

    def mentions(self, query: str) -> bool:
        fields = [self.inner_id, self.user_id, self.login, self.name, self.type.value]
        if self.uuid:
            fields += [str(self.uuid), self.uuid.hex]
        if self.server:
            fields += [self.server.name, self.server.url]
        return any(query.casefold() in field.casefold() for field in fields if field)


@attrs.frozen
class Listing:
    accounts: tuple[AccountView, ...]
    auth_servers: tuple[AuthServer, ...]
    default: str
    """The innerID of the default account."""

    @property
    def problems(self) -> tuple[str, ...]:
        """What is wrong with the files that hold secrets."""
        return tuple(dict.fromkeys(view.problem for view in self.accounts if view.problem))

    @property
    def credentials_ready(self) -> bool:
        return not self.problems

    def as_json(self) -> dict[str, Any]:
        return {
            "accounts": [view.as_json() for view in self.accounts],
            "authServers": [server.as_json() for server in self.auth_servers],
            "credentialsReady": self.credentials_ready,
        }
