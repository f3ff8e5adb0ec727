"""A text as lines, with those between `repeat` and its `end` inside that."""

import json
import re
import unicodedata

import attrs

from actors.builder.blueprint import BadBlueprint

LONGEST_TEXT = 1 << 20

_DEEPEST = 8
_DECORATION = re.compile(r"```\w*|legend:?", re.I)
_OPENER = re.compile(r"(part|repeat|mirror|if) ", re.I)
_END = re.compile(r"end(?: (part|repeat|mirror|if))?", re.I)
_SIGN_TEXT = re.compile(r'\stext\s+(?=["“])', re.I)
_QUOTED = re.compile(r'(?:"((?:[^"\\]|\\["\\])*)"|“([^”]*)”)[\s,]*')


@attrs.frozen
class Line:
    number: int
    text: str
    sign: tuple[str, ...] | None = None
    """What is quoted after the word `text`."""
    inner: list["Line"] = attrs.Factory(list)


def fault_at(line: int, cause: str) -> BadBlueprint:
    return BadBlueprint(f"line {line}: {cause}")


def quoted(line: str) -> str:
    return json.dumps(line, ensure_ascii=False)


def read_lines(text: str, needs_end: bool) -> list[Line]:
    """Without comments and the last `end`. Raises `BadBlueprint`."""
    if len(text) > LONGEST_TEXT:
        raise BadBlueprint(f"the blueprint is too large: it is over {LONGEST_TEXT:,} characters")
    every = (_line(number, raw) for number, raw in enumerate(text.splitlines(), 1))
    lines = [line for line in every if line.text and not _DECORATION.fullmatch(line.text)]
    nest = [whole := Line(0, "")]
    for line in lines:
        end, word = _END.fullmatch(line.text), nest[-1].text.partition(" ")[0].lower()
        if end and word and (end[1] or word).lower() == word:
            nest.pop()
        elif end and end[1]:
            raise fault_at(line.number, f"{line.text!r} ends no {end[1]} that is open here")
        else:
            nest[-1].inner.append(line)
            nest += [line] if _OPENER.match(line.text) else []
        if len(nest) > _DEEPEST + 1:
            raise fault_at(line.number, f"this is nested more than {_DEEPEST} deep")
    if len(nest) > 1:
        raise fault_at(nest[-1].number, f'this has no "end {nest[-1].text.split()[0]}"')
    if lines and whole.inner[-1].text.lower() == "end":
        whole.inner.pop()
    elif needs_end and lines:
        cause = 'the file stops here with no "end" line, so it may have been cut'
        raise fault_at(lines[-1].number, cause)
    return whole.inner


def _line(number: int, raw: str) -> Line:
    sign, before = None, _plain(raw)
    found = _SIGN_TEXT.search(raw.partition("//")[0])
    # A layer's heading may go on with anything.
    if found and not before.lower().startswith("layer"):
        sign, at = [], found.end()
        while match := _QUOTED.match(raw, at):
            sign.append(match[2] or re.sub(r"\\(.)", r"\1", match[1] or ""))
            at = match.end()
        if _plain(raw[at:]):
            raise fault_at(number, 'a sign ends its line with text "first line" "second line"')
        before = _plain(raw[: found.start()])
    return Line(number, before, None if sign is None else tuple(sign))


def _plain(raw: str) -> str:
    plain = unicodedata.normalize("NFKC", re.sub("[\ufeff\u200b]", "", raw))
    return " ".join(plain.partition("//")[0].split())
