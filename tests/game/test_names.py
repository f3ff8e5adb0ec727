import pytest

from actors.game import NEWEST, OLDEST, UnknownName, game_data
from actors.game.chinese import CHINESE_NAMES


@pytest.mark.parametrize(
    "typed",
    ["oak_log", "OAK_LOG", "minecraft:oak_log", " Minecraft:Oak  Log ", "oak-log", "橡木原木"],
)
def test_a_name_is_found_however_it_is_typed(game, typed):
    assert game.blocks.named(typed).name == game.items.named(typed).name == "oak_log"


@pytest.mark.parametrize("typed", ["Iron Golem", "minecraft:iron_golem", "铁傀儡"])
def test_entities_are_named_like_blocks(game, typed):
    assert game.entities.named(typed).name == "iron_golem"


def test_every_chinese_name_means_something():
    game = game_data(NEWEST)
    known = {*game.blocks.by_name, *game.items.by_name, *game.entities.by_name}
    assert set(CHINESE_NAMES.values()) - known == set()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("cobblestne", "cobblestone"), ("Diamond Pickax", "diamond_pickaxe"), ("logs", "oak_log")],
)
def test_a_near_miss_suggests_what_was_meant(game, typed, meant):
    with pytest.raises(UnknownName, match=f"unknown item '{typed}'; did you mean .*{meant}"):
        game.items.named(typed)


@pytest.mark.parametrize("typed", ["", "qqqqzzzz", "没有这个"])
def test_nonsense_gets_no_suggestion(typed):
    with pytest.raises(UnknownName) as caught:
        game_data(NEWEST).blocks.named(typed)
    assert caught.value.near == ()


def test_another_namespace_is_not_taken_for_the_games_own():
    with pytest.raises(UnknownName):
        game_data(NEWEST).blocks.named("create:stone")


def test_a_huge_name_is_not_echoed_whole():
    with pytest.raises(UnknownName) as caught:
        game_data(NEWEST).items.named("stone" * 10_000)
    assert len(str(caught.value)) < 300


def test_a_name_from_a_later_version_is_unknown():
    assert "crafter" in game_data(NEWEST).blocks
    with pytest.raises(UnknownName, match="unknown block 'crafter'"):
        game_data(OLDEST).blocks.named("crafter")


@pytest.mark.parametrize(
    ("old", "new", "since"),
    [("grass", "short_grass", 765), ("scute", "turtle_scute", 766), ("chain", "iron_chain", 773)],
)
def test_a_renamed_item_has_only_its_name_of_the_day(game, old, new, since):
    expected = new if game.version.protocol >= since else old
    assert [name for name in (old, new) if name in game.items] == [expected]
