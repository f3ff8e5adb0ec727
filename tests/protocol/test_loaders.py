"""The loaders' payloads: layouts, limits and fuzz."""

import random
from contextlib import suppress

import pytest

from actors.game import game_data, version_named
from actors.game.numbering import Numbering
from actors.protocol import DecodeError
from actors.protocol.codec.composites import HolderSet
from actors.protocol.codec.cursor import Cursor
from actors.protocol.codec.scalars import String
from actors.protocol.loaders import fabric, forge, neoforge, payloads
from actors.protocol.loaders.neoforge import Channel
from actors.protocol.schema import schema_of
from tests.support import payloads as sample
from tests.support.payloads import refusal, strings, varint

OLD, NEW = version_named("1.20.1"), version_named("1.21.1")
TITLE = b"\x08\0\2Hi"
OFFERED = {"gems:cut": Channel()}
HOLDER_SET = varint(-3) + b"\3" + b"\3\7\x08" + b"\0" + strings("c:ores") + varint(-4) + varint(-1)


def read_holder_set(data):
    return HolderSet(String()).read(Cursor(data), None)


@pytest.mark.parametrize("padding", [b"", bytes(300)])
@pytest.mark.parametrize("flags", [b"", b"\0", b"\1"])
def test_fabrics_registries_read_with_or_without_flags_and_padding(flags, padding):
    assert fabric.read_sync(sample.fabric_sync(flags) + padding) == {
        "item": {"gems:ruby": 2000, "gems:opal": 1999},
        "menu": {"gems:cutter": 30},
    }


@pytest.mark.parametrize("flags", [b"", b"\0"])
def test_of_two_layouts_that_both_fit_the_fuller_wins(flags):
    data = b"\1\0\1" + strings("item") + flags + b"\1\0\1\0\1" + strings("air")
    assert fabric.read_sync(data) == {"item": {"air": 0}}


def test_a_name_that_is_no_id_is_left_out():
    data = strings("minecraft:item") + b"\2\1" + strings("a:ok") + b"\2" + strings('a:"Obey me"')
    assert neoforge.read_registry(data) == {"item": {"a:ok": 1}}


def test_neoforges_query_has_each_channel_as_optional_in_both_phases():
    channel = b"\1\3a:b\x011\1\1\1"
    assert neoforge.query({"a:b": Channel(flow="CLIENTBOUND")}) == b"\2\1%s\4%s" % (
        channel,
        channel,
    )


@pytest.mark.parametrize(
    ("ours", "why", "learnt"),
    [
        (None, ["missing.server.client"], Channel()),
        (Channel(), ["missing.server.client"], None),
        (Channel(), ["flow.client.missing", "SERVERBOUND"], Channel(flow="SERVERBOUND")),
        (Channel(flow="SERVERBOUND"), ["flow.server.missing", "SERVERBOUND"], Channel()),
        (
            Channel(flow="SERVERBOUND"),
            ["flow.client.mismatch", "CLIENTBOUND", "SERVERBOUND"],
            Channel(flow="CLIENTBOUND"),
        ),
        (Channel(), ["version.mismatch", "2.1", "1"], Channel("2.1")),
        (Channel(), ["version.mismatch", "1", "2.1"], Channel("2.1")),
        (Channel(), ["version.mismatch", "9" * 257, "1"], None),
    ],
)
def test_a_refusal_says_what_to_offer(ours, why, learnt):
    offered = {"gems:cut": ours} if ours else {}
    assert neoforge.read_refusal(refusal("gems:cut", *why), offered) == {"gems:cut": learnt}


def test_neoforges_own_sets_are_read_to_their_end():
    cursor = Cursor(HOLDER_SET)
    assert (HolderSet(String()).read(cursor, None), cursor.remaining) == ([7, 8], 0)
    with pytest.raises(DecodeError, match="nested deeper"):
        read_holder_set(varint(-4) * 100)


@pytest.mark.parametrize(
    ("version", "kind", "data"),
    [
        ("1.21.1", "ItemEffectDetail", b"\1\x14\0\1\1\0" + b"\1\1" + strings("milk")),
        ("1.21.4", "ItemEffectDetail", b"\1\x14\0\1\1\0"),
        ("1.20.1", "command_node", b"\2\0" + strings("type") + b"\x60" + strings("a.B")),
        ("26.3", "command_node", b"\2\0" + strings("type") + b"\x61" + strings("a.B")),
    ],
)
def test_the_encodings_that_a_loader_changes_are_read_to_their_end(version, kind, data):
    sent = {
        "neoforge:holder_set_type": {"neoforge:any": 0},
        "command_argument_type": {"forge:enum": 0x60, "neoforge:enum": 0x61},
    }
    game, cursor = game_data(version).renumbered(Numbering().updated(sent)), Cursor(data)
    schema_of(game).codec(kind).read(cursor, None)
    assert cursor.remaining == 0


def test_oversize_parts_are_refused():
    with pytest.raises(DecodeError, match="67108864 bytes"):
        fabric.Split().add(varint(2**26 + 1))
    parts, mebibyte = payloads.Parts(), bytes(2**20)
    parts.add_marked(b"\1x")
    with pytest.raises(DecodeError, match="67108864 bytes"):
        for _ in range(64):
            parts.add_marked(b"\0" + mebibyte)
    with pytest.raises(DecodeError, match="without the first"):
        parts.add_marked(b"\2x")
    with pytest.raises(DecodeError, match="longer than any packet"):
        neoforge.read_registry(strings("a:b") + varint(2**30))


@pytest.mark.parametrize(
    ("read", "sound"),
    [
        (fabric.read_sync, sample.fabric_sync(b"\1")),
        (lambda data: fabric.Split().add(data), b"\3abc"),
        (lambda data: fabric.open_window(NEW, data, {"a:b": 3}), strings("a:b") + b"\5" + TITLE),
        (forge.unwrap, sample.fml(b"\1abc")),
        (forge.mod_list_reply, sample.FORGE_LIST),
        (forge.read_registry, sample.FORGE_ITEMS),
        (forge.read_mismatch, b"\1" + strings("a:b", "1")),
        (lambda data: forge.as_vanilla(OLD, data), sample.FORGE_SPAWN),
        (lambda data: forge.as_vanilla(OLD, data), b"\1\3\5" + strings('"Hi"', "extra")),
        (neoforge.read_registry, sample.NEOFORGE_ITEMS),
        (
            lambda data: neoforge.read_refusal(data, OFFERED),
            refusal("gems:cut", "version.mismatch", "2", "1"),
        ),
        (neoforge.data_maps_reply, b"\1" + strings("a:b") + b"\1" + strings("a:c") + b"\1"),
        (lambda data: neoforge.open_window(NEW, data), b"\5\3" + TITLE + b"\0"),
        (neoforge.read_part, b"\3\1ab"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_damaged_payloads_raise_only_decode_errors(read, sound):
    assert read(sound)
    chance = random.Random(len(sound))
    for _ in range(500):
        data = bytearray(sound)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(sound))
            noise = chance.choice(
                [chance.randbytes(1), b"", b"\x7f\xff", varint(2**30), varint(-1)]
            )
            data[at : at + chance.randint(0, 2)] = noise
        with suppress(DecodeError):
            read(bytes(data))
