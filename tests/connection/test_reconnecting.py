from itertools import pairwise

import pytest
import trio

from actors.connection import Disconnect, Phase, Say
from actors.protocol import messages as m
from actors.runtime import BodyError
from gateway.calls.hints import hint_for
from tests.connection.scripted import open_rig, settle

NEOFORGE = (
    "You are trying to connect to a server that is running NeoForge, but you are not. "
    "Please install NeoForge Version: 21.1 to connect to this server."
)


async def test_a_dropped_link_is_joined_again_and_chat_still_works(autojump_clock):
    async with open_rig() as rig:
        await (await rig.joined()).stream.aclose()
        await settle()
        assert (rig.state.online, rig.state.reconnecting, rig.bodies_alive) == (False, True, 0)
        peer = await rig.accept()
        await peer.admit()
        await settle()
        await peer.send(m.SystemChat("welcome back"))
        await settle()
        assert (rig.state.online, rig.state.reconnecting, rig.state.connects) == (True, False, 2)
        assert [event.text for event in rig.events.recent()][1:] == [
            "disconnected: the server closed the connection",
            "reconnecting in 5 s (try 1)",
            "reconnected to mc.test as Bot (1.21.11)",
            "welcome back",
        ]


@pytest.mark.parametrize("signing_in", [False, True])
async def test_reconnecting_backs_off_and_gives_up(signing_in, autojump_clock):
    async def identify():
        tries.append(trio.current_time())
        if signing_in and rig.dial_error:
            raise BodyError("no network", reason="auth-unreachable")
        return rig.identity

    tries = []
    async with open_rig() as rig:
        rig.identify = identify
        peer = await rig.joined()
        rig.dial_error = ConnectionRefusedError()
        await peer.stream.aclose()
        await trio.sleep(3000)
        assert [round(later - at) for at, later in pairwise(tries)] == [5, 10, 20, 40] + [60] * 29
        assert (rig.state.phase, rig.state.reconnecting) == (Phase.OFFLINE, False)
        assert rig.lines()[-1].startswith("gave up reconnecting after 33 tries")


@pytest.mark.parametrize(("stay", "delays"), [(0, [5, 10, 20]), (40, [5, 5, 5])])
async def test_only_a_steady_login_resets_the_backoff(stay, delays, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        for delay in delays:
            await peer.keep_alive(stay)
            await peer.stream.aclose()
            dropped = trio.current_time()
            peer = await rig.accept()
            assert trio.current_time() - dropped == pytest.approx(delay)
            await peer.admit()
            await settle()


@pytest.mark.parametrize(
    ("text", "key", "comes_back"),
    [
        ("", "multiplayer.disconnect.server_shutdown", True),
        ("", "disconnect.timeout", True),
        ("Server is restarting", None, True),
        ("Unable to connect to lobby. Try again later.", None, True),
        ("Unable to connect to lobby: You are banned", None, False),
        ("Could not connect: you are not white-listed on this server!", None, False),
        ("", "multiplayer.disconnect.kicked", False),
        ("", "multiplayer.disconnect.idling", False),
        ("", "multiplayer.disconnect.banned", False),
        ("", "multiplayer.disconnect.not_whitelisted", False),
        ("", "multiplayer.disconnect.duplicate_login", False),
        ("", "multiplayer.disconnect.expired_public_key", False),
        ("Banned until the next restart", None, False),
    ],
)
async def test_only_a_restart_or_timeout_kick_is_followed_by_a_reconnect(
    text, key, comes_back, autojump_clock
):
    async with open_rig() as rig:
        await (await rig.joined()).kick(text, key)
        await trio.sleep(6)
        assert len(rig.dialled_at) == 1 + comes_back


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@pytest.mark.parametrize("in_play", [False, True])
async def test_a_kick_reads_as_text_from_json_or_nbt(version, in_play, autojump_clock):
    async with open_rig() as rig:
        rig.connect(version)
        peer = await rig.accept()
        if in_play:
            await peer.admit()
        await peer.kick("", "multiplayer.disconnect.server_full")
        await settle()
        assert rig.state.last_error == 'kicked: "The server is full!"'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (NEOFORGE, "needs-mods"),
        ("This server has mods that require Forge to be installed on the client.", "needs-mods"),
        ("This server requires Fabric Loader and Fabric API installed!", "needs-mods"),
        ("You are not white-listed on this server!", "not-whitelisted"),
        ("Welcome to The Forge. We are full.", "kicked"),
    ],
)
async def test_a_refusal_has_a_reason_and_a_hint(text, reason, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        await (await rig.accept()).kick(text)
        error = await call.error()
        hint = hint_for(error, ["mc_connect", "mc_accounts"])
        assert (error.reason, text in error.why) == (reason, True)
        assert ("mc_" in hint) == (reason != "needs-mods")
        assert ("demands a mod loader" in error.why) == (reason == "needs-mods")


async def test_a_ban_met_while_reconnecting_ends_it(autojump_clock):
    async with open_rig() as rig:
        await (await rig.joined()).stream.aclose()
        await (await rig.accept()).kick("Server is still starting! Please wait.")
        await (await rig.accept()).kick("You are banned from this server")
        await trio.sleep(500)
        assert (len(rig.dialled_at), rig.state.reconnecting) == (3, False)


async def test_reconnecting_can_be_turned_off(autojump_clock):
    async with open_rig(reconnect=False) as rig:
        await (await rig.joined()).stream.aclose()
        await trio.sleep(500)
        assert len(rig.dialled_at) == 1


async def test_disconnect_ends_reconnecting(autojump_clock):
    async with open_rig() as rig:
        await (await rig.joined()).stream.aclose()
        await settle()
        assert (await rig.ask(Disconnect())).ms == 0
        await trio.sleep(500)
        assert (len(rig.dialled_at), rig.state.reconnecting) == (1, False)


async def test_connect_does_not_wait_out_the_backoff(autojump_clock):
    async with open_rig() as rig:
        await (await rig.joined()).stream.aclose()
        await settle()
        await rig.joined()
        assert trio.current_time() < 1
        await trio.sleep(20)
        assert (len(rig.dialled_at), rig.state.online) == (2, True)


async def test_a_kick_ends_pending_calls_at_once(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        calls = [rig.call(Say("x" * 2000)) for _ in range(3)]
        await trio.sleep(0.5)
        await peer.kick("Enough")
        kicked = trio.current_time()
        assert {(await call.error()).reason for call in calls} == {"offline"}
        assert trio.current_time() == kicked


@pytest.mark.parametrize("turns", range(12))
async def test_a_kick_that_meets_a_cancellation_does_not_end_the_actor(turns, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await peer.admit(spawn=False)
        await settle()
        await peer.send(m.Kick("Enough"))
        for _ in range(turns):
            await trio.lowlevel.checkpoint()
        call.scope.cancel()
        await call.done.wait()
        await rig.joined()
        assert rig.state.online
