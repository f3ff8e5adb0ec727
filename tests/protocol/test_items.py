import json
import struct

import attrs
import pytest

from actors.game import Stack, game_data
from actors.protocol import State, nbt
from actors.protocol import messages as m
from actors.protocol.adapters.component_hashes import hash_component
from actors.protocol.adapters.context import Context
from actors.protocol.adapters.stacks import Patch
from actors.protocol.codec.cursor import varint_bytes
from actors.protocol.hashing import crc32c, hash_value
from actors.protocol.overlays import describe
from tests.protocol.samples import (
    CLIENT,
    NAMES,
    SERVER,
    delivered,
    from_server,
    received,
    sword,
    wire,
)
from tests.support.needs import shared

VERSION = "1.21.11"


def component_id(version, name):
    ids = describe(game_data(version).version).get("SlotComponentType")[1]["mappings"]
    return varint_bytes({value: int(number) for number, value in ids.items()}[name])


def slot_with(version, component, data):
    """The body of set_slot for a stone with one component."""
    return b"\0\0\0\x24" + b"\x01\x01\x01\0" + component_id(version, component) + data


def stack_with(component, data, version=VERSION):
    (message,) = from_server(version, "set_slot", slot_with(version, component, data))
    assert isinstance(message, m.SetSlot), message
    return message.stack


def clicked(stack, version=VERSION):
    (click,) = delivered(version, m.Click(0, 1, 36, 0, m.ClickMode.PICKUP, {}, stack), CLIENT)
    return click.cursor


def test_the_checksum_is_crc32c():
    assert crc32c(b"123456789") == 0xE3069283


def test_hashes_match_another_clients():
    on_the_wire = {
        "custom_name": nbt.write,
        "lore": lambda lines: bytes([len(lines)]) + b"".join(map(nbt.write, lines)),
        "rarity": lambda name: bytes([("common", "uncommon", "rare", "epic").index(name)]),
        "map_color": lambda colour: struct.pack(">i", colour),
        "glider": lambda _: b"",
    }
    cases = json.loads(shared("vanilla/data/component_hashes.json").read_text())
    assert cases
    for case in cases:
        name = case["component"]
        stack = stack_with(name, on_the_wire[name](case["value"]))
        assert clicked(stack).added == {name: case["crc32c"]}


STYLED = {"text": "a", "bold": True, "extra": [{"": "b"}, {"text": "c", "italic": False}]}


@pytest.mark.parametrize(
    ("component", "data", "saved"),
    [
        ("damage", b"\x11", 17),
        ("item_name", nbt.write({"type": "text", "text": "a"}), "a"),
        (
            "item_name",
            nbt.write({"type": "text", "text": "a", "extra": [{"type": "text", "text": "b"}]}),
            {"text": "a", "extra": ["b"]},
        ),
        ("repair_cost", b"\x03", 3),
        ("unbreakable", b"", {}),
        ("enchantment_glint_override", b"\x01", True),
        ("custom_name", nbt.write(STYLED), STYLED | {"extra": ["b", STYLED["extra"][1]]}),
        ("custom_data", nbt.write({"bold": True}), {"bold": nbt.Byte(1)}),
        ("custom_model_data", b"\x01\x3f\x80\0\0\0\0\0", {"floats": [nbt.Float(1)]}),
        ("fireworks", b"\x03\0", {"flight_duration": nbt.Byte(3)}),
        ("writable_book_content", b"\x01\x02hi\0", {"pages": [{"raw": "hi"}]}),
        (
            "written_book_content",
            b"\x01T\0\x01A\0\x01" + nbt.write("p") + b"\0\x01",
            {"title": {"raw": "T"}, "author": "A", "pages": [{"raw": "p"}], "resolved": True},
        ),
        ("block_state", b"\x01\x01a\x01b", {"a": "b"}),
        ("base_color", b"\x0e", "red"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_component_is_hashed_in_its_saved_form(component, data, saved):
    assert clicked(stack_with(component, data)).added == {component: hash_value(saved)}


def test_enchantments_are_hashed_by_the_names_in_the_servers_registry():
    server, client = (wire(VERSION, side, State.CONFIGURATION) for side in (SERVER, CLIENT))
    received(
        client, server.send(m.Registries({"enchantment": {"mod:zap": None, "sharpness": None}}))
    )
    server.incoming = server.outgoing = client.incoming = client.outgoing = State.PLAY
    stack = Stack(client.game.items.named("stick"), enchantments={"mod:zap": 1, "sharpness": 2})
    assert received(client, server.send(m.SetCursor(stack))) == [m.SetCursor(stack)]
    (click,) = received(server, client.send(m.Click(0, 1, 9, 0, m.ClickMode.PICKUP, {9: stack})))
    saved = {"minecraft:sharpness": 2, "mod:zap": 1}
    assert click.changed[9].added == {"enchantments": hash_value(saved)}


@pytest.mark.parametrize(
    ("component", "data"),
    [("potion_contents", b"\x01\x05\0\0\0"), ("enchantments", b"\x01\x7f\x01")],
)
def test_what_we_cannot_hash_makes_the_server_send_the_slot_again(component, data):
    stack = stack_with(component, data)
    assert clicked(stack).added.keys() == {component}
    assert not wire(VERSION, SERVER).matches(clicked(stack), stack)


def test_nbt_too_deep_to_hash_is_not_an_error():
    data = {}
    for _ in range(500):
        data = {"a": data}
    assert hash_component("custom_data", data, Context(game_data(VERSION))) is None


@pytest.mark.parametrize("version", NAMES)
def test_a_server_can_tell_a_true_claim_from_a_false_one(version):
    actual, server = sword(game_data(version)), wire(version, SERVER)
    assert server.matches(clicked(actual, version), actual)
    assert server.matches(None, None)
    assert not server.matches(None, actual)
    for change in ({"count": 2}, {"damage": 1}, {"enchantments": {}}, {"custom_name": "x"}):
        assert not server.matches(clicked(attrs.evolve(actual, **change), version), actual)


@pytest.mark.parametrize(
    ("version", "extra"),
    [
        ("1.20.1", {"RepairCost": 3, "Damage": 5, "display": {"Lore": ['"old"']}}),
        ("1.21.4", Patch({"repair_cost": 3, "damage": 5}, ("tool",))),
    ],
)
def test_changing_a_stack_keeps_the_rest_of_what_the_server_sent(version, extra):
    sent = Stack(
        game_data(version).items.named("iron_pickaxe"), damage=5, extra=extra, repair_cost=3
    )
    stack = delivered(version, m.SetCursor(sent))[0].stack
    assert (stack.extra, stack.damage, stack.repair_cost) == (extra, 5, 3)
    assert delivered(version, m.SetCursor(stack)) == [m.SetCursor(stack)]
    (worn,) = delivered(version, m.SetCursor(attrs.evolve(stack, damage=6, custom_name="Pick")))
    assert (worn.stack.damage, worn.stack.custom_name) == (6, "Pick")
    restored = attrs.evolve(worn.stack, damage=5, custom_name=None)
    assert delivered(version, m.SetCursor(restored)) == [m.SetCursor(stack)]


def test_old_tags_of_the_wrong_type_are_ignored():
    tag = {"Damage": "much", "Enchantments": ["x"], "display": 5}
    body = b"\0\0\0\x24\x01\x01\x01" + nbt.write(tag)
    stone = game_data("1.20.4").items.of_id(1)
    assert from_server("1.20.4", "set_slot", body)[0].stack == Stack(stone, extra=tag)


@pytest.mark.parametrize(
    "item",
    [b"\x01\x01\x01\0\xff\x01", b"\x01\x01\xff\xff\xff\xff\x07\0", b"\x01\x01\0\0 and more"],
    ids=["unknown component", "absurd count", "bytes left over"],
)
def test_an_unreadable_item_costs_only_its_packet_and_says_that_it_held_inventory(item):
    (message,) = from_server(VERSION, "set_slot", b"\0\0\0\x24" + item)
    assert (message.packet, message.carried_inventory) == ("set_slot", True)


def test_items_inside_items_are_followed_only_so_far():
    bundle = b"\x01\x01\x01\x01\0" + component_id(VERSION, "bundle_contents")
    assert stack_with("bundle_contents", bundle * 16 + b"\0").name == "stone"
    body = slot_with(VERSION, "bundle_contents", bundle * 5000 + b"\0")
    assert "nested" in from_server(VERSION, "set_slot", body)[0].why


FOOD = b"\x04" + bytes(4) + b"\0" + bytes(4)


@pytest.mark.parametrize(
    ("version", "component", "data"),
    [
        ("1.20.6", "food", FOOD + b"\0"),
        ("1.21.1", "food", FOOD + b"\0" + b"\x01\x09\0\x14\0\x01\x01\0" + bytes(4)),
        ("1.21.1", "potion_contents", b"\x01\x05\0\0"),
        ("1.21.3", "custom_model_data", b"\x07"),
        ("1.21.3", "banner_patterns", b"\x01\0\x03a:b\x01k\x0e"),
        ("1.21.4", "can_break", b"\x01\0\0\x01" + nbt.write({}) + b"\x01"),
        ("1.21.4", "written_book_content", b"\x01T\0\x01A\0\x01\x08\0\0\x01\x08\0\0\x01"),
        ("1.21.9", "bees", b"\x01\x0b" + nbt.write({}) + b"\x01\x02"),
        ("26.1", "instrument", b"\x03"),
        ("26.1", "jukebox_playable", b"\x03"),
        ("26.1", "damage_resistant", b"\0\x03a:b"),
        ("26.1", "chicken/variant", b"\0"),
        ("26.2", "sulfur_cube_content", b"\x01\x01\0\0"),
        ("26.3", "cooking_fuel", b"\x01\0\0\0\x64" + b"\0\x03a:b"),
        ("26.3", "pot_decorations", b"\0\x01\x01\x01\0\0\0\0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_components_that_minecraft_data_has_wrong_or_lacks_are_read(version, component, data):
    stack = stack_with(component, data, version)
    assert wire(version, SERVER).send(m.SetSlot(0, 0, 36, stack)).endswith(data)


def test_component_ids_are_the_games_in_26_2():
    ids = json.loads(shared("vanilla/data/26.2/data_components.json").read_text())
    ours = describe(game_data("26.2").version).get("SlotComponentType")[1]["mappings"]
    assert {f"minecraft:{name}": int(number) for number, name in ours.items()} == ids
