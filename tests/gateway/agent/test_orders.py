from collections import Counter

import pytest

from actors import game_data
from actors.game import BlockPos
from gateway.agent.items import understand
from gateway.agent.orders import Verb
from gateway.agent.phrases import Declined, Phrase
from gateway.agent.steps import Steps
from gateway.tools.jobs.goals import GOALS

GAME = game_data("1.21.11")


def goals(words, carried=(), worn=(), near=("dirt", "birch_log")):
    steps = Steps(GAME, "Alex", BlockPos(1, 2, 3), Counter(carried), Counter(worn), near)
    for order in understand(GAME, words, "Robin"):
        steps.add(order)
    assert {goal["action"] for goal in steps.goals} <= GOALS.keys()
    return steps.goals


@pytest.mark.parametrize(
    ("verb", "sayings"),
    [
        (Verb.HELP, "Robin help|@robin, what can you do?|Robin帮助|你会做什么"),
        (Verb.STATUS, "status robin|where are you, Robin?|状态|Robin你在干嘛"),
        (
            Verb.STOP,
            "ROBIN STOP!!|stop, stop|please stop following me|停下！|停|别跟着我了|ｓｔｏｐ",
        ),
        (Verb.INVENTORY, "what do you have?|what’s in your bag|你有什麼|你背包里有啥"),
        (Verb.WHERE, "where is my iron?|我的钻石放哪了？"),
        (Verb.SET_HOME, "this is home|set home here|這裡是家|以后这里就是我们的家了"),
        (Verb.PHOTO, "take my picture|can you take a photo of me?|给我拍照|帮我拍张照片"),
    ],
)
def test_some_orders_are_answered_at_once(verb, sayings):
    for words in sayings.split("|"):
        assert [order.verb for order in understand(GAME, words, "Robin")] == [verb], words


@pytest.mark.parametrize(
    ("sayings", "expected"),
    [
        ("hey Robin, follow me please|跟着我|跟我来吧", "follow Alex"),
        ("COME HERE!!|wait, come here|can u come over here?|快过来|你能過來嗎", "follow once Alex"),
        ("stay|don't move|wait right there|待在这里|别动！", "guard stay"),
        ("guard me|watch my back|保護我|跟着我，保护我", "guard Alex"),
        ("guard the house|守住家", "guard home"),
        ("go home|head back to base|咱们回家吧", "goto home"),
        ("go to bed|天黑了，去睡觉吧", "sleep"),
        ("go explore|去探索一下", "explore"),
        ("go to 100 60|go to 100,60|walk to x=100, z=60|去坐标１００，６０", "goto 100.0 60.0"),
        (
            "go to -10 64 3.5|goto (-10, 64, 3.5).|go to x=-10 y=64 z=3.5|去－10，64，3.5",
            "goto -10.0 64.0 3.5",
        ),
        ("build us a little house|盖个房子", "shelter"),
        ("dig in|挖洞过夜", "shelter quick"),
        ("plant wheat|make a farm|種點小麥", "farm wheat"),
        ("plant carrots here|在这里种胡萝卜", "farm 1 2 3 carrot"),
        ("harvest|收庄稼", "farm"),
        ("breed cows|养牛", "breed cow"),
        ("breed six sheep|养六只羊", "breed sheep 6"),
        ("dig a tunnel north 30 blocks|向北挖三十格隧道", "tunnel 30 north"),
        ("dig a mine|挖矿道", "tunnel mine"),
        ("flatten here|把这里铲平|整平这里", "flatten 1 2 3"),
        ("light this up|照亮这里", "light 1 2 3"),
        ("organise the chests|把箱子整理一下", "sort"),
        ("put your things away|存东西", "store"),
        ("pick that up|捡起来", "pickup 1 2 3"),
        ("go home and then sleep|回家睡觉|先回家，再睡觉|回家接著睡覺", "goto home; sleep"),
        ("go to 9, 8, then build a hut|去9 8然后盖房子", "goto 9.0 8.0; shelter 9.0 8.0"),
        ("bring me food|I'm hungry|给我弄点吃的", "deliver food 4 Alex"),
        ("Get me some wood|get wood and give it to me|給我一些木頭", "deliver birch_log 16 Alex"),
        ("make a full set of iron armour|做一套鐵盔甲", "obtain {'iron_armor': 1}"),
        ("get a sword and a shield|做一把剑和一个盾牌", "obtain {'sword': 1, 'shield': 1}"),
        (
            "get me a bow, 8 arrows|给我弓和八支箭",
            "obtain {'bow': 1, 'arrow': 8}; deliver bow 1 Alex; deliver arrow 8 Alex",
        ),
        ("get 2 dirt then get 3 dirt", "obtain {'dirt': 2}; obtain {'dirt': 5}"),
    ],
)
def test_an_order_becomes_goals(sayings, expected):
    for words in sayings.split("|"):
        assert "; ".join(" ".join(map(str, x.values())) for x in goals(words)) == expected, words


@pytest.mark.parametrize(
    ("phrase", "sayings"),
    [
        (Phrase.NOT_UNDERSTOOD, "Robin|collect|跳舞"),
        (
            Phrase.PART_NOT_UNDERSTOOD,
            "follow Sam|go to 1|go home then dance|回家然后跳舞|plant 9 wheat"
            "|flatten over there|build a house there|在那边挖隧道",
        ),
        (Phrase.NO_SUCH_ITEM, "get lost|get wood and do a flip|get no wood|挖了多少铁"),
        (Phrase.NEGATED, "don't stop|do not go home and sleep|never follow me|不要停|不要再睡觉"),
        (
            Phrase.QUESTION,
            "did you sleep?|go home?|why did you stop|你睡觉了吗|你回家了|回家了没有",
        ),
        (Phrase.QUESTION, "get wood and go home?|can you come? sleep?|可以睡觉了吗"),
        (Phrase.NEVER_ENDS, "follow me then sleep|别动然后回家"),
        (Phrase.NOT_A_STEP, "go to 1 2 and then this is home"),
        (Phrase.HAVE_NONE, "give me all your coal|给我所有的煤"),
    ],
)
def test_only_a_whole_message_is_an_order(phrase, sayings):
    for words in sayings.split("|"):
        with pytest.raises(Declined) as declined:
            goals(words)
        assert declined.value.phrase is phrase, words


def test_what_it_has_decides_how_many_and_which():
    assert goals("bring me food", {"bread": 2})[0]["count"] == 2
    assert goals("get me some wood", {"oak_log": 1})[0]["count"] == 16
    assert goals("give me all your coal", {"coal": 7})[0]["count"] == 7
    assert goals("get wood", {"oak_log": 1}, near=["spruce_log"])[0]["items"] == {"spruce_log": 16}
    assert goals("get wood", near=[])[0]["items"] == {"logs": 16}
    assert goals("make iron boots", worn=["iron_boots"])[0]["items"] == {"iron_boots": 2}
    assert goals("make iron armor", worn=["iron_boots"])[0]["items"] == {"iron_armor": 1}


@pytest.mark.parametrize(
    ("words", "count", "item", "deliver"),
    [
        ("make a stone pickaxe and give it to me", 1, "stone_pickaxe", True),
        ("Make me two wood picks", 2, "wooden_pickaxe", True),
        ("craft twenty-four torches", 24, "torch", False),
        ("make 2 bookshelves, then bring them to me", 2, "bookshelf", True),
        ("make a gold sword for me", 1, "golden_sword", True),
        ("make another crafting table", 1, "crafting_table", False),
        ("make 4 wooden planks", 4, "birch_planks", False),
        ("make 3 stone", 3, "stone", False),
        ("collect 10 oak logs", 10, "oak_log", False),
        ("collect 10 oak wood", 10, "oak_log", False),
        ("collect ten more wood", 10, "birch_log", False),
        ("collect 1,000 dirt blocks", 1000, "dirt", False),
        ("collect 5 blocks of dirt", 5, "dirt", False),
        ("gather one hundred and five of minecraft:sand", 105, "sand", False),
        ("get two stacks of stone", 128, "cobblestone", False),
        ("mine a dozen iron ore", 12, "raw_iron", False),
        ("get a stack and a half of dirt", 96, "dirt", False),
        ("give me half a stack of ender pearls", 8, "ender_pearl", True),
        ("make flint and steel", 1, "flint_and_steel", False),
        ("fetch 2 buckets of water", 2, "water_bucket", True),
        ("bring me an apple", 1, "apple", True),
        ("做一把石镐给我", 1, "stone_pickaxe", True),
        ("Robin，请做一个石镐，然后把它交给我。", 1, "stone_pickaxe", True),
        ("给我做两把铁斧头", 2, "iron_axe", True),
        ("给我三个苹果", 3, "apple", True),
        ("收集10个橡木原木", 10, "oak_log", False),
        ("帮我砍二十五块木头", 25, "birch_log", False),
        ("再挖一百二石头", 120, "cobblestone", False),
        ("挖一百零二个圆石", 102, "cobblestone", False),
        ("挖两组煤矿", 128, "coal", False),
        ("收集 5 dirt", 5, "dirt", False),
    ],
)
def test_counts_and_items_are_read_as_people_say_them(words, count, item, deliver):
    handed = {"action": "deliver", "item": item, "count": count, "who": "Alex"}
    assert goals(words) == [handed if deliver else {"action": "obtain", "items": {item: count}}]
