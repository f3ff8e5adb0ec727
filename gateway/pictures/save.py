"""Saving a picture for the user, and showing it to the model."""

import re
import time
from pathlib import Path

from actors import BodyError, Reason
from actors.runtime import off_loop
from actors.runtime.files import UnwritableFile, write_atomic
from gateway.calls.tool import Call
from gateway.common.media import LARGEST_SHOWN, RASTERS, Image, mime_of
from gateway.common.quoting import quoted
from gateway.settings.workspace import Workspace

OUT_FOLDER = ".out"
KEPT = 50
"""How many pictures of one kind stay under their default names."""


async def save_picture(call: Call, png: bytes, out: str | None, stem: str) -> Path:
    """Write `png` to `out`, or under a name that starts with `stem`, and attach it to the reply.

    Raises `BodyError`.
    """
    workspace = call.session.workspace
    path = await off_loop(
        lambda: write_picture(workspace, png, out, ".png") if out else _add(workspace, png, stem)
    )
    show(call, png)
    return path


def show(call: Call, data: bytes) -> None:
    """Attach a picture, if it is of a kind and size that clients take."""
    mime = mime_of(data)
    if mime not in RASTERS:
        return
    if len(data) <= LARGEST_SHOWN:
        call.images.append(Image(data, mime))
    else:
        call.notes.append(f"the picture is over {LARGEST_SHOWN >> 20} MiB, so it is only saved")


def write_picture(workspace: Workspace, data: bytes, out: str, *suffixes: str) -> Path:
    """Write to a path that a model gave, with one of `suffixes`. It blocks. Raises `BodyError`."""
    path = workspace.resolve(out)
    if path.suffix.lower() not in suffixes:
        raise BodyError(
            f"{quoted(out, 120)} does not end in {' or '.join(suffixes)}",
            reason=Reason.BAD_ARGUMENT,
            hint=f'give "out" a name such as pictures/view{suffixes[0]}',
        )
    if not _is_replaceable(path):
        raise BodyError(
            f"{quoted(out, 120)} exists and is not a picture",
            reason=Reason.NOT_ALLOWED,
            hint='give "out" another name; the file has not been changed',
        )
    write_atomic(path, data)
    return path


def _is_replaceable(path: Path) -> bool:
    try:
        if not path.is_file():
            return not path.exists()
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise UnwritableFile(path, error) from error
    return not start or mime_of(start) is not None


def _add(workspace: Workspace, png: bytes, stem: str) -> Path:
    folder = workspace.resolve(str(workspace.memory.absolute() / OUT_FOLDER))
    named = re.compile(rf"{re.escape(stem)}-([0-9]{{13}})\.png")
    try:
        found = [named.fullmatch(path.name) for path in folder.glob("*.png")]
        stamps = sorted(int(match[1]) for match in found if match)
        # Later than the others even within one millisecond, or if the clock was set back.
        stamp = max([time.time_ns() // 10**6, *(last + 1 for last in stamps[-1:])])
        path = folder / f"{stem}-{stamp}.png"
        write_atomic(path, png)
        for old in stamps[: 1 - KEPT]:
            (folder / f"{stem}-{old}.png").unlink(missing_ok=True)
    except OSError as error:
        raise UnwritableFile(folder, error) from error
    return path
