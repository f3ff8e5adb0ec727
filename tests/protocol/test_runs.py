"""Entities' moves are read in runs, which must say what one message at a time says."""

import random

import pytest

from actors.game import Vec3, game_data
from actors.protocol import FramingError
from actors.protocol import messages as m
from tests.protocol.samples import CLIENT, NAMES, SERVER, framed, packet_id, received, wire

VERSION = "1.21.11"
STEP = m.MoveEntity(9, Vec3(0.5, 0, 0))


def ends(version, threshold=-1, **options):
    server, client = wire(version, SERVER), wire(version, CLIENT, **options)
    server._framer.threshold = client._framer.threshold = threshold
    return server, client


def turn_of_the_head(version):
    return packet_id(game_data(version), SERVER, "entity_head_rotation") + b"\x09\x40"


def in_runs(client, data):
    client.feed(data)
    return list(iter(lambda: client.next_motions() or client.next_message(), None))


def one_by_one(messages):
    return [m_ for each in messages for m_ in (each.each if type(each) is m.Motions else [each])]


@pytest.mark.parametrize("threshold", [-1, 0, 12, 256])
@pytest.mark.parametrize("version", [NAMES[0], VERSION, NAMES[-1]])
def test_however_the_bytes_are_cut_and_compressed_runs_hold_the_same_messages(version, threshold):
    dice, (server, client) = random.Random(1), ends(version, threshold)
    kinds = (
        lambda n: m.MoveEntity(n, Vec3(0.25, 0, -0.5)),
        lambda n: m.MoveEntity(n, Vec3(0.25, 1, 0), 90.0, -45.0, False),
        lambda n: m.MoveEntity(n, yaw=45.0, pitch=0.0),
        lambda n: m.PlaceEntity(n, Vec3(n, 64, 2), 90.0, 0.0),
        m.KeepAlive,
    )
    sent = [dice.choice(kinds)(dice.randrange(300)) for _ in range(300)]
    head = server._framer.frames([turn_of_the_head(version)], 6)
    data, heard = b"".join(server.send(each) + head * dice.randrange(2) for each in sent), []
    while data:
        cut = dice.choice((1, 7, 100, 3000))
        heard, data = heard + in_runs(client, data[:cut]), data[cut:]
    assert one_by_one(heard) == sent
    assert len(heard) < len(sent) or threshold == 0


@pytest.mark.parametrize(("thorough", "runs"), [(False, 1), (True, 2)])
def test_a_turn_of_the_head_ends_a_run_only_where_every_packet_is_read(thorough, runs):
    server, client = ends(VERSION, thorough=thorough)
    head = framed(turn_of_the_head(VERSION))
    heard = in_runs(client, server.send(STEP) + head + server.send(STEP))
    assert (len(heard), one_by_one(heard)) == (runs, [STEP, STEP])


def test_an_unreadable_move_is_reported_in_its_place():
    server, client = ends(VERSION)
    cut_short = framed(packet_id(game_data(VERSION), SERVER, "rel_entity_move") + b"\x09\x01")
    data = server.send(STEP) + cut_short + server.send(STEP)
    heard = one_by_one(in_runs(client, data))
    assert heard == received(ends(VERSION)[1], data)
    assert heard[1].packet == "rel_entity_move"


def test_an_empty_frame_after_a_run_is_still_fatal():
    server, client = ends(VERSION)
    with pytest.raises(FramingError, match="empty"):
        in_runs(client, server.send(STEP) + b"\0" + server.send(STEP))
