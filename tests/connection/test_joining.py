import logging
from uuid import UUID

import pytest
import trio

from actors.connection import Connect, Disconnect, Phase, Target
from actors.connection.accounts import OfflineIdentity
from actors.game import VERSIONS, Feature
from actors.protocol import messages as m
from actors.runtime import BodyError
from tests.connection.scripted import HOST, SPAWN, open_rig, settle


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
async def test_joins_at_every_version(version, autojump_clock):
    async with open_rig(view_distance=5) as rig:
        call = rig.connect(version.name)
        peer = await rig.accept()
        await peer.send(m.SetCompression(16))
        await peer.admit()
        state = await call.reply()
        await peer.drain()

        assert (state.online, state.version, state.name) == (True, version, "Bot")
        assert (state.port, state.connects, state.encrypted) == (25565, 1, False)
        assert peer.handshake == m.Handshake(version.protocol, HOST, 25565, m.Intent.LOGIN)
        assert peer.all(m.PluginMessage) == [m.PluginMessage("minecraft:brand", b"\x06mcbody")]
        assert peer.heard[-1] == m.ClientSettings(5), "sent in play, whatever came before"
        assert len(peer.all(m.ClientSettings)) == 1 + version.has(Feature.CONFIGURATION)
        assert rig.plays[0].registries["dimension_type"]["overworld"]["min_y"] == -64
        assert rig.lines() == [f"joined {HOST} as Bot ({version.name})"]


async def test_connect_waits_for_the_body_to_spawn(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await peer.admit(spawn=False)
        await trio.sleep(5)
        assert (call.done.is_set(), rig.state.phase) == (False, Phase.SPAWNING)
        await peer.send(SPAWN)
        assert (await call.reply()).online_since == trio.current_time()


async def test_the_body_gets_tags_and_every_play_message_in_order(autojump_clock):
    async with open_rig() as rig:
        rig.connect()
        peer = await rig.accept()
        await peer.log_in()
        await peer.send(m.Tags({"block": {"logs": (1, 2)}}))
        await peer.join()
        later = [m.BlockAck(number) for number in range(1000)] + [m.SystemChat("hi")]
        await peer.send(*later)
        await settle()
        assert rig.received == [SPAWN, *later]
        assert rig.plays[0].tags == {"block": {"logs": (1, 2)}}


async def test_the_subserver_goes_in_the_handshake(autojump_clock):
    async with open_rig() as rig:
        rig.connect(subserver="lobby.test", port=4000)
        peer = await rig.accept()
        assert (peer.address, peer.handshake.host) == ((HOST, 4000), "lobby.test")


async def test_questions_are_answered_in_every_phase(autojump_clock):
    async def asks(*pairs):
        for question, answer in pairs:
            await peer.send(question)
            assert await peer.expect(type(answer)) == answer

    cookie = m.CookieRequest("a:b"), m.CookieResponse("a:b", None)
    always = cookie, (m.KeepAlive(-5), m.KeepAlive(-5)), (m.Ping(9), m.Pong(9))
    async with open_rig() as rig:
        rig.connect()
        peer = await rig.accept()
        await asks(cookie, (m.LoginPluginRequest(3, "x:y", b"?"), m.LoginPluginResponse(3, None)))
        await peer.log_in()
        await asks(*always, (m.KnownPacks((("minecraft", "core", "1"),)), m.KnownPacks(())))
        await peer.join()
        await asks(*always[:2])  # In play the body answers pings, in order with teleports.


@pytest.mark.parametrize("in_play", [False, True])
async def test_each_resource_pack_ends_on_a_final_status(in_play, autojump_clock):
    packs = [m.ResourcePack(UUID(int=n), "http://packs.test/", required=n == 2) for n in (1, 2)]
    async with open_rig() as rig:
        rig.connect()
        peer = await rig.accept()
        await (peer.admit() if in_play else peer.log_in())
        await peer.send(*packs)
        await peer.drain()
        assert [
            (status.id.int, status.result.name) for status in peer.all(m.ResourcePackStatus)
        ] == [(n, result) for n in (1, 2) for result in ("ACCEPTED", "DOWNLOADED", "LOADED")]
        assert len(rig.dialled_at) == 1


async def test_resource_packs_can_be_declined(autojump_clock):
    async with open_rig(accept_resource_packs=False) as rig:
        peer = await rig.joined()
        await peer.send(m.ResourcePack(UUID(int=1), "http://packs.test/"))
        assert await peer.drain() == [m.ResourcePackStatus(UUID(int=1), m.PackResult.DECLINED)]


async def test_the_servers_brand_is_noted(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(m.PluginMessage("minecraft:brand", b"\x06Pa\nper"))
        await settle()
        assert rig.state.brand == "Pa per"


async def test_a_stalled_login_names_the_phase_and_last_packet(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await peer.log_in()
        await peer.keep_alive(40)
        error = await call.error()
        assert trio.current_time() == 45
        assert error.reason == "timeout"
        assert "phase: configuration; last packet: keep_alive" in error.why
        assert (rig.state.phase, rig.state.last_error) == (Phase.OFFLINE, error.why)


async def test_a_silent_login_names_the_phase_too(autojump_clock):
    async with open_rig() as rig:
        error = await rig.connect().error()
        assert error.why == "the server sent nothing for 30 s (phase: login; last packet: none)"


async def test_an_account_that_never_answers_is_within_the_limit(autojump_clock):
    async with open_rig() as rig:
        rig.identify = trio.sleep_forever
        error = await rig.connect().error()
        assert (trio.current_time(), error.reason) == (45, "timeout")


@pytest.mark.parametrize(
    "same", [{}, {"version": None}, {"port": 25565}, {"host": HOST.upper()}, {"subserver": ""}]
)
async def test_connecting_to_where_we_are_changes_nothing(same, autojump_clock):
    async with open_rig() as rig:
        await rig.joined()
        assert (await rig.connect(**same).reply()).online
        assert len(rig.dialled_at) == 1


@pytest.mark.parametrize(
    "other",
    [
        {"force": True},
        {"account": "alt"},
        {"port": 1},
        {"host": "other.test"},
        {"subserver": "lobby"},
        {"version": "1.21.4"},
    ],
)
async def test_connecting_elsewhere_leaves_first(other, autojump_clock):
    async with open_rig() as rig:
        first = await rig.joined()
        call = rig.connect(**other)
        assert await first.next() is None
        assert (rig.bodies_alive, len(rig.dialled_at)) == (0, 1)
        await first.stream.aclose()
        await (await rig.accept()).admit()
        assert (await call.reply()).connects == 2


async def test_a_repeated_connect_shares_the_attempt_under_way(autojump_clock):
    async with open_rig() as rig:
        first = rig.connect()
        peer = await rig.accept()
        second = rig.connect()
        await settle()
        await peer.admit()
        assert (await first.reply()).online and (await second.reply()).online
        assert len(rig.dialled_at) == 1


async def test_bad_input_does_not_cost_the_live_connection(autojump_clock):
    async def too_long():
        return OfflineIdentity("SeventeenLetters1")

    async with open_rig() as rig:
        await rig.joined()
        assert "unsupported game version '1.8'" in (await rig.connect("1.8").error()).why
        with pytest.raises(BodyError, match="16"):
            await rig.ask(Connect(Target(HOST), too_long, "other"))
        assert (rig.state.online, len(rig.dialled_at)) == (True, 1)


async def test_cancelling_connect_abandons_the_attempt(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await peer.admit(spawn=False)
        await peer.drain()
        call.scope.cancel()
        await call.done.wait()
        assert (rig.state.phase, rig.bodies_alive) == (Phase.OFFLINE, 0)
        assert await peer.next() is None
        await trio.sleep(100)
        assert len(rig.dialled_at) == 1


@pytest.mark.parametrize("signing_in", [False, True])
async def test_disconnect_ends_a_pending_connect(signing_in, autojump_clock):
    async with open_rig() as rig:
        if signing_in:
            rig.identify = trio.sleep_forever
        call = rig.connect()
        await trio.sleep(1)
        assert await rig.ask(Disconnect()) is not None
        assert (await call.error()).reason == "offline"
        assert trio.current_time() <= 4


@pytest.mark.parametrize("spawned", [False, True])
async def test_a_crash_of_the_body_ends_that_login_only(spawned, caplog, autojump_clock):
    crashes = [ZeroDivisionError("oops")]

    async def inhabit(play, *, task_status):
        if spawned or not crashes:
            task_status.started()
        await trio.sleep(1 if crashes else 1000)
        raise crashes.pop()

    async with open_rig(inhabit) as rig:
        rig.connect()
        await (await rig.accept()).admit()
        await trio.sleep(20)
        assert rig.state.last_error == "the body failed: ZeroDivisionError: oops"
        assert (rig.state.phase, len(rig.dialled_at)) == (Phase.OFFLINE, 1)
        assert [bool(r.exc_info) for r in caplog.records if r.levelno == logging.ERROR] == [True]
        await rig.joined()
        assert (rig.state.online, rig.state.last_error) == (True, None)
