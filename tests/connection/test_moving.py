import logging

import pytest
import trio

from actors.connection import ConnectionSettings, Phase, RunCommand
from actors.connection.dialling import Network
from actors.connection.target import Target
from actors.events import EventKind
from actors.protocol import messages as m
from tests.connection.scripted import HOST, REGISTRIES, SPAWN, STEVE, open_rig, settle


async def test_no_play_packet_follows_the_acknowledgement_of_reconfiguration(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()

        async def keep_ticking():
            for _ in range(200):
                rig.plays[0].send(m.TickEnd())
                await trio.lowlevel.checkpoint()

        rig.nursery.start_soon(keep_ticking)
        await peer.expect(m.TickEnd)
        await peer.send(m.StartConfiguration())
        await peer.expect(m.ConfigurationAcknowledged)
        assert await peer.drain() == []
        assert (rig.state.phase, rig.bodies_alive) == (Phase.CONFIGURATION, 0)


async def test_reconfiguration_starts_a_new_stay_with_the_new_registries(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(m.PlayerInfo((m.PlayerEntry(STEVE, "Steve"),)), m.StartConfiguration())
        await peer.expect(m.ConfigurationAcknowledged)
        await peer.join(registries={**REGISTRIES, "dimension_type": {"overworld": {"min_y": 0}}})
        await peer.drain()
        floors = [play.registries["dimension_type"]["overworld"]["min_y"] for play in rig.plays]
        assert (floors, rig.bodies_alive) == ([-64, 0], 1)
        assert (rig.state.online, rig.state.connects) == (True, 1)
        rig.plays[0].send(m.Swing())
        await peer.send(m.SystemChat("<Steve> hi"))
        assert await peer.drain() == []
        assert rig.lines(EventKind.CHAT) == [], "Steve was on the other server"


async def test_a_second_join_from_a_proxy_starts_a_new_stay(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined("1.20.1")
        await peer.join()
        await settle()
        assert (len(rig.plays), rig.bodies_alive, rig.state.online) == (2, 1, True)


async def test_a_stalled_reconfiguration_is_given_up_and_reconnected(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(m.StartConfiguration())
        await peer.keep_alive(40)
        await trio.sleep(6)
        assert "phase: configuration" in rig.state.last_error
        assert rig.state.reconnecting


async def test_a_command_that_moves_us_counts_as_sent(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        call = rig.call(RunCommand("/server survival"))
        await peer.expect(m.ChatCommand)
        await peer.send(m.StartConfiguration())
        assert (await call.reply()).command == "/server survival"


@pytest.mark.parametrize("host", [HOST, "Friend.test"])
@pytest.mark.parametrize("in_play", [False, True])
async def test_a_transfer_is_followed_with_its_cookies(host, in_play, autojump_clock):
    async with open_rig(transfer_hosts=("friend.test",)) as rig:
        call = rig.connect()
        first = await rig.accept()
        await (first.admit() if in_play else first.log_in())
        await settle()
        await first.send(m.StoreCookie("a:ticket", b"42"), m.Transfer(host, 4000))
        second = await rig.accept()
        assert (second.address, second.handshake.intent) == ((host, 4000), m.Intent.TRANSFER)
        await second.send(m.CookieRequest("a:ticket"))
        assert (await second.expect(m.CookieResponse)).value == b"42"
        await second.admit()
        await call.reply()
        await settle()
        assert (rig.state.online, rig.state.port, rig.bodies_alive) == (True, 4000, 1)


async def test_cookies_do_not_outlive_a_drop(autojump_clock):
    async with open_rig() as rig:
        first = await rig.joined()
        await first.send(m.StoreCookie("a:ticket", b"42"))
        await first.stream.aclose()
        second = await rig.accept()
        await second.send(m.CookieRequest("a:ticket"))
        assert (await second.expect(m.CookieResponse)).value is None


async def test_a_transfer_to_a_host_that_is_not_allowed_is_not_followed(autojump_clock):
    async with open_rig() as rig:
        await (await rig.joined()).send(m.Transfer("stranger.test", 25565))
        await trio.sleep(100)
        assert (len(rig.dialled_at), rig.state.online) == (1, False)
        assert "'stranger.test'" in rig.state.last_error


async def test_a_loop_of_transfers_ends(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        for _ in range(6):
            peer = await rig.accept()
            await peer.log_in()
            await peer.send(m.Transfer(HOST, 25565))
        assert (await call.error()).reason == "transfer-refused"


async def test_the_login_command_is_sent_on_each_join_and_never_shown(caplog, autojump_clock):
    caplog.set_level(logging.DEBUG)
    async with open_rig(login_command="/login hunter2") as rig:
        rig.connect()
        for _ in range(2):
            peer = await rig.accept()
            await peer.admit(spawn=False)
            assert (await peer.expect(m.ChatCommand)).command == "login hunter2"
            await peer.send(SPAWN)
            await peer.send(m.SystemChat("Unknown command\nlogin hunter2<--[HERE]"))
            await settle()
            await peer.kick("Timed out after /login hunter2")
        await settle()
        assert rig.lines(EventKind.SYSTEM) == ["Unknown command login ***<--[HERE]"] * 2
        shown = [
            rig.events.recent(),
            rig.state,
            caplog.text,
            ConnectionSettings(login_command="/l hunter2"),
        ]
        assert "hunter2" not in repr(shown)


@pytest.mark.parametrize(
    ("to", "is_sent"),
    [((HOST, 4000), False), (("friend.test", 25565), False), ((HOST, 25565), True)],
)
async def test_the_login_command_does_not_follow_a_transfer_away(to, is_sent, autojump_clock):
    async with open_rig(login_command="/login a", transfer_hosts=("friend.test",)) as rig:
        rig.connect()
        first = await rig.accept()
        await first.log_in()
        await first.send(m.Transfer(*to))
        second = await rig.accept()
        await second.admit()
        await settle()
        assert any(isinstance(each, m.ChatCommand) for each in await second.drain()) == is_sent


@pytest.mark.parametrize(
    ("asked", "is_sent"),
    [((HOST, None), True), (("real.test", 25600), True), ((HOST, 25565), False)],
)
async def test_the_login_command_follows_the_srv_record(
    asked, is_sent, autojump_clock, monkeypatch
):
    async def find_service(host):
        return "real.test", 25600

    monkeypatch.setattr(Network, "through", lambda dial: Network(dial, find_service))
    async with open_rig(login_command="/login a", login_server=Target(HOST)) as rig:
        rig.connect(host=asked[0], port=asked[1])
        peer = await rig.accept()
        await peer.admit()
        await settle()
        assert any(isinstance(each, m.ChatCommand) for each in await peer.drain()) == is_sent


async def test_chunk_batches_that_the_body_has_not_read_are_acknowledged_first(autojump_clock):
    async with open_rig() as rig:
        rig.connect()
        peer = await rig.accept()
        await peer.log_in()
        await peer.join()
        await peer.send(m.ChunkBatchFinished(4))
        await peer.send(m.StartConfiguration())
        assert await peer.expect(m.ChunkBatchReceived) == m.ChunkBatchReceived(16.0)
        await peer.expect(m.ConfigurationAcknowledged)
