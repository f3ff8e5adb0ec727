"""A guide's text, cut into short passages under their headings."""

import re
from collections.abc import Iterator

import attrs

LONGEST_PASSAGE, _LONGEST_TITLE = 600, 80
_HASHES = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|(?=[\u3000-\u9fff]))(?=\S)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_FRONT_MATTER = re.compile(r"---\n\w[\w-]*:.*?\n---\n", re.DOTALL)
_BREAKS = ("\n\n", "\n", ". ", "。", "，", " ")


@attrs.frozen
class Passage:
    heading: str
    """From the outermost, joined by " > "."""
    line: int
    text: str


def passages_of(text: str) -> Iterator[Passage]:
    lines = text.split("\n")
    front = _FRONT_MATTER.match(text)
    trail: dict[int, str] = {}
    start = 0
    headings = _headings(lines, front[0].count("\n") if front else 0)
    for at, after, level, title in [*headings, (len(lines), len(lines), 0, "")]:
        heading, body = " > ".join(trail.values()), "\n".join(lines[start:at])
        if trail and level <= max(trail) and not body.strip():
            yield Passage(heading, start, trail[max(trail)])  # Nothing else would find it.
        yield from _cut(heading, start + 1, body)
        trail = {depth: name for depth, name in trail.items() if depth < level}
        trail[level], start = title[:_LONGEST_TITLE], after


def _headings(lines: list[str], first: int) -> Iterator[tuple[int, int, int, str]]:
    """Each one's first line, the line after it, its level and its title."""
    fence, title = "", ""
    for at in range(first, len(lines)):
        line, above, title = lines[at].rstrip(), title, ""
        if fence:
            fence = "" if line.lstrip().startswith(fence) else fence
        elif opening := _FENCE.match(line[:LONGEST_PASSAGE]):
            fence = opening[1]
        elif len(line) > LONGEST_PASSAGE:
            continue
        elif hashes := _HASHES.match(line):
            yield at, at + 1, len(hashes[1]), line[hashes.end() :].rstrip("#").strip()
        elif _UNDERLINE.fullmatch(line):
            if 0 < len(above) <= _LONGEST_TITLE:
                yield at - 1, at + 1, 1 if line[0] == "=" else 2, above
        else:
            title = line.strip()


def _cut(heading: str, line: int, body: str) -> Iterator[Passage]:
    start = 0
    while start < len(body):
        piece = body[start : start + LONGEST_PASSAGE]
        if start + len(piece) < len(body):
            ends = ((piece.rfind(mark, len(piece) // 3), mark) for mark in _BREAKS)
            piece = piece[: next((at + len(mark) for at, mark in ends if at >= 0), None)]
        if words := piece.strip():
            yield Passage(heading, line + piece.count("\n", 0, piece.index(words[0])), words)
        start, line = start + len(piece), line + piece.count("\n")
