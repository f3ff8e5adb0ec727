"""Names, lore, contents and overridden defaults, in every version's layout."""

import json
import random
import struct
from contextlib import suppress

import attrs
import pytest

from actors.game import Feature, Stack, game_data
from actors.game.components import (
    POTIONS,
    Book,
    Components,
    Consumable,
    Effect,
    Food,
    Modifier,
    Tool,
    ToolRule,
)
from actors.protocol import messages as m
from actors.protocol import nbt
from actors.protocol.adapters.stacks import Patch
from actors.protocol.errors import ImpossibleCount
from actors.protocol.hashing import hash_value
from tests.protocol.samples import NAMES, SERVER, delivered, from_server, wire
from tests.protocol.test_items import clicked, stack_with


def of(version, name, count=1, **fields):
    return Stack(game_data(version).items.named(name), count, **fields)


def bare(stack):
    """Without what was kept to be sent back."""
    return stack and attrs.evolve(stack, extra=None, contents=tuple(map(bare, stack.contents)))


def arrived(version, stack):
    (message,) = delivered(version, m.SetSlot(0, 0, 36, stack))
    return message.stack


def samples(version):
    protocol = game_data(version).version.protocol
    sharp = (Modifier("attack_damage", 9.0, 0, "mainhand"), Modifier("armor", 0.5, 2))
    bundle = of(version, "bundle", contents=(of(version, "flint", 3),))
    yield of(version, "compass", custom_name="Games", lore=("Right-click", "", "to play"))
    yield of(version, "potion", potion="strong_healing", effects=(Effect("poison", 2, 100),))
    yield of(version, "shulker_box", contents=(of(version, "diamond", 5), None, bundle))
    yield of(version, "written_book", book=Book(("One", "Two"), "Rules", "Admin"))
    yield of(version, "writable_book", book=Book(('{"text": "as typed"}',)))
    yield of(version, "stick", components=Components(unbreakable=True, attribute_modifiers=sharp))
    if game_data(version).version.has(Feature.ITEM_COMPONENTS):
        rules = (ToolRule("#mineable/pickaxe", 8.0, True), ToolRule(("dirt", "sand"), None, False))
        parts = Components(
            max_stack_size=16,
            max_damage=40,
            tool=Tool(rules, 2.0, 3),
            food=Food(4, 2.5, True),
            consumable=Consumable(0.5, (Effect("wither", 1, 40),), teleports=protocol >= 768),
            equippable="head" if protocol >= 768 else None,
            weapon=2 if protocol >= 770 else None,
            removed=("lore", "rarity"),
        )
        yield of(version, "stick", item_name="Wand", components=parts)


@pytest.mark.parametrize("version", NAMES)
def test_every_detail_arrives_and_goes_back_as_the_same_bytes(version):
    server = wire(version, SERVER)
    for stack in samples(version):
        got = arrived(version, stack)
        assert bare(got) == stack
        assert server.send(m.SetSlot(0, 0, 36, got)) == server.send(m.SetSlot(0, 0, 36, stack))


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "1.21.11"])
def test_a_click_claims_a_stack_with_lore_as_the_server_has_it(version):
    stack = next(samples(version))
    claim = clicked(arrived(version, stack), version)
    assert wire(version, SERVER).matches(claim, stack)
    assert not wire(version, SERVER).matches(claim, attrs.evolve(stack, lore=("other",)))


def test_text_that_is_cut_for_reading_is_hashed_whole():
    lines = ["x" * 300] * 100
    stack = stack_with("lore", bytes([100]) + b"".join(map(nbt.write, lines)))
    assert stack.lore == ("x" * 256,) * 64
    assert clicked(stack).added == {"lore": hash_value(lines)}
    named = stack_with("custom_name", nbt.write(lines[0]))
    assert len(named.custom_name) == 256
    assert clicked(named).added == {"custom_name": hash_value(lines[0])}


def test_potions_and_equipment_slots_have_the_games_ids():
    """As in Pumpkin's potion.json, and Minestom's EquipmentSlot."""
    assert [POTIONS[n] for n in (0, 11, 25, 39, 45)] == (
        ["water", "fire_resistance", "strong_healing", "luck", "infested"]
    )
    assert stack_with("potion_contents", b"\x01\x18\0\0\0").potion == "healing"
    assert stack_with("potion_contents", b"\x01\x7f\0\0\0").potion == "unknown"
    rest = b"\x01\0\0\0\x01\x01\x01"
    slots = [stack_with("equippable", bytes([n]) + rest, "1.21.4").traits.worn_on for n in range(7)]
    assert slots == [None, "feet", "legs", "chest", "head", "offhand", None]


def with_tag(version, item, tag):
    stack = Stack(game_data(version).items.named(item), extra=tag)
    return arrived(version, stack)


def test_tags_are_read_as_the_game_writes_them():
    inner = {"Slot": nbt.Byte(2), "id": "minecraft:potion", "Count": nbt.Byte(1)}
    inner["tag"] = {"Potion": "minecraft:long_swiftness"}
    box = with_tag("1.20.1", "red_shulker_box", {"BlockEntityTag": {"Items": [inner]}})
    assert [each and each.potion for each in box.contents] == [None, None, "long_swiftness"]
    tag = {"title": "§6Rules", "author": "Ann", "pages": ['{"text":"Be ","extra":["kind"]}', "hi"]}
    book = with_tag("1.20.4", "written_book", tag)
    assert (book.book, book.shown_name) == (Book(("Be kind", "hi"), "Rules", "Ann"), "Rules")


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
def test_contents_and_books_are_read_only_so_far(version):
    stack = of(version, "stone")
    for _ in range(10):
        stack = of(version, "bundle", contents=(stack,))
    assert arrived(version, stack).contents[0].contents[0].contents == ()
    book = arrived(version, of(version, "written_book", book=Book(("p" * 3000,) * 120, "T", "A")))
    assert book.book.pages == ("p" * 2048,) * 100


def test_senseless_numbers_give_traits_that_can_be_worked_with():
    nan = struct.pack(">f", float("nan"))
    assert stack_with("tool", b"\0" + nan + b"\x01\x01").traits.default_speed == 0
    assert stack_with("max_stack_size", b"\0").traits.stack_size == 1
    still = Components(attribute_modifiers=(Modifier("attack_speed", -9.0),))
    assert of("1.21.11", "stick", components=still).traits.attack_speed > 0


@pytest.mark.parametrize("version", ["1.20.1", "1.20.4", "1.21.1", "1.21.11", "26.3"])
def test_damaged_stacks_never_raise(version):
    chance, server, read = random.Random(17), wire(version, SERVER), 0
    for stack in samples(version):
        body = server.send(m.SetSlot(0, 0, 36, stack))[2:]
        body = body[body.index(b"\0\0\0\x24") :]
        for _ in range(80):
            spoilt = bytearray(body)
            spoilt[chance.randrange(4, len(body))] = chance.choice((0, 1, 2, 9, 127, 255))
            with suppress(ImpossibleCount):  # The wire's own verdict on a broken stream.
                (message,) = from_server(version, "set_slot", bytes(spoilt))
                if isinstance(message, m.SetSlot) and message.stack:
                    read += message.stack.traits.stack_size > 0
    assert read > 50


def test_tags_of_any_shape_are_read():
    chance = random.Random(17)
    keys = ["display", "Lore", "Potion", "CustomPotionEffects", "Id", "BlockEntityTag", "Items"]
    keys += ["id", "Count", "Slot", "tag", "pages", "title", "AttributeModifiers", "Amount"]

    def value(depth):
        if depth and chance.random() < 0.7:
            compound = {key: value(depth - 1) for key in chance.sample(keys, 4)}
            return chance.choice([compound, [compound]])
        return chance.choice([-3, 5, 1.5, "stone", json.dumps({"text": 1}), [], ["x"], [1]])

    for _ in range(200):
        tag = {key: value(3) for key in chance.sample(keys, 6)}
        assert with_tag("1.20.1", chance.choice(["bundle", "written_book"]), tag).extra == tag


def test_lore_that_multiplies_itself_is_given_up_early():
    bomb = "x"
    for _ in range(12):
        bomb = {"translate": "", "fallback": "%1$s" * 8, "with": [bomb]}
    late = {"text": "", "extra": [{"text": ""}] * 1000 + [{"text": "late"}]}
    stack = stack_with("lore", b"\x02" + nbt.write(bomb) + nbt.write(late))
    assert set(stack.lore[0]) == {"x"} and len(stack.lore[0]) <= 256 and stack.lore[1] == ""


@pytest.mark.parametrize(
    ("data", "precious"),
    [
        ({"id": "wand"}, True),
        ({"wand": {}}, True),
        ({"magic/wand": 1}, True),
        ({}, False),
        ({"VV|Protocol1_20_3To1_20_5": 1, "Damage": 3}, False),
        ({"VV|Protocol1_20_3To1_20_5": 1, "Damage": 3, "PublicBukkitValues": {"a:b": 1}}, True),
    ],
)
def test_any_data_of_a_plugin_is_precious_but_not_what_viaversion_keeps(data, precious):
    sent = of("1.21.1", "stick", extra=Patch({"custom_data": data}))
    assert arrived("1.21.1", sent).is_precious == precious
