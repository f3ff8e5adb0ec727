"""The app behind shared links: /<token>/<name>, under any prefix that a proxy leaves on."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from actors.runtime import off_loop

_NO_SCRIPT = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_HEADERS = MappingProxyType(
    {
        "Content-Security-Policy": _NO_SCRIPT,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "private, no-cache",
        "X-Robots-Tag": "noindex",
    }
)
_SHOWN = MappingProxyType(
    {f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif", "bmp")}
    | {".jpg": "image/jpeg", ".svg": "image/svg+xml", ".json": "application/json"}
    | {".txt": "text/plain", ".md": "text/plain", ".html": "text/html", ".htm": "text/html"}
)
"""The rest are downloads. `mimetypes` would ask the system, whose answers vary."""


def file_app(shared: Mapping[str, Path]) -> Starlette:
    """`shared` has real paths by their tokens, and may change."""

    async def get(request: Request) -> Response:
        token, name = f"/{request.path_params['rest']}".split("/")[-2:]
        path = shared.get(token)
        if path is None or name != path.name or not await off_loop(lambda: _is_still(path)):
            return PlainTextResponse("no such link", 404, _HEADERS)
        mime = _SHOWN.get(path.suffix.lower())
        return FileResponse(
            path,
            headers=_HEADERS,
            media_type=mime or "application/octet-stream",
            filename=name,
            content_disposition_type="inline" if mime else "attachment",
        )

    return Starlette(routes=[Route("/{rest:path}", get)])


def _is_still(path: Path) -> bool:
    """A link put in its place, or in a folder's above it, would lead anywhere."""
    return os.path.isfile(path) and Path(os.path.realpath(path)) == path
