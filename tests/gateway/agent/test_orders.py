import pytest

from actors import game_data
from gateway.agent.items import candidates, likeliest
from gateway.agent.orders import Verb, parse

ITEMS = game_data("1.21.11").items


@pytest.mark.parametrize(
    ("verb", "sayings"),
    [
        (Verb.HELP, "Robin help|@robin, what can you do?|Robin帮助|你会做什么"),
        (Verb.STATUS, "status robin|where are you, Robin?|状态|Robin你在干嘛"),
        (
            Verb.STOP,
            "ROBIN STOP!!|stop stop|please stop following me|停下！|停|别跟着我了|ｓｔｏｐ",
        ),
        (Verb.FOLLOW, "hey Robin, follow me please|跟着我|跟我来吧"),
        (Verb.EXPLORE, "go explore|去探索一下"),
        (Verb.PHOTO, "take my picture|can you take a photo of me?|给我拍照|帮我拍张照片"),
        (None, "Robin|don't stop|follow Sam|go to 1 2|go to bed|why did you stop?|不要停|collect"),
    ],
)
def test_only_a_whole_message_is_an_order(verb, sayings):
    for words in sayings.split("|"):
        order = parse(words, "Robin")
        assert (order and order.verb) == verb, words


@pytest.mark.parametrize(
    "words",
    ["go to -10 64 3.5", "goto (-10, 64, 3.5).", "go to x=-10 y=64 z=3.5", "去－10，64，3.5"],
)
def test_a_point_keeps_its_signs(words):
    assert parse(words, "Robin").point == (-10, 64, 3.5)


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
    order = parse(words, "Robin")
    names = candidates(ITEMS, order.item, gathered=order.verb is Verb.COLLECT)
    meant = likeliest(names, ["dirt", "birch_log"])
    assert (order.count, meant, order.deliver) == (count, item, deliver)
