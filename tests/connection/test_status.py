import socket

import pytest
import trio

from actors.connection import LanWorld, NetworkError, Target, listen_for_lan, ping
from actors.game import NEWEST, version_for_protocol
from actors.protocol import messages as m
from tests.connection.scripted import HOST, Call, open_rig


def start_ping(rig, **target):
    return Call(rig.nursery, lambda: ping(Target(HOST, **target), 5, rig.dial))


async def test_ping_reports_the_status(autojump_clock):
    async with open_rig() as rig:
        rig.dial_seconds = 0.01
        call = start_ping(rig, port=4000, subserver="lobby")
        peer = await rig.accept()
        await trio.sleep(0.02)
        await peer.answer_status(
            {
                "version": {"name": "Paper 1.21.4", "protocol": 769},
                "players": {"online": 30, "max": 50, "sample": [{"name": "§aAl"}] * 30},
                "description": {"text": "§6Hello\n  ", "extra": [{"text": "world"}]},
                "favicon": "data:image/png;base64,AAAA",
            }
        )
        token = await peer.expect(m.StatusPing)
        await trio.sleep(0.03)
        await peer.send(token)
        status = await call.reply()
    assert peer.handshake == m.Handshake(NEWEST.protocol, "lobby", 4000, m.Intent.STATUS)
    assert (status.version, status.protocol, status.port) == ("Paper 1.21.4", 769, 4000)
    assert (status.players_online, status.players_max, status.sample) == (30, 50, ("Al",) * 12)
    assert (status.motd, status.has_favicon) == ("Hello world", True)
    assert status.motd_raw.startswith('{"text": "§6Hello')
    assert (status.handshake_ms, status.status_ms, status.latency_ms) == (10, 20, 30)
    assert status.elapsed_ms == 60


@pytest.mark.parametrize("hangs_up", [False, True])
async def test_an_odd_status_without_an_echo_is_still_a_status(hangs_up, autojump_clock):
    async with open_rig() as rig:
        call = start_ping(rig)
        peer = await rig.accept()
        await peer.answer_status(
            {"version": [], "players": {"max": 10**99, "sample": [3]}, "description": "x" * 30000}
        )
        if hangs_up:
            await peer.stream.aclose()
        status = await call.reply()
    assert (status.version, status.protocol, status.players_max) == ("", None, None)
    assert (status.sample, status.latency_ms) == ((), None)
    assert (len(status.motd), len(status.motd_raw)) == (500, 2000)


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (b"", "ETIMEDOUT"),
        (None, "ECONNRESET"),
        (b"\x05\x00\x03abc", "EPROTO"),
        (b"\x04\x00\x02[]", "EPROTO"),
        (b"\xff\xff\xff\xff", "EPROTO"),
        (b"HTTP/1.1 400 Bad Request\r\n" * 5, "EPROTO"),
    ],
)
async def test_what_is_not_a_game_server_fails_with_a_code(reply, code, autojump_clock):
    async with open_rig() as rig:
        call = start_ping(rig)
        peer = await rig.accept()
        await (peer.stream.aclose() if reply is None else peer.stream.send_all(reply))
        assert (await call.error()).code == code
        assert trio.current_time() <= 5


async def detect(rig, name, protocol):
    call = rig.connect(version=None)
    asked = await rig.accept()
    assert asked.handshake.protocol == NEWEST.protocol
    await asked.answer_status({"version": {"name": name, "protocol": protocol}})
    return call, await rig.accept()


@pytest.mark.parametrize(
    ("name", "protocol", "chosen"),
    [
        ("1.21.4", 769, "1.21.4"),
        ("Velocity 1.7.2-1.21.11", NEWEST.protocol, NEWEST.name),
        ("Velocity 1.7.2-1.21.7", -1, "1.21.8"),
        ("BungeeCord 1.8.x-1.20.x", 47, "1.20.6"),
        ("Maintenance", -1, NEWEST.name),
        ("Spigot 1.8.8", 47, "1.20.1"),
        ("99.1", 9999, NEWEST.name),
    ],
)
async def test_the_version_is_chosen_from_the_status(name, protocol, chosen, autojump_clock):
    async with open_rig() as rig:
        call, peer = await detect(rig, name, protocol)
        await peer.admit()
        assert version_for_protocol(peer.handshake.protocol).name == chosen
        assert (await call.reply()).version.name == chosen


async def test_a_server_that_hides_its_status_is_joined_at_the_version_it_asks_for(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect(version=None)
        await (await rig.accept()).stream.aclose()
        await (await rig.accept()).kick("Outdated server! I'm still on 1.20.4")
        await (await rig.accept()).admit()
        assert (await call.reply()).version.name == "1.20.4"
        assert rig.dialled_at[2] - rig.dialled_at[1] > 4


async def test_an_echoed_protocol_falls_back_to_the_version_in_the_name(autojump_clock):
    async with open_rig() as rig:
        call, peer = await detect(rig, "Paper 1.21.1", NEWEST.protocol)
        await peer.kick("Unsupported client version")
        await (await rig.accept()).admit()
        assert (await call.reply()).version.name == "1.21.1"


async def test_a_refused_version_names_theirs_and_ours(autojump_clock):
    async with open_rig() as rig:
        call, peer = await detect(rig, "Spigot 1.8.8", 47)
        await peer.kick("Outdated server! I'm still on 1.8.8")
        error = await call.error()
        assert error.reason == "wrong-version"
        assert (
            f'reports "Spigot 1.8.8"; we tried 1.20.1, and speak 1.20 to {NEWEST.name}' in error.why
        )


async def test_an_explicit_version_wins(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect("1.21.4")
        await (await rig.accept()).kick("Incompatible client! Please use 1.21.8")
        assert "we tried 1.21.4" in (await call.error()).why
        assert len(rig.dialled_at) == 1


async def hear(datagrams):
    with trio.socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as game:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unused:
            unused.bind(("127.0.0.1", 0))
            port = unused.getsockname()[1]
        async with trio.open_nursery() as nursery:
            call = Call(nursery, lambda: listen_for_lan(0.4, group="127.0.0.1", port=port))
            while not call.done.is_set():
                for datagram in datagrams:
                    await game.sendto(datagram, ("127.0.0.1", port))
                await trio.sleep(0.02)
    return await call.reply()


async def test_lan_worlds_are_heard_once_each_and_noise_is_not():
    worlds = await hear(
        [
            "[MOTD]§aAl - 新\nworld[/MOTD][AD]40123[/AD]".encode(),
            b"[MOTD]bad port[/MOTD][AD]99999[/AD]",
            b"\xff\xfe" * 2000,
        ]
    )
    assert worlds == [LanWorld("127.0.0.1", 40123, "Al - 新 world")]


async def test_at_most_twenty_lan_worlds_are_listed():
    assert len(await hear([b"[MOTD]w[/MOTD][AD]%d[/AD]" % n for n in range(1, 40)])) == 20


async def test_a_lan_port_in_use_is_a_clear_error():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        with pytest.raises(NetworkError, match="cannot listen for LAN worlds"):
            await listen_for_lan(1, group="127.0.0.1", port=taken.getsockname()[1])
