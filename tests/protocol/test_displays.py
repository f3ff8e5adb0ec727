"""Signs and the screen: layouts spelt out, nonsense, and limits."""

import json
import random

import pytest

from actors.game import BlockPos, game_data
from actors.protocol import messages as m
from actors.protocol import nbt
from actors.protocol.adapters.signs import MOST_SIGNS_IN_A_CHUNK
from actors.protocol.codec.cursor import Cursor
from tests.protocol.samples import CLIENT, SERVER, framed, from_server, received, wire

ORIGIN = BlockPos(0, 0, 0)


def sign_from(version, data):
    body = bytes(8) + b"\x07" + nbt.write(data, named=version == "1.20.1")
    return from_server(version, "tile_entity_data", body)


@pytest.mark.parametrize(
    ("version", "first"), [("1.20.1", "Hi!"), ("1.21.4", "Hi!"), ("1.21.5", None), ("26.3", None)]
)
def test_a_signs_lines_are_json_until_1_21_5(version, first):
    line = json.dumps({"text": "Hi", "extra": ["!"]})
    [sign] = sign_from(version, {"front_text": {"messages": [line, "", "", ""]}})
    assert sign == m.SignText(ORIGIN, (first or line, "", "", ""))


def test_a_signs_lines_may_mix_strings_and_components():
    [sign] = sign_from("1.21.5", {"front_text": {"messages": ["a", {"text": "§cb"}, "", ""]}})
    assert sign.front == ("a", "b", "", "")


def test_a_team_of_26_2_has_its_prefix_before_its_rules():
    """As Minestom's TeamsPacket writes it."""
    texts = b"".join(map(nbt.write, ("Name", "[", "]")))
    body = b"\x01t\x00" + texts + b"\x01\x00\x01\x0c\x00" + b"\x01\x01A"
    expected = m.Team("t", m.TeamMode.ADD, "[", "]", ("A",), False, 12)
    assert from_server("26.2", "teams", body, thorough=True) == [expected]


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
def test_any_data_of_a_block_entity_gives_four_lines_or_none(version):
    rng, keys = random.Random(version), ("front_text", "back_text", "messages", "text", "extra", "")

    def junk(depth):
        if not depth or rng.random() < 0.2:
            return rng.choice(
                ("", "[" * 99, '{"text":1}', "x" * 999, 1, 0.5, nbt.IntArray([1] * 4))
            )
        if rng.random() < 0.5:
            return [junk(depth - 1) for _ in range(rng.choice((0, 4, 4, 5)))]
        return {key: junk(depth - 1) for key in rng.sample(keys, 3)}

    for _ in range(300):
        [sign] = sign_from(version, {"front_text": {"messages": junk(2)}, "back_text": junk(2)})
        for side in (sign.front, sign.back):
            assert len(side) in (0, 4) and all(len(line) <= 384 for line in side)


def test_what_is_oversize_is_refused():
    [sign] = sign_from("1.20.1", {"front_text": {"messages": ["x" * 16385, "", "", ""]}})
    assert sign.front == ()
    for message in (m.Score("x" * 2049, "side", 1), m.Team("t", members=("",) * 16385)):
        [read] = received(wire("26.3", CLIENT), wire("26.3", SERVER).send(message))
        assert isinstance(read, m.Undecoded)
    crowded = m.ChunkData(0, 0, b"", (m.SignText(ORIGIN),) * (MOST_SIGNS_IN_A_CHUNK + 1))
    [chunk] = received(wire("26.3", CLIENT), wire("26.3", SERVER).send(crowded))
    assert len(chunk.signs) == 1024


def test_a_block_entity_that_cannot_be_read_does_not_cost_the_chunk():
    game = game_data("1.21.11")
    cursor = Cursor(wire(game, SERVER).send(m.ChunkData(0, 0, b"rock", (m.SignText(ORIGIN),))))
    broken = cursor.take(cursor.varint()).replace(b"\x0a\x00\x09back", b"\x63\x00\x09back")
    assert received(wire(game, CLIENT), framed(broken)) == [m.ChunkData(0, 0, b"rock")]
