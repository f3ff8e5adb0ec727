"""accounts.json. It is changed in place, so keys that we do not know survive."""

import difflib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from actors.connection.accounts.records import Account, AccountType, AuthServer, Profile
from actors.runtime import BodyError
from actors.runtime.files import BrokenFile, locked, read_json_object, write_json

VERSION = 1
BUILTIN_SERVER = AuthServer("littleskin", "LittleSkin", "https://littleskin.cn/api/yggdrasil", True)
STARTER = Account("acc-deepseek", AccountType.OFFLINE, "DeepSeek")
"""Stands in for an empty list. Its id is fixed because reading it writes nothing."""

# An innerID names a folder that `remove` deletes, so it must be one plain segment.
_INNER_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

Row = dict[str, Any]


class Roster:
    """The accounts and auth servers of one reading of the file."""

    def __init__(self, path: Path, document: dict[str, Any]) -> None:
        self._path = path
        self.document = document
        self._check_version()
        self._server_rows = self._rows("authServers")
        self._account_rows = self._rows("accounts")
        self._seed()
        ids = [account.inner_id for account in self.accounts]
        if repeated := [inner_id for inner_id in ids if ids.count(inner_id) > 1]:
            raise BrokenFile(path, f"two accounts have the innerID {repeated[0]}")

    @property
    def servers(self) -> tuple[AuthServer, ...]:
        return tuple(self._server(row, n) for n, row in enumerate(self._server_rows, 1))

    @property
    def accounts(self) -> tuple[Account, ...]:
        servers = {server.id: server for server in self.servers}
        return tuple(self._account(row, n, servers) for n, row in enumerate(self._account_rows, 1))

    @property
    def default(self) -> Account:
        accounts, chosen = self.accounts, str(self.document.get("defaultAccount")).strip()
        return next((account for account in accounts if account.inner_id == chosen), accounts[0])

    def find(self, wanted: str | None) -> Account:
        """By innerID, else by a name that only one account has. None means the default."""
        if wanted is None:
            return self.default
        accounts, folded = self.accounts, wanted.strip().casefold()
        found = (
            [account for account in accounts if account.inner_id == wanted.strip()]
            or [account for account in accounts if account.name == wanted.strip()]
            or [a for a in accounts if folded in (a.inner_id.casefold(), a.name.casefold())]
        )
        if len(found) > 1:
            raise BodyError(
                f"{len(found)} accounts are named {wanted!r}",
                reason="ambiguous-account",
                hint=f"give an innerID: {_labels(found)}",
            )
        if not found:
            near = [account for account in accounts if _resembles(account, folded)]
            raise BodyError(
                f"there is no account {wanted[:80]!r}",
                reason="unknown-account",
                hint=f"did you mean {_labels(near)}?" if near else f"use {_labels([*accounts])}",
            )
        return found[0]

    def add(
        self,
        kind: AccountType,
        name: str,
        *,
        uuid: UUID | None = None,
        login: str | None = None,
        server: AuthServer | None = None,
    ) -> Account:
        account = Account(f"acc-{secrets.token_hex(4)}", kind, name, uuid, login, None, server)
        self._account_rows.append(_row_of(account))
        return account

    def server_at(self, url: str, name: str | None) -> AuthServer:
        """The auth server with this URL, added if it is new."""
        for server in self.servers:
            if server.url == url:
                return server
        name = name or urlsplit(url).netloc
        slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:24].strip("-") or "server"
        taken = {server.id for server in self.servers}
        while (server_id := f"{slug}-{secrets.token_hex(2)}") in taken:
            continue
        server = AuthServer(server_id, name, url)
        self._server_rows.append(server.as_json())
        return server

    def set_player(self, account: Account, profile: Profile, user_id: str | None = None) -> None:
        row = self._row(account)
        row.update(name=profile.name, uuid=str(profile.uuid), id=user_id or row.get("id"))

    def set_server(self, account: Account, server: AuthServer) -> None:
        self._row(account)["serverId"] = server.id

    def set_default(self, account: Account) -> None:
        self.document["defaultAccount"] = account.inner_id

    def remove(self, account: Account) -> None:
        self._account_rows.remove(self._row(account))
        self._seed()
        self.set_default(self.default)

    def _row(self, account: Account) -> Row:
        return self._account_rows[self.accounts.index(self.find(account.inner_id))]

    def _check_version(self) -> None:
        version = self.document.setdefault("version", VERSION)
        if version in (VERSION, str(VERSION)):
            return
        if isinstance(version, int | float) and version > VERSION:
            raise BrokenFile(
                self._path,
                f"has version {version}, and this program knows only version {VERSION}",
                hint="upgrade mcbody; the file has not been changed",
            )
        raise BrokenFile(self._path, f"version must be {VERSION}")

    def _rows(self, key: str) -> list[Row]:
        if self.document.get(key) is None:
            self.document[key] = []
        rows = self.document[key]
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise BrokenFile(self._path, f"{key} must be a list of objects")
        return rows

    def _seed(self) -> None:
        if self.document.get("seeded") is not True:
            self.document["seeded"] = True
            if not any(
                s.id == BUILTIN_SERVER.id or s.url == BUILTIN_SERVER.url for s in self.servers
            ):
                self._server_rows.append(BUILTIN_SERVER.as_json())
        if not self._account_rows:
            self._account_rows.append(_row_of(STARTER))
            self.set_default(STARTER)

    def _server(self, row: Row, number: int) -> AuthServer:
        where = f"auth server {number}"
        server_id = self._text(row, "id", where)
        name = self._optional(row, "name", where) or server_id
        url = self._text(row, "url", where).rstrip("/")
        return AuthServer(server_id, name, url, row.get("builtin") is True)

    def _account(self, row: Row, number: int, servers: dict[str, AuthServer]) -> Account:
        where = f"account {number}"
        inner_id, kind = self._text(row, "innerID", where), self._text(row, "type", where).lower()
        if not _INNER_ID.fullmatch(inner_id):
            raise BrokenFile(self._path, f"{where}: innerID must look like acc-0a1b2c3d")
        if kind not in tuple(AccountType):
            raise BrokenFile(self._path, f"{where}: type must be one of {', '.join(AccountType)}")
        written_uuid = self._optional(row, "uuid", where)
        try:
            uuid = UUID(written_uuid) if written_uuid else None
        except ValueError:
            raise BrokenFile(self._path, f"{where}: uuid is not a UUID") from None
        return Account(
            inner_id,
            AccountType(kind),
            self._text(row, "name", where),
            uuid,
            self._optional(row, "login", where),
            self._optional(row, "id", where),
            servers.get(self._optional(row, "serverId", where) or ""),
        )

    def _optional(self, row: Row, key: str, where: str) -> str | None:
        value = row.get(key)
        if value is not None and type(value) not in (str, int):
            raise BrokenFile(self._path, f"{where}: {key} must be text")
        return None if value is None else str(value).strip() or None

    def _text(self, row: Row, key: str, where: str) -> str:
        value = self._optional(row, key, where)
        if value is None:
            raise BrokenFile(self._path, f"{where} has no {key}")
        return value


def _row_of(account: Account) -> Row:
    return {
        "innerID": account.inner_id,
        "type": account.type.value,
        "name": account.name,
        "uuid": str(account.uuid) if account.uuid else None,
        "login": account.login,
        "id": account.user_id,
        "serverId": account.server.id if account.server else None,
    }


def _resembles(account: Account, wanted: str) -> bool:
    known = [text.casefold() for text in (account.inner_id, account.name, account.login) if text]
    return any(wanted in text for text in known) or bool(
        difflib.get_close_matches(wanted, known, cutoff=0.75)
    )


def _labels(accounts: list[Account]) -> str:
    shown = " or ".join(f"{account.inner_id} ({account.name})" for account in accounts[:5])
    return shown + (f" or {len(accounts) - 5} more" if len(accounts) > 5 else "")


class RosterFile:
    """Reads the first of `folders` that has an accounts.json, and writes to the first. Blocks."""

    def __init__(self, folders: tuple[Path, ...]) -> None:
        self._paths = [folder / "accounts.json" for folder in folders]

    def read(self) -> Roster:
        for path in self._paths:
            if document := read_json_object(path):
                return Roster(path, document)
        return Roster(self._paths[0], {})

    @contextmanager
    def edit(self) -> Iterator[Roster]:
        with locked(self._paths[0]):
            roster = self.read()
            yield roster
            if roster.document != read_json_object(self._paths[0]):
                write_json(self._paths[0], roster.document)
