"""Which button or clickable part of chat a label means."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from actors.events import Clickable, quoted
from actors.menus.page import Button
from actors.runtime import BodyError, Reason
from actors.runtime.text import plain_letters

Labelled = TypeVar("Labelled", Button, Clickable)

LONGEST_LABEL = 200
_MOST_LISTED = 8
_NUMBER = r"(?:(?<!\w)[+-])?\d+(?:[.,]\d+)*(?:[kmb]\b)?"
"""With its sign and its scale, or "1" would press "-1", "1,000" or "1k"."""
_WORD = re.compile(rf"{_NUMBER}|[\u2e80-\ud7af]|[^\W\d_\u2e80-\ud7af]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_NUMERAL = re.compile(r"[ivx]+")
_COLOUR = re.compile("§.")


def button_for(label: str, buttons: Iterable[Button]) -> Button | None:
    """Raises `BodyError` if several fit equally well."""
    shown = [button for button in buttons if not button.is_filler]
    item = _words(label.removeprefix("minecraft:"))
    unlabelled = [each for each in shown if not each.label and _words(each.item) == item]
    found = (
        _exactly(label, shown)
        or unlabelled
        or _partly(label, shown, lambda button: button.label or button.item)
        or [each for each in shown if _words(each.item) == item]
    )
    if len(found) > 1:
        choices = [f"{quoted(each.label or each.item, 60)} in slot {each.slot}" for each in found]
        raise _ambiguous(label, choices, "give more of the label, or the slot")
    return found[0] if found else None


def link_for(label: str, links: Sequence[Clickable]) -> Clickable | None:
    """Raises `BodyError` if those that fit have different commands."""
    found = _exactly(label, links) or _partly(label, links, lambda link: link.label)
    by_command = {link.command.removeprefix("/"): link for link in found}
    if len(by_command) > 1:
        choices = [
            f"{quoted(link.label, 60)} for {quoted(link.command, 80)}"
            for link in by_command.values()
        ]
        raise _ambiguous(label, choices, "give more of the label, or run the one that is meant")
    return next(iter(by_command.values()), None)


def _exactly(label: str, among: Sequence[Labelled]) -> list[Labelled]:
    typed, words = label.strip().casefold(), _words(label)
    return [each for each in among if each.label.casefold() == typed] or [
        each for each in among if words and re.fullmatch(_pattern(words), _words(each.label))
    ]


def _partly(
    label: str, among: Sequence[Labelled], text: Callable[[Labelled], str]
) -> list[Labelled]:
    """From the start of a word, and to the end of a number: "Axe I" is not in "Pickaxe IV"."""
    if not (words := _words(label)):
        return [each for each in among if label.strip() in text(each)]
    end = r"(?!\S)" if _NUMERAL.fullmatch(words.split()[-1]) else ""
    part = re.compile(rf"(?<!\S){_pattern(words)}{end}")
    return [each for each in among if part.search(_words(text(each)))]


def _pattern(words: str) -> str:
    """For these words, wherever the spaces between their letters are."""
    return " ?".join(
        rf"{re.escape(word)}(?!\S)" if re.match(_NUMBER, word) else " ?".join(map(re.escape, word))
        for word in words.split()
    )


def _words(text: str) -> str:
    """Without colours, symbols and fancy letters. Each Chinese character is one."""
    plain = plain_letters(_INNER_CAPITAL.sub(" ", _COLOUR.sub("", text)))
    return " ".join(_WORD.findall(_THOUSANDS.sub("", plain)))


def _ambiguous(label: str, choices: Sequence[str], hint: str) -> BodyError:
    more = f", and {len(choices) - _MOST_LISTED} more" * (len(choices) > _MOST_LISTED)
    return BodyError(
        f"{quoted(label, 60)} is ambiguous; the server has "
        f"{', '.join(choices[:_MOST_LISTED])}{more}",
        reason=Reason.AMBIGUOUS,
        hint=hint,
    )
