"""The conversations with Fabric, Forge and NeoForge. tests/interop has strict servers for them."""

import json

import pytest
import trio

from actors.protocol import messages as m
from tests.connection.scripted import open_rig, settle
from tests.support import payloads as sample
from tests.support.payloads import fml, refusal, sized, strings, varint

Payload = m.PluginMessage
MARKED = "mc.test\0FML3\0"
NEEDS_FORGE = "This server has mods that require Forge to be installed on the client."
REFUSAL = "neoforge:modded_network_setup_failed"
LESSONS = (
    refusal("gems:cut", "missing.server.client"),
    refusal("gems:cut", "flow.client.missing", "SERVERBOUND"),
    refusal("gems:cut", "version.mismatch", "7", "1"),
)
CUT = strings("gems:cut", "7") + b"\1\0\1"


def ruby(rig):
    return rig.plays[-1].game.items.of_id(2000).name


def received(rig, kind):
    return [message for message in rig.received if isinstance(message, kind)]


async def configuring(rig):
    peer = await rig.accept()
    await peer.log_in()
    await peer.drain()
    return peer


async def neoforge(rig):
    """The peer, and the channels that it was offered."""
    peer = await configuring(rig)
    await peer.send(Payload("neoforge:register", b"\0"), m.Ping(0))
    query, pong = await peer.drain()
    assert (query.channel, pong) == ("neoforge:register", m.Pong(0))
    return peer, query.data


async def refuse(rig, *refusals):
    for data in refusals:
        peer, _ = await neoforge(rig)
        await peer.send(Payload(REFUSAL, data))


async def learn_and_join(rig, *refusals):
    call = rig.connect()
    await refuse(rig, *refusals)
    peer, offered = await neoforge(rig)
    await peer.join()
    await call.reply()
    return offered


@pytest.mark.parametrize("version", ["1.20.1", "1.21.1", "26.3"])
async def test_a_server_without_a_loader_hears_of_none(version, tmp_path, autojump_clock):
    async with open_rig(folder=tmp_path) as rig:
        call = rig.connect(version)
        peer = await rig.accept()
        await peer.log_in()
        await peer.send(Payload("minecraft:register", b"bungeecord:main"), m.Ping(0))
        await peer.join()
        await call.reply()
        await peer.send(m.Ping(0xFAB71C))
        await peer.drain()
        assert (peer.handshake.host, rig.state.loader) == ("mc.test", None)
        assert [payload.channel for payload in peer.all(Payload)] == ["minecraft:brand"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("version", ["1.20.2", "1.21.4", "26.3"])
async def test_fabric_is_asked_for_its_registries_before_the_pong(version, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect(version)
        peer = await configuring(rig)
        await peer.send(m.Ping(0xFAB71C))
        channels = b"fabric:registry/sync/direct\0fabric:registry/sync"
        assert await peer.drain() == [Payload("minecraft:register", channels), m.Pong(0xFAB71C)]
        if version == "26.3":
            packet = b"\1" + strings("fabric:registry/sync") + sample.fabric_sync(b"\0")
            channel, parts = "fabric:split", [varint(len(packet)) + packet[:9], packet[9:]]
        else:
            data = sample.fabric_sync(b"\0" * (version == "1.21.4"))
            channel, parts = "fabric:registry/sync/direct", [data[:9], data[9:], b""]
        await peer.send(*(Payload(channel, part) for part in parts))
        assert await peer.drain() == [Payload("fabric:registry/sync/complete", b"")]
        await peer.join()
        assert ((await call.reply()).loader, ruby(rig)) == ("fabric", "gems:ruby")

        screen = strings("gems:cutter") + b"\5" + (b"\x08\0\2Hi", b'\4"Hi"')[version == "1.20.2"]
        api = "fabric-menu-api-v1" if version == "26.3" else "fabric-screen-handler-api-v1"
        await peer.send(Payload(f"{api}:open_screen", screen + b"extra"))
        await settle()
        assert [(w.window, w.menu, w.title) for w in received(rig, m.OpenWindow)] == [(5, 30, "Hi")]


async def test_fabric_on_1_20_1_renumbers_in_play_until_a_proxy_moves_us(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined("1.20.1")
        channel = "fabric:registry/sync/direct"
        await peer.send(Payload(channel, sample.fabric_sync()), Payload(channel, b""))
        assert await peer.drain() == []
        assert received(rig, m.Renumbered)[0].numbering["item"]["gems:ruby"] == 2000
        await peer.join()
        await settle()
        assert (rig.state.loader, bool(rig.plays[-1].game.numbering)) == (None, False)


async def test_an_unreadable_payload_costs_only_itself(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined("1.20.1")
        await peer.send(Payload("fml:play", b"\0\1"), Payload("fml:play", sample.FORGE_SPAWN))
        await settle()
        assert (list(rig.state.undecoded), rig.state.online) == (["fml:play"], True)
        assert [(e.id, e.position.y) for e in received(rig, m.SpawnEntity)] == [(77, 3)]


async def forge_handshake(peer):
    asked = [b"\5\0", b"\1" + sample.FORGE_LIST + b"\0\0", b"\3" + sample.FORGE_ITEMS, b"\4\1a\0"]
    for number, message in enumerate(asked):
        await peer.send(m.LoginPluginRequest(number, "fml:loginwrapper", fml(message)))
    replies = {1: b"\2" + sample.FORGE_LIST + b"\0", 2: b"\x63", 3: b"\x63"}
    assert await peer.drain() == [m.LoginPluginResponse(n, fml(r)) for n, r in replies.items()]


@pytest.mark.parametrize("shown_by", ["status", "Forge", "NeoForge", "brand"])
async def test_forge_gets_its_handshake_however_it_shows(shown_by, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect(None if shown_by == "status" else "1.20.1")
        first = await rig.accept()
        if shown_by == "status":
            forge_data = {"fmlNetworkVersion": 3}
            await first.answer_status({"version": {"protocol": 763}, "forgeData": forge_data})
        elif shown_by != "brand":
            await first.kick(NEEDS_FORGE.replace("Forge", shown_by))
        else:
            await first.admit(spawn=False)
            await first.send(Payload("minecraft:brand", strings("forge")))
        peer = await rig.accept()
        assert (first.handshake.host, peer.handshake.host) == ("mc.test", MARKED)
        await forge_handshake(peer)
        await peer.admit()
        assert ((await call.reply()).loader, ruby(rig)) == ("forge", "gems:ruby")


async def test_forge_is_remembered_until_another_server_takes_its_place(tmp_path, autojump_clock):
    async with open_rig(folder=tmp_path) as rig:
        call = rig.connect("1.20.1")
        await (await rig.accept()).kick(NEEDS_FORGE)
        peer = await rig.accept()
        await forge_handshake(peer)
        await peer.admit()
        await call.reply()
    for host in (MARKED, "mc.test"):
        async with open_rig(folder=tmp_path) as rig:
            assert (await rig.joined("1.20.1")).handshake.host == host


async def test_neoforges_tasks_are_answered(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect("1.21.1")
        peer, _ = await neoforge(rig)
        packet = b"\1" + strings("neoforge:frozen_registry") + sample.NEOFORGE_ITEMS
        for part in (b"\1" + packet[:5], b"\0" + packet[5:9], b"\2" + packet[9:]):
            await peer.send(Payload("neoforge:split", sized(part)))
        maps = b"\1" + strings("minecraft:item") + b"\1" + strings("gems:hardness")
        for task, data, answer, reply in (
            ("frozen_registry_sync_completed", b"", "frozen_registry_sync_completed", b""),
            ("known_registry_data_maps", maps + b"\1", "known_registry_data_maps_reply", maps),
            ("extensible_enum_data", b"\0", "extensible_enum_ack", b""),
            ("feature_flags", b"\0", "feature_flags_ack", b""),
        ):
            await peer.send(Payload(f"neoforge:{task}", data))
            assert await peer.drain() == [Payload(f"neoforge:{answer}", reply)]
        await peer.join()
        assert ((await call.reply()).loader, ruby(rig)) == ("neoforge", "gems:ruby")


async def test_channels_are_learnt_in_one_call_kept_and_learnt_anew(tmp_path, autojump_clock):
    for refusals, channel in (
        (LESSONS, CUT),
        ((), CUT),
        ([refusal("gems:cut", "version.mismatch", "8", "7")], CUT.replace(b"7", b"8")),
    ):
        async with open_rig(folder=tmp_path) as rig:
            assert (await learn_and_join(rig, *refusals)).count(channel) == 2
    (path,) = tmp_path.iterdir()
    assert json.loads(path.read_text(encoding="utf-8")) == {
        "version": 1,
        "server": "mc.test:25565",
        "forge": False,
        "channels": {"gems:cut": {"version": "8", "flow": "SERVERBOUND"}},
    }


@pytest.mark.parametrize(
    ("stored", "is_kept"),
    [
        ('{"version": 1, "chan', False),
        ('{"version": 1, "channels": {"a:b": {"flow": "UP"}}}', False),
        ('{"version": 1, "channels": 3}', False),
        ('{"version": 2, "channels": 3}', True),
    ],
)
async def test_a_file_that_we_cannot_use_stops_no_join(stored, is_kept, tmp_path, autojump_clock):
    async with open_rig(folder=tmp_path) as rig:
        await learn_and_join(rig, LESSONS[0])
    (path,) = tmp_path.iterdir()
    path.write_text(stored, encoding="utf-8")
    async with open_rig(folder=tmp_path) as rig:
        assert CUT in await learn_and_join(rig, *LESSONS)
    assert (path.read_text(encoding="utf-8") == stored) == is_kept


async def test_learning_slows_down_for_a_server_that_throttles_logins(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        await refuse(rig, LESSONS[0])
        await (await rig.accept()).kick("You are logging in too fast, try again later.")
        await refuse(rig, *LESSONS[1:])
        await (await neoforge(rig))[0].join()
        assert (await call.reply()).online
        assert rig.dialled_at[-1] - rig.dialled_at[-2] > 4


@pytest.mark.parametrize(
    "refusals",
    [
        [LESSONS[0], LESSONS[0]],
        [LESSONS[0], *(refusal("gems:cut", "version.mismatch", f"v{n}") for n in range(12))],
    ],
    ids=["teaching nothing", "never satisfied"],
)
async def test_refusals_without_end_name_the_mod(refusals, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        await refuse(rig, *refusals)
        error = await call.error()
        assert (error.reason, len(rig.dialled_at)) == ("needs-mods", len(refusals))
        assert 'the mod "gems" (channel gems:cut)' in error.why


@pytest.mark.parametrize("ending", ["kick", "hang"])
@pytest.mark.parametrize("loader", ["fabric", "forge", "neoforge"])
async def test_a_mods_own_exchange_is_named(loader, ending, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect("1.21.1" if loader == "neoforge" else "1.20.1")
        if loader == "neoforge":
            peer, _ = await neoforge(rig)
            await peer.send(Payload("gems:settings", b""), m.KnownPacks(()))
            await peer.send(Payload("owo:handshake", b"?"))
        elif loader == "forge":
            peer = await rig.accept()
            await peer.send(m.LoginPluginRequest(9, "fml:loginwrapper", fml(b"?", "owo:handshake")))
            assert await peer.drain() == [m.LoginPluginResponse(9, None)]
        else:
            peer = await rig.accept()
            await peer.send(m.LoginPluginRequest(0, "owo:handshake", b"?"))
        if ending == "kick":
            await peer.kick("Handshake failed")
        elif loader == "neoforge":
            await peer.keep_alive(40)
        error = await call.error()
        assert error.reason == "needs-mods"
        assert error.why.startswith('only a client with the mod "owo" (channel owo:handshake) can')
        assert ("Handshake failed" in error.why) == (ending == "kick")


@pytest.mark.parametrize(
    ("channel", "kick", "reason"),
    [
        ("owo:handshake", "You are banned", "banned"),
        ("velocity:player_info", "Connect with Velocity", "kicked"),
        ('obey:"me"', "No", "kicked"),
    ],
)
async def test_no_mod_is_blamed_for_another_cause(channel, kick, reason, autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await peer.send(m.LoginPluginRequest(0, channel, b""))
        await trio.sleep(0.1)
        await peer.kick(kick)
        error = await call.error()
        assert (error.reason, error.why) == (reason, f'kicked: "{kick}"')
