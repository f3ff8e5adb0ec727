"""HTTP requests that follow no redirect and read only so much. The caller bounds the time."""

import ssl
from collections.abc import Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from actors.runtime.offloop import off_loop

if TYPE_CHECKING:
    import httpx2


class WebFailure(Exception):
    """Its text is only the kind of error: the library's own can quote what was on the wire."""


class BadProxySettings(WebFailure):
    """Or certificate settings."""


class BadAddress(WebFailure):
    pass


class NoConnection(WebFailure):
    """Nothing was sent, so `detail` can give the library's own words."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind)
        self.detail = detail


class TooLarge(WebFailure):
    pass


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(usable) and url.isprintable() and " " not in url


async def exchange(
    method: str,
    url: str,
    most_bytes: int,
    *,
    transport: "httpx2.AsyncBaseTransport | None" = None,
    **request: Any,
) -> Response:
    """One request, on a connection of its own. `request` is as for httpx. Raises `WebFailure`."""
    async with await new_client(url, transport) as client:
        return await send(client, method, url, most_bytes, **request)


async def body_from(
    source: str, failure: type[Exception], method: str, url: str, most_bytes: int, **request: Any
) -> bytes:
    """Like `exchange`, but anything short of HTTP 200 raises `failure`, in words about `source`."""
    try:
        reply = await exchange(method, url, most_bytes, **request)
    except BadProxySettings as error:
        raise failure(f"the proxy settings cannot be used ({error})") from None
    except TooLarge:
        size = f"{most_bytes >> 20} MiB" if most_bytes >> 20 else f"{most_bytes >> 10} KiB"
        raise failure(f"{source}'s reply is over {size}") from None
    except WebFailure as error:
        raise failure(f"{source} failed ({error})") from None
    if reply.status != 200:
        raise failure(f"{source} answered HTTP {reply.status}")
    return reply.body


async def new_client(
    url: str, transport: "httpx2.AsyncBaseTransport | None" = None
) -> "httpx2.AsyncClient":
    """For addresses with `url`'s scheme. The caller closes it. Raises `BadProxySettings`."""
    return await off_loop(lambda: _new_client(url, transport))


async def send(
    client: "httpx2.AsyncClient", method: str, url: str, most_bytes: int, **request: Any
) -> Response:
    """Like `exchange`, with the connections and cookies of `client`."""
    import httpx2

    body = bytearray()
    extensions = {"trace": _keep_out_of_log}
    try:
        async with (
            client.stream(method, url, extensions=extensions, **request) as response,
            aclosing(response.aiter_bytes()) as pieces,
        ):
            async for piece in pieces:
                body += piece
                if len(body) > most_bytes:
                    raise TooLarge
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise BadAddress(type(error).__name__) from None
    except httpx2.ConnectError as error:
        raise NoConnection(type(error).__name__, str(error) or "connection failed") from None
    except httpx2.HTTPError as error:
        raise WebFailure(type(error).__name__) from None
    return Response(response.status_code, response.headers, bytes(body))


async def _keep_out_of_log(event: str, info: dict[str, Any]) -> None:
    # At debug level httpcore2 logs `info` after this hook: response headers, cookies and all.
    if event.endswith((".complete", ".failed")):
        info.clear()


def _new_client(url: str, transport: "httpx2.AsyncBaseTransport | None") -> "httpx2.AsyncClient":
    import httpx2  # Slow to import, as certificates are to load.

    secure = url.lower().startswith("https:")
    try:
        return httpx2.AsyncClient(
            transport=transport,
            timeout=None,
            follow_redirects=False,
            headers={"User-Agent": "mcbody", "Accept-Encoding": "identity"},
            # A proxy must not see plain http, which also needs no certificates.
            trust_env=secure and transport is None,
            verify=secure or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise BadProxySettings(type(error).__name__) from None
