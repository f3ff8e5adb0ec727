import math
import struct

import attrs
import pytest

from actors.game import BlockPos, Feature, Vec3, game_data
from actors.protocol import ProtocolError, State, nbt
from actors.protocol import messages as m
from tests.protocol.samples import (
    CLIENT,
    NAMES,
    SERVER,
    delivered,
    framed,
    from_server,
    packet_id,
    received,
    samples,
    wire,
)


@pytest.mark.parametrize("version", NAMES)
def test_every_message_arrives_as_it_was_sent(version):
    game = game_data(version)
    for sender, state, message in samples(game):
        assert delivered(game, message, sender, state) == [message]


def test_the_samples_cover_every_message():
    games = map(game_data, NAMES)
    sampled = {type(sample.message) for game in games for sample in samples(game)}
    # A client receives these unread. test_recipes.py has them.
    sampled |= {m.RecipeList, m.RecipesUnlocked, m.RecipesLocked, m.RecipeInputs, m.UnreadRecipes}
    assert sampled | {m.Undecoded, m.Renumbered, m.Motions} == {
        kind for kind in vars(m).values() if isinstance(kind, type) and m.Message in kind.__bases__
    }


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("1.21.1", m.TickEnd()),
        ("1.21.1", m.Keys(forward=True)),
        ("1.21.3", m.PlayerLoaded()),
        ("1.21.6", m.Sneak(1, True)),
        ("1.20.1", m.ChunkBatchReceived(1.0)),
        ("1.20.2", m.ResourcePackStatus(None, m.PackResult.DOWNLOADED)),
        ("26.3", m.Swing(off_hand=True)),
        ("1.21.10", m.PlayerAction(m.Action.STAB)),
        ("26.1", m.InteractAt(7, Vec3(0.0, 1.0, 0.0))),
    ],
)
def test_what_a_version_lacks_is_not_sent(version, message):
    assert wire(version, CLIENT).send(message) == b""


def with_one_bad_number(value, bad):
    """Copies of a message, each with one coordinate or angle replaced."""
    for name in ("position", "velocity", "delta", "cursor", "centre", "knockback", "rotation"):
        point = getattr(value, name, None)
        if isinstance(point, tuple) and isinstance(point[0], float):
            for index in range(len(point)):
                parts = (*point[:index], bad, *point[index + 1 :])
                yield attrs.evolve(value, **{name: Vec3(*parts) if len(parts) == 3 else parts})
    for name in ("yaw", "pitch"):
        if getattr(value, name, None) is not None:
            yield attrs.evolve(value, **{name: bad})


@pytest.mark.parametrize("bad", [math.nan, math.inf])
@pytest.mark.parametrize("version", NAMES)
def test_a_coordinate_or_angle_that_is_not_finite_is_never_encoded(version, bad):
    game, refused = game_data(version), 0
    for sender, state, message in samples(game):
        for broken in with_one_bad_number(message, bad):
            try:
                data = wire(game, sender, state).send(broken)
            except ProtocolError:
                refused += 1
            else:  # then this version does not send that number at all
                assert data == wire(game, sender, state).send(message), broken
    assert refused > 50


def test_a_teleport_with_no_number_for_a_velocity_still_places_us():
    body = b"\x01" + struct.pack(">ddddddffi", 1, 2, 3, math.nan, 0.5, math.nan, 0, 0, 0)
    assert from_server("1.21.4", "position", body) == [
        m.Teleport(1, (1, 2, 3), velocity=(0, 0.5, 0))
    ]


def test_a_teleport_to_nowhere_does_not_reach_us():
    body = struct.pack(">dddffbb", math.nan, 0, 0, 0, 0, 0, 1)
    assert from_server("1.20.1", "position", body) == [
        m.Undecoded("position", "a coordinate or angle is nan")
    ]


@pytest.mark.parametrize(
    "message",
    [
        m.Abilities(flying_speed=math.nan),
        m.Attributes(7, {"movement_speed": m.Attribute(math.inf)}),
        m.Attributes(7, {"gravity": m.Attribute(0.08, (m.Modifier("a", math.nan, 0),))}),
    ],
)
def test_a_speed_that_is_not_finite_does_not_reach_us(message):
    (read,) = delivered("1.21.4", message)
    assert "not a finite number" in read.why


def test_a_position_beyond_the_world_is_refused_not_wrapped():
    with pytest.raises(ProtocolError, match="y=2048"):
        wire("1.21.4", CLIENT).send(m.PlayerAction(m.Action.START_DIG, BlockPos(0, 2048, 0)))


@pytest.mark.parametrize("version", NAMES)
def test_ids_mean_what_the_servers_registries_say(version):
    game = game_data(version)
    registries = {"damage_type": {"mod:laser": {}, "drown": {}}}
    if game.version.has(Feature.CONFIGURATION):
        state, message = State.CONFIGURATION, m.Registries(registries)
    else:
        place = m.Respawn("overworld", "overworld", m.GameMode.SURVIVAL)
        state, message = State.PLAY, m.JoinGame(1, place, 2, registries=registries)
    server, client = wire(game, SERVER, state), wire(game, CLIENT, state)
    received(client, server.send(message))
    server.outgoing = client.incoming = State.PLAY
    data = server.send(m.Damage(7, "drown"))
    assert data.endswith(b"\x07\x01\0\0\0")
    assert received(client, data) == [m.Damage(7, "drown")]


def test_an_old_registry_keeps_its_ids_when_listed_out_of_order_with_gaps():
    entries = [{"name": name, "id": number, "element": {}} for name, number in (("b", 2), ("a", 0))]
    body = nbt.write({"minecraft:chat_type": {"value": entries}})
    client = wire("1.20.4", CLIENT, State.CONFIGURATION)
    packet = packet_id(client.game, SERVER, "registry_data", State.CONFIGURATION) + body
    (message,) = received(client, framed(packet))
    assert list(message.registries["chat_type"])[::2] == ["a", "b"]


def test_changes_in_several_sections_all_arrive():
    changes = ((BlockPos(0, 0, 0), 1), (BlockPos(-1, 0, 0), 2), (BlockPos(1, 1, 1), 3))
    first, second = delivered("1.21.4", m.BlockChanges(changes))
    assert (first.changes, second.changes) == (changes[::2], changes[1:2])


def test_a_mods_block_is_unknown():
    (message,) = delivered("1.21.4", m.BlockChanges(((BlockPos(0, 0, 0), 100_000),)))
    assert message.changes[0][1] == game_data("1.21.4").blocks.unknown_state


def test_metadata_before_an_unreadable_entry_is_kept():
    body = b"\x09" + b"\x00\x00\x20" + b"\x08\x7f???" + b"\x01\x01\x05\xff"
    assert from_server("1.21.4", "entity_metadata", body) == [
        m.EntityData(9, {0: ("byte", 0x20)}, partial=True)
    ]
    (message,) = from_server("1.21.4", "entity_metadata", body, thorough=True)
    assert "type 127 is unknown" in message.why


def test_a_command_tree_with_a_missing_node_is_unreadable():
    (message,) = delivered("1.21.4", m.Commands((m.CommandNode(None, None, (5,)),), 0))
    assert "a node that it lacks" in message.why


@pytest.mark.parametrize("version", NAMES)
def test_statistics_arrive_whatever_figures_they_hold(version):
    two_figures = bytes([2, 8, 1, 0xC0, 0xB2, 0x04, 0, 9, 3])
    assert from_server(version, "statistics", two_figures, thorough=True) == [
        m.Statistics(mined=(9,))
    ]


@pytest.mark.parametrize(("version", "seconds"), [("1.21.10", 0.1), ("1.21.11", 5.0)])
def test_a_moving_border_is_timed_in_milliseconds_and_later_in_ticks(version, seconds):
    body = struct.pack(">ddb", 200, 50, 100)
    assert from_server(version, "world_border_lerp_size", body) == [m.BorderLerp(200, 50, seconds)]


def test_a_tick_rate_is_at_least_one_and_a_number():
    assert delivered("1.21.4", m.TickRate(0.0)) == [m.TickRate(1.0)]
    (message,) = delivered("1.21.4", m.TickRate(math.nan))
    assert "not a finite number" in message.why


@pytest.mark.parametrize("version", ["1.20.1", "26.3"])
def test_the_action_bar_gives_its_translation_key(version):
    sent = m.SystemChat("Height limit for building is 319", True, "build.tooHigh", action_bar=True)
    assert delivered(version, sent) == [sent]
