"""The accounts of one state directory."""

import re
from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from actors.connection.accounts import yggdrasil
from actors.connection.accounts.identity import (
    LONGEST_NAME,
    Identity,
    OfflineIdentity,
    check_player_name,
)
from actors.connection.accounts.microsoft import MicrosoftAuthority, sign_in_cache
from actors.connection.accounts.oauth import DeviceCode
from actors.connection.accounts.online import Authority, OnlineIdentity
from actors.connection.accounts.records import Account, AccountType, AccountView, Listing
from actors.connection.accounts.roster import Roster
from actors.connection.accounts.services import AuthServices
from actors.connection.accounts.state import AccountFiles, keep
from actors.connection.accounts.vault import MINECRAFT, Grant
from actors.connection.accounts.web import Web
from actors.runtime import BodyError, off_loop
from actors.runtime.files import BrokenFile

LONGEST_LOGIN = 254
_NOT_IN_NAMES = re.compile("[^A-Za-z0-9_.\u4e00-\u9fa5]")
_PUBLIC_SERVICES = AuthServices()


class AccountStore:
    """Every call reads the files afresh, so it sees what another process has changed.

    `legacy_dir` is also read, and written only to remove an account's secrets. Wherever an
    innerID is asked for, a name that only one account has will do. Failures are `BodyError`s.
    """

    def __init__(
        self,
        state_dir: Path,
        legacy_dir: Path | None = None,
        services: AuthServices = _PUBLIC_SERVICES,
    ) -> None:
        self._files = AccountFiles(state_dir, legacy_dir)
        self._services = services

    async def list(self) -> Listing:
        def read() -> Listing:
            roster = self._files.roster.read()
            default = roster.default.inner_id
            views = tuple(self._view(account, default) for account in roster.accounts)
            return Listing(views, roster.servers, default)

        return await off_loop(read)

    async def search(self, query: str) -> tuple[AccountView, ...]:
        """Accounts with `query` in an id, login, name, UUID, type or auth server, in any case."""
        return tuple(view for view in (await self.list()).accounts if view.mentions(query.strip()))

    async def find(self, inner_id: str | None) -> AccountView:
        """None means the default account. A miss raises, with near matches in its hint."""

        def read() -> AccountView:
            roster = self._files.roster.read()
            return self._view(roster.find(inner_id), roster.default.inner_id)

        return await off_loop(read)

    async def identity(self, inner_id: str | None = None) -> Identity:
        """The account as a player, its tokens renewed if need be. Never waits for a person."""
        account = await self._files.find(inner_id)
        if account.type is AccountType.OFFLINE:
            return OfflineIdentity(account.name, account.uuid)
        authority = self._authority(account)
        async with Web(self._services) as web:
            return OnlineIdentity(await authority.player(web), authority, self._services)

    async def refresh(self, inner_id: str | None = None) -> AccountView:
        """Get new tokens: with the password (Yggdrasil) or the refresh token (Microsoft)."""
        account = await self._files.find(inner_id)
        if account.type is not AccountType.OFFLINE:
            async with Web(self._services) as web:
                await self._authority(account).refresh(web)
        return await self.find(account.inner_id)

    async def login(self, inner_id: str, show_code: Callable[[DeviceCode], object]) -> AccountView:
        """Sign in to Microsoft: calls `show_code`, then waits up to 15 minutes for the person."""
        account = await self._files.find(inner_id)
        if account.type is not AccountType.MICROSOFT:
            raise BodyError(
                f"{account.name} is not a Microsoft account but {account.type.value}",
                reason="wrong-account-type",
                hint="a Yggdrasil account signs in with `refresh`; an offline one never does",
            )
        async with Web(self._services) as web:
            await MicrosoftAuthority(account, self._files, self._services).login(web, show_code)
        return await self.find(account.inner_id)

    async def add_offline(
        self, name: str, *, uuid: UUID | None = None, default: bool = False
    ) -> AccountView:
        """Adding an account that is already there returns it, as in every `add_*`."""
        _check_name(name)

        def add(roster: Roster) -> Account:
            for account in roster.accounts:
                if (account.type, account.name, account.uuid) == (AccountType.OFFLINE, name, uuid):
                    return account
            return roster.add(AccountType.OFFLINE, name, uuid=uuid)

        return await self._change(add, default)

    async def add_microsoft(
        self, email: str, *, name: str | None = None, default: bool = False
    ) -> AccountView:
        """`name` is only a label until `login` learns the player's."""
        login = _checked_login(email)
        label = _label(name, login)

        def add(roster: Roster) -> Account:
            known = _with_login(roster, AccountType.MICROSOFT, login)
            return known[0] if known else roster.add(AccountType.MICROSOFT, label, login=login)

        return await self._change(add, default)

    async def add_yggdrasil(
        self,
        url: str,
        login: str,
        password: str | None,
        *,
        name: str | None = None,
        server_name: str | None = None,
        default: bool = False,
    ) -> AccountView:
        """With a password, signs in first and stores nothing if that fails.

        `name` chooses among several players. Adding an account again replaces its password.
        """
        login, typed = _checked_login(login), yggdrasil.normal_url(url)
        root, session = typed, None
        if password:
            await off_loop(self._files.roster.read)
            await off_loop(self._files.credentials.check)
            async with Web(self._services) as web:
                root, own_name = await yggdrasil.discover(web, typed)
                session = await yggdrasil.authenticate(web, root, login, Grant(password), name=name)
            server_name = server_name or own_name
        label = session.profile.name if session else _label(name, login)

        def is_same(account: Account) -> bool:
            if account.server and account.server.url not in (typed, root):
                return False
            if session:
                return account.uuid in (None, session.profile.uuid)
            return name is None or name.casefold() == account.name.casefold()

        def add(roster: Roster) -> Account:
            known = next(filter(is_same, _with_login(roster, AccountType.YGGDRASIL, login)), None)
            account = known or roster.add(AccountType.YGGDRASIL, label, login=login)
            roster.set_server(account, roster.server_at(root, server_name))
            if session:
                roster.set_player(account, session.profile, session.user_id)
            return account

        added = await self._change(add, default)
        if session:
            async with self._files.turn(await self._files.find(added.inner_id)) as account:
                await keep(lambda: self._files.credentials.save(account, session.grant))
        return await self.find(added.inner_id)

    async def use(self, inner_id: str) -> AccountView:
        """Make it the default, for every process."""
        account = await self._files.find(inner_id)
        return await self._change(lambda roster: roster.find(account.inner_id), default=True)

    async def remove(self, inner_id: str) -> AccountView:
        """Delete the account and its secrets, and return it as it was."""
        removed = await self.find(inner_id)

        def remove(account: Account) -> None:
            # Secrets first: if that fails, the account is still there to be removed again.
            with self._files.roster.edit() as roster:
                if account.type is AccountType.YGGDRASIL:
                    self._files.credentials.forget(account)
                self._files.caches.forget(account)
                roster.remove(account)

        async with self._files.turn(await self._files.find(removed.inner_id)) as account:
            await off_loop(lambda: remove(account))
        return removed

    async def _change(self, change: Callable[[Roster], Account], default: bool) -> AccountView:
        def write() -> AccountView:
            with self._files.roster.edit() as roster:
                account = change(roster)
                roster.set_default(account if default else roster.default)
            return self._view(roster.find(account.inner_id), roster.default.inner_id)

        return await off_loop(write)

    def _authority(self, account: Account) -> Authority:
        if account.type is AccountType.MICROSOFT:
            return MicrosoftAuthority(account, self._files, self._services)
        return yggdrasil.YggdrasilAuthority(account, self._files)

    def _view(self, account: Account, default_id: str) -> AccountView:
        try:
            has_credential, problem = self._has_credential(account), None
        except BrokenFile as error:
            has_credential, problem = False, error.why
        uuid = account.player_uuid
        return AccountView(
            inner_id=account.inner_id,
            type=account.type,
            name=account.name,
            uuid=uuid,
            uuid_source="custom" if account.uuid else "derived-from-name" if uuid else "unknown",
            login=account.login,
            user_id=account.user_id,
            server=account.server,
            default=account.inner_id == default_id,
            has_credential=has_credential,
            problem=problem,
        )

    def _has_credential(self, account: Account) -> bool:
        if account.type is AccountType.YGGDRASIL:
            grant = self._files.credentials.load(account)
            return bool(grant.password or grant.access_token)
        if account.type is AccountType.MICROSOFT:
            microsoft = self._files.caches.load(account, sign_in_cache(self._services))
            minecraft = self._files.caches.load(account, MINECRAFT)
            return bool(microsoft.refresh or minecraft.access)
        return False


def _with_login(roster: Roster, kind: AccountType, login: str) -> list[Account]:
    return [
        account
        for account in roster.accounts
        if account.type is kind and (account.login or "").casefold() == login.casefold()
    ]


def _check_name(name: str) -> None:
    check_player_name(name)
    if stray := _NOT_IN_NAMES.search(name):
        raise BodyError(
            f"the player name {name!r} contains {stray[0]!r}",
            reason="bad-name",
            hint="use ASCII letters, digits, '_', '.' or Chinese characters",
        )


def _label(name: str | None, login: str) -> str:
    """What to call an account until its service has named the player."""
    if name is not None:
        _check_name(name)
        return name
    return _NOT_IN_NAMES.sub("_", login.partition("@")[0])[:LONGEST_NAME] or "Player"


def _checked_login(typed: str) -> str:
    login = typed.strip()
    if not 0 < len(login) <= LONGEST_LOGIN or not login.isprintable():
        raise BodyError(
            f"a login must be 1 to {LONGEST_LOGIN} printable characters",
            reason="bad-login",
            hint="give the account's e-mail address or user name",
        )
    return login
