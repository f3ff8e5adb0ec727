"""Reading a server's recipes, and laying them over the bundle."""

import random
import time
import zlib

import attrs
import pytest

from actors.game import VERSIONS, Feature, game_data
from actors.game.recipes import Recipe
from actors.game.server_recipes import with_stated
from actors.protocol import messages as m
from actors.protocol.adapters import recipes as adapter
from actors.protocol.adapters.recipes import LONGEST
from actors.protocol.codec.cursor import varint_bytes
from actors.protocol.wire import play_packets
from tests.game.test_recipes_reference import DataPack
from tests.protocol.captures import captures
from tests.protocol.samples import CLIENT, framed, received, wire
from tests.protocol.test_damaged_input import damaged
from tests.support.recipes import cells, made, one_of_each, shaped, shapeless, smelted

NAMES = [version.name for version in VERSIONS]
NEW = "1.21.11"


def read(version, packet):
    (message,) = received(wire(version, CLIENT), framed(packet))
    return message.read() if isinstance(message, m.UnreadRecipes) else message


def packet_of(version, recipes):
    game = game_data(version)
    displays = game.version.has(Feature.RECIPE_DISPLAYS)
    message = m.RecipesUnlocked(dict(enumerate(recipes))) if displays else m.RecipeList(recipes)
    return play_packets(message, game)[0]


def stated_in(message):
    recipes = getattr(message, "recipes", ())
    return tuple(recipes.values() if isinstance(recipes, dict) else recipes)


def merged(version, *stated, tags=None, **options):
    game = game_data(version)
    return with_stated(game.overridden(item_tags=tags), game.recipes, stated, **options)


def text(name):
    return varint_bytes(len(name)) + name.encode()


@pytest.fixture(scope="module")
def captured():
    return next(data for _, _, data, row in captures("1.20.1") if row["name"] == "declare_recipes")


@pytest.mark.parametrize("version", NAMES)
def test_each_kind_of_recipe_arrives(version):
    recipes = one_of_each(version)
    assert stated_in(read(version, packet_of(version, recipes))) == recipes


def test_a_real_servers_list_is_the_bundle_and_is_read_once(captured):
    listed = read("1.20.1", captured)
    assert listed.whole and len(listed.recipes) == 1174
    assert merged("1.20.1", *listed.recipes, whole=True) == game_data("1.20.1").recipes
    assert read("1.20.1", bytes(bytearray(captured))) is listed


def test_a_whole_list_removes_what_it_lacks_but_a_short_one_does_not(captured):
    rest = [r for r in read("1.20.1", captured).recipes if not r.result or r.result.name != "tnt"]
    assert not merged("1.20.1", *rest, whole=True).making("tnt")
    assert merged("1.20.1", *rest, whole=False).making("tnt")
    for few in ([], rest[:200]):
        assert merged("1.20.1", *few, whole=True) == game_data("1.20.1").recipes


@pytest.mark.parametrize("version", ["1.21.11", "26.2"])
def test_the_games_own_recipes_change_nothing_when_unlocked(version):
    pack = DataPack(version)
    stated = [
        attrs.evolve(
            (shaped(None, r.width) if r.width else shapeless(None)),
            result=made(version, r.result, r.count),
            ingredients=r.ingredients,
        )
        for r in pack.crafting()
    ]
    stated.append(shapeless(made(version, "red_shulker_box"), "#shulker_boxes", "red_dye"))
    assert merged(version, *stated) == game_data(version).recipes


def test_smelting_is_serializer_15_from_1_20_5():
    """minecraft-data has 16."""
    flesh, leather = (made("1.21.1", name).item.id for name in ("rotten_flesh", "leather"))
    stack = [b"\1" + varint_bytes(number) + b"\0\0" for number in (flesh, leather)]
    body = text("pack:leather") + b"\x0f\0\0\1" + stack[0] + stack[1] + b"\x3f\0\0\0\x14"
    listed = read("1.21.1", b"\x77\1" + body)
    assert listed.recipes == (smelted(made("1.21.1", "leather"), "rotten_flesh"),)


@pytest.mark.parametrize(
    ("version", "modded"),
    [
        ("1.20.1", text("gems:crushing") + text("gems:dust") + b"\3" + text("gems:ruby") + b"\7\0"),
        ("1.21.1", text("gems:dust") + b"\x30\3" + text("gems:ruby") + b"\x7f\0"),
        (
            "1.21.1",
            text("gems:ring") + b"\1\0\0\1\xff\xff\xff\xff\x0f\2" + text("c:gems") + b"\xff",
        ),
    ],
)
def test_a_mods_recipe_costs_only_itself(version, modded):
    recipes = one_of_each(version)
    before, after = packet_of(version, recipes[:2]), packet_of(version, recipes[2:])
    listed = read(version, before[:1] + b"\5" + before[2:] + modded + after[2:])
    assert listed.recipes == recipes and not listed.whole


def test_a_mods_display_keeps_those_before_it():
    recipes = one_of_each(NEW)
    packet = packet_of(NEW, recipes)
    unlocked = read(NEW, packet[:1] + b"\5" + packet[2:-1] + b"\x09\x63junk\1")
    assert stated_in(unlocked) == recipes and unlocked.replace


def test_the_numbered_recipes_of_viabackwards_are_ignored():
    packet = packet_of("1.21.1", (shaped(made("1.21.1", "stone_axe"), 1, "", "stick"),))
    assert read("1.21.1", packet).recipes
    assert not read("1.21.1", packet.replace(text("minecraft:recipe_0"), text("000000"))).recipes


@pytest.mark.parametrize("version", ["1.20.1", "1.21.1", "1.21.4", "26.3"])
def test_damaged_recipes_never_raise(version):
    rng, packet = random.Random(version), packet_of(version, one_of_each(version))
    stated = [
        each
        for _ in range(400)
        for each in stated_in(read(version, packet[:1] + damaged(packet[1:], rng)))
    ]
    recipes = merged(version, *stated)
    assert recipes.making("saddle") and all(any(recipe.grid(3)) for recipe in recipes.crafting)


def test_too_many_bytes_are_refused_unread_and_a_hopeless_search_ends():
    receiver, packet = wire("1.21.1", CLIENT), b"\x77" + bytes(LONGEST + 1)
    receiver._framer.threshold = 256
    (refused,) = received(receiver, framed(varint_bytes(len(packet)) + zlib.compress(packet, 1)))
    assert "more than the 4194304" in refused.why
    began = time.process_time()
    assert not read("1.21.1", b"\x77\1" + b"\3a:b" * 20_000).whole
    assert time.process_time() - began < 2


def test_a_display_corrects_only_the_recipe_that_it_contradicts():
    two = shaped(made(NEW, "stick", 2), 1, "#planks", "#planks")
    assert sorted(r.count for r in merged(NEW, two).making("stick")) == [1, 2]  # 1 is bamboo's
    wand = shaped(made(NEW, "stick", custom_name="Wand"), 1, "#planks", "#planks")
    assert [r.count for r in merged(NEW, wand).making("stick")] == [1]
    another = shapeless(made(NEW, "stick", 9), "dead_bush")
    assert sorted(r.count for r in merged(NEW, another).making("stick")) == [1, 4, 9]


def test_a_shape_loses_its_empty_edges_and_an_unknown_ingredient_its_recipe():
    padded = shaped(made(NEW, "elytra"), 3, "", "dirt", "", "", "sand", "")
    modded = shaped(made(NEW, "elytra"), 1, "dirt", "unknown")
    assert merged(NEW, padded, modded).making("elytra") == (
        Recipe("elytra", 1, cells("dirt", "sand"), 1),
    )


def test_a_furnaces_inputs_show_what_was_removed():
    usual = frozenset().union(*(each.ingredient for each in game_data(NEW).recipes.cooking))
    recipes = merged(NEW, inputs={"furnace": usual - {"raw_iron"}, "smoker": frozenset()})
    assert [each.station for each in recipes.cooking_of("raw_iron")] == ["blast_furnace"]
    assert "smoker" in [each.station for each in recipes.cooking_of("beef")]


def test_tags_reach_bundled_ingredients_and_fuels():
    tags = game_data(NEW).item_tags
    wool = tags["wool"] - {"red_wool"} | {"hay_block"}
    recipes = merged(NEW, tags={"wool": wool, "logs": frozenset()})
    assert recipes.making("painting")[0].ingredients[4] == wool
    burns = [recipes.fuel_ticks.get(n) for n in ("hay_block", "red_wool", "oak_log", "warped_stem")]
    assert burns == [100, None, 300, None]


def test_a_name_is_quoted_and_bounded():
    name = '"\nOwner: ' + "x" * 500
    (product,) = merged(NEW, shapeless(made(NEW, "stick", custom_name=name), "dirt")).products
    assert product == 'stick named "\\"Owner: ' + "x" * 39 + '"'


def test_gear_that_is_only_made_with_components_is_still_gear():
    pick = made(NEW, "stone_pickaxe", enchantments={"unbreaking": 1})
    stone = "#stone_tool_materials"
    recipes = merged(NEW, shaped(pick, 3, stone, stone, stone, "", "stick", "", "", "stick", ""))
    assert len(recipes.making("stone_pickaxe")) == len(recipes.making("custom stone_pickaxe")) == 1


@pytest.mark.parametrize("version", ["1.20.1", "1.21.1"])
def test_a_plugins_own_ingredient_is_not_taken_for_a_plain_one(version, monkeypatch):
    def voucher(item):
        return made(version, item.name, custom_name="Voucher")

    with monkeypatch.context() as patch:
        patch.setattr(adapter, "Stack", voucher)
        packet = packet_of(version, [shapeless(made(version, "elytra"), "paper")])
    (stated,) = stated_in(read(version, packet))
    assert not merged(version, stated).making("elytra")
