"""The guides under a folder."""

import os
from pathlib import Path

import attrs

SUFFIXES = (".md", ".txt")


@attrs.define
class Survey:
    stamps: dict[Path, str] = attrs.Factory(dict)
    """Each guide, and what changes when it does."""
    links: list[Path] = attrs.Factory(list)
    unreadable: dict[Path, str] = attrs.Factory(dict)


def survey(root: Path) -> Survey:
    """`root` is a real path. No link is followed: whatever lies inside is found without it."""
    found, waiting = Survey(), [root]
    while waiting:
        path = waiting.pop()
        is_guide = path.suffix.lower() in SUFFIXES
        try:
            # A Windows junction is no symbolic link, but its real path gives it away.
            if path.is_symlink() or (path.is_dir() and Path(os.path.realpath(path)) != path):
                found.links += [path] if is_guide or path.is_dir() else []
            elif path.is_dir():
                shown = (child for child in path.iterdir() if not child.name.startswith("."))
                waiting += sorted(shown, reverse=True)
            elif is_guide:
                facts = path.stat()
                found.stamps[path] = f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
        except OSError as error:
            found.unreadable[path] = f"cannot be read: {error.strerror}"
    return found
