"""A Microsoft account: from a Microsoft token, through Xbox, to a Minecraft token and player."""

from collections.abc import Callable

from actors.connection.accounts import oauth, xbox
from actors.connection.accounts.online import read_profile, with_token
from actors.connection.accounts.records import Account, Profile
from actors.connection.accounts.replies import Reply
from actors.connection.accounts.services import CLIENT_ID_VARIABLE, AuthServices
from actors.connection.accounts.state import AccountFiles, keep
from actors.connection.accounts.vault import AZURE, LIVE, MINECRAFT, Cache, Token
from actors.connection.accounts.web import Web
from actors.runtime import BodyError, off_loop

JAVA_EDITION = ("product_minecraft", "game_minecraft")


def sign_in_cache(services: AuthServices) -> Cache:
    return AZURE if services.uses_azure else LIVE


class MicrosoftAuthority:
    """Keeps one account's Minecraft token good. Only `login` ever needs a person."""

    def __init__(self, account: Account, files: AccountFiles, services: AuthServices) -> None:
        self._account = account
        self._files = files
        self._services = services
        self._cache = sign_in_cache(services)

    @property
    def join_url(self) -> str:
        return self._services.session_join

    async def certificates_url(self, web: Web) -> str:
        return self._services.certificates

    async def login(self, web: Web, show_code: Callable[[oauth.DeviceCode], object]) -> None:
        """Nothing is stored unless it all works, so a wrong account cannot displace a good one."""
        for cache in (self._cache, MINECRAFT):
            await self._load(cache)  # A broken cache is reported before the person does their part.
        microsoft = await oauth.sign_in(web, show_code)
        minecraft = await _minecraft_token(web, microsoft)
        reply = await web.get(self._services.profile, bearer=minecraft.issued)
        profile = await _profile(web, reply, minecraft.issued)
        async with self._files.turn(self._account) as account:
            await self._save(self._cache, microsoft)
            await self._save(MINECRAFT, minecraft)
            await self._files.note_player(account, profile)

    async def token(self, web: Web, refused: str | None = None) -> str:
        if (token := (await self._load(MINECRAFT)).access) and token != refused:
            return token
        async with self._files.turn(self._account):
            if (token := (await self._load(MINECRAFT)).access) and token != refused:
                return token
            return await self._renew(web)

    async def player(self, web: Web) -> Profile:
        url = self._services.profile
        reply = await with_token(self, web, lambda token: web.get(url, bearer=token))
        profile = await _profile(web, reply, await self.token(web))
        await self._files.note_player(self._account, profile)
        return profile

    async def refresh(self, web: Web) -> None:
        async with self._files.turn(self._account):
            await self._renew(web)
        await self.player(web)

    async def _renew(self, web: Web) -> str:
        # Always refreshing finds a revoked sign-in here, where the error can say so, and keeps
        # the refresh token from lapsing.
        refresh_token = (await self._load(self._cache)).refresh
        microsoft = await oauth.renew(web, refresh_token) if refresh_token else None
        if microsoft is None:
            state = "has expired or was revoked" if refresh_token else "has not been made"
            raise BodyError(
                f"the Microsoft sign-in for {self._account.name} {state}",
                reason="login-required",
                hint=f"in a terminal, run `mcbody accounts login {self._account.inner_id}`",
            )
        await self._save(self._cache, microsoft)
        minecraft = await _minecraft_token(web, microsoft)
        await self._save(MINECRAFT, minecraft)
        return minecraft.issued

    async def _load(self, cache: Cache) -> Token:
        return await off_loop(lambda: self._files.caches.load(self._account, cache))

    async def _save(self, cache: Cache, token: Token) -> None:
        await keep(lambda: self._files.caches.save(self._account, cache, token))


async def _minecraft_token(web: Web, microsoft: Token) -> Token:
    proof = await xbox.identity_token(web, microsoft.issued)
    reply = await web.post(web.services.minecraft_login, {"identityToken": proof})
    if reply.status == 403 and web.services.uses_azure:
        raise BodyError(
            "Mojang has not approved this Azure app for Minecraft's services",
            reason="bad-client-id",
            hint=f"apply at https://aka.ms/mce-reviewappid, or unset {CLIENT_ID_VARIABLE}",
        )
    reply.require_ok()
    return oauth.issued_token(reply)


async def _profile(web: Web, reply: Reply, token: str) -> Profile:
    if reply.status != 404:
        reply.require_ok()
        return read_profile(reply)
    # Asked only now, because a Game Pass player has a profile but may have no entitlements.
    owned = await web.get(web.services.entitlements, bearer=token)
    owned.require_ok()
    items = owned.get("items")
    count = len(items) if isinstance(items, list) else 0
    if any(owned.get("items", index, "name") in JAVA_EDITION for index in range(count)):
        raise BodyError(
            "this Microsoft account owns the game but has no player name yet",
            reason="no-profile",
            hint="choose one at https://www.minecraft.net/profile",
        )
    raise BodyError(
        "this Microsoft account does not own Minecraft: Java Edition",
        reason="no-licence",
        hint="sign in with the account that bought it; with Game Pass, first open the Minecraft "
        "Launcher once to choose a player name",
    )
