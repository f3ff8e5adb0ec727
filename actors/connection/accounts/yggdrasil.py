"""Signing in to an auth server that follows authlib-injector's specification."""

import secrets
from urllib.parse import urljoin, urlsplit
from uuid import UUID

import attrs

from actors.connection.accounts.online import read_profile
from actors.connection.accounts.records import Account, Profile
from actors.connection.accounts.replies import Reply
from actors.connection.accounts.state import AccountFiles, keep
from actors.connection.accounts.vault import Grant
from actors.connection.accounts.web import REDIRECTS, Web, checked_origin
from actors.runtime import BodyError, off_loop

LOCATION_HEADER = "X-Authlib-Injector-API-Location"
MOST_HOPS = 5
REFUSALS = (400, 401, 403)
SET_PASSWORD = "in a terminal, run `mcbody accounts add yggdrasil` again with the current password"


@attrs.frozen
class Session:
    grant: Grant
    profile: Profile
    user_id: str | None


def normal_url(typed: str) -> str:
    """`typed` with a scheme and no trailing slash. Raises `BodyError` if it is not safe to use."""
    url = typed.strip() if "://" in typed else f"https://{typed.strip()}"
    checked_origin(url)
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


async def discover(web: Web, url: str) -> tuple[str, str | None]:
    """The API root that a site's address leads to, and the name that the server gives itself."""
    root, (at, reply) = url, await _get_following(web, f"{url}/")
    if location := reply.headers.get(LOCATION_HEADER):
        root = normal_url(_on_same_host(at, location))
        if root != normal_url(at):
            at, reply = await _get_following(web, f"{root}/")
    if reply.ok and isinstance(reply.body, dict):
        root = normal_url(at)
    name = reply.get("meta", "serverName")
    return root, name[:64] if isinstance(name, str) and name.isprintable() else None


async def _get_following(web: Web, url: str) -> tuple[str, Reply]:
    for _ in range(MOST_HOPS):
        reply = await web.get(url)
        if reply.status not in REDIRECTS or "Location" not in reply.headers:
            return url, reply
        url = _on_same_host(url, reply.headers["Location"])
    raise BodyError(
        f"{reply.service} keeps redirecting", reason="redirected", hint="give the API's own URL"
    )


def _on_same_host(url: str, location: str) -> str:
    try:
        target = urljoin(url, location)
    except ValueError:
        target = location
    if checked_origin(target) != checked_origin(url):
        raise BodyError(
            f"{normal_url(url)} points to another host, {normal_url(target)[:200]}",
            reason="redirected",
            hint="if you trust that host with the password, give its URL instead",
        )
    return target


async def authenticate(
    web: Web, root: str, login: str, grant: Grant, *, name: str | None, uuid: UUID | None = None
) -> Session:
    """Sign in with the grant's password, as the player with this UUID or name if there are many."""
    grant = attrs.evolve(grant, client_token=grant.client_token or secrets.token_hex(16))
    request = {
        "username": login,
        "password": grant.password,
        "clientToken": grant.client_token,
        "requestUser": True,
        "agent": {"name": "Minecraft", "version": 1},
    }
    reply = await web.post(f"{root}/authserver/authenticate", request)
    if reply.status in REFUSALS:
        said = reply.said("errorMessage", hiding=(grant.password, grant.client_token))
        raise BodyError(
            f"{reply.service} refused the login or password of {login}{said}",
            reason="bad-credentials",
            hint=f"{SET_PASSWORD}; after several failures, wait a minute first",
        )
    reply.require_ok()
    grant = _issued(reply, grant)
    offered = _offered(reply)
    chosen = _choose(offered, login, name, uuid)
    if not reply.get("selectedProfile"):
        reply = await _refresh(web, root, grant, chosen)
        reply.require_ok()
    session = _session(reply, grant)
    if session.profile.uuid != chosen.uuid:
        raise BodyError(
            f"{reply.service} signed in as {session.profile.name}, not {chosen.name}",
            reason="choose-profile",
            hint=f"add the account with --login {chosen.name}, or select that player on the site",
        )
    return session


def _offered(reply: Reply) -> list[Profile]:
    available = reply.get("availableProfiles")
    count = len(available) if isinstance(available, list) else 0
    offered = [read_profile(reply, "availableProfiles", index) for index in range(count)]
    if reply.get("selectedProfile"):
        offered.insert(0, read_profile(reply, "selectedProfile"))
    return list(dict.fromkeys(offered))


def _choose(offered: list[Profile], login: str, name: str | None, uuid: UUID | None) -> Profile:
    if not offered:
        raise BodyError(
            f"{login} has no player yet", reason="no-profile", hint="create one on the auth site"
        )
    matches = [profile for profile in offered if profile.uuid == uuid] or [
        profile for profile in offered if profile.name.casefold() == (name or login).casefold()
    ]
    if not matches and len(offered) > 1:
        raise BodyError(
            f"{login} has several players: {', '.join(profile.name for profile in offered[:20])}",
            reason="choose-profile",
            hint="run `mcbody accounts add yggdrasil` with --name and one of them",
        )
    return (matches or offered)[0]


async def _refresh(web: Web, root: str, grant: Grant, select: Profile | None = None) -> Reply:
    request: dict[str, object] = {**_tokens(grant), "requestUser": True}
    if select:
        request["selectedProfile"] = {"id": select.uuid.hex, "name": select.name}
    return await web.post(f"{root}/authserver/refresh", request)


def _tokens(grant: Grant) -> dict[str, str]:
    tokens = {"accessToken": grant.access_token, "clientToken": grant.client_token}
    return {key: token for key, token in tokens.items() if token}


def _issued(reply: Reply, grant: Grant) -> Grant:
    client_token = reply.text("clientToken") if reply.get("clientToken") else grant.client_token
    return Grant(grant.password, reply.token("accessToken"), client_token)


def _session(reply: Reply, grant: Grant) -> Session:
    user_id = reply.get("user", "id")
    return Session(
        _issued(reply, grant),
        read_profile(reply, "selectedProfile"),
        user_id if isinstance(user_id, str) else None,
    )


class YggdrasilAuthority:
    """Keeps one account's token good: by refreshing it, or else with the stored password."""

    def __init__(self, account: Account, files: AccountFiles) -> None:
        if account.server is None:
            raise BodyError(
                f"the auth server of {account.name} is not in accounts.json",
                reason="unknown-auth-server",
                hint="in a terminal, run `mcbody accounts add yggdrasil` again",
            )
        self._account = account
        self._root = account.server.url
        self._files = files

    @property
    def join_url(self) -> str:
        return f"{self._root}/sessionserver/session/minecraft/join"

    async def certificates_url(self, web: Web) -> str | None:
        _, metadata = await _get_following(web, f"{self._root}/")
        if metadata.get("meta", "feature.enable_profile_key") is not True:
            return None
        return f"{self._root}/minecraftservices/player/certificates"

    async def token(self, web: Web, refused: str | None = None) -> str:
        if (token := (await self._grant()).access_token) and token != refused:
            return token
        async with self._files.turn(self._account) as account:
            grant = await self._grant()
            if not grant.access_token or grant.access_token == refused:
                grant = await self._save(account, await self._renew(web, account, grant))
        assert grant.access_token is not None
        return grant.access_token

    async def player(self, web: Web) -> Profile:
        grant = await self._grant()
        if self._account.uuid and await self._is_valid(web, grant):
            return Profile(self._account.uuid, self._account.name)
        async with self._files.turn(self._account) as account:
            latest = await self._grant()
            if account.uuid and latest.access_token not in (None, grant.access_token):
                return Profile(account.uuid, account.name)  # Someone else has just renewed it.
            session = await self._renew(web, account, latest)
            await self._save(account, session)
        return session.profile

    async def refresh(self, web: Web) -> None:
        async with self._files.turn(self._account) as account:
            await self._save(account, await self._sign_in(web, account, await self._grant()))

    async def _grant(self) -> Grant:
        return await off_loop(lambda: self._files.credentials.load(self._account))

    async def _is_valid(self, web: Web, grant: Grant) -> bool:
        if not grant.access_token:
            return False
        return (await web.post(f"{self._root}/authserver/validate", _tokens(grant))).ok

    async def _renew(self, web: Web, account: Account, grant: Grant) -> Session:
        if grant.access_token:
            reply = await _refresh(web, self._root, grant)
            if reply.ok and reply.get("selectedProfile"):
                return _session(reply, grant)
        return await self._sign_in(web, account, grant)

    async def _sign_in(self, web: Web, account: Account, grant: Grant) -> Session:
        if not grant.password:
            raise BodyError(
                f"{account.name} must sign in again, and no password is stored",
                reason="login-required",
                hint=SET_PASSWORD,
            )
        login = account.login or account.name
        return await authenticate(
            web, self._root, login, grant, name=account.name, uuid=account.uuid
        )

    async def _save(self, account: Account, session: Session) -> Grant:
        await keep(lambda: self._files.credentials.save(account, session.grant))
        await self._files.note_player(account, session.profile, session.user_id)
        return session.grant
