"""Which paths in the memory root a model may name, and which of them it may change."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import attrs

from actors import BodyError, Reason
from actors.runtime.files import is_device
from gateway.common.quoting import quoted
from gateway.settings.workspace import Workspace, is_hidden, is_within, real_path, refused

DEEPEST, LONGEST_SEGMENT = 5, 96
INDEX, RULES, AGENTS, VERSION_NOTES = "README.md", "RULES.md", "AGENTS.md", "版本提示.md"
CONFIG = "config.json"

_LETTERS = "A-Za-z0-9_. \u4e00-\u9fa5-"
_SEGMENT = re.compile(rf"(?![. ])[{_LETTERS}]{{1,{LONGEST_SEGMENT}}}(?<![. ])")
_USERS = frozenset(name.lower() for name in (RULES, AGENTS, VERSION_NOTES, CONFIG))
_OURS = re.compile(
    r"(tasks|auto|view|servers)\.json|skins|bots|loaders"
    r"|.*\.(db|sqlite3?)(-wal|-shm|-journal)?|.*\.lock"
)
_MOST_VISITED = 20_000


@attrs.frozen
class NotePath:
    name: str
    """From the memory root, with forward slashes."""
    real: Path

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]


class Paths:
    """Make one for each piece of work: it remembers where links led when it was made."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.root = real_path(workspace.memory)
        self._private = workspace.private()

    def find(self, given: str) -> NotePath:
        """A name that differs from an existing one only in case means that one, on every system."""
        segments = given.strip().replace("\\", "/").removeprefix("./").removesuffix("/").split("/")
        if fault := _fault(segments):
            raise BodyError(
                f"the path {quoted(given, 120)} {fault}",
                reason=Reason.BAD_ARGUMENT,
                hint="give a path from the memory root, such as _global/people.md",
            )
        path = self.root
        for segment in segments:
            path /= spelling(path, segment)
        name, real = path.relative_to(self.root).as_posix(), real_path(path)
        if not real.is_relative_to(self.root) or real == self.root:
            raise refused(name, "is a link that leads out of the memory root")
        if self._is_private(real) or is_hidden(real.relative_to(self.root)):
            raise refused(name, "is private to the server")
        return NotePath(name, real)

    def changeable(self, given: str) -> NotePath:
        path = self.find(given)
        tops = {
            path.name.partition("/")[0].lower(),
            path.real.relative_to(self.root).parts[0].lower(),
        }
        # The user's files may themselves be links to notes.
        users = (
            real_path(self.root / name) for name in _names(self.root) if name.lower() in _USERS
        )
        if tops & _USERS or any(each.is_relative_to(path.real) for each in users):
            raise refused(path.name, "is the user's: you may read it, but not change it")
        if any(map(_OURS.fullmatch, tops)) or self._touches_other_root(path.real):
            raise refused(path.name, "is kept by the server, and no note")
        if any(is_within(private, path.real) for private in self._private):
            raise refused(path.name, "holds the state directory")
        return path

    def files(self, under: NotePath | None = None) -> Iterator[NotePath]:
        """The notes, in order. Links, hidden files and the top level's own files are left out."""
        folders, visited = [under or NotePath("", self.root)], 0
        while folders and visited < _MOST_VISITED:
            folder, inner = folders.pop(), []
            for entry in self.children(folder):
                visited += 1
                name, top = f"{folder.name}/{entry.name}".lstrip("/"), entry.name.lower()
                if not folder.name and (top in _USERS or _OURS.fullmatch(top)):
                    continue
                if entry.is_file(follow_symlinks=False):
                    yield NotePath(name, Path(entry.path))
                elif entry.is_dir(follow_symlinks=False) and name.count("/") + 1 < DEEPEST:
                    inner.append(NotePath(name, Path(entry.path)))
            folders += reversed(inner)

    def children(self, folder: NotePath) -> list[os.DirEntry[str]]:
        private = {str(path).lower() for path in self._private}
        try:
            with os.scandir(folder.real) as entries:
                shown = [
                    entry
                    for entry in entries
                    if not entry.name.startswith(".") and entry.path.lower() not in private
                ]
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        return sorted(shown, key=lambda entry: entry.name.casefold())

    def _touches_other_root(self, real: Path) -> bool:
        other = self.root / "sessions" / "mcp"
        return is_within(real, other) or (is_within(other, real) and other.exists())

    def _is_private(self, real: Path) -> bool:
        return any(is_within(real, private) for private in self._private)


def server_folder(host: str, subserver: str | None) -> str:
    """The subserver's name, else the host's, made into a folder's name if need be."""
    name = subserver or host.rstrip(".").lower()
    if _fault([name]) is None and name.lower() not in _USERS and not _OURS.fullmatch(name.lower()):
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub('[^A-Za-z0-9-]', '_', name)[:80]}-{digest}"


def topic_file(topic: str) -> str:
    has_extension = re.fullmatch(r"\.[A-Za-z][A-Za-z0-9]{0,7}", PurePosixPath(topic).suffix)
    return topic if has_extension else f"{topic}.md"


def spelling(folder: Path, name: str) -> str:
    """`name` as it is written in `folder`."""
    if os.path.lexists(folder / name):
        return name
    return min((each for each in _names(folder) if each.lower() == name.lower()), default=name)


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:  # Using the path will say why.
        return []


def _fault(segments: list[str]) -> str | None:
    if len(segments) > DEEPEST:
        return f"has more than {DEEPEST} parts"
    if not segments[0] or ".." in segments or segments[0].endswith(":"):
        return "must be relative, and stay inside the memory root"
    if not all(map(_SEGMENT.fullmatch, segments)):
        return (
            f"may have in each part 1 to {LONGEST_SEGMENT} letters, digits, Chinese characters, "
            'spaces and "_.-", with no dot or space at either end'
        )
    return "names a device on Windows" if any(map(is_device, segments)) else None
