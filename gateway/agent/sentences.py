"""Cutting a chat line into its clauses, without the politeness round them."""

import re
import unicodedata

import attrs

_PAIRS = """
來来 過过 這这 裡里 裏里 兒儿 邊边 們们 個个 給给 幫帮 請请 煩烦 謝谢 嗎吗 麼么 麽么 後后 著着 別别
隨随 護护 衛卫 崗岗 覺觉 動动 狀状 態态 幹干 會会 現现 險险 圍围 張张 標标 採采 製制 兩两 組组 塊块
隻只 顆颗 頂顶 雙双 條条 臺台 點点 頭头 樹树 圓圆 鐵铁 鑽钻 銅铜 紅红 綠绿 寶宝 礦矿 錠锭 鎬镐 劍剑
鏟铲 鍬锹 鋤锄 爐炉 麵面 蘋苹 麥麦 蘿萝 蔔卜 馬马 鈴铃 豬猪 雞鸡 綿绵 種种 養养 蓋盖 間间 棟栋 階阶
樓楼 東东 撿捡 類类 儲储 帶带 餓饿 還还 與与 並并 為为 設设 當当 記记 裝装 備备 開开 繼继 續续 趕赶
緊紧 沒没 線线 書书 紙纸 漿浆 釣钓 魚鱼 燈灯 籠笼 門门 柵栅 欄栏 雲云 樺桦 叢丛 歡欢 櫻樱 葉叶 礫砾
巖岩 鵝鹅 腳脚 褲裤 藥药 莊庄 穫获 長长 區区 場场 牀床 妳你 萬万 幾几 準准 許许 須须 剷铲
"""
"""The traditional characters that orders and names use, each with its simplified one."""
_SIMPLIFIED = {ord(pair[0]): pair[1:] for pair in (*_PAIRS.split(), "−-", "'", "’")}
_HAN = "\u4e00-\u9fff"
_SHORTHAND = (
    (r"\bu\b", "you"),
    (r"\bur\b", "your"),
    (r"\bgimme\b", "give me"),
    (r"\bcmere\b", "come here"),
    (r"\bgo and\b", "go"),
    (r"[&+]", " and "),
    (rf" (?=[{_HAN}])|(?<=[{_HAN}]) ", ""),
)
_REQUEST = re.compile(
    r"\b(?:(?:can|could|would|will) you|can i (?:have|get)|please|pls|plz|ok|okay)\b"
    r"|请(?!问)|麻烦|能不能|可不可以|可以|能(?:帮|给)|^你?能|好吗|好不好|行吗"
)
_QUESTION = re.compile(
    r"(?:[吗么没呢]|没有)\W*$|^你[^该别不]*了$"
    r"|^(?:did|do|are|have|were|(?:why|when) [a-z]+) (?:you|we)\b"
)
_BEFORE = re.compile(
    r"^(?:[\s,.:;!?~@。、\"“”]|(?:hey|hi|hello|yo|ok|okay|alright|now|please|pls|plz|just|first|"
    r"also|finally|next|quick|quickly|kindly|bot|buddy|mate|dude|bro|lets|(?:can|could|would|will)"
    r" you|i (?:want|need) you to|id like you to)\b|请问?|麻烦|你好|喂|嘿|好的|好了|你|您|帮我|帮忙"
    r"|替我|赶紧|赶快|快点?|马上|现在|首?先|咱们|我们(?!的)|能不能|可不可以|可以|能(?!做什么))+"
)
_AFTER = re.compile(
    r"(?:[\s,.:;!?~。、\"“”)]|\b(?:please|pls|plz|right now|now|thanks|thank you|thx|ty|ok|okay"
    r"|asap|quickly|buddy|mate|dude|bro|will you|again|too)|[吧啊呀了啦哦喔呗吗呢]|一下|谢谢"
    r"|好吗|好不好|行吗|可以吗)$"
)
_BETWEEN = re.compile(
    r"""((?:\ ?(?:
        \b(?:then|after\ that|afterwards)\b
        | (?<!hundred\ )(?<!flint\ )\band\b(?!\ a\ half) | (?<=flint\ )and\b(?!\ steel)
        | [!?;。] | \.(?![0-9])
        | (?<![0-9])[,、] | [,、](?!\ ?(?:[xyz]\ ?[=:]?\ ?)?-?[0-9])  # Not within a point.
        | 然后 | 接着 | [之以]后 | 最后 | (?<![不别要])再 | 并且? | 和 | 与 | 还有 | 以及
    )\ ?)+)""",
    re.VERBOSE,
)


@attrs.frozen
class Clause:
    text: str
    is_question: bool = False
    """As "go home?" is, and "can you go home?" is not."""


def is_chinese(text: str) -> bool:
    return re.search(f"[{_HAN}]", text) is not None


def clauses(words: str, own_name: str) -> list[Clause]:
    """In lower case and simplified characters, with no apostrophes."""
    text = unicodedata.normalize("NFKC", words).lower()
    text = re.sub(rf"(?<![a-z0-9_]){re.escape(own_name.lower())}(?![a-z0-9_])", " ", text, count=1)
    text = " ".join(text.translate(_SIMPLIFIED).split())
    for pattern, replacement in _SHORTHAND:
        text = re.sub(pattern, replacement, text)
    pieces, found, requested = _BETWEEN.split(" ".join(text.split())), [], False
    for said, ending in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        # "Can you" reaches to the end of its sentence. In "可以睡了吗" it only asks.
        requested = requested or bool(_REQUEST.search(said) and "了吗" not in said)
        if bare := _bare(said):
            asks = "?" in ending or _QUESTION.search(said) is not None
            found.append(Clause(bare, asks and not requested))
        requested = requested and not re.search(r"[.!?。]", ending)
    return found


def _bare(said: str) -> str:
    text = _BEFORE.sub("", said)
    while ending := _AFTER.search(text):
        text = text[: ending.start()]
    return text
