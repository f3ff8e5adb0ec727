"""The log file, and what of it also goes to stderr."""

import logging
import re
import sys
from collections.abc import Mapping
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import MappingProxyType

from gateway.environment import PREFIX, folder, variable

DEFAULT_MAX_BYTES, DEFAULT_KEEP = 2 * 1024 * 1024, 7
_MOST_KEPT = 1000
_LEVELS = MappingProxyType({"quiet": logging.WARNING, "info": logging.INFO, "debug": logging.DEBUG})

logger = logging.getLogger(__name__)


def start_logging(variables: Mapping[str, str], state_dir: Path) -> None:
    """A bad variable or a file that cannot be opened is noted on stderr, and stops nothing."""
    verbose = (variable(variables, f"{PREFIX}VERBOSE") or "").lower() in ("1", "true", "yes")
    console = logging.StreamHandler(sys.stderr)
    console.setLevel(logging.DEBUG if verbose else logging.WARNING)
    console.setFormatter(logging.Formatter("mcbody: %(message)s"))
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
    path.parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(
        path,
        maxBytes=_count(variables, "MC_LOG_MAX_BYTES", DEFAULT_MAX_BYTES, 2**40),
        backupCount=_count(variables, "MC_LOG_KEEP", DEFAULT_KEEP, _MOST_KEPT),
        encoding="utf-8",
        errors="backslashreplace",
    )
    handler.setLevel(level)
    handler.setFormatter(
        logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s")
    )
    return handler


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
