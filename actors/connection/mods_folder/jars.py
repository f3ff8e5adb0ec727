"""Finding the JSON files in jars, within limits."""

import functools
import io
import json
import re
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from actors.connection.mods_folder.contents import WANTED, Contents
from actors.game.mods import Mods
from actors.runtime.text import quoted

MOST_JARS = 2000
LARGEST_JAR = 2**29
LARGEST_INDEX = 2**25
"""A jar's list of its files."""
LARGEST_FILE, LARGEST_NESTED_JAR = 2**22, 2**26
MOST_UNPACKED = 2**28
"""From one jar, and those inside it."""
MOST_FILES = 200_000
DEEPEST_NESTING = 3

_NESTED = re.compile(r"META-INF/(jars|jarjar)/[^/]+\.jar")
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(OSError, EOFError, ValueError, OverflowError, RuntimeError),
)
_reading = threading.Lock()


class _TooLarge(ValueError):
    pass


def read_mods(folder: Path) -> Mods:
    """It blocks, unless no jar has changed since the last time. Faults are in `problems`."""
    try:
        paths = sorted(p for p in folder.iterdir() if p.suffix.lower() == ".jar" and p.is_file())
        jars = tuple((path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths)
    except OSError as error:
        return Mods(problems=(f"the mods folder {folder} cannot be read: {error.strerror}",))
    if not jars:
        return Mods(problems=(f"the mods folder {folder} holds no jar",))
    with _reading:
        return _read_all(jars)


@functools.lru_cache(2)
def _read_all(jars: tuple[tuple[Path, int, int], ...]) -> Mods:
    contents, problems = Contents(), []
    if len(jars) > MOST_JARS:
        problems.append(f"only the first {MOST_JARS} jars of the mods folder were read")
    for path, size, _ in jars[:MOST_JARS]:
        own = Contents()
        try:
            _check(size, LARGEST_JAR, "it")
            with path.open("rb") as file:
                for name, value in _Jar().files(file, 0):
                    own.take(name, value)
        except _DAMAGED as error:
            problems.append(f"the mod {quoted(path.name, 80)} was left out: {quoted(str(error))}")
        else:
            contents.add(own)
    return contents.mods(tuple(problems))


class _Jar:
    def __init__(self) -> None:
        self._unpacked = self._files = 0

    def files(self, file: IO[bytes], depth: int) -> Iterator[tuple[str, Any]]:
        """The path and value of each that is wanted. One that is no JSON is passed over."""
        with zipfile.ZipFile(bounded := _Bounded(file)) as jar:
            bounded.is_indexed = True
            for entry in jar.infolist():
                if _NESTED.fullmatch(entry.filename):
                    if depth >= DEEPEST_NESTING:
                        raise _TooLarge(f"jars are nested more than {DEEPEST_NESTING} deep")
                    inner = io.BytesIO(self._read(jar, entry, LARGEST_NESTED_JAR))
                    yield from self.files(inner, depth + 1)
                elif WANTED.fullmatch(entry.filename):
                    yield entry.filename, _parsed(self._read(jar, entry, LARGEST_FILE))

    def _read(self, jar: zipfile.ZipFile, entry: zipfile.ZipInfo, largest: int) -> bytes:
        self._unpacked, self._files = self._unpacked + entry.file_size, self._files + 1
        _check(entry.file_size, largest, entry.filename)
        _check(self._unpacked, MOST_UNPACKED, "what it holds")
        if self._files > MOST_FILES:
            raise _TooLarge(f"it holds more than {MOST_FILES} files")
        # Java reads no others, and zipfile would unpack those without a bound.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(f"{entry.filename} is not packed as in a jar")
        with jar.open(entry) as packed:
            return packed.read(entry.file_size + 1)


class _Bounded:
    """A file that refuses the one large read by which zipfile takes in the index."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable
        self.is_indexed = False

    def read(self, size: int = -1, /) -> bytes:
        if not self.is_indexed:
            _check(size, LARGEST_INDEX, "its index")
        return self._file.read(size)


def _check(size: int, largest: int, what: str) -> None:
    if size > largest:
        raise _TooLarge(f"{what} is larger than {largest >> 20} MiB")


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        return None  # The game skips such a file too.
