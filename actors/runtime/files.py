"""Stored files: read as people save them, written whole, changed by one process at a time.

Everything here blocks, so call it through `off_loop`.
"""

import codecs
import json
import os
import re
import secrets
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from actors.runtime.errors import BodyError, Busy
from actors.runtime.reasons import Reason

LARGEST_FILE = 16 * 1024 * 1024
LOCK_SECONDS = 5.0
WINDOWS = os.name == "nt"

# Either would turn plain ASCII, such as a password with "+" in it, into something else.
_NEVER_MEANT = ("utf-7", "hz")
_IN_USE_DELAYS = (0.01, 0.05, 0.2, 0.5)
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9]) *(\..*)?", re.IGNORECASE)

Result = TypeVar("Result")


class BrokenFile(BodyError):
    """A file is there but cannot be used. The message never quotes it: it may hold secrets."""

    reason = Reason.BROKEN_FILE
    hint = "fix the file or move it away; it has not been changed"

    def __init__(
        self, path: Path, cause: str, line: int | None = None, *, hint: str | None = None
    ) -> None:
        super().__init__(f"{path}{f', line {line}' if line else ''}: {cause}", hint=hint)
        self.path = path
        self.line = line
        self.cause = cause


class UnwritableFile(BodyError):
    """A file could not be saved. What it held before is intact."""

    reason = Reason.UNWRITABLE_FILE
    hint = "check the folder's permissions and free space"

    def __init__(self, path: Path, error: OSError) -> None:
        super().__init__(f"cannot write {path}: {error.strerror or type(error).__name__}")
        self.path = path


def read_text(path: Path) -> str | None:
    """A file's text, in whatever encoding, with LF line ends; None if it is missing.

    Raises `BrokenFile`.
    """
    try:
        # Opening a pipe or a device would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise BrokenFile(path, "is not a regular file")
        with patiently(lambda: path.open("rb")) as file:
            data = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BrokenFile(path, f"cannot be read: {error.strerror}") from error
    if len(data) > LARGEST_FILE:
        raise BrokenFile(path, f"is over {LARGEST_FILE >> 20} MiB")
    if line := _damaged_line(data):
        raise BrokenFile(path, "is UTF-8, but for a damaged character", line)
    if (text := text_of(data)) is None:
        raise BrokenFile(path, "is not text", hint="save it as UTF-8; it has not been changed")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _damaged_line(data: bytes) -> int | None:
    """For one bad byte in UTF-8, the whole file would be read in a code page."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        text = data.decode(errors="replace")
        bad = text.count("\ufffd")
        sound = len(text) - len(text.encode("ascii", "ignore")) - bad
        # In a code page, about one character in seven is UTF-8 by chance.
        if data.startswith(codecs.BOM_UTF8) or sound > 2 * bad:
            return data.count(b"\n", 0, error.start) + 1
    return None


def text_of(data: bytes) -> str | None:
    """None if it is not text."""
    import chardet  # Slow to import, and a first start reads no file.

    found = chardet.detect(data, max_bytes=LARGEST_FILE, exclude_encodings=_NEVER_MEANT)
    try:
        return data.decode(found["encoding"]) if found["encoding"] else None
    except UnicodeDecodeError:
        return None


def read_json(path: Path, default: Any = None) -> Any:
    """What a JSON file holds, or `default` if it is missing or blank. Raises `BrokenFile`."""
    text = read_text(path)
    if text is None or not text.strip():
        return default
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause, line = f"{error.msg.removesuffix(' at')} at column {error.colno}", error.lineno
    except RecursionError:
        cause, line = "nested too deeply", None
    except ValueError:
        cause, line = "a number is too long", None
    # Raised out here so that the parser's error, which carries the text, is not attached.
    raise BrokenFile(path, f"not valid JSON: {cause}", line)


def read_json_object(path: Path) -> dict[str, Any]:
    """Like `read_json`, for a file that must hold an object. A missing file is an empty one."""
    document = read_json(path, {})
    if not isinstance(document, dict):
        raise BrokenFile(path, "must hold a JSON object, {...}")
    return document


def write_atomic(path: Path, data: bytes | str, private: bool = False) -> None:
    """Replace the file in one step, making its folders. Text is saved as UTF-8.

    A `private` file is its owner's alone from the first byte; any other keeps its permissions.
    A symbolic link is written through. Raises `UnwritableFile`.
    """
    content = data.encode() if isinstance(data, str) else data
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    mode = 0o600 if private else 0o666
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                # Windows has only a read-only flag, with which the draft could not be deleted.
                if not private and not WINDOWS and target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            patiently(lambda: draft.replace(target))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UnwritableFile(path, error) from error


def replace_text(path: Path, data: bytes) -> None:
    """`write_atomic` for a user's text. Any encoding but UTF-8 was a guess, so those bytes stay."""
    try:
        old = patiently(path.read_bytes)
    except (FileNotFoundError, NotADirectoryError):
        old = b""
    except OSError as error:
        raise UnwritableFile(path, error) from error
    if old.decode(errors="replace").encode() != old:
        write_atomic(path.with_name(f".{path.name}.{zlib.crc32(old):08x}.old"), old)
    write_atomic(path, data)


def patiently(operation: Callable[[], Result]) -> Result:
    """Windows refuses a file for the moment that another process reads, scans or replaces it."""
    for delay in _IN_USE_DELAYS if WINDOWS else ():
        try:
            return operation()
        except PermissionError:
            time.sleep(delay)
    return operation()


def make_writable_folder(folder: Path) -> None:
    """Raises `OSError`. Not with `tempfile`, which on Windows retries a refusal for hours."""
    folder.mkdir(parents=True, exist_ok=True)
    probe = folder / f".{secrets.token_hex(8)}.tmp"
    probe.touch(exist_ok=False)
    patiently(probe.unlink)


def is_device(name: str) -> bool:
    """Whether Windows would take a file of this name for a device."""
    return bool(_DEVICE.fullmatch(name))


def write_json(path: Path, document: Any, private: bool = False) -> None:
    """`write_atomic` of indented JSON."""
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    # Half a surrogate pair has no UTF-8 form; its backslash form is also its JSON escape.
    write_atomic(path, text.encode(errors="backslashreplace"), private)


def lock_path(path: Path) -> Path:
    """The hidden file whose lock stands for `path`, which is itself replaced at every write."""
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.lock")


@contextmanager
def locked(path: Path, timeout: float = LOCK_SECONDS) -> Iterator[None]:
    """Keep other threads and processes out of their `locked(path)`. Not re-entrant.

    Raises `Busy` after `timeout` seconds, and `UnwritableFile`.
    """
    import filelock  # It loads asyncio and SQLite, which a run that only reads can do without.

    lock = filelock.FileLock(lock_path(path))
    try:
        lock_path(path).parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout, poll_interval=0.01)
    except filelock.Timeout:
        raise Busy(f"another process has locked {path}", hint="try again") from None
    except OSError as error:
        raise UnwritableFile(path, error) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def edit_json(path: Path, private: bool = False) -> Iterator[dict[str, Any]]:
    """Lock and read a JSON object, let the block change it in place, then save it.

    Nothing is written if the file is broken, the block raises or nothing changed.
    """
    with locked(path):
        document = read_json_object(path)
        before = json.dumps(document)
        yield document
        if json.dumps(document) != before:
            write_json(path, document, private)
