"""Reading one JSON value as the type that a field declares, forgiving only what is unambiguous."""

import difflib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from gateway.common.quoting import quoted

LARGEST_NUMBER = 10**9
LONGEST_STRING = 4096
LONGEST_DOCUMENT = 256 * 1024
MOST_KEYS = 100

Strings = tuple[str, ...]
Answers = Mapping[str, str | bool | float]
Counts = Mapping[str, int]
Patch = Mapping[str, object]
"""Settings to change. The tool checks each one."""
Objects = tuple[Patch, ...]

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Document(str):
    """A file's whole text: taken as it is, and as long as a note may be."""


class BadValue(Exception):
    """Its text finishes a sentence that starts with the field's name."""


def structure(value: object, kind: Any) -> Any:
    """Raises `BadValue`."""
    if value is None:
        raise BadValue("is null; give a value or leave it out")
    return _READERS[kind](value)


def plain(value: Any) -> Any:
    """60 rather than 60.0, for a setting that is shown or saved."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def near_matches(typed: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    by_lower_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(typed[:80].lower(), by_lower_case, 3, cutoff)
    return [by_lower_case[name] for name in close]


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    near = near_matches(typed, known)
    return f"; did you mean {' or '.join(near)}?" if near else ""


def _wrong(wanted: str, value: object) -> BadValue:
    match value:
        case str():
            found = quoted(value, 40)
        case bool():
            found = str(value).lower()
        case int() | float():
            found = "a number"
        case None:
            found = "null"
        case _:
            found = "an object" if isinstance(value, dict) else "a list"
    return BadValue(f"must be {wanted}, not {found}")


def _number(value: object) -> float:
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _wrong("a number", value)
    if isinstance(value, float) and not math.isfinite(value):
        raise BadValue(f"must be a finite number, not {value}")
    if abs(value) > LARGEST_NUMBER:
        raise BadValue(f"is too large: no number may be beyond ±{LARGEST_NUMBER:,}")
    return float(value)


def _whole_number(value: object) -> int:
    number = _number(value)
    if not number.is_integer():
        raise BadValue(f"must be a whole number, not {number}")
    return int(number)


def _boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.strip().lower() in ("true", "false"):
        return value.strip().lower() == "true"
    raise _wrong("true or false", value)


def _string(value: object, longest: int = LONGEST_STRING) -> str:
    if not isinstance(value, str):
        raise _wrong("a string", value)
    if len(value) > longest:
        raise BadValue(f"is too long: it has {len(value)} characters")
    return value


def _strings(value: object) -> Strings:
    if not isinstance(value, list):
        raise _wrong("a list of strings", value)
    for entry in value:
        if not isinstance(entry, str):
            raise _wrong("a list of strings only", entry)
    return tuple(_string(entry).strip() for entry in value)


def _answers(value: object) -> Answers:
    """Errors do not quote these, which may be passwords."""
    if not isinstance(value, dict):
        raise BadValue("must be an object, {key: value}")
    for key, answer in value.items():
        if not isinstance(answer, str | int | float):
            raise BadValue(f"must give {quoted(key, 40)} a string, a number or a boolean")
        if not isinstance(answer, str | bool):
            _number(answer)
    return value


def _patch(value: object) -> Patch:
    if not isinstance(value, dict):
        raise _wrong("an object, {key: value}", value)
    if len(value) > MOST_KEYS:
        raise BadValue(f"has too many keys: {len(value)}")
    return value


def _counts(value: object) -> Counts:
    """A list of names is one of each."""
    if isinstance(value, list) and value:
        value = dict(Counter(_strings(value)))
    counts = {}
    for name, count in _patch(value).items():
        try:
            counts[_string(name)] = _whole_number(count)
        except BadValue as error:
            raise BadValue(f"has {quoted(name, 40)}, whose count {error}") from None
    return counts


def _objects(value: object) -> Objects:
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise _wrong("a list of objects", value)
    return tuple(_patch(entry) for entry in value)


_READERS: Mapping[Any, Callable[[object], object]] = {
    float: _number,
    int: _whole_number,
    bool: _boolean,
    str: _string,
    Document: lambda value: _string(value, LONGEST_DOCUMENT),
    object: lambda value: value,
    Strings: _strings,
    Answers: _answers,
    Counts: _counts,
    Patch: _patch,
    Objects: _objects,
}
