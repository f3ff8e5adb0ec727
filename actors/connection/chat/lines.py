"""A line that the server does not attribute, and the players whom it names."""

import re
from collections.abc import Callable, Iterator, Mapping
from uuid import UUID

import attrs

from actors.protocol.messages import Span

LONGEST_HEADING = 160
"""The speaker is looked for in so many characters."""
CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = rf"(?:[^\W{CJK}]+|[{CJK}]+)"
TAG = "(?:{})".format(
    "|".join(
        rf"\{a}[^\{a}\{b}\n]{{0,40}}+\{b}"
        for a, b in ("[]", "()", "{}", "【】", "「」", "〔〕", "（）", "《》")
    )
)
WHISPER_COMMAND = re.compile(
    r"/?(?:\w+:)?e?(?:msg|tell|w|whisper|m|t|pm|dm|message) "
    r"(?P<to>[~.*]?\w{1,32})(?: (?P<text>.*))?"
)

_NAME = re.compile(rf"[~.*]?{WORD}")
_LETTER = re.compile(rf"[^\W{CJK}]")
_HOVERED_NAME = re.compile(r"(?i)(?=(?:(?:name|player|account|ign|玩家)\W{1,4}?|^)([.*]?\w{1,16}))")
_TAGS = re.compile(TAG)


@attrs.frozen
class Line:
    text: str
    spans: tuple[Span, ...] = ()
    kind: str = "system"
    """With its translation key if it has one; or the chat type of disguised chat."""

    def marks(self) -> Iterator[tuple[int, int, Span]]:
        """Each span, after its start and end."""
        start = 0
        for span in self.spans:
            yield start, start + len(span.text), span
            start += len(span.text)

    def span_at(self, index: int) -> Span:
        return next((span for start, end, span in self.marks() if start <= index < end), Span(""))


@attrs.frozen
class Name:
    """What may be a player's name in a line."""

    start: int
    end: int
    shown: str
    account: str | None
    """The listed player who goes by it."""
    shared: bool = False
    """Several do, so it is no one account's."""

    @property
    def is_nickname(self) -> bool:
        return self.shared or self.shown[0] == "~"


@attrs.frozen
class Players:
    us: str
    accounts: Mapping[UUID, str]
    tab_name: Callable[[UUID], str]
    """As the player list shows them, with any nickname and team prefix."""

    def account_named(self, name: str) -> str | None:
        name = name.lstrip("~").lower()
        everyone = (self.us, *self.accounts.values())
        return next((each for each in everyone if each.lower() == name), None)

    def wears(self, tag: str) -> bool:
        return any(tag in self.tab_name(uuid) for uuid in self.accounts)

    def behind(self, span: Span) -> str | None:
        """The account that a span's click or hover names."""
        if span.entity and span.entity in self.accounts:
            return self.accounts[span.entity]
        click = WHISPER_COMMAND.fullmatch(span.command)
        clicked = click["to"] if click and not click["text"] else None
        named = [*filter(None, [clicked]), *_HOVERED_NAME.findall(span.hover)]
        return next(filter(None, map(self.account_named, named)), clicked)

    def names_in(self, line: Line) -> list[Name]:
        """Every word, listed name and marked span near the start; leftmost and longest first."""
        heading = line.text[:LONGEST_HEADING].partition("\n")[0]
        found: dict[tuple[int, int], str | None] = {
            word.span(): self.account_named(word[0]) if word[0][0] == "~" else None
            for word in _NAME.finditer(heading)
        }
        for start, end, span in line.marks():
            if end < len(heading) and re.fullmatch(r"~?\w[\w ]*\w", span.text):
                found |= {(start, end): None} if self.behind(span) else {}
        shared = set[tuple[int, int]]()
        for alias, (account, *others) in self._aliases_in(heading).items():
            if not others:
                found |= dict.fromkeys(_places(alias, heading), account)
            elif not _TAGS.search(alias):
                shared.update(_places(alias, heading))
        found |= dict.fromkeys(shared)
        for account in (*self.accounts.values(), self.us):
            found |= dict.fromkeys(_places(account, heading), account)
        places = sorted(found, key=lambda place: (place[0], -place[1]))
        return [Name(*at, heading[slice(*at)], found[at], at in shared) for at in places]

    def _aliases_in(self, heading: str) -> dict[str, list[str]]:
        """The accounts that go by each name of the player list, with its ranks and without."""
        aliases: dict[str, list[str]] = {}
        for uuid, account in self.accounts.items():
            shown = self.tab_name(uuid).strip()
            bare = _TAGS.sub("", shown).strip()
            for alias in {shown, bare, *(each for each in bare.split() if each[0] == "~")}:
                if alias and alias in heading:
                    aliases.setdefault(alias, []).append(account)
        return aliases


def _places(name: str, heading: str) -> Iterator[tuple[int, int]]:
    """Where `name` stands as a word. After a dot it is a Bedrock name, after a ~ a nickname."""
    start = -1
    while (start := heading.find(name, start + 1)) >= 0:
        end, before = start + len(name), heading[start - 1 : start]
        if before not in (".", "~") and not _LETTER.search(before + heading[end : end + 1]):
            yield start, end
