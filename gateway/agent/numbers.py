"""Amounts as people say them, up to the thousands."""

import re
from types import MappingProxyType

import attrs

from gateway.agent.sentences import is_chinese

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = MappingProxyType(
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {"a": 1, "an": 1, "another": 1}
)
_TIMES = MappingProxyType({"couple": 2, "dozen": 12, "hundred": 100})
_DIGITS = "零一二三四五六七八九"
_UNITS = MappingProxyType({"十": 10, "百": 100, "千": 1000})
_NUMERALS = _DIGITS + "两" + "".join(_UNITS)
CHINESE_NUMBER = f"[0-9]{{1,9}}|[{_NUMERALS}]{{1,9}}"
_CHINESE_AMOUNT = re.compile(
    rf"(?:(?P<all>(?:你的?|你身上的)?(?:所有|全部)的?|你的|你身上的)|(?P<some>一?些|一?点儿?|几[个块根]?)"
    rf"|(?P<half>半组)|(?P<count>{CHINESE_NUMBER})?(?:(?P<stacks>组半?)|[个块把根只件张颗支顶双条台套面份棵头])?"
    r")(?P<item>.+)"
)


@attrs.frozen
class Amount:
    """Of an item. With no `count`, what is usual for that item."""

    item: str
    """As it was said."""
    count: float | None = None
    in_stacks: bool = False
    several: bool = False
    """It was "some", or a plural."""
    all_carried: bool = False


def amount(said: str) -> Amount:
    if is_chinese(said) and (match := _CHINESE_AMOUNT.fullmatch(said)):
        stacks = match["half"] or match["stacks"] or ""
        whole = _chinese_number(match["count"]) if match["count"] else None
        count = (whole or 0) + 0.5 if "半" in stacks else 1 if stacks and whole is None else whole
        return Amount(match["item"], count, bool(stacks), bool(match["some"]), bool(match["all"]))
    if own := re.match(r"all (?:of )?(?:your |the |my )?|your ", said):
        return Amount(said[own.end() :], all_carried=True)
    if half := re.match(r"(?:a )?half (?:of )?(?:a )?stack (?:of )?", said):
        return Amount(said[half.end() :], 0.5, in_stacks=True)
    if some := re.match(r"(?:some|a few|a bit of|a little|a bunch of|a lot of|lots of) ", said):
        return Amount(_plain(said[some.end() :]), several=True)
    if after := re.fullmatch(r"(.+) x ?([0-9]{1,9})", said):
        return Amount(after[1], int(after[2]))
    whole, rest = _english_number(said)
    if in_stacks := re.match("(?:of |more |full )?stacks? (and a half )?(?:of )?", rest):
        count = (1 if whole is None else whole) + 0.5 * bool(in_stacks[1])
        return Amount(_plain(rest[in_stacks.end() :]), count, in_stacks=True)
    return Amount(_plain(rest), whole, several=bool(re.search("[^s]s$", rest)))


def number(said: str) -> int | None:
    """None unless all of it is one."""
    if re.fullmatch(CHINESE_NUMBER, said):
        return _chinese_number(said)
    count, rest = _english_number(f"{said} ")
    return None if rest else count


def _plain(item: str) -> str:
    return re.sub(r"^(?:(?:more|of|x|the|new|(?:piece|pair)s? of) )+| more$", "", item)


def _english_number(text: str) -> tuple[int | None, str]:
    """The count that `text` starts with, if any, and the rest."""
    if digits := re.match(r"(?:another )?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9})x? ", text):
        return int(digits[1].replace(",", "")), text[digits.end() :]
    total, rest = None, re.sub(r"^another (?=\S+ )", "", text)
    while word := re.match("(?:and )?([a-z]+)[ -]", rest):
        if word[1] in _ENGLISH:
            total = (total or 0) + _ENGLISH[word[1]]
        elif word[1] in _TIMES:
            total = (total or 1) * _TIMES[word[1]]
        else:
            break
        rest = rest[word.end() :]
    return total, rest


def _chinese_number(text: str) -> int:
    """`text` is digits, or `_NUMERALS`."""
    if text.isascii():
        return int(text)
    total, pending, unit = 0, 0, 10
    for letter in text.replace("两", "二"):
        if letter in _UNITS:
            unit = _UNITS[letter]
            total, pending = total + (pending or 1) * unit, 0
        else:
            pending = pending * 10 + _DIGITS.index(letter)
    # 一百二 is 120, and 一百零二 is 102.
    return total + pending * (1 if "零" in text else unit // 10)
