"""Keeping other web sites and strangers away from a local server, as ASGI middleware."""

import ipaddress
import re
import secrets
from collections.abc import Collection
from urllib.parse import parse_qs

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
EVERYWHERE = frozenset({"0.0.0.0", "::"})

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")


class Guard:
    """Passes on only the requests and WebSockets that meet all of these:

    - Host is loopback or one of `hosts`, on any port, which defeats DNS rebinding. If `hosts` has
      0.0.0.0 or ::, any IP address will do, since rebinding needs a name.
    - Origin, if a browser sent one, is that same host and port.
    - With a `token`, it comes as `Authorization: Bearer` or, if `in_links`, as `?token=`.
    """

    def __init__(
        self,
        app: ASGIApp,
        *,
        hosts: Collection[str] = (),
        token: str | None = None,
        in_links: bool = True,
    ) -> None:
        if token == "":
            raise ValueError("an empty token would guard nothing; pass None for no token")
        self._app, self._token, self._in_links = app, token, in_links
        self._hosts = LOOPBACK | {host.strip("[]").lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await refusal(scope, receive, send)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        hosts = [host.lower() for host in headers.getlist("host")]
        if len(hosts) != 1 or not self._is_ours(hosts[0]):
            return PlainTextResponse("this server does not answer to that Host", 403)
        allowed = {f"http://{hosts[0]}", f"https://{hosts[0]}"}
        if any(origin.lower() not in allowed for origin in headers.getlist("origin")):
            return PlainTextResponse("this server does not answer pages of that Origin", 403)
        query = scope["query_string"] if self._in_links else b""
        if self._token is not None and not _carries(query, headers, self._token):
            return PlainTextResponse(
                "the token is missing or wrong", 401, {"WWW-Authenticate": "Bearer"}
            )
        return None

    def _is_ours(self, host: str) -> bool:
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        return name in self._hosts or (bool(self._hosts & EVERYWHERE) and _is_ip(name))


def _carries(query: bytes, headers: Headers, token: str) -> bool:
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    given = parse_qs(query.decode("latin-1")).get("token", [])[:1]
    given += [bearer.strip()] if scheme.lower() == "bearer" else []
    return any(secrets.compare_digest(each.encode(), token.encode()) for each in given)


def _is_ip(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
