"""The exact bytes of packets whose meaning or layout moved between versions."""

import struct

import pytest

from actors.game import ZERO, BlockPos, Face, Vec3, game_data
from actors.protocol import State
from actors.protocol import messages as m
from tests.protocol.samples import ALEX, CLIENT, SERVER, framed, from_server, received, wire

ORIGIN = BlockPos(0, 0, 0)
R = m.Relative


def sent(version, message, sender=CLIENT, state=State.PLAY):
    """The id and the body, in hex."""
    return wire(version, sender, state).send(message)[1:].hex()


@pytest.mark.parametrize(
    ("version", "message", "packet"),
    [
        ("1.20.1", m.Sneak(7, True), "1e 07 00 00"),
        ("1.21.5", m.Sneak(7, False), "28 07 01 00"),
        ("1.21.5", m.Sprint(7, True), "28 07 03 00"),
        ("1.21.6", m.Sprint(7, True), "29 07 01 00"),
        ("1.21.6", m.Keys(forward=True, sneak=True), "2a 21"),
        ("1.21.11", m.Attack(7, sneaking=True), "19 07 01 01"),
        ("26.1", m.Attack(7), "01 07"),
        ("1.21.1", m.Move(None, None, True, against_wall=True), "1d 01"),
        ("1.21.4", m.Move(None, None, True, against_wall=True), "1f 03"),
        ("26.2", m.Swing(), "3f 00"),
        ("26.3", m.Swing(), "2e"),
        ("26.2", m.PlayerAction(m.Action.FINISH_DIG, ORIGIN, Face.UP, 5), f"29 02 {0:016} 01 05"),
        ("26.3", m.PlayerAction(m.Action.FINISH_DIG, ORIGIN, Face.UP, 5), f"29 03 {0:016} 01 05"),
        ("26.3", m.PlayerAction(m.Action.START_DIG, ORIGIN, Face.UP, 5), f"29 00 {0:016} 01 05"),
        ("1.21.11", m.DialogAnswer("a:b"), "41 03613a62 01 00"),
        ("1.21.11", m.DialogAnswer("a:b", {}), "41 03613a62 02 0a00"),
    ],
)
def test_what_we_send_has_each_versions_bytes(version, message, packet):
    assert sent(version, message) == packet.replace(" ", "")


def test_the_teleport_confirmation_carries_our_pose_from_26_3():
    message = m.ConfirmTeleport(5, Vec3(1.0, 2.0, 3.0), (4.0, 5.0))
    assert sent("26.2", message) == "0005"
    assert sent("26.3", message) == "0005" + struct.pack(">dddff", 1, 2, 3, 4, 5).hex()


@pytest.mark.parametrize(
    ("bit", "relative"),
    list(enumerate((R.X | R.VELOCITY_X, R.Y | R.VELOCITY_Y, R.Z | R.VELOCITY_Z, R.YAW, R.PITCH))),
)
@pytest.mark.parametrize("version", ["1.20.1", "1.21.1"])
def test_an_old_teleport_keeps_the_velocity_along_a_relative_axis(version, bit, relative):
    body = struct.pack(">dddffbb", 1, 2, 3, 4, 5, 1 << bit, 6)
    expected = m.Teleport(6, Vec3(1, 2, 3), 4, 5, ZERO, relative)
    assert from_server(version, "position", body) == [expected]


@pytest.mark.parametrize("bit", range(9))
def test_a_new_teleport_has_a_flag_for_each_part(bit):
    body = struct.pack(">bddddddffi", 9, 1, 2, 3, 4, 5, 6, 7, 8, 1 << bit)
    expected = m.Teleport(9, Vec3(1, 2, 3), 7, 8, Vec3(4, 5, 6), R(1 << bit))
    assert from_server("1.21.2", "position", body) == [expected]


@pytest.mark.parametrize(
    ("version", "encoded", "velocity"),
    [
        ("1.21.8", "0fa0 f830 0000", (0.5, -0.25, 0)),
        ("1.21.9", "00", (0, 0, 0)),
        ("1.21.9", "f1ff 0000 ffff", (1, 0, -1)),
        ("1.21.9", "f5ff 7ffe ffff 01", (5, 0, 0)),
    ],
)
def test_knockback_is_packed_differently_from_1_21_9(version, encoded, velocity):
    message = m.EntityVelocity(7, Vec3(*velocity))
    assert from_server(version, "entity_velocity", bytes.fromhex("07" + encoded)) == [message]
    assert sent(version, message, SERVER)[4:] == encoded.replace(" ", "")


def test_old_knockback_is_limited_instead_of_overflowing():
    assert sent("1.21.8", m.EntityVelocity(7, Vec3(50, 0, 0)), SERVER)[4:8] == f"{31200:04x}"


@pytest.mark.parametrize(
    ("version", "body"),
    [
        ("1.20.1", struct.pack(">dddfbfff", 1, 2, 3, 4, 0, 0.5, 0, -1)),
        ("1.20.4", struct.pack(">dddfbfff", 1, 2, 3, 4, 0, 0.5, 0, -1) + b"\x01\x17\x16\x03a:b\0"),
        ("1.21.2", struct.pack(">ddd?ddd", 1, 2, 3, True, 0.5, 0, -1) + b"\x16\x01"),
        ("1.21.9", struct.pack(">dddfi?ddd", 1, 2, 3, 4, 9, True, 0.5, 0, -1) + b"\x17\x01\0"),
        ("26.3", struct.pack(">dddfi?ddd", 1, 2, 3, 4, 9, True, 0.5, 0, -1) + b"\x1e\x01\0\x01"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_explosion_pushes_us(version, body):
    expected = m.Explosion(Vec3(1, 2, 3), Vec3(0.5, 0, -1))
    assert from_server(version, "explosion", body, thorough=True) == [expected]


def test_an_explosion_that_keeps_blocks_destroys_none():
    body = struct.pack(">dddf4bfff", 1, 2, 3, 4, 1, 1, 1, 1, 0, 0, 0) + b"\x00\x16\x15\x01"
    assert from_server("1.21.1", "explosion", body) == [m.Explosion(Vec3(1, 2, 3))]


def test_chunk_coordinates_swapped_in_1_20_2():
    body = struct.pack(">ii", 1, 2)
    assert from_server("1.20.1", "unload_chunk", body) == [m.UnloadChunk(1, 2)]
    assert from_server("1.20.2", "unload_chunk", body) == [m.UnloadChunk(2, 1)]


def test_the_bit_before_the_hats_is_the_list_order():
    body = b"\x40\x02" + (ALEX.bytes + b"\xac\x02") * 2
    expected = m.PlayerInfo((m.PlayerEntry(ALEX),) * 2)
    assert from_server("1.21.4", "player_info", body, thorough=True) == [expected]


@pytest.mark.parametrize(("version", "number"), [("1.20.6", 17), ("1.21.4", 21), ("1.21.11", 22)])
def test_attributes_are_named_by_their_number_in_this_version(version, number):
    body = struct.pack(">bbbdb", 7, 1, number, 0.1, 0)
    expected = m.Attributes(7, {"movement_speed": m.Attribute(0.1)})
    assert from_server(version, "entity_update_attributes", body) == [expected]


@pytest.mark.parametrize("version", ["1.20.1", "1.21.1"])
def test_negative_windows_meant_the_cursor_and_the_inventory(version):
    assert from_server(version, "set_slot", b"\xff\0\xff\xff\0") == [m.SetCursor(None)]
    for index, slot in ((0, 36), (9, 9), (36, 8), (39, 5), (40, 45)):
        body = struct.pack(">bbhb", -2, 0, index, 0)
        assert from_server(version, "set_slot", body) == [m.SetInventorySlot(slot, None)]


def test_the_time_of_day_is_the_overworld_clocks_from_26_1():
    clocks = struct.pack(">qb", 9, 2) + struct.pack(">bbffbbff", 1, 50, 0, 1, 0, 100, 0, 0)
    assert from_server("26.1", "update_time", clocks) == [m.Time(9, 100, advancing=False)]


def test_login_gained_a_session_id_in_26_2():
    before, after = (
        sent(version, m.LoginSuccess(ALEX, "Alex"), SERVER, State.LOGIN)
        for version in ("26.1", "26.2")
    )
    assert after == before + "00" * 16


def test_an_entitys_steps_add_up_in_26_3():
    steps = struct.pack(">bbbhhhbhhh", 9, 2 << 1 | 1, 1, 4096, 0, 0, 2, 2048, -1024, 0)
    assert from_server("26.3", "rel_entity_move", steps) == [m.MoveEntity(9, Vec3(1.5, -0.25, 0))]


def test_an_entity_ends_at_the_last_step_of_its_path_in_26_3():
    path = struct.pack(">bbbdddbdddbff?", 9, 1, 2, 0, 0, 0, 1, 1, 2, 3, 2, 4, 5, True)
    expected = m.PlaceEntity(9, Vec3(1, 2, 3), 4, 5)
    assert from_server("26.3", "sync_entity_position", path, thorough=True) == [expected]


@pytest.mark.parametrize(
    ("state", "packet", "message"),
    [
        (State.PLAY, "2d 0000000000000001", m.KeepAlive(1)),
        (State.PLAY, "39 09 01 40 00", m.MoveEntity(9, ZERO, 90, 0, True)),
        (State.PLAY, "7c 08 0002 6869 00", m.SystemChat("hi")),
        (State.CONFIGURATION, "0f 00", m.KnownPacks(())),
    ],
)
def test_three_new_packets_moved_the_ids_in_26_3(state, packet, message):
    client = wire(game_data("26.3"), CLIENT, state, thorough=True)
    assert received(client, framed(bytes.fromhex(packet))) == [message]
