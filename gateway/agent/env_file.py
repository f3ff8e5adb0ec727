"""Variables from a .env file. Messages name the line and never quote a secret."""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from actors.runtime.files import BrokenFile, read_text
from actors.runtime.text import is_visible
from gateway.settings.environment import Misuse, read_environment, variable

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_CURLY_QUOTES = tuple("“”‘’„「＂")
_OTHER_EXPORT = re.compile(r"^([^\S\n]*)(?:export|set)[^\S\n]+(?=\w)", re.IGNORECASE | re.MULTILINE)


def with_env_file(variables: Mapping[str, str], path: Path, *, required: bool) -> dict[str, str]:
    """`variables` win, unless blank. `${NAME}` is not expanded. Raises `Misuse`."""
    try:
        # A virtual environment is often called .env.
        text = None if path.is_dir() and not required else read_text(path)
        if text is None and required:
            raise BrokenFile(path, "there is no such file")
        stored: dict[str, tuple[str, int]] = {}
        for name, value, line in _settings(path, text or ""):
            earlier, first = stored.get(name, ("", 0))
            if earlier and value and earlier != value:
                raise BrokenFile(path, f"{name} is already set differently on line {first}", line)
            if value:
                stored[name] = value, line
        for name, (value, line) in stored.items():
            try:
                read_environment({} if variable(variables, name) else {name: value})
            except Misuse as error:
                raise BrokenFile(path, str(error), line) from None
    except BrokenFile as error:
        raise Misuse(error.why) from None
    unset = {name: value for name, (value, _) in stored.items() if not variable(variables, name)}
    return {**variables, **unset}


def _settings(path: Path, text: str) -> Iterator[tuple[str, str, int]]:
    for name, value, (written, start), error in parse_stream(
        io.StringIO(_OTHER_EXPORT.sub(r"\1", text))
    ):
        line = start + written.removesuffix(written.lstrip()).count("\n")
        if name is None and not error:
            continue
        if name is None or value is None or not _NAME.fullmatch(name):
            raise BrokenFile(path, "expected NAME=value, with any quote closed", line)
        name, value = name.upper(), value.strip()
        if value.startswith(_CURLY_QUOTES):
            raise BrokenFile(path, f"{name} has curly quotes; use straight ones or none", line)
        if not is_visible(value) and name.startswith(("LLM_", "MC_", "MCP_MC_AGENT_")):
            cause = "has a line break or an invisible character"
            raise BrokenFile(path, f"{name} {cause}; a backslash needs single quotes", line)
        yield name, value, line
