"""What the agent says by itself, in English and Chinese."""

import enum
from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple


class Words(NamedTuple):
    """One thing in both languages, since it may be asked for in one and asked about in another."""

    english: str
    chinese: str

    def joining(self, parts: Sequence["Words"]) -> "Words":
        return Words(*(between.join(each[n] for each in parts) for n, between in enumerate(self)))


AND, THEN, COMMA = Words(" and ", "和"), Words(", then ", "，然后"), Words(", ", "、")


class Phrase(enum.Enum):
    HELP = (
        "Say my name or whisper: status, stop, come here, follow me, stay, guard me, go home, "
        "this is home, go to X Z, sleep, what do you have, where is my iron, get me some wood, "
        "make iron armour, build a shelter, plant wheat, breed cows, dig a tunnel, flatten here, "
        'light this up, sort the chests, pick that up, explore, take my picture. Join with "then".',
        "叫我的名字或私聊：状态、停下、过来、跟着我、待在这里、保护我、回家、这里是家、去 X Z、"
        "睡觉、你有什么、我的铁在哪、给我一些木头、做一套铁甲、盖房子、种小麦、养牛、挖隧道、"
        "整平这里、照亮这里、整理箱子、捡起来、探索、给我拍照。可以用“然后”连起来。",
    )
    NOT_UNDERSTOOD = ('I don\'t know that order. Say "help".', "我不懂这个命令，请说“帮助”。")
    PART_NOT_UNDERSTOOD = (
        'I did not understand "{part}", so I started nothing.',
        "我没听懂“{part}”，所以什么都没做。",
    )
    NEGATED = ("That says what not to do, so I started nothing.", "这是说不要做，所以我没有开始。")
    QUESTION = (
        'That is a question, so I started nothing. Ask "status", or say it as an order.',
        "这是个问句，所以我没有开始。可以问“状态”，或者直接下命令。",
    )
    NEVER_ENDS = (
        '"{part}" never ends, so say it last. I started nothing.',
        "“{part}”不会结束，请放在最后说。我什么都没做。",
    )
    NOT_A_STEP = (
        '"{part}" cannot wait for a job, so say it by itself. I started nothing.',
        "“{part}”不能排在任务后面，请单独说。我什么都没做。",
    )
    OUT_OF_SIGHT = (
        'I cannot see you. Tell me where you are: "go to X Z".',
        "我看不到你。请告诉我你的位置：“去 X Z”。",
    )
    NOT_FOLLOWING = ("I am not following you.", "我没有跟着你。")
    HOME_SET = ("Home is now {x} {y} {z}.", "家已设在 {x} {y} {z}。")
    CARRYING = ("I have {items}.", "我有：{items}。")
    EMPTY_HANDED = ("I have nothing.", "我什么都没有。")
    WEARING = (" I wear {items}.", "我穿着：{items}。")
    MORE_KINDS = ("{count} more kinds", "另外 {count} 种")
    HAVE_NONE = ("I have no {item}.", "我没有{item}。")
    HOW_MANY = ("Tell me how many {item} you want.", "请告诉我要多少{item}。")
    ON_ME = ("I have {items} on me.", "我身上有 {items}。")
    IN_CHEST = (
        "I last saw {items} in the chest at {x} {y} {z}.",
        "上次看到 {x} {y} {z} 的箱子里有 {items}。",
    )
    MORE_CHESTS = ("{count} more chests have some.", "另外 {count} 个箱子里也有。")
    NOWHERE = (
        "I have no {item}, and have seen none in a chest.",
        "我没有{item}，也没在箱子里见过。",
    )
    ONLY_OWNER = ("I only take orders from my owner.", "我只听主人的命令。")
    IF_OWNER = (' If that is you, say "{name} pair".', "如果你是主人，请说“{name} 配对”。")
    WHISPER_ORDERS = (
        "Anyone could write your name in chat here, so whisper your orders to me.",
        "这里任何人都能在聊天中冒用你的名字，请私聊给我下命令。",
    )
    CODE_ON_TERMINAL = (
        "{owner}: I can't tell who is speaking here, so I take no orders. "
        "Whisper me the code on my terminal.",
        "{owner}：我无法确认是谁在说话，所以不接受命令。请把我终端上的配对码私聊给我。",
    )
    CANNOT_PAIR = (
        "{owner}: I can't tell who is speaking here, nor whisper you a code, so I take no orders. "
        "Run me in a terminal, and I will show one there.",
        "{owner}：我无法确认是谁在说话，也无法私聊配对码，所以不接受命令。请在终端里运行我以获取配对码。",
    )
    NO_WHISPER = ("I am not allowed to whisper; ask me in public.", "我不能私聊，请在公屏上问我。")
    STATUS = (
        "At {x} {y} {z} in {dimension}, health {health:g}/20, food {food}/20. {job}",
        "位置 {x} {y} {z}（{dimension}），生命 {health:g}/20，饥饿值 {food}/20。{job}",
    )
    IDLE = ("No job.", "没有任务。")
    WORKING = ("Job: {goal}, {done}/{total}.", "任务：{goal}，{done}/{total}。")
    BUSY = ("Job: {goal}.", "任务：{goal}。")
    STOPPED = ("Stopped.", "已停下。")
    STARTED = ("Starting: {goal}.", "开始：{goal}。")
    DROPPED = (" Dropped: {goal}.", "已放弃：{goal}。")
    DONE = ("Done: {goal}.", "完成：{goal}。")
    UNCONFIRMED = ("Ended, but not confirmed: {goal}.", "已结束，但未得到确认：{goal}。")
    BLOCKED = ("I could not {goal}: {why}", "没能{goal}：{why}")
    REFUSED = ("I can't: {why}", "做不到：{why}")
    BAD_COUNT = ("I can carry 1 to {most} of that.", "这种物品我只能带 1 到 {most} 个。")
    NO_SUCH_ITEM = (
        'I know no item or order "{part}", so I started nothing.',
        "我不认识“{part}”，所以什么都没做。",
    )
    NEAR_ITEMS = (" Did you mean {near}?", "你是指 {near} 吗？")
    PHOTO = ("I took your picture: {where}", "拍好了：{where}")
    DIED = ("I died.", "我死了。")
    GAVE_UP = ("I gave up: {why}.", "我放弃了：{why}。")
    NO_ANSWER = ("the model gave no answer", "模型没有回答")
    TOO_MANY_STEPS = ("it was not finished after {steps} steps", "{steps} 步之后仍未完成")
    TOO_MANY_FAILURES = ("every attempt failed", "每次尝试都失败了")
    OUT_OF_CALLS = (
        'this hour\'s model calls are used up; the orders in "help" still work',
        "本小时的模型调用次数已用完，“帮助”里的命令仍然可用",
    )
    FOLLOW = ("follow you", "跟着你")
    GO = ("go to {point}", "前往 {point}")
    COUNTED = ("{count} {item}", "{count} 个{item}")
    SETS = ("{count} set of {item}", "{count} 套{item}")
    COLLECT = ("collect {items}", "收集 {items}")
    MAKE = ("make {items}", "制作 {items}")
    DELIVER = ("bring you {items}", "给你 {items}")
    EXPLORE = ("explore", "探索")
    COME = ("come to you", "到你身边")
    STAY = ("stay put", "原地待命")
    GUARD_ME = ("guard you", "保护你")
    GUARD = ("stand guard", "站岗")
    GO_HOME = ("go home", "回家")
    SLEEP = ("sleep", "睡觉")
    SHELTER = ("build a shelter", "盖小屋")
    DIG_IN = ("dig in for the night", "挖洞过夜")
    PLANT = ("plant {item}", "种{item}")
    HARVEST = ("harvest", "收庄稼")
    BREED = ("breed {item}", "繁殖{item}")
    TUNNEL = ("dig a tunnel", "挖隧道")
    FLATTEN = ("flatten the ground", "整平地面")
    LIGHT = ("put up torches", "插火把")
    SORT = ("sort the chests", "整理箱子")
    STORE = ("put my things away", "把东西存进箱子")
    PICKUP = ("pick things up", "捡东西")
    NO_BED = (" It has no bed.", "里面没有床。")
    STILL_DARK = (" {count} spots are still dark.", "还有 {count} 处是暗的。")
    SKIPPED = (" I left some of it as it was.", "有一部分保持原样。")
    NOTHING_RIPE = (" Nothing was ripe.", "没有成熟的庄稼。")
    NOTHING_PICKED_UP = (" I picked up nothing.", "什么都没捡到。")
    SOME_LEFT = (" Some things are still lying there.", "还有些东西留在地上。")
    LOST = (" I lost some things when I died.", "我死的时候丢了一些东西。")
    LEFT_LYING = (" Drops that I did not pick up: {count}.", "有 {count} 个掉落物没捡。")

    def words(self, **values: object) -> Words:
        """A value that is itself `Words` is put in the language of each."""
        english, chinese = (
            text.format(**{key: x[n] if isinstance(x, Words) else x for key, x in values.items()})
            for n, text in enumerate(self.value)
        )
        return Words(english, chinese)


class Declined(Exception):
    """Why a message starts nothing."""

    def __init__(self, phrase: Phrase, **values: object) -> None:
        self.phrase, self.words = phrase, phrase.words(**values)


CHINESE_DIMENSIONS = MappingProxyType(
    {"overworld": "主世界", "the_nether": "下界", "the_end": "末地"}
)

CHINESE_REASONS = MappingProxyType(
    {
        "no-item": "缺少物品",
        "no-target": "找不到目标",
        "not-found": "没有找到",
        "no-tool": "缺少工具",
        "no-recipe": "没有配方",
        "recipe-differs": "这个服务器的配方不一样",
        "no-fuel": "没有燃料",
        "unobtainable": "无法获得",
        "unreachable": "到不了",
        "stuck": "卡住了",
        "full": "背包满了",
        "not-allowed": "不被允许",
        "protected": "区域受保护",
        "server-refused": "服务器拒绝了",
        "not-taken": "你没有捡起来",
        "astray": "物品没有到你手上",
        "offline": "不在游戏中",
        "not-night": "现在还不能睡觉",
        "unsafe": "不安全",
        "dangerous": "太危险",
        "died": "我死了",
        "not-ours": "那是别人的",
        "no-room": "没有地方",
        "obstructed": "被挡住了",
        "incomplete": "没有做完",
        "too-far": "太远了",
        "out-of-world": "超出了世界范围",
        "bad-argument": "这样做不了",
        "unknown-name": "不认识这个名字",
    }
)
"""Put before a tool's `why`, which is in English."""
