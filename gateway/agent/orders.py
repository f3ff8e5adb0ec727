"""The orders that need no model, in English and Chinese. Only a whole message counts."""

import enum
import re
import unicodedata

import attrs

from gateway.agent.numbers import CHINESE_NUMERALS, chinese_number, english_number

_STACK = 64


class Verb(enum.Enum):
    HELP = enum.auto()
    STATUS = enum.auto()
    STOP = enum.auto()
    FOLLOW = enum.auto()
    GO = enum.auto()
    COLLECT = enum.auto()
    MAKE = enum.auto()
    EXPLORE = enum.auto()
    PHOTO = enum.auto()


@attrs.frozen
class Order:
    verb: Verb
    item: str = ""
    """As it was said."""
    count: int = 1
    deliver: bool = False
    point: tuple[float, ...] = ()


_POLITE_WORDS = re.compile(
    r"^(?:[\s,.:;!?~@。、]|(?:hey|hi|ok|okay|now|please|pls|(?:can|could|would|will) you)\b"
    r"|请|麻烦|你|帮我|帮忙|快|现在)+"
    r"|(?:[\s,.:;!?~。、]|\b(?:please|pls|now|thanks|thank you)|吧|啊|呀|了|一下|谢谢|好吗)+$"
)
_PLAIN = (
    (Verb.HELP, r"help|commands|what can you do|帮助|命令|指令|[能会]做什么"),
    (Verb.STATUS, r"status|where are you|what are you doing|状态|在哪[里儿]?|在[干做](?:什么|嘛)"),
    (
        Verb.STOP,
        r"(?:(?:stop|halt|cancel)[ ,!.]*)+(?:it|that|everything|working|following(?: me)?)?"
        r"|(?:停[止下]?[ ,!]*)+来?|取消|住手|站住|别动|别跟着?我?",
    ),
    (Verb.FOLLOW, r"follow(?: me)?|come with me|跟[着随上]?我[走来]?|跟随|跟上"),
    (Verb.EXPLORE, r"(?:go )?explore(?: around)?|去?(?:探索|探险)(?:周围|附近)?"),
    (
        Verb.PHOTO,
        r"take (?:my|an?) (?:picture|photo|pic)(?: of me)?|photograph me"
        r"|(?:给我)?(?:拍我|拍一?[张个]?照片?|照一?[张个]?相)",
    ),
)
_COORDINATE = r"(?:[xyz] ?[=:]? ?)?(-?[0-9]{1,8}(?:\.[0-9]+)?)"
_GO = re.compile(
    r"(?:(?:go|walk|move|come) ?to|去|到|走到|前往|移动到) ?(?:坐标)?[ (]*"
    + "[ ,、/]+".join([_COORDINATE] * 3)
    + r"[ )]*"
)
_FETCHING = (
    (Verb.COLLECT, r"(?:go )?(?:collect|gather|mine|get|chop|dig) |去?(?:收集|采集|挖|砍|采|弄)"),
    (Verb.MAKE, r"(?:make|craft) |制作|制造|合成|做|造"),
    (Verb.COLLECT, r"(?:give|bring|fetch|hand) (?=me )|拿|(?<=给我)"),
)
_FOR_ME = re.compile(
    r"^me |,? (?:and|then|and then) (?:give|bring|hand) (?:(?:it|them) to me|me (?:it|them))$"
    r"| for me$|[ ,]*(?:然后|并且?|再)?(?:把它们?)?[交拿送]?给我$"
)
_CHINESE_AMOUNT = re.compile(
    rf"([0-9]{{1,9}}|[{CHINESE_NUMERALS}]{{1,9}})? ?"
    r"(组|一?些|一?点|[个块把根只件张颗支顶双条台]?) ?(.+)"
)


def is_chinese(text: str) -> bool:
    return re.search("[\u4e00-\u9fff]", text) is not None


def parse(words: str, own_name: str) -> Order | None:
    text = unicodedata.normalize("NFKC", words).lower().replace("−", "-")
    text = re.sub(rf"(?<![a-z0-9_]){re.escape(own_name.lower())}(?![a-z0-9_])", " ", text, count=1)
    text = _POLITE_WORDS.sub("", " ".join(text.split()))
    for verb, pattern in _PLAIN:
        if re.fullmatch(pattern, text):
            return Order(verb)
    if point := _GO.fullmatch(text):
        return Order(Verb.GO, point=tuple(map(float, point.groups())))
    for verb, pattern in _FETCHING:
        if start := re.match(f"再?(给我)?(?:{pattern})", text):
            goods, for_me = _FOR_ME.subn("", text[start.end() :])
            count, item = _amount(goods.strip())
            return Order(verb, item, count, bool(for_me or start[1])) if item else None
    return None


def _amount(goods: str) -> tuple[int, str]:
    if is_chinese(goods) and (match := _CHINESE_AMOUNT.fullmatch(goods)):
        count = chinese_number(match[1]) if match[1] else 1
        return count * (_STACK if match[2] == "组" else 1), match[3]
    count, rest = english_number(goods)
    if stacks := re.match("stacks? (?:of )?", rest):
        count, rest = count * _STACK, rest[stacks.end() :]
    return count, re.sub(r"^(?:(?:more|of|x|the|some|new|pieces? of) )+| more$", "", rest)
