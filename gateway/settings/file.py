"""A JSON object that people edit by hand, with comments and trailing commas. It all blocks."""

import json
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from actors.runtime.files import BrokenFile, read_text, replace_text
from gateway.common.quoting import quoted
from gateway.common.values import near_matches

REMARKS = ("$", "//", "#", "_comment", "comment", "_note", "note")
"""How the keys begin that people use in place of comments."""

# The library gives values but no places, so these find them in a text that it has accepted.
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_TOKEN = re.compile(rf"""(?P<comment>{_COMMENT})|{_STRING}|[^\s{{}}\[\],:"'/]+|\S""", re.DOTALL)
_ESCAPE = re.compile(r"""\\["'\\/bfnrtu]""")
_PLACE = re.compile(r"<string>:(\d+) .* (at column \d+)", re.DOTALL)
_EMPTY = "{\n}\n"

Token = re.Match[str]


@attrs.frozen
class _Member:
    key: Token
    value: list[Token]
    comma: Token | None


@attrs.frozen
class SettingsFile:
    path: Path
    values: Mapping[str, Any] = attrs.Factory(dict)
    text: str = ""

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        """A missing file is an empty one. Raises `BrokenFile`."""
        text = read_text(path)
        if text is None and os.path.islink(path):
            raise BrokenFile(path, "is a link to a file that is not there")
        return cls.parse(path, text or "")

    @classmethod
    def parse(cls, path: Path, text: str) -> "SettingsFile":
        tokens = _tokens(text)
        values = _value(path, text) if tokens else {}
        if not isinstance(values, dict):
            raise BrokenFile(path, "must hold a JSON object, {...}", _line(tokens[0]))
        # The library would read "C:\Users" as "C:Users".
        if stray := next((each for each in tokens if "\\" in _ESCAPE.sub("", each[0])), None):
            raise BrokenFile(path, "not valid JSON: a backslash is written twice", _line(stray))
        lines: dict[str, int] = {}
        for key, member in _members(path, tokens):
            if key in lines:
                cause = f"{quoted(key, 40)} is already set on line {lines[key]}"
                raise BrokenFile(path, cause, _line(member.key))
            lines[key] = _line(member.key)
        return cls(path, values, text)

    def line(self, key: str) -> int | None:
        member = self._members().get(key)
        return _line(member.key) if member else None

    def where(self, key: str) -> str:
        """The file and the line, to begin a message with."""
        return f"{self.path}, line {line}" if (line := self.line(key)) else str(self.path)

    def where_each(self, key: str) -> list[str]:
        """The same for each entry of a list of strings."""
        entries = [each for each in self._members()[key].value if each[0][0] in "\"'"]
        return [f"{self.path}, line {_line(each)}" for each in entries]

    def misspelt(self, known: Sequence[str], besides: Collection[str] = ()) -> dict[str, str]:
        """By the key that seems meant, what is wrong and where."""
        absent, faults = [key for key in known if key not in self.values], {}
        for key in self.values:
            if key in known or key in besides or key.startswith(REMARKS):
                continue
            if near := near_matches(key, absent, 0.7) or near_matches(key, known, 0.9):
                cause = f'{quoted(key, 40)} is no key; did you mean "{near[0]}"?'
                faults[near[0]] = f"{self.where(key)}: {cause}"
        return faults

    def changed(self, values: Mapping[str, Any]) -> "SettingsFile":
        """With these values in place of its own, and every comment kept."""
        text = self.text if _tokens(self.text) else f"{self.text}\n{_EMPTY}".lstrip()
        for key in dict.fromkeys([*self.values, *values]):
            if key not in values:
                text = _without(text, attrs.evolve(self, text=text)._members()[key])
            elif key not in self.values:
                text = _appended(text, f"{_written(key)}: {_written(values[key])}")
            elif _written(values[key]) != _written(self.values[key]):
                member = attrs.evolve(self, text=text)._members()[key]
                text = _replaced(text, member.value[0], member.value[-1], _written(values[key]))
        return self.parse(self.path, text)

    def save(self, path: Path) -> None:
        """Raises `UnwritableFile`."""
        text = self.text
        if not any(each["comment"] for each in _TOKEN.finditer(text)):
            text = json.dumps(self.values, indent=2, ensure_ascii=False) + "\n"
        replace_text(path, text.encode(errors="backslashreplace"))

    def _members(self) -> dict[str, _Member]:
        return dict(_members(self.path, _tokens(self.text)))


def _value(path: Path, text: str) -> Any:
    import json5

    try:
        return json5.loads(text)
    except RecursionError:
        cause, line = "nested too deeply", None
    except ValueError as error:
        place = _PLACE.fullmatch(str(error))
        cause = f"something is missing or out of place {place[2]}" if place else "a bad number"
        line = int(place[1]) if place else None
    # Raised out here so that the parser's error, which quotes the text, is not attached.
    raise BrokenFile(path, f"not valid JSON: {cause}", line)


def _tokens(text: str) -> list[Token]:
    return [each for each in _TOKEN.finditer(text) if not each["comment"]]


def _line(token: Token) -> int:
    return token.string.count("\n", 0, token.start()) + 1


def _members(path: Path, tokens: list[Token]) -> Iterator[tuple[str, _Member]]:
    depth, run = 0, list[Token]()
    for token in tokens[1:]:
        depth += (token[0] in "{[") - (token[0] in "}]")
        if depth > 0 or (depth == 0 and token[0] != ","):
            run.append(token)
        elif run:
            key = _value(path, run[0][0]) if run[0][0][0] in "\"'" else run[0][0]
            yield key, _Member(run[0], run[2:], token if token[0] == "," else None)
            run = []


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _replaced(text: str, first: Token, last: Token, new: str) -> str:
    """Comments from `first` to `last` stay, ahead of what is new."""
    inside = _TOKEN.finditer(text, first.start(), last.end())
    comments = "".join(f"{each[0]}\n  " for each in inside if each["comment"])
    return text[: first.start()] + comments + new + text[last.end() :]


def _without(text: str, member: _Member) -> str:
    return _replaced(text, member.key, member.comma or member.value[-1], "")


def _appended(text: str, member: str) -> str:
    last, closing = _tokens(text)[-2:]
    comma = "" if last[0] in "{," else ","
    between = text[last.end() : closing.start()].rstrip()
    return f"{text[: last.end()]}{comma}{between}\n  {member}\n{text[closing.start() :]}"
