"""The only folders that a tool call may read or write."""

import os
import unicodedata
from pathlib import Path, PurePath, PureWindowsPath

import attrs

from actors import BodyError, Reason
from actors.runtime.text import is_visible
from gateway.common.quoting import quoted
from gateway.settings.environment import MEMORY_FOLDER

_LONGEST_PATH = 1024
_PRIVATE = ("accounts.json", "credentials.json", "config.json", "msa", "logs", "instances")
_PICTURE_FOLDERS = (".out", ".express")


@attrs.frozen
class Workspace:
    root: Path
    memory: Path
    """The memory root, which may lie outside `root`."""
    state: Path
    legacy: Path | None = None
    """Where mcp-mc-agent once kept its state."""
    env_file: Path | None = None

    def resolve(self, given: str) -> Path:
        """The real path that a model means. Raises `BodyError` if it leads outside, links included.

        A relative path starts at the workspace, and ".mcp-mc-agent/" stands for the memory root.
        It looks at the disk, so call it through `off_loop`.
        """
        if not given.strip() or not is_visible(given) or len(given) > _LONGEST_PATH:
            raise refused(given, "is not a usable path")
        root, memory = real_path(self.root), real_path(self.memory)
        if is_on_another_drive(given, root, memory, self.root, self.memory):
            raise refused(given, "is outside the workspace")
        path = Path(given.strip().replace("\\", "/"))
        in_memory = path.parts[:1] == (MEMORY_FOLDER,)
        real = real_path(self.memory.joinpath(*path.parts[1:]) if in_memory else self.root / path)
        if real.is_relative_to(memory):
            parts = real.relative_to(memory).parts
            inside = Path(*parts[bool(parts) and parts[0] in _PICTURE_FOLDERS :])
        elif real.is_relative_to(root):
            inside = real.relative_to(root)
        else:
            raise refused(given, "is outside the workspace")
        # Hidden files, such as .env, are where secrets live.
        if is_hidden(inside) or any(is_within(real, private) for private in self.private()):
            raise refused(given, "is hidden or private")
        return real

    def private(self) -> list[Path]:
        """Credentials and permissions, which may well lie inside the workspace or memory root."""
        states = filter(None, (self.state, self.legacy))
        paths = [state / name for state in states for name in _PRIVATE]
        return [real_path(path) for path in (*paths, self.env_file) if path]


def is_on_another_drive(given: str, *folders: PurePath) -> bool:
    """Judged by the words alone: Windows would log in to a share's host just to look at it."""
    drive = PureWindowsPath(given.strip()).drive.lower()
    return bool(drive) and all(drive != folder.drive.lower() for folder in folders)


def is_hidden(inside: Path) -> bool:
    return any(part.startswith(".") for part in inside.parts)


def is_within(path: Path, folder: Path) -> bool:
    """In any case and with accents composed or not, as the file system of macOS would have it."""
    inner, outer = (unicodedata.normalize("NFD", str(each)).casefold() for each in (path, folder))
    return Path(inner).is_relative_to(outer)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def refused(given: str, cause: str) -> BodyError:
    return BodyError(
        f"{quoted(given, 120)} {cause}",
        reason=Reason.NOT_ALLOWED,
        hint="give another path inside the workspace",
    )
