import gzip
import zlib

import numpy as np
import pytest

from actors.protocol import DecodeError, LimitExceeded, ProtocolError, nbt
from tests.support.needs import shared


def nested_lists(depth):
    return b"\x09" + b"\x09\0\0\0\x01" * (depth - 1) + b"\0\0\0\0\0"


def test_a_named_root_has_the_published_layout():
    data = b"\x0a\x00\x0bhello world\x08\x00\x04name\x00\x09Bananrama\x00"
    assert nbt.read_file(data) == {"name": "Bananrama"}
    reader = nbt.Reader(data)
    assert (reader.root(named=True), reader.at) == ({"name": "Bananrama"}, len(data))


@pytest.mark.parametrize(
    ("value", "data"),
    [
        (None, "00"),
        (nbt.Byte(-1), "01ff"),
        (nbt.Short(2), "020002"),
        (3, "0300000003"),
        (nbt.Long(4), "040000000000000004"),
        (nbt.Float(0.5), "053f000000"),
        (0.5, "063fe0000000000000"),
        (nbt.ByteArray([1, -2]), "070000000201fe"),
        ("\0😀", "080008c080eda0bdedb880"),
        ([], "090000000000"),
        (nbt.EmptyList(10), "090a00000000"),
        ({"a": [nbt.Byte(1)]}, "0a0900016101000000010100"),
        (nbt.IntArray([-1]), "0b00000001ffffffff"),
        (nbt.LongArray([1]), "0c000000010000000000000001"),
    ],
)
def test_each_tag_keeps_its_bytes(value, data):
    assert nbt.write(value).hex() == data
    read = nbt.Reader(bytes.fromhex(data)).root(named=False)
    assert read == value
    assert nbt.write(read).hex() == data


@pytest.mark.parametrize(
    ("given", "same_as"),
    [
        (True, nbt.Byte(1)),
        (2**40, nbt.Long(2**40)),
        ([1, 2**40], [nbt.Long(1), nbt.Long(2**40)]),
        ([1, 0.5], [1.0, 0.5]),
        (["a", {"b": 1}], [{"": "a"}, {"b": 1}]),
        (b"\xff", nbt.ByteArray([-1])),
        (np.array([2**64 - 1], np.uint64), nbt.LongArray([-1])),
    ],
)
def test_plain_values_are_written_as_the_nearest_tag(given, same_as):
    assert nbt.write(given) == nbt.write(same_as)


@pytest.mark.parametrize("value", [{"a": None}, {1, 2}, nbt.Byte(300), "x" * 70_000])
def test_what_nbt_cannot_hold_is_refused(value):
    with pytest.raises(ProtocolError):
        nbt.write(value)


def test_depth_is_limited_as_in_the_game():
    assert nbt.write(nbt.Reader(nested_lists(512)).root(named=False)) == nested_lists(512)
    with pytest.raises(LimitExceeded, match="deeper than 512"):
        nbt.Reader(nested_lists(513)).root(named=False)


def test_size_is_limited_in_packets_but_not_in_files():
    root = {"blocks": bytes(2**21 + 1)}
    with pytest.raises(LimitExceeded, match="larger than"):
        nbt.Reader(nbt.write(root)).root(named=False)
    assert len(nbt.read_file(nbt.write(root, named=True))["blocks"]) == 2**21 + 1


@pytest.mark.parametrize(
    "data", ["", "0d", "0a01", "0800056162", "080001c3", "090000000005aabbccddee", "0bffffffff"]
)
def test_malformed_nbt_is_a_decode_error(data):
    with pytest.raises(DecodeError):
        nbt.Reader(bytes.fromhex(data)).root(named=False)


def test_a_file_that_is_still_compressed_is_refused():
    with pytest.raises(DecodeError):
        nbt.read_file(gzip.compress(nbt.write({}, named=True)))


def test_a_saved_chunk_is_written_back_identically():
    region = next(shared("vanilla/regions/forest-1.19.4").glob("*.mca")).read_bytes()
    start = int.from_bytes(region[:3]) * 4096
    saved = zlib.decompressobj().decompress(region[start + 5 :])
    assert nbt.write(nbt.read_file(saved), named=True) == saved
