"""What the agent says by itself, in English and Chinese."""

import enum
from types import MappingProxyType


class Phrase(enum.Enum):
    HELP = (
        "Say my name or whisper: status, stop, follow me, go to X Y Z, collect 10 wood, "
        "make a stone pickaxe and give it to me, explore, take my picture.",
        "叫我的名字或私聊：状态、停下、跟着我、去 X Y Z、"
        "收集10个木头、做一把石镐给我、探索、给我拍照。",
    )
    NOT_UNDERSTOOD = ('I don\'t know that order. Say "help".', "我不懂这个命令，请说“帮助”。")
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
    STOPPED = ("Stopped.", "已停下。")
    STARTED = ("Starting: {goal}.", "开始：{goal}。")
    DROPPED = (" Dropped: {goal}.", "已放弃：{goal}。")
    DONE = ("Done: {goal}.", "完成：{goal}。")
    UNCONFIRMED = ("Ended, but not confirmed: {goal}.", "已结束，但未得到确认：{goal}。")
    BLOCKED = ("I could not {goal}: {why}", "没能{goal}：{why}")
    REFUSED = ("I can't: {why}", "做不到：{why}")
    BAD_COUNT = ("I can carry 1 to {most} of that.", "这种物品我只能带 1 到 {most} 个。")
    NO_SUCH_ITEM = ("I don't know that item.", "我不认识这个物品。")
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
    GO = ("go to {x:.10g} {y:.10g} {z:.10g}", "前往 {x:.10g} {y:.10g} {z:.10g}")
    COLLECT = ("collect {count} {item}", "收集 {count} 个{item}")
    MAKE = ("make {count} {item}", "制作 {count} 个{item}")
    DELIVER = ("bring you {count} {item}", "给你 {count} 个{item}")
    EXPLORE = ("explore", "探索")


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
    }
)
"""Put before a tool's `why`, which is in English."""
