"""Reading, listing and searching notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs

from actors import BodyError, Reason
from actors.runtime.files import BrokenFile, read_text, text_of
from actors.runtime.text import one_line
from gateway.common.media import LARGEST_SHOWN, mime_of
from gateway.common.quoting import quoted
from gateway.common.values import did_you_mean
from gateway.notes import entries
from gateway.notes.paths import INDEX, NotePath, Paths

MOST_FILES, LARGEST_TEXT, LARGEST_COPY = 2000, 256 * 1024, 16 * 1024 * 1024
MOST_LISTED = 200
LONGEST_INDEX = 4000
_LONGEST_HIT = 300
_TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".json", ".csv")


@attrs.frozen
class Read:
    fields: dict[str, Any]
    image: bytes | None = None


def kind_of(path: Path) -> tuple[str, str | None]:
    """Whether it is "text", "image" or "binary", and an image's media type."""
    if path.suffix.lower() in _TEXT_SUFFIXES:
        return "text", None
    with path.open("rb") as file:
        start = file.read(LARGEST_TEXT)
    if (media_type := mime_of(start)) and media_type != "image/svg+xml":
        return "image", media_type
    if len(start) == LARGEST_TEXT:  # The last character may be cut in half.
        start = start[: start.rfind(b"\n") + 1 or None]
    return "binary" if b"\0" in start or text_of(start) is None else "text", None


def existing(paths: Paths, path: NotePath) -> NotePath:
    if path.real.is_file() or path.real.is_dir():
        return path
    near = did_you_mean(path.name, [each.name for each in paths.files()][:MOST_FILES])
    raise BodyError(
        f"there is no note {quoted(path.name)}{near}",
        reason=Reason.NO_TARGET,
        hint='action "index" lists the notes',
    )


def read(paths: Paths, path: NotePath) -> Read:
    if existing(paths, path).real.is_dir():
        names = [each.name + "/" * each.is_dir() for each in paths.children(path)]
        listing = {"entries": names[:MOST_LISTED], "total": len(names)}
        return Read({"path": path.name, "kind": "dir", "bytes": 0, **listing})
    (kind, media_type), size = kind_of(path.real), path.real.stat().st_size
    fields: dict[str, Any] = {"path": path.name, "kind": kind, "bytes": size}
    if kind == "text":
        text = read_text(path.real) or ""
        shown = text.encode()[:LARGEST_TEXT].decode(errors="ignore")
        cut = {"note": "cut at 256 KiB; search finds the rest"} if shown != text else {}
        return Read(fields | {"content": shown, **cut})
    fields |= {"file": str(path.real), "mediaType": media_type or "application/octet-stream"}
    if kind == "image" and size <= LARGEST_SHOWN:
        return Read(fields, path.real.read_bytes())
    return Read(fields | {"note": "too large to show" if media_type else "not text or a picture"})


def index(paths: Paths, problems: list[str]) -> dict[str, Any]:
    files = list(paths.files())
    counts = {path.name: entries.count(text) for path, text in _texts(files, problems)}
    in_group, entries_in_group = Counter[str](), Counter[str]()
    for path in files:
        group = path.folder.partition("/")[0]
        in_group[group] += 1
        entries_in_group[group] += counts.get(path.name, 0)
    return {
        "root": str(paths.root),
        "readmePath": INDEX,
        "totalFiles": len(files),
        "totalEntries": sum(counts.values()),
        "groups": [
            {"name": group or ".", "files": count, "entries": entries_in_group[group]}
            for group, count in in_group.most_common(MOST_LISTED)
        ],
        "readme": top_text(paths, INDEX, LONGEST_INDEX, problems),
        "tree": tree(files),
    }


def kinds(paths: Paths, problems: list[str]) -> dict[str, Any]:
    by_file = {category.file: kind for kind, category in entries.CATEGORIES.items()}
    counts, other = dict.fromkeys(entries.CATEGORIES, 0), 0
    for path, text in _texts(list(paths.files()), problems):
        if kind := by_file.get(path.real.name.lower()):
            counts[kind] += entries.count(text)
        else:
            other += entries.count(text)
    rows = [
        {"kind": kind, "label": category.label, "file": category.file}
        for kind, category in entries.CATEGORIES.items()
    ]
    lines = [
        f"{row['kind']}: {row['label']} ({row['file']}), {counts[row['kind']]}" for row in rows
    ]
    rule = {"kind": "rule", "label": "the user's rules; read-only", "file": "RULES.md"}
    return {
        "text": "\n".join([*lines, f"rule: {rule['label']} (RULES.md)", f"other entries: {other}"]),
        "kinds": [*rows, rule],
        "counts": counts,
        "other": other,
    }


def search(
    paths: Paths, under: NotePath | None, query: str, limit: int, problems: list[str]
) -> dict[str, Any]:
    files = [under] if under and under.real.is_file() else list(paths.files(under))
    wanted, hits, matched = query.casefold(), list[dict[str, Any]](), 0
    for path, text in _texts(files, problems):
        for number, line in enumerate(text.split("\n"), 1):
            if wanted not in line.casefold():
                continue
            matched += 1
            if len(hits) < limit:
                shown = entries.in_english(line)
                if (start := shown.casefold().find(wanted)) >= _LONGEST_HIT // 2:
                    shown = f"…{shown[start - 60 :]}"
                hits.append(
                    {"path": path.name, "line": number, "text": one_line(shown, _LONGEST_HIT)}
                )
    return {"query": query, "matched": matched, "hits": hits}


def tree(files: Sequence[NotePath]) -> str:
    """A line for each folder."""
    folders: dict[str, list[str]] = {}
    for path in files[:MOST_LISTED]:
        folders.setdefault(path.folder, []).append(path.real.name)
    lines = [f"{folder or '.'}/: {', '.join(names)}" for folder, names in folders.items()]
    more = [f"and {len(files) - MOST_LISTED} more"] * (len(files) > MOST_LISTED)
    return "\n".join(one_line(line, LONGEST_INDEX) for line in lines + more)


def top_text(paths: Paths, name: str, limit: int, problems: list[str]) -> str | None:
    """None if the file is missing or, as `problems` will say, unusable."""
    try:
        text = read_text(paths.find(name).real)
    except BodyError as error:
        problems.append(error.why)
        return None
    return text and cut(text, limit)


def cut(text: str, limit: int) -> str:
    ending = "\n[cut here]"
    return text if len(text) <= limit else text[: limit - len(ending)] + ending


def _texts(files: Sequence[NotePath], problems: list[str]) -> Iterator[tuple[NotePath, str]]:
    """One broken note must not hide the others."""
    for path in files:
        try:
            if kind_of(path.real)[0] == "text":
                yield path, read_text(path.real) or ""
        except BrokenFile as error:
            problems.append(error.why)
        except OSError as error:
            problems.append(f"{path.real}: cannot be read: {error.strerror}")
