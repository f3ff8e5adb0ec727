"""The expected values are the game's well-known ones, not copied from our output."""

import json

import pytest

from actors import UnknownName
from actors.knowledge import Facts


@pytest.fixture(scope="module")
def facts():
    return Facts("1.21.11")


@pytest.mark.parametrize(
    "typed", ["iron_pickaxe", " Iron Pickaxe", "MINECRAFT:iron-pickaxe", "铁镐"]
)
def test_a_name_may_be_typed_in_many_ways(facts, typed):
    answer = facts.item(typed)
    assert (answer["name"], answer["durability"], answer["stackSize"]) == ("iron_pickaxe", 250, 1)
    assert answer["repairedWith"] == "iron_ingot"


@pytest.mark.parametrize(
    ("kind", "typed", "near"),
    [
        ("block", "dimond_ore", "diamond_ore"),
        ("mob", "creper", "creeper"),
        ("recipe", "planks", "oak_planks"),
    ],
)
def test_a_wrong_or_ambiguous_name_gets_near_matches(facts, kind, typed, near):
    with pytest.raises(UnknownName) as raised:
        getattr(facts, kind)(typed)
    assert near in raised.value.near


def test_items_say_what_applies_to_them(facts):
    assert facts.item("bread") == {
        "name": "bread",
        "stackSize": 64,
        "food": 5,
        "saturation": 6,
        "madeBy": ["crafting"],
    }
    assert facts.item("coal")["burnSeconds"] == 80
    assert facts.item("diamond_chestplate")["armor"] == 8
    assert facts.item("blaze_rod")["fromMobs"] == ["blaze x0.5 (maybe none)"]


def test_blocks_give_hardness_tool_drops_and_place(facts):
    assert facts.block("钻石矿") == {
        "name": "diamond_ore",
        "hardness": 3,
        "drops": ["diamond x1", "diamond_ore x1 with silk_touch"],
        "tool": "pickaxe",
        "needsAtLeast": "iron_pickaxe",
        "found": {"dimension": "overworld", "searchY": -53},
    }
    assert facts.block("obsidian")["needsAtLeast"] == "diamond_pickaxe"
    assert "needsAtLeast" not in facts.block("oak_log")
    assert facts.block("bedrock") == {"name": "bedrock", "unbreakable": True, "drops": []}
    assert (facts.block("torch")["light"], facts.block("furnace")["brightest"]) == (14, 13)


def test_mobs_give_size_and_drops(facts):
    answer = facts.mob("苦力怕")
    assert (answer["width"], answer["height"], answer["category"]) == (0.6, 1.7, "hostile")
    assert answer["drops"][0] == "gunpowder x1 (maybe none)"


def test_recipes_cover_crafting_cooking_smithing_and_uses(facts):
    assert facts.recipe("wooden_pickaxe")["crafting"] == [
        {"makes": 1, "from": {"#planks": 3, "stick": 2}, "needsTable": True, "shape": "AAA/.B./.B."}
    ]
    assert facts.recipe("cooked_beef")["cooking"] == [
        {"from": "beef", "seconds": {"furnace": 10, "smoker": 5, "campfire": 30}}
    ]
    assert facts.recipe("netherite_axe")["smithing"][0]["base"] == "diamond_axe"
    assert facts.recipe("diamond_axe")["usedIn"] == ["netherite_axe"]
    assert facts.recipe("sand")["cooksInto"] == ["glass"]
    assert facts.recipe("bedrock") == {"name": "bedrock", "crafting": []}


def test_a_cut_list_gives_its_total(facts):
    short, whole = facts.recipe("stick"), Facts("1.21.11", limit=500).recipe("stick")
    assert len(short["usedIn"]) == 12 < short["usedInTotal"] == len(whole["usedIn"])
    assert "usedInTotal" not in whole


def test_facts_follow_the_version(facts):
    assert facts.item("mace")["durability"] == 500
    with pytest.raises(UnknownName):
        Facts("1.20.1").item("mace")


def test_materials_go_down_to_what_is_gathered(facts):
    # Three ingots; a furnace's eight stones and a stone pickaxe's three.
    materials = facts.materials("iron_pickaxe")["materials"]
    assert (materials["raw_iron"], materials["cobblestone"]) == (3, 11)
    assert facts.materials("piston", 10)["materials"]["redstone"] == 10


def test_materials_reach_other_dimensions_and_name_what_is_missing(facts):
    answer = facts.materials("netherite_sword", 2)
    assert (answer["materials"]["ancient_debris"], answer["materials"]["raw_gold"]) == (8, 8)
    there = {"ancient_debris", "netherite_upgrade_smithing_template", "netherrack"}
    assert answer["elsewhere"] == dict.fromkeys(there, "the_nether") and "missing" not in answer
    assert "go to overworld" in answer["steps"]
    assert "nether_star" in facts.materials("beacon")["missing"][0]


def test_every_thing_has_a_short_answer(facts):
    game = facts._game
    answers = [
        *map(facts.item, game.items.by_name),
        *map(facts.block, game.blocks.by_name),
        *map(facts.mob, game.entities.by_name),
        *map(facts.recipe, list(game.items.by_name)[::10]),
    ]
    assert max(len(json.dumps(answer)) for answer in answers) < 2500
