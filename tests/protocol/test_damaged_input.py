"""Cut and corrupted input raises only our errors, ends, and allocates in proportion to its size."""

import contextlib
import random
import tracemalloc

import numpy as np
import pytest

from actors.game import game_data
from actors.protocol import (
    FramingError,
    LimitExceeded,
    ProtocolError,
    Section,
    State,
    decode_sections,
    encode_sections,
)
from actors.protocol import messages as m
from actors.protocol.codec.cursor import Cursor, varint_bytes
from actors.protocol.schema import schema_for
from tests.protocol.captures import RECORDED, captures
from tests.protocol.samples import (
    CLIENT,
    NAMES,
    SERVER,
    framed,
    from_server,
    received,
    samples,
    wire,
)

AWKWARD = (b"\0", b"\x01", b"\x7f", b"\x80", b"\xff", b"\xff\xff\x7f", b"\xff\xff\xff\xff\x0f")
FEW_MEGABYTES = 4 * 2**20


def damaged(data, rng):
    at = rng.randrange(len(data))
    junk = rng.choice((*AWKWARD, rng.randbytes(1), rng.randbytes(4)))
    return rng.choice(
        (data[: at + 1], data[:at] + junk + data[at + len(junk) :], data[:at] + junk + data[at:])
    )


def sample_packets(game):
    for sender, state, message in samples(game):
        cursor = Cursor(wire(game, sender, state).send(message))
        yield sender, state, cursor.take(cursor.varint())


def assert_survives(game, sender, state, packet, thorough=True):
    """A packet in a sound frame gives at most one message, or is past a limit."""
    with contextlib.suppress(LimitExceeded):
        assert len(received(wire(game, sender.peer, state, thorough=thorough), framed(packet))) <= 1


@pytest.mark.parametrize("version", NAMES)
def test_damaged_packets_raise_only_our_errors(version):
    game, rng = game_data(version), random.Random(version)
    for sender, state, packet in sample_packets(game):
        for attempt in range(12):
            assert_survives(game, sender, state, damaged(packet, rng), thorough=attempt % 2)


@pytest.mark.parametrize("version", RECORDED)
def test_damaged_captures_raise_only_our_errors(version):
    game, rng = game_data(version), random.Random(version)
    for sender, state, packet, _ in captures(version):
        for _ in range(12 if len(packet) < 2000 else 2):
            assert_survives(game, sender, state, damaged(packet, rng))


@pytest.mark.parametrize("version", NAMES)
def test_every_described_packet_copes_with_noise(version):
    game, rng = game_data(version), random.Random(version)
    schema = schema_for(game.version)
    for sender in (CLIENT, SERVER):
        for state in State:
            for number in filter(lambda n: schema.find(sender, state, n), range(256)):
                for _ in range(4):
                    noise = bytes(rng.choices((0, 1, 2, 8, 10, rng.randrange(256)), k=80))
                    assert_survives(game, sender, state, varint_bytes(number) + noise)


def test_a_packet_cut_anywhere_is_undecoded():
    game = game_data("1.21.11")
    for sender, state, packet in sample_packets(game):
        (whole,) = received(wire(game, sender.peer, state), framed(packet))
        if isinstance(whole, m.PluginMessage | m.LoginPluginRequest | m.LoginPluginResponse):
            continue  # their data is whatever is left
        for size in range(1, len(packet)):
            receiver = wire(game, sender.peer, state, thorough=True)
            assert list(map(type, received(receiver, framed(packet[:size])))) == [m.Undecoded]


def test_a_damaged_compressed_stream_raises_only_our_errors():
    game, rng = game_data("1.21.11"), random.Random(0)
    server = wire(game, SERVER, State.LOGIN)
    start = server.send(m.SetCompression(32))
    server.outgoing = State.PLAY
    stream = b"".join(server.send(m.SystemChat("word " * count)) for count in range(20))
    outcomes = set()
    for _ in range(300):
        client = wire(game, CLIENT, State.LOGIN)
        received(client, start)
        client.incoming = State.PLAY
        try:
            outcomes.update(map(type, received(client, damaged(stream, rng))))
        except ProtocolError as error:
            outcomes.add(type(error))
    assert outcomes == {m.SystemChat, m.Undecoded, FramingError, LimitExceeded}


@pytest.mark.parametrize("version", ["1.21.4", "26.2"])
def test_damaged_sections_raise_only_our_errors_and_name_only_states_that_exist(version):
    game, rng = game_data(version), random.Random(version)
    cells = np.arange(4096, dtype=np.uint16).reshape(16, 16, 16)
    data = encode_sections([Section(1, cells[:4, :4, :4] % 3), Section(cells % 5)], game)
    for _ in range(500):
        with contextlib.suppress(ProtocolError):
            for section in decode_sections(damaged(data[:60], rng) + data[60:], 2, game):
                assert (
                    0
                    <= np.min(section.blocks)
                    <= np.max(section.blocks)
                    <= game.blocks.unknown_state
                )


@pytest.mark.parametrize(
    ("packet", "body"),
    [
        ("entity_destroy", varint_bytes(8_000_000)),
        ("window_items", b"\0\0" + varint_bytes(8_000_000)),
        ("map_chunk", bytes(8) + b"\x01\x04" + varint_bytes(8_000_000)),
        ("system_chat", b"\x0c" + (8_000_000).to_bytes(4)),
        ("system_chat", b"\x09\x00" + (8_000_000).to_bytes(4)),
    ],
)
def test_nothing_is_allocated_for_elements_that_are_only_announced(packet, body):
    from_server("1.21.11", packet, b"")  # compiles the reader
    tracemalloc.start()
    try:
        (message,) = from_server("1.21.11", packet, body)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "8000000 does not fit" in message.why
    assert peak < FEW_MEGABYTES


def test_elements_of_no_size_cannot_multiply():
    empty_rows = b"\x19minecraft:crafting_shaped\x01r" + varint_bytes(3000) + b"\0\0\0\0\0"
    body = varint_bytes(1000) + empty_rows * 1000
    (message,) = from_server("1.20.1", "declare_recipes", body, thorough=True)
    assert "too many values" in message.why
