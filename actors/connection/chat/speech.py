"""Who seems to speak in a line that a plugin wrote, and on what channel. None of it is proof.

Speech is a heading, a separator and the words. A heading is one name, with decorations around it
and perhaps words about the channel. A name in any other sentence makes an announcement.
"""

import re
from collections.abc import Sequence
from types import MappingProxyType

import attrs

from actors.connection.chat.lines import CJK, TAG, WORD, Line, Name, Players
from actors.connection.chat.patterns import NOT_SPEECH, SENT, split_pattern
from actors.runtime.patterns import search_briefly

TELEPORT_REQUEST = "teleport request"

_ARROWS = "→⇒⇢⇨⟶⟹⮕➔-➾"
_SEPARATORS = f":：»>›≫⟩》⟫❯❱▶▸►⏵{_ARROWS}"
_OPENERS, _CLOSERS = "[(【（「<", "])】）」>"
_SEPARATOR, _CLOSER = f"[{_SEPARATORS}]+", f"[{re.escape(_CLOSERS)}]"
_BRACKETS = re.escape(_OPENERS + _CLOSERS)
_ENDING = re.compile(
    rf"(?P<middle>(?:{TAG}|<\w{{1,16}}>(?=\s*{_SEPARATOR})|[^{_SEPARATORS}{_BRACKETS}\n]){{0,40}}+)"
    rf"(?P<end>>>+|{_CLOSER}(?P<more> ?{_SEPARATOR}(?=\s|[^\x00-\x7f]))?|{_SEPARATOR})\s*"
)
_ARROW = re.compile(
    rf"(?:\s*{TAG})*+\s*(?:(?P<arrow>-+>|=>|<-+|[←⬅{_ARROWS}])|[»>]+|@(?= ))\s*(?:{TAG}\s*)*+"
    rf"(?:[A-Z]\w* (?=[~.*]?\w+{_CLOSER}))?(?P<other>[~.*]?\w+)(?:\s*{TAG})*?"
    rf"(?:\s*(?P<closer>{_CLOSER})(?: ?{_SEPARATOR})?|\s*{_SEPARATOR})\s*"
)
_ARROW_BETWEEN_TAGS = re.compile(
    rf"[])] ?(?:(?P<arrow>-+>|=>|<-+|[←⬅{_ARROWS}])|[»>]+) ?[\[(](?P<other>[~.*]?\w+)[])]"
    rf"(?: ?{_SEPARATOR})?\s*"
)
_TAGS = re.compile(rf"{TAG}|(?<=.)<\w{{1,16}}>|<(?:[A-Z0-9]{{1,8}}|[{CJK}]+)>")
_PARTS = re.compile(rf"{TAG}|{WORD}|✉|<-|->|[←→]")
_WORDS = re.compile(WORD)


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()), re.IGNORECASE)


_US = _any_of(
    "me you 我 你 您 ich mir dir du moi yo tú я мне вы вам eu mim você io 나 저 私 自分 あなた"
)
_OUTWARD = _any_of(r"to you an para à кому -> → [你我您]\w* [发發]送?[给給至] 致")
_PRIVATE = _any_of(
    r"from to pm dm msg private whisper(s|ed)? messages? repl(y|ies) tells?"
    r" von an flüstert de para à susurra от кому лс ✉ <- -> [←→]"
    r" \w*(悄悄|私[聊信讯訊]|密[语語]|[对對][你我您]|[来來]自)\w*"
    r" [你我][对對] [发發]送?[给給至] 致 \w*(귓속?말|ささや|囁)\w*"
    r" chuchote murmure sussurra szepcze шепчет fluistert mp"
)
_NEXT_IS_NAME = _any_of(rf"\W?(from|to|von|an|de|от) .*[{CJK}]")
_FILLER = _any_of(
    r"says? said shouts? yells? chat you me dir zu te ti vous вам тебе [说說]道? 的消息"
    r" 님[이의]? 이 가 당신에게"
)
_CHANNELS = MappingProxyType(
    {
        "discord": _any_of(r"discord.* telegram irc qq.* 群聊"),
        "party": _any_of(r"party(.chat)? p pc coop 파티 [队隊]伍 [组組][队隊] 小[队隊]"),
        "guild": _any_of(r"(guild|clan|faction)(.chat)? gc officer [公工][会會]"),
        "town": _any_of(r"(town|nation)(.chat)? tc nc"),
        "team": _any_of(r"team(.chat)?"),
        "staff": _any_of(r"(staff|admin|mod).?chat sc"),
        "public": _any_of(r"global local g l shout all 全服 世界"),
    }
)
_RANK = _any_of(
    r"(vip|mvp)\+* admin owner mod(erator)? helper staff member default player guest builder"
    r" trusted verified respected honou?red seasoned retired youtube 玩家 会员 管理员 服主"
)
_LABEL = _any_of(
    r"welcome hello congrat\w+ top winner balance stats leader members? moderators? name usage"
    r" invite link"
    r" error warning tip info note status online rank level motd \w{3,}(?<!e)ed [欢歡]迎\w* 恭喜\w*"
)
"""Words of announcements, which are neither a rank nor a name."""
_GAPS = MappingProxyType({"*": (" ", "emote"), "[": ("] ", "public"), "(": (") ", "party")})
"""By what is before a name: what is after it, and the channel."""
_LISTING = re.compile(r"\s*(#\d|\d+[.)]\s)")
_COMES_OR_GOES = re.compile(r"(has )?(joined|left) the (game|server|lobby)[.!]?")
_SYMBOL = re.compile(r" [^\w\s]{1,3} (?![\d$])")
_HAPPENING = re.compile(r"(has |just )?(joined|left|quit)\b|is (now|no longer) (AFK|away)", re.I)
_ASKS_TO_TELEPORT = re.compile(
    r"(request|want|would like|ask|invit).{0,30}\b(teleport|tp)|(teleport(ation)?|tpa?) request"
    r"|(请求|請求|想|邀请|希望).{0,8}[传傳]送|[传傳]送(请求|請求)",
    re.IGNORECASE,
)
_TELEPORT_NEWS = re.compile(
    r"accepted|denied|declined|cancel|expired|timed out|sent to|^\W*(you|your)\b"
    r"|request to (?!tele)|已|接受了|拒绝了|取消|过期",
    re.IGNORECASE,
)


@attrs.frozen
class Speech:
    who: str
    """For a whisper of ours, whom it went to."""
    channel: str
    words: str
    start: int
    """Of `words` in the line."""
    at: int = 0
    """Where the speaker's name ends in the line."""
    known: bool = False
    """`who` is in the player list, and not just what the line shows."""
    sent: bool = False
    """A whisper of ours."""


def recognise(line: Line, players: Players, patterns: Sequence[str] = ()) -> Speech | None:
    """None if nobody speaks. The user's `patterns` come first."""
    reading = _Reading(line, players)
    for channel, pattern in map(split_pattern, patterns):
        if match := search_briefly(f"^(?:{pattern})", line.text):
            if channel == NOT_SPEECH or not match["who"]:
                return None
            has_text = match.groupdict().get("text") is not None
            start, end = match.span("text") if has_text else (match.end(), len(line.text))
            speech = reading.named(*match.span("who"), start, channel)
            return attrs.evolve(speech, words=line.text[start:end] or line.text)
    return reading.speech()


def attributed(line: Line, players: Players, name: str, words: str, channel: str) -> Speech:
    """For a line whose parts the game keeps apart, and which ends with `words`."""
    start = len(line.text) - len(words)
    at = max(line.text.rfind(name, 0, start), 0)
    return _Reading(line, players).named(at, at + len(name), start, channel)


class _Reading:
    def __init__(self, line: Line, players: Players) -> None:
        self._line, self._text, self._players = line, line.text, players
        self._names = players.names_in(line)

    def named(self, start: int, end: int, words_at: int, channel: str) -> Speech:
        """Its speaker is between `start` and `end`, with whatever decoration."""
        inside = [each for each in self._names if start <= each.start and each.end <= end]
        whole = Name(start, end, self._text[start:end], None)
        name = next(filter(self._account, reversed(inside)), whole)
        return self._speech(name, channel, words_at)

    def speech(self) -> Speech | None:
        for way in (self._headed, self._unseparated, self._teleport_request):
            for name in self._names:
                if (speech := way(name)) and speech.words.strip():
                    return speech
        return None

    def _account(self, name: Name) -> str | None:
        return self._players.behind(self._line.span_at(name.end - 1)) or name.account

    def _speech(self, name: Name, channel: str, start: int) -> Speech:
        account, sent = self._account(name), channel == SENT
        channel = "whisper" if sent else channel
        who = account or name.shown
        listed = bool(account and self._players.account_named(account))
        return Speech(who, channel, self._text[start:], start, name.end, listed, sent)

    def _headed(self, name: Name) -> Speech | None:
        before = self._text[: name.start]
        bare = _TAGS.sub(" ", before)
        if not self._is_decoration(before, bare):
            return None
        opener = next((each for each in reversed(bare) if each in _OPENERS), "")
        opener = "" if "<-" in bare else opener
        if whisper := self._arrowed(name, opener):
            return whisper
        ending = _ENDING.match(self._text, name.end)
        if not ending or (_is_vocabulary(name.shown) and not name.account):
            return None
        verbs = self._verbs(ending["middle"])
        if verbs is None or (opener and ending["end"][0] not in _CLOSERS):
            return None
        directed = verbs or any(map(_PRIVATE.fullmatch, _WORDS.findall(bare.rpartition("[")[2])))
        if opener not in ("", "<") and not (directed or ending["more"]):
            return None
        if not opener and not re.match(_SEPARATOR, ending["end"]):
            return None
        if _COMES_OR_GOES.fullmatch(self._text, ending.end()):
            return None
        channel = _channel(before, verbs)
        if (
            self._account(name)
            or name.shared
            or self._may_be_unlisted(name, before, channel, opener)
        ):
            return self._speech(name, channel, ending.end())
        return None

    def _is_decoration(self, before: str, bare: str) -> bool:
        """Whether all that is before a name could be ranks, levels and the channel."""
        words = _WORDS.findall(bare)
        others = [each for each in words if not (_is_vocabulary(each) or _is_number(each))]
        set_apart = not bare.rstrip()[-1:].isalnum() and "," not in bare
        if len(others) > 2 or _LISTING.match(bare) or re.search(r"^<[^<>]*> |[!?。！]", bare):
            return False
        if re.search(r"(?<!\d)[:：]", bare) and (others or not words):
            return False
        if any(each.account and each.shown.lstrip("~") in words for each in self._names):
            return False
        return not any(
            _LABEL.fullmatch(each)
            or (not set_apart and (each.islower() or (len(each) > 4 and each == each.swapcase())))
            for each in others
        )

    def _verbs(self, middle: str) -> list[str] | None:
        """The words for whispering between a name and its separator; None if it is a sentence."""
        words = _WORDS.findall(_TAGS.sub(" ", re.sub(r"^ the [A-Z]\w+", "", middle)))
        verbs = [each for each in words if _PRIVATE.fullmatch(each)]
        listed = {each.shown for each in self._names if each.account}
        for word in set(words) - {*verbs, *[self._players.us] * bool(verbs)}:
            if word in listed or not (
                _FILLER.fullmatch(word) or word.isupper() or _is_number(word)
            ):
                return None
        return verbs

    def _may_be_unlisted(self, name: Name, before: str, channel: str, opener: str) -> bool:
        """Nicknames, and players on a proxy's other servers, are in no list."""
        if _LABEL.fullmatch(name.shown) or name.shown.isdigit():
            return False
        last = _TAGS.sub("|", before).split()[-1:]
        if last and last[0][-1].isalpha() and not _NEXT_IS_NAME.fullmatch(last[0]):
            return name.shown[0] in "~."  # "Town Hall: closed"
        tags = _TAGS.findall(before)
        ranked = any(_RANK.fullmatch(tag[1:-1]) or self._players.wears(tag) for tag in tags)
        if channel == SENT and name.shown.isalpha() and name.shown.islower():
            return ranked or bool(opener)  # "To accept: ..."
        return name.shown[0] in "~." or channel != "public" or (ranked and opener in ("", "<"))

    def _arrowed(self, name: Name, opener: str) -> Speech | None:
        """As in "[Steve -> me] hi" and "[Steve] -> [me] hi"."""
        text, at = self._text, name.end
        match = _ARROW.match(text, at) or _ARROW_BETWEEN_TAGS.match(text, at)
        if not match or (opener == "<" and not match["arrow"]):
            return None
        start, end = match.span("other")
        listed = (each for each in self._names if each.end == end and each.account)
        other = next(listed, Name(start, end, match["other"], None))
        pronoun = _US.fullmatch(name.shown) or _US.fullmatch(other.shown)
        enclosed = opener and match.groupdict().get("closer")
        if not (enclosed or pronoun or (match["arrow"] and self._is_us(other))):
            return None
        source, target = (other, name) if (match["arrow"] or " ")[0] in "<←⬅" else (name, other)
        if self._is_us(source):
            return self._speech(target, SENT, match.end())
        is_player = self._account(source) or source.is_nickname
        if self._is_us(target) or (is_player and not target.account):  # We may have a nickname.
            return self._speech(source, "whisper", match.end())
        return None

    def _is_us(self, name: Name) -> bool:
        return name.account == self._players.us or bool(_US.fullmatch(name.shown))

    def _unseparated(self, name: Name) -> Speech | None:
        """As in "* Steve waves", "[Steve] hi", "(Steve) hi" and "Steve | hi"."""
        if not (self._account(name) or name.is_nickname) or _is_vocabulary(name.shown):
            return None
        before = self._text[: name.start]
        bare, symbol = _TAGS.sub("", before).strip(), _SYMBOL.match(self._text, name.end)
        if symbol and self._is_decoration(before, bare) and bare not in _GAPS:
            gap, channel = symbol[0], _channel(before, [])
        elif bare in _GAPS and self._text.startswith(_GAPS[bare][0], name.end):
            gap, channel = _GAPS[bare]
        else:
            return None
        start = name.end + len(gap)
        return None if _HAPPENING.match(self._text, start) else self._speech(name, channel, start)

    def _teleport_request(self, name: Name) -> Speech | None:
        text = self._text[:300]
        sentence = re.split(r"[.!,。！，]\s|[。！，\n]", text)[0]
        if not _ASKS_TO_TELEPORT.search(sentence) or _TELEPORT_NEWS.search(sentence):
            return None
        leads = not _TAGS.sub("", text[: name.start]).strip()
        is_subject = leads and re.match(r" (has requested|wants|is requesting)", text[name.end :])
        if self._is_us(name) or not (name.account or name.is_nickname or is_subject):
            return None
        return self._speech(name, TELEPORT_REQUEST, 0)


def _is_number(word: str) -> bool:
    """As a level or a clock has, but not a name such as Steve123."""
    return bool(re.fullmatch(r"(?i)(lvl?)?\d+", word))


def _is_vocabulary(word: str) -> bool:
    known = (_US, _PRIVATE, _FILLER, _RANK, *_CHANNELS.values())
    return any(each.fullmatch(word) for each in known)


def _channel(before: str, verbs: Sequence[str]) -> str:
    labels = [
        part[1:-1].strip() if _TAGS.fullmatch(part) else part
        for part in _PARTS.findall(before.replace("Co-op", "Coop"))
    ]
    for label in labels:
        for channel, words in _CHANNELS.items():
            if words.fullmatch(label):
                return channel
    if verbs or any(
        _PRIVATE.fullmatch(each) or each.lower() == "private message" for each in labels
    ):
        return SENT if any(map(_OUTWARD.fullmatch, labels)) and not verbs else "whisper"
    return "public"
