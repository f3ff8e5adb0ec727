"""Making and emptying folders in one step, without following links."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from actors.runtime.files import patiently


def is_link(path: Path) -> bool:
    """A Windows junction counts."""
    return path.is_symlink() or Path(os.path.realpath(path)) != path.parent.resolve() / path.name


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A hidden folder that becomes `folder` if the block succeeds."""
    draft = folder.with_name(f".draft-{secrets.token_hex(4)}")
    draft.mkdir(parents=True)
    try:
        yield draft
        patiently(lambda: draft.rename(folder))
    finally:
        if draft.exists():
            _delete(draft)


def empty(folder: Path) -> None:
    """Renamed first, so that an interruption leaves no half of a world. Links are not followed."""
    if os.path.lexists(folder):
        patiently(lambda: folder.rename(folder.with_name(f".discarded-{secrets.token_hex(4)}")))
    folder.mkdir()
    for discarded in folder.parent.glob(".discarded-*"):
        if is_link(discarded) or not discarded.is_dir():
            discarded.unlink()
        else:
            _delete(discarded)


def _delete(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except PermissionError:  # Windows deletes nothing that is read-only.
        top = folder.resolve()
        for file in filter(Path.is_file, top.rglob("*")):
            if file.resolve() == file:  # No link leads to it.
                file.chmod(stat.S_IREAD | stat.S_IWRITE)
        patiently(lambda: shutil.rmtree(folder))
