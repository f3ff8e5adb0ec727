"""The lines of a note. Their Chinese words are the file format, which other programs read too."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import attrs

GLOBAL = "_global"
SEPARATOR = "\u3000\uff5c\u3000"
UNKNOWN_SOURCE = "未记"
_GLOBAL_TITLE = "通用"

_ENTRY = re.compile(r"\s*[-*]\s+(?:\*\*(.+?)\*\*\s*(?:[—–:：-]+\s*)?)?(.*)")
_HEADING = re.compile(r"# (\S+) / (.+)")
_TALLY = re.compile(r"成功\s*(\d{1,12})\s*/\s*失败\s*(\d{1,12})")
_FIELDS = MappingProxyType(
    {"来源": "source", "更新": "updated", "适用": "version", "条件": "condition"}
)
_NEXT_FIELD = re.compile(rf"·\s*(?=成功\s*\d|(?:{'|'.join(_FIELDS)})\s)")


class Category(NamedTuple):
    file: str
    title: str
    label: str


CATEGORIES: Mapping[str, Category] = MappingProxyType(
    {
        "world": Category("world.md", "世界事实", "facts about the world"),
        "exp": Category("lessons.md", "操作经验", "what worked and what did not"),
        "task": Category("tasks.md", "任务记录", "work done and tried"),
    }
)


@attrs.frozen
class Entry:
    key: str | None
    text: str
    source: str | None = None
    updated: str | None = None
    ok: int = 0
    fail: int = 0
    version: str | None = None
    condition: str | None = None

    @property
    def plain_line(self) -> str:
        return f"- **{self.key}** — {self.text}" if self.key else f"- {self.text}"

    @property
    def line(self) -> str:
        source, version, condition = (
            value and value.replace("·", "•").replace("\uff5c", "|")
            for value in (self.source, self.version, self.condition)
        )
        fields = (
            f"来源 {source or UNKNOWN_SOURCE}",
            f"更新 {self.updated}",
            f"成功 {self.ok} / 失败 {self.fail}",
            version and f"适用 {version}",
            condition and f"条件 {condition}",
        )
        return self.plain_line + SEPARATOR + " · ".join(filter(None, fields))

    @property
    def english_line(self) -> str:
        fields = (
            self.source and f"from {self.source}",
            self.updated and f"updated {self.updated}",
            (self.ok or self.fail) and f"{self.ok} ok, {self.fail} failed",
            self.version and f"version {self.version}",
            self.condition and f"condition: {self.condition}",
        )
        details = "; ".join(field for field in fields if field)
        return f"{self.plain_line} | {details}" if details else self.plain_line

    def following(self, earlier: "Entry") -> "Entry":
        """With the counters summed, and what it leaves out taken from `earlier`."""
        return attrs.evolve(
            self,
            source=self.source or earlier.source,
            ok=self.ok + earlier.ok,
            fail=self.fail + earlier.fail,
            version=self.version or earlier.version,
            condition=self.condition or earlier.condition,
        )


def parse(line: str) -> Entry | None:
    if not (match := _ENTRY.fullmatch(line)):
        return None
    key = match[1] and match[1].strip()
    # Editors turn the separator's wide spaces into plain ones.
    text, bar, tail = match[2].rpartition("\uff5c")
    fields, ok, fail = {}, 0, 0
    for part in _NEXT_FIELD.split(tail.strip()) if bar else ():
        if tally := _TALLY.match(part):
            ok, fail = int(tally[1]), int(tally[2])
        elif part[:2] in _FIELDS:
            fields[_FIELDS[part[:2]]] = part[2:].strip()
    if not (fields or ok or fail):
        return Entry(key, match[2].strip())
    if fields.get("source") == UNKNOWN_SOURCE:
        del fields["source"]
    return Entry(key, text.strip(), ok=ok, fail=fail, **fields)


def in_english(line: str) -> str:
    """A line with the format's own words translated. What its writer said stays as it is."""
    if title := _HEADING.fullmatch(line.rstrip()):
        labels = {category.title: category.label for category in CATEGORIES.values()}
        folder = GLOBAL if title[1] == _GLOBAL_TITLE else title[1]
        return f"# {folder} / {labels.get(title[2], title[2])}"
    entry = parse(line)
    has_fields = entry and entry.text.count("\uff5c") < line.count("\uff5c")
    return entry.english_line if entry and has_fields else line


def count(text: str) -> int:
    return sum(bool(_ENTRY.match(line)) for line in text.split("\n"))


def heading(folder: str, name: str) -> str:
    """The opening of a new note."""
    titles = {category.file: category.title for category in CATEGORIES.values()}
    title = titles.get(name) or name.rpartition(".")[0] or name
    return f"# {_GLOBAL_TITLE if folder in (GLOBAL, '') else folder} / {title}\n\n"


def recorded(text: str, entry: Entry) -> tuple[str, Entry, bool]:
    """The note with `entry` at its end, the entry as stored, and whether it was merged."""
    lines, matches = _lines_and_matches(text, entry.key)
    for earlier in reversed(matches.values()):
        entry = entry.following(earlier)
    kept = [line for number, line in enumerate(lines) if number not in matches]
    return "\n".join([*kept, entry.line, ""]), entry, bool(matches)


def appended(text: str, entry: Entry) -> tuple[str, bool]:
    """The note with `entry` in place of the line that has its key, or else at its end."""
    lines, matches = _lines_and_matches(text, entry.key)
    if matches:
        lines[min(matches)] = entry.plain_line
    else:
        lines.append(entry.plain_line)
    return "\n".join([*lines, ""]), bool(matches)


def without(text: str, key: str) -> str | None:
    """None if no line has that key."""
    lines, matches = _lines_and_matches(text, key)
    kept = [line for number, line in enumerate(lines) if number not in matches]
    return "\n".join([*kept, ""]) if matches else None


def _lines_and_matches(text: str, key: str | None) -> tuple[list[str], dict[int, Entry]]:
    lines = text.removesuffix("\n").split("\n")
    if key is None:
        return lines, {}
    wanted, matches = _folded(key), {}
    for number, line in enumerate(lines):
        found = _ENTRY.match(line)
        if found and found[1] and _folded(found[1]) == wanted and (entry := parse(line)):
            matches[number] = entry
    return lines, matches


def _folded(key: str) -> str:
    return " ".join(key.casefold().split())
