"""Reading NBT as `/data get` prints it."""

import re
from typing import Any

_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
# Pumpkin leaves the quotes off a key that has a colon in it.
_KEY = re.compile(rf"\s*({_QUOTED}|[^\s,{{}}\[\]]+?): ", re.DOTALL)
_SCALAR = re.compile(rf"{_QUOTED}|[^\s,{{}}\[\]]+", re.DOTALL)
_OPENING = re.compile(r"\s*(\{|\[(?:[BIL];)?)?\s*")
_SEPARATOR = re.compile(r"\s*,?\s*")
_NUMBER = re.compile(r"(-?\d{1,20})[bsL]?|(-?\d+\.?\d*(?:[eE]-?\d+)?)[fd]")
_FOLDED = "<...>"
_DEEPEST = 100


def parse(text: str) -> Any:
    """Numbers lose their types, and what the server folded away is left out.

    Raises ValueError unless all of `text` is one value.
    """
    value, end = _value(text, 0, 0)
    if text[end:].strip():
        raise ValueError(f"unexpected text at {end}")
    return value


def _value(text: str, at: int, depth: int) -> tuple[Any, int]:
    opening = _match(_OPENING, text, at)
    at = opening.end()
    if not opening[1]:
        scalar = _match(_SCALAR, text, at)
        return _scalar(scalar[0].removesuffix(_FOLDED)), scalar.end()
    if depth > _DEEPEST:
        raise ValueError("nested too deeply")
    is_compound = opening[1] == "{"
    compound, items = {}, []
    while not text.startswith("}" if is_compound else "]", at):
        if text.startswith(_FOLDED, at):
            at += len(_FOLDED)
        elif is_compound:
            key = _match(_KEY, text, at)
            compound[_unquoted(key[1])], at = _value(text, key.end(), depth + 1)
        else:
            item, at = _value(text, at, depth + 1)
            items.append(item)
        at = _match(_SEPARATOR, text, at).end()
    return compound if is_compound else items, at + 1


def _match(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str]:
    if match := pattern.match(text, at):
        return match
    raise ValueError(f"cut short or malformed at {at}")


def _scalar(word: str) -> int | float | str:
    if number := _NUMBER.fullmatch(word):
        return int(number[1]) if number[1] else float(number[2])
    return _unquoted(word)


def _unquoted(word: str) -> str:
    return re.sub(r"""\\(["'\\])""", r"\1", word[1:-1]) if word.startswith(("'", '"')) else word
