import attrs
import pytest

from actors.game import UnknownName, game_data, groups

GAME = game_data("1.21.11")


def meant(typed, game=GAME):
    return groups.members(game, groups.name_meant(game, typed))


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("bed", "white_bed red_bed", "bedrock"),
        ("Logs", "oak_log birch_log", "oak_planks"),
        ("wood", "oak_log", "oak_planks"),
        ("#minecraft:planks", "cherry_planks", "stick"),
        ("wool", "white_wool gray_wool", "white_carpet"),
        ("pickaxes", "wooden_pickaxe", "wooden_axe"),
        ("seeds", "wheat_seeds melon_seeds", "wheat"),
        ("food", "bread cooked_beef apple", "beef chicken potato rotten_flesh golden_apple"),
    ],
)
def test_a_group_has_what_a_player_means_by_it(version, typed, inside, outside):
    found = set(meant(typed, game_data(version)))
    assert found >= set(inside.split()) and found.isdisjoint(outside.split())


@pytest.mark.parametrize(
    ("typed", "item"),
    [
        ("torches", "torch"),
        ("poppies", "poppy"),
        ("bookshelves", "bookshelf"),
        ("light grey wool", "light_gray_wool"),
        ("armour stands", "armor_stand"),
        ("iron", "iron_ingot"),
        ("sand", "sand"),
        ("arrows", "arrow"),
        ("leather_horse_armour", "leather_horse_armor"),
        ("wolf_armor", "wolf_armor"),
    ],
)
def test_an_items_plural_or_british_name_is_that_item(typed, item):
    assert groups.name_meant(GAME, typed) == item


@pytest.mark.parametrize(
    ("typed", "whole"),
    [
        ("Full iron armour", "iron_chestplate iron_leggings iron_helmet iron_boots"),
        ("gold_armor_set", "golden_chestplate golden_leggings golden_helmet golden_boots"),
        ("stone_tools", "stone_pickaxe stone_sword stone_axe stone_shovel stone_hoe"),
        ("armor", "chestplate leggings helmet boots"),
    ],
)
def test_a_set_is_all_its_pieces(typed, whole):
    wanted = {groups.name_meant(GAME, typed): 2}
    assert groups.unpacked(GAME, wanted) == dict.fromkeys(whole.split(), 2)


@pytest.mark.parametrize("typed", ["stone_armor", "leather_tools", "", "s", "#", "lgos"])
def test_what_is_neither_is_unknown(typed):
    with pytest.raises(UnknownName):
        groups.name_meant(GAME, typed)


def test_a_servers_own_tag_is_a_group():
    tags = {**GAME.item_tags, "gems": frozenset({"diamond", "emerald"})}
    assert meant("gem", attrs.evolve(GAME, item_tags=tags)) == ("diamond", "emerald")


def test_nothing_counts_towards_two_names():
    wanted = {"logs": 5, "oak_log": 4}
    assert groups.lacking(GAME, wanted, {"oak_log": 6, "birch_log": 1}) == {"logs": 2}
