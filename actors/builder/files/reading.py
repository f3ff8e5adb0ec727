"""Telling what a file is, within limits."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.files.minecollab import read_task
from actors.builder.files.schematics import read_schematic
from actors.builder.substitutes import Substitutes
from actors.builder.text import parse_text
from actors.game import Blocks
from actors.protocol import nbt
from actors.protocol.errors import LimitExceeded, ProtocolError
from actors.runtime.files import LARGEST_FILE, read_json, read_text

_MOST_TAGS = 1 << 20
_GZIP, _COMPOUND = b"\x1f\x8b", b"\x0a\x00"
_BINARY_SUFFIXES = (".schem", ".schematic", ".litematic", ".nbt")
_JSON = re.compile(r'\s*\{\s*"')


def read_file(blocks: Blocks, path: Path, substitute: str | None = None) -> Blueprint:
    """By what it holds, whatever its name. Raises `BadBlueprint` or `BrokenFile`. It blocks."""
    try:
        return _read(blocks, path, substitute)
    except BadBlueprint as error:
        raise BadBlueprint(f"{path.name}: {error.why}", hint=error.hint) from None


def _read(blocks: Blocks, path: Path, substitute: str | None) -> Blueprint:
    substitutes, suffix = Substitutes(blocks, substitute), path.suffix.lower()
    data = _bytes_of(path)
    if data.startswith(_GZIP) or suffix in _BINARY_SUFFIXES:
        if data.startswith(_GZIP):
            data = _inflate(data)
        elif not data.startswith(_COMPOUND):
            raise BadBlueprint("it is not a Java Edition NBT file")
        with _foreign():
            root = nbt.Reader(data, 0, _MOST_TAGS, len(data), array_views=True).root(named=True)
            cells = read_schematic(substitutes, root)
    elif _is_json(text := read_text(path) or "", suffix):
        with _foreign():
            cells = read_task(substitutes, read_json(path))
    else:
        return parse_text(blocks, text, needs_end=True, substitute=substitute)
    blueprint = Blueprint(cells, substitutes.report())
    if not cells:
        raise BadBlueprint("the blueprint is empty: it names no cell")
    return blueprint


def _is_json(text: str, suffix: str) -> bool:
    """Or was meant to be, so that the error is about JSON."""
    return bool(_JSON.match(text)) or (suffix == ".json" and "}" in text[-100:])


def _bytes_of(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise BadBlueprint("there is no such file", hint="give a file in the workspace")
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise _too_large()
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise BadBlueprint(f"it cannot be read: {error.strerror}") from None


def _inflate(data: bytes) -> bytes:
    """It is measured before it is kept, so that a bomb takes no memory."""
    stream, rest, size = zlib.decompressobj(wbits=31), data, 0
    try:
        while not stream.eof and (piece := stream.decompress(rest, 1 << 20)):
            rest, size = stream.unconsumed_tail, size + len(piece)
            if size > LARGEST_FILE:
                raise _too_large()
    except zlib.error as error:
        raise BadBlueprint(f"it is damaged: {error}") from None
    if not stream.eof:
        raise BadBlueprint("it is cut short")
    return zlib.decompress(data, 31, max(size, 1))


def _too_large() -> BadBlueprint:
    return BadBlueprint(f"it is too large: over {LARGEST_FILE >> 20} MiB unpacked")


@contextmanager
def _foreign() -> Iterator[None]:
    """Any value in another program's file may have any type."""
    try:
        yield
    except LimitExceeded as error:
        raise BadBlueprint(f"it is too large: {error}") from None
    except ProtocolError as error:
        raise BadBlueprint(f"it is cut short or damaged: {error}") from None
    except KeyError as error:
        raise BadBlueprint(f"it is damaged: {str(error)[:60]} is missing") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise BadBlueprint(f"it is damaged: {str(error)[:120]}") from None
