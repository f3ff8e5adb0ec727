"""A modded server's numbers, in the game data and on the wire."""

import random

import numpy as np
import pytest

from actors.game import BlockPos, Stack, UnknownName, game_data
from actors.game.numbering import Numbering
from actors.protocol import Side, Wire
from actors.protocol import messages as m
from actors.protocol.chunks import Section, decode_sections, encode_sections
from actors.protocol.overlays import describe
from actors.protocol.states import State

GAME = game_data("1.21.1")


def numbers(names):
    return {name: number for number, name in enumerate(names)}


def modded(game=GAME, **registries):
    return game.renumbered(Numbering().updated(registries))


def wires(game, **registries):
    ends = Wire(game, Side.SERVER), Wire(game, Side.CLIENT)
    for end in ends:
        end.incoming = end.outgoing = State.PLAY
        end.renumber(Numbering().updated(registries))
    return ends


def test_equal_servers_share_one_game_and_leave_the_bundle_alone():
    one = modded(item={"gems:ruby": 5000, "minecraft:stone": 1})
    assert one is modded(item={"stone": 1, "gems:ruby": 5000})
    assert one is not modded(item={"gems:ruby": 5001})
    tagged = one.overridden(item_tags={"c:gems": frozenset({"gems:ruby"})})
    assert tagged.items is one.items
    assert one.renumbered(Numbering()) is GAME
    assert "gems:ruby" not in GAME.items


def test_a_bare_name_needs_one_owner_and_never_hides_the_games():
    names = ["gems:ruby", "gems:diamond", "gems:tin", "ores:tin", "my-mod:big-gem"]
    items = modded(item={name: 5000 + n for n, name in enumerate(names)}).items
    typed = ["Ruby", "diamond", "gems:diamond", "my-mod:big-gem"]
    assert [items.named(each).name for each in typed] == ["gems:ruby", *typed[1:]]
    for name, advice in (("tin", "gems:tin, ores:tin"), ("rubby", "gems:ruby")):
        with pytest.raises(UnknownName, match=advice):
            items.named(name)
    with pytest.raises(UnknownName):
        items.named("minecraft:ruby")


def test_nameless_ids_and_names_that_are_no_ids_are_mistaken_for_nothing():
    sent = {"Obey me:now": 1, "unknown:7": 5001, "a:" + "b" * 99: 5002, "far:off": 2**30}
    items = modded(item=sent).items
    assert [items.of_id(n).name for n in (5001, 5002)] == ["unknown:5001", "unknown:5002"]
    assert items.named("unknown:5001") == items.of_id(5001)
    assert items.of_id(1).name == "unknown:1"
    assert "far:off" not in items


@pytest.mark.parametrize("version", ["1.20.1", "1.21.1", "26.3"])
def test_moved_item_numbers_hold_both_ways(version):
    game = game_data(version)
    server, client = wires(game, item=numbers(["air", "gems:ruby", *list(game.items.by_name)[1:]]))
    plain, _ = wires(game)
    client.feed(plain.send(m.SetCursor(Stack(game.items.named("granite")))))  # number 2
    assert client.next_message().stack.name == "stone"
    ruby = Stack(client.game.items.named("ruby"))
    data = client.send(m.CreativeSlot(36, ruby))
    server.feed(data), plain.feed(data)
    assert (server.next_message().stack, plain.next_message().stack.name) == (ruby, "stone")


def test_moved_component_numbers_are_read():
    listed = describe(GAME.version).get("SlotComponentType")[1]["mappings"].values()
    server, client = wires(GAME, data_component_type=numbers(["gems:cut", *listed]))
    sword = Stack(GAME.items.named("iron_sword"), damage=7)
    data = server.send(m.SetCursor(sword))
    assert data.endswith(bytes([1, 0, 4, 7]))  # The game's own number for damage is 3.
    client.feed(data)
    assert client.next_message().stack.damage == 7


def test_states_follow_the_order_of_blocks_as_far_as_it_can_be_counted():
    rest = [name for name in GAME.blocks.by_name if name not in ("air", "stone", "granite")]
    blocks = modded(block=numbers(["air", "granite", "gems:ore", "stone", *rest])).blocks
    names = [blocks.of_state(blocks.known(number)).name for number in (0, 1, 2, 3, 2**21)]
    assert names == ["air", "granite", "unknown", "unknown", "unknown"]
    ore = blocks.named("ore").default_state
    assert (blocks.is_cube[ore], blocks.is_modded[ore], blocks.is_air[ore]) == (True, True, False)


@pytest.mark.parametrize("bits", [15, 17, 21])
def test_a_direct_palette_is_as_wide_as_the_section_says(bits):
    sent = [random.Random(n).choice([1, 9, 2**bits - 1 - n]) for n in range(4096)]
    each = 64 // bits
    longs = [
        sum(s << bits * i for i, s in enumerate(sent[n : n + each])) for n in range(0, 4096, each)
    ]
    body = b"".join(long.to_bytes(8) for long in longs)
    game = game_data("1.21.5")
    (section,) = decode_sections(bytes([16, 0, bits]) + body + bytes(2), 1, game)
    unknown = game.blocks.unknown_state
    assert section.blocks.ravel().tolist() == [min(s, unknown) for s in sent]
    assert section.modded[1].tolist() == [s for s in sent if s >= unknown]


def test_the_servers_numbers_of_unknown_blocks_are_kept():
    cells = np.ones((16, 16, 16), np.uint16)
    cells[0, 0, 3] = first = GAME.blocks.state_count
    (section,) = decode_sections(encode_sections([Section(cells)], GAME), 1, GAME)
    assert [each.tolist() for each in section.modded] == [[3], [first]]
    server, client = wires(GAME)
    client.feed(server.send(m.BlockChanges(((BlockPos(1, 2, 3), 90_000),))))
    assert client.next_message().modded == {(1, 2, 3): 90_000}
