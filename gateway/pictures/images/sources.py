"""Reading the pictures that a call names, without decoding them."""

import re
import stat
from pathlib import Path

import attrs

from actors import BodyError, Reason
from actors.runtime.files import LARGEST_FILE, BrokenFile, read_text
from gateway.common.media import mime_of
from gateway.common.quoting import quoted
from gateway.settings.workspace import Workspace

SVG = "image/svg+xml"

_DECLARED_ENCODING = re.compile(r"""\A(<\?xml[^>]{0,80}?)\sencoding\s*=\s*["'][\w.-]*["']""")


@attrs.frozen
class Source:
    label: str
    mime: str
    data: bytes = attrs.field(repr=False)
    """An SVG is in UTF-8, whatever it was saved in."""
    path: Path | None = None
    stored_bytes: int = 0


def typed(svg: str) -> Source:
    text = _DECLARED_ENCODING.sub(r"\1", svg.lstrip("\ufeff \t\r\n"))
    return Source("the SVG", SVG, text.encode(errors="replace"))


def read(workspace: Workspace, given: str) -> Source:
    """It blocks. Raises `BodyError`."""
    path, label = workspace.resolve(given), quoted(given, 120)
    data = read_bytes(path, label)
    if (mime := mime_of(data)) and mime != SVG:
        return Source(label, mime, data, path, len(data))
    try:
        text = read_text(path) or ""
    except BrokenFile:
        text = ""
    if "<svg" not in text and ":svg" not in text:
        raise BodyError(
            f"{label} is not a PNG, JPEG, GIF, WebP or SVG",
            reason="broken-image",
            hint="give the path of a picture",
        )
    return Source(label, SVG, typed(text).data, path, len(data))


def read_bytes(path: Path, label: str) -> bytes:
    try:
        # Opening a pipe or a device would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise BodyError(
                f"{label} is not a file", reason=Reason.NOT_FOUND, hint="check the path"
            )
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BodyError(
            f"{label} cannot be read: {error.strerror}",
            reason=Reason.NOT_FOUND,
            hint="check the path",
        ) from None
    if len(data) > LARGEST_FILE:
        why = f"{label} is over {LARGEST_FILE >> 20} MiB"
        raise BodyError(why, reason="too-large", hint="give a smaller picture")
    return data
