"""The log file, and what of it also goes to stderr."""

import json
import logging
import os
import re
import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from types import MappingProxyType

from concurrent_log_handler import ConcurrentRotatingFileHandler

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
        handler = _file_handler(path, state_dir / "logs", variables)
    except OSError as error:
        logger.warning("cannot write the log %s: %s", path, error.strerror)
    else:
        handler.setLevel(level)
        logging.getLogger().addHandler(handler)


def _file_handler(path: Path, spare: Path, variables: Mapping[str, str]) -> logging.Handler:
    """Its lock lies beside it, or in `spare` if it is a device or its folder is read-only."""
    path.parent.mkdir(parents=True, exist_ok=True)
    open(path, "ab", opener=partial(os.open, mode=0o600)).close()
    beside = path.is_file() and not path.is_symlink() and os.access(path.parent, os.W_OK)
    handler = _LogFile(
        path,
        maxBytes=_count(variables, "MC_LOG_MAX_BYTES", DEFAULT_MAX_BYTES, 2**40),
        backupCount=_count(variables, "MC_LOG_KEEP", DEFAULT_KEEP, _MOST_KEPT),
        encoding="utf-8",
        newline="",
        unicode_error_policy="replace",
        umask=0o077,  # Not `chmod`, which would also change a file that the user made.
        lock_file_directory=None if beside else str(spare),
    )
    handler.setFormatter(_JsonLines(Redactor(variables)))
    return handler


class _LogFile(ConcurrentRotatingFileHandler):
    _complained = False

    def do_open(self, mode: str | None = None) -> TextIOWrapper:
        """Its folder may have been deleted meanwhile."""
        Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        return super().do_open(mode)

    def shouldRollover(self, record: logging.LogRecord) -> bool:
        """Before the limit is passed. The library would wait until after."""
        size = os.path.getsize(self.baseFilename)
        return (
            size > 0 and size + len(self.format(record).encode(errors="replace")) >= self.maxBytes
        )

    def handleError(self, record: logging.LogRecord) -> None:
        """Say so once. The usual report would print the record with its secrets."""
        if not self._complained:
            print(
                f"mcbody: cannot write the log {self.baseFilename}: {sys.exception()}",
                file=sys.stderr,
            )
        self._complained = True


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
