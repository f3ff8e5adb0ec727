"""The log file, and what of it also goes to stderr."""

import json
import logging
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType

from gateway.common.redaction import Redactor
from gateway.settings.environment import PREFIX, folder, variable

DEFAULT_MAX_BYTES, DEFAULT_KEEP = 2 * 1024 * 1024, 7
_MOST_KEPT = 1000
_LEVELS = MappingProxyType({"quiet": logging.WARNING, "info": logging.INFO, "debug": logging.DEBUG})

logger = logging.getLogger(__name__)


def start_logging(variables: Mapping[str, str], state_dir: Path) -> None:
    """A bad variable or a file that cannot be opened is noted on stderr, and stops nothing."""
    verbose = (variable(variables, f"{PREFIX}VERBOSE") or "").lower() in ("1", "true", "yes")
    console = logging.StreamHandler(sys.stderr)
    console.setLevel(logging.DEBUG if verbose else logging.WARNING)
    console.setFormatter(_Plain(Redactor(variables)))
    logging.getLogger().addHandler(console)
    logging.captureWarnings(True)
    level = _level(variables)
    # Libraries stay at WARNING: below that they log whole requests, passwords included.
    for package in ("actors", "gateway"):
        logging.getLogger(package).setLevel(min(level, console.level))
    named = variable(variables, "MC_LOG")
    path = folder(named) if named else state_dir / "logs" / "mcp-mc-agent.log"
    try:
        logging.getLogger().addHandler(_file_handler(path, level, variables))
    except OSError as error:
        logger.warning("cannot write the log %s: %s", path, error.strerror)


def _file_handler(path: Path, level: int, variables: Mapping[str, str]) -> logging.Handler:
    handler = SharedLog(
        path,
        largest=_count(variables, "MC_LOG_MAX_BYTES", DEFAULT_MAX_BYTES, 2**40),
        keep=_count(variables, "MC_LOG_KEEP", DEFAULT_KEEP, _MOST_KEPT),
    )
    handler.setLevel(level)
    handler.setFormatter(_JsonLines(Redactor(variables)))
    return handler


class SharedLog(logging.Handler):
    """A rotating file that processes can share: each line is one append to a fresh descriptor."""

    def __init__(self, path: Path, largest: int, keep: int) -> None:
        """Raises `OSError`."""
        self._path, self._largest, self._keep = path, largest, keep
        self._complained = False
        self._append(b"")
        super().__init__()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            line = f"{self.format(record)}\n".encode(errors="backslashreplace")
            if self._lacks_room(len(line)):
                self._rotate(len(line))
            self._append(line)
        except Exception as error:  # noqa: BLE001 (a log must not fail its caller)
            # Not `handleError`, which would print the record with its secrets.
            if not self._complained:
                print(f"mcbody: cannot write the log {self._path}: {error}", file=sys.stderr)
            self._complained = True

    def _lacks_room(self, needed: int) -> bool:
        try:
            size = self._path.stat().st_size
        except FileNotFoundError:
            return False
        return size > 0 and size + needed > self._largest

    def _append(self, data: bytes) -> None:
        if not self._path.parent.is_dir():
            self._path.parent.mkdir(parents=True, exist_ok=True)
        with open(self._path, "ab", 0, opener=partial(os.open, mode=0o600)) as file:
            file.write(data)

    def _rotate(self, needed: int) -> None:
        import filelock  # Slow to import.

        path = self._path
        # Another process is rotating it, has just done so or, on Windows, has it open.
        with (
            suppress(filelock.Timeout, FileNotFoundError, PermissionError),
            filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0),
        ):
            if not self._lacks_room(needed):
                return
            names = [path]
            while len(names) <= self._keep and names[-1].exists():
                names.append(path.with_name(f"{path.name}.{len(names)}"))
            for newer, older in reversed(list(pairwise(names))):
                newer.replace(older)


class _Plain(logging.Formatter):
    def __init__(self, redact: Redactor) -> None:
        super().__init__("mcbody: %(message)s")
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))


class _JsonLines(_Plain):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC)
        fields = {
            "time": at.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "logger": record.name,
            "message": self._redact(record.getMessage()),
        }
        if record.exc_info:
            fields["error"] = self._redact(self.formatException(record.exc_info))
        return json.dumps(fields, ensure_ascii=False)


def _level(variables: Mapping[str, str]) -> int:
    name = (variable(variables, "MC_LOG_LEVEL") or "info").lower()
    if name not in _LEVELS:
        logger.warning("MC_LOG_LEVEL must be quiet, info or debug, not %r; using info", name)
    return _LEVELS.get(name, logging.INFO)


def _count(variables: Mapping[str, str], name: str, default: int, most: int) -> int:
    text = variable(variables, name) or str(default)
    if re.fullmatch("[0-9]{1,13}", text) and 1 <= int(text) <= most:
        return int(text)
    logger.warning("%s must be from 1 to %d, not %r; using %d", name, most, text, default)
    return default
