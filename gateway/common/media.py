"""Telling what kind of picture some bytes are, and whether clients take it."""

import re

import attrs

LARGEST_SHOWN = 4 * 2**20

_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
_SVG = re.compile(rb"(\xef\xbb\xbf)?\s*(?>(<!--.*?-->|<[?!][^>]*>)\s*)*+<(\w+:)?svg\b", re.S)
RASTERS = frozenset(_SIGNATURES)


def mime_of(data: bytes) -> str | None:
    """What kind of picture starts with these bytes."""
    raster = next((mime for mime, start in _SIGNATURES.items() if start.match(data)), None)
    return raster or ("image/svg+xml" if _SVG.match(data[:4096]) else None)


@attrs.frozen
class Image:
    data: bytes = attrs.field(repr=False)
    mime: str = "image/png"
