import zlib

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from actors.game import Feature, game_data
from actors.protocol import FramingError, LimitExceeded, ProtocolError, State, Wire, nbt
from actors.protocol import messages as m
from actors.protocol.codec.cursor import varint_bytes
from tests.protocol.samples import (
    ALEX,
    CLIENT,
    NAMES,
    SERVER,
    framed,
    from_server,
    packet_id,
    received,
    wire,
)

VERSION = "1.21.11"
SECRET = bytes(range(16))


def tell(sender, receiver, message):
    assert received(receiver, sender.send(message)) == [message]


def states(*wires):
    return {state for end in wires for state in (end.incoming, end.outgoing)}


def compressing_client():
    client = wire(VERSION, CLIENT, State.LOGIN)
    received(client, wire(VERSION, SERVER, State.LOGIN).send(m.SetCompression(64)))
    return client


@pytest.mark.parametrize("version", NAMES)
def test_both_ends_follow_a_login_into_play(version):
    game = game_data(version)
    client, server = Wire(game, CLIENT), Wire(game_data("1.21.4"), SERVER)
    tell(client, server, m.Handshake(game.version.protocol, "localhost", 1, m.Intent.TRANSFER))
    server.game = game
    tell(client, server, m.LoginStart("Alex", ALEX))
    client.enable_encryption(SECRET)
    server.enable_encryption(SECRET)
    tell(server, client, m.SetCompression(16))
    tell(server, client, m.LoginSuccess(ALEX, "Alex"))
    if game.version.has(Feature.CONFIGURATION):
        tell(client, server, m.LoginAcknowledged())
        assert states(client, server) == {State.CONFIGURATION}
        tell(server, client, m.FinishConfiguration())
        tell(client, server, m.FinishConfiguration())
    assert states(client, server) == {State.PLAY}
    tell(server, client, m.SystemChat("long enough to be compressed"))


def test_a_status_handshake_leads_to_status():
    client = Wire(game_data(VERSION), CLIENT)
    client.send(m.Handshake(-1, "localhost", 1, m.Intent.STATUS))
    assert states(client) == {State.STATUS}


def test_play_packets_pass_until_reconfiguration_is_acknowledged_and_not_after():
    client, server = wire(VERSION, CLIENT), wire(VERSION, SERVER)
    tell(server, client, m.StartConfiguration())
    tell(client, server, m.TickEnd())
    tell(client, server, m.ConfigurationAcknowledged())
    assert states(client, server) == {State.CONFIGURATION}
    with pytest.raises(ProtocolError, match="tick_end cannot be sent in the configuration state"):
        client.send(m.TickEnd())


def test_a_message_of_the_other_side_is_refused():
    with pytest.raises(ProtocolError, match="a client does not send Health"):
        wire(VERSION, CLIENT).send(m.Health(20, 20, 5))


def test_bytes_may_arrive_one_at_a_time():
    message = m.SystemChat("x" * 300)
    data, client = wire(VERSION, SERVER).send(message), wire(VERSION, CLIENT)
    read = [received(client, bytes([byte])) for byte in data]
    assert read == [[]] * (len(data) - 1) + [[message]]


def test_encryption_covers_bytes_that_were_already_fed():
    server, client = wire(VERSION, SERVER), wire(VERSION, CLIENT)
    clear = server.send(m.KeepAlive(1))
    server.enable_encryption(SECRET)
    client.feed(clear + server.send(m.KeepAlive(2)))
    assert client.next_message() == m.KeepAlive(1)
    client.enable_encryption(SECRET)
    assert client.next_message() == m.KeepAlive(2)


def test_the_cipher_is_aes_with_8_bit_feedback_and_the_secret_as_its_iv():
    server = wire(VERSION, SERVER)
    clear = server.send(m.KeepAlive(1))
    server.enable_encryption(SECRET)
    block_cipher = Cipher(algorithms.AES(SECRET), modes.ECB()).encryptor()
    history = bytearray(SECRET)
    for byte in clear:
        history.append(byte ^ block_cipher.update(bytes(history[-16:]))[0])
    assert server.send(m.KeepAlive(1)) == history[16:]


def test_a_refused_message_leaves_an_encrypted_stream_intact():
    server, client = (wire(VERSION, side, State.CONFIGURATION) for side in (SERVER, CLIENT))
    server.enable_encryption(SECRET)
    client.enable_encryption(SECRET)
    with pytest.raises(LimitExceeded):
        server.send(m.Registries({"small": {}, "large": {"entry": bytes(2**21)}}))
    tell(server, client, m.KeepAlive(1))


def test_only_packets_from_the_threshold_up_are_compressed():
    client = compressing_client()
    assert client.send(m.LoginPluginResponse(1, bytes(60)))[:2] == b"\x40\x00"
    large = client.send(m.LoginPluginResponse(1, bytes(61)))
    assert (large[1], zlib.decompress(large[2:])) == (64, b"\x02\x01\x01" + bytes(61))


def test_an_unwanted_packet_is_skipped_unread_but_named():
    client = wire(VERSION, CLIENT)
    assert received(client, framed(packet_id(client.game, SERVER, "stop_sound") + b"junk")) == []
    assert client.last_packet == "stop_sound"


def test_a_thorough_wire_reads_unwanted_packets_too():
    (message,) = from_server(VERSION, "stop_sound", b"junk", thorough=True)
    assert (type(message), message.packet) == (m.Undecoded, "stop_sound")


def test_bytes_left_over_matter_only_to_a_thorough_wire():
    assert from_server(VERSION, "keep_alive", bytes(9)) == [m.KeepAlive(0)]
    assert from_server(VERSION, "keep_alive", bytes(9), thorough=True) == [
        m.Undecoded("keep_alive", "1 bytes are left over")
    ]


def test_the_stream_goes_on_after_an_unknown_id():
    data = framed(b"\xff\x03") + wire(VERSION, SERVER).send(m.KeepAlive(1))
    unknown, following = received(wire(VERSION, CLIENT), data)
    assert (unknown.packet, following) == ("0x1ff", m.KeepAlive(1))


@pytest.mark.parametrize(
    ("data", "error", "why"),
    [
        (b"\x80\x80\x80", LimitExceeded, "longer than 2097151"),
        (b"\x00", FramingError, "empty"),
        (framed(varint_bytes(2**23 + 1) + b"x"), LimitExceeded, "inflates to 8388609"),
        (framed(b"\x64" + zlib.compress(bytes(2**24))), FramingError, "the 100 bytes"),
        (framed(b"\x64" + zlib.compress(bytes(99))), FramingError, "the 100 bytes"),
        (framed(b"\x64not zlib"), FramingError, "corrupt"),
    ],
    ids=["long frame", "empty frame", "announced size", "bomb", "short", "corrupt"],
)
def test_a_bad_frame_is_fatal(data, error, why):
    with pytest.raises(error, match=why):
        received(compressing_client(), data)


@pytest.mark.parametrize("compressed", [False, True])
def test_lengths_may_be_padded_as_minestom_pads_them(compressed):
    def padded(number):
        return bytes([number | 0x80, 0x80, 0])

    client = compressing_client()
    client.incoming = State.PLAY
    packet = packet_id(client.game, SERVER, "keep_alive") + (7).to_bytes(8)
    frame = padded(len(packet)) + zlib.compress(packet) if compressed else padded(0) + packet
    assert received(client, padded(len(frame)) + frame) == [m.KeepAlive(7)]


@pytest.mark.parametrize(
    ("packet", "body", "why"),
    [
        ("entity_destroy", varint_bytes(2**31 - 1), "2147483647 elements"),
        ("custom_payload", varint_bytes(2**18 + 1) + bytes(2**18 + 1), "string is longer"),
        ("system_chat", b"\x09" + b"\x09\0\0\0\x01" * 600, "deeper than 512"),
        ("system_chat", nbt.write([{}] * 2**18), "more than 262144 tags"),
    ],
    ids=["array", "string", "depth", "tags"],
)
def test_going_past_a_limit_inside_a_packet_costs_that_packet(packet, body, why):
    (refused,) = from_server(VERSION, packet, body)
    assert (refused.packet, why in refused.why) == (packet, True)


def test_bots_that_are_sent_the_same_registry_read_it_once_and_each_learn_it():
    server = wire(VERSION, SERVER, State.CONFIGURATION)
    registry = server.send(m.Registries({"damage_type": {"teasing": None}}))
    server.outgoing = State.PLAY
    damage = server.send(m.Damage(1, "teasing"))
    heard = []
    for _ in range(2):
        client = wire(VERSION, CLIENT, State.CONFIGURATION)
        heard += received(client, registry)
        client.incoming = State.PLAY
        assert received(client, damage) == [m.Damage(1, "teasing")]
    assert heard[0] is heard[1]
