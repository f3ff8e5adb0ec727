import hashlib

import pytest
import trio

from actors.connection import RunCommand, Say
from actors.connection.chat.arguments import message_argument
from actors.connection.encryption import server_hash
from actors.protocol import messages as m
from actors.runtime import BodyError
from tests.connection.keys import (
    OnlineIdentity,
    chat_keys,
    encrypt,
    join_online,
    public_der,
    rsa_key,
    verify,
)
from tests.connection.scripted import STEVE, open_rig, settle

TREE = m.Commands(
    (
        m.CommandNode(None, None, (1, 4, 5, 7)),
        m.CommandNode("msg", None, (2,)),
        m.CommandNode("targets", "minecraft:entity", (3,)),
        m.CommandNode("message", "minecraft:message", executable=True),
        m.CommandNode("w", None, redirect=1),
        m.CommandNode("execute", None, (6,)),
        m.CommandNode("run", None, redirect=0),
        m.CommandNode("kick", None, (8, 2)),
        m.CommandNode("all", None, executable=True),
    ),
    root=0,
)


def signed_by_steve(number):
    return m.PlayerChat(STEVE, "Steve", "hi", signature=number.to_bytes(256), global_index=number)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("Notch", "4ed1f46bbe04bc756bcb17c0c7ce3e4632f06a48"),
        ("jeb_", "-7c9d5b0044c130109a5d7b5fb5c317c02b4e28c1"),
        ("simon", "88e16a1019277b15d58faf0541e11910eb756f6"),
    ],
)
def test_the_server_hash_is_printed_as_java_does(name, digest):
    assert server_hash(name, b"", b"") == digest


async def test_online_login_joins_the_session_and_encrypts(autojump_clock):
    async with open_rig() as rig:
        rig.identity = OnlineIdentity(None)
        call = rig.connect()
        peer = await rig.accept()
        secret = await encrypt(peer)
        digest = hashlib.sha1(secret + public_der(rsa_key("server"))).digest()
        assert [int(sent, 16) for sent in rig.identity.hashes] == [
            int.from_bytes(digest, signed=True)
        ]
        await peer.admit()
        assert (await call.reply()).encrypted


@pytest.mark.parametrize("kick", ["multiplayer.disconnect.unverified_username", None])
async def test_an_offline_account_is_told_about_online_mode(autojump_clock, kick):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await encrypt(peer)
        await (peer.kick("Failed to verify username!", kick) if kick else peer.stream.aclose())
        error = await call.error()
        assert (error.reason, "Yggdrasil account" in error.hint) == ("online-mode", True)


async def test_an_offline_account_joins_a_world_opened_to_lan(autojump_clock):
    """The game's own server asks for an account, and lets the name in anyway (Paper's patch of
    ServerLoginPacketListenerImpl shows that branch unchanged)."""
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await encrypt(peer)
        await peer.admit()
        assert (await call.reply()).encrypted


async def test_an_offline_account_can_encrypt_without_authenticating(autojump_clock):
    async with open_rig() as rig:
        call = rig.connect()
        peer = await rig.accept()
        await encrypt(peer, authenticate=False)
        await peer.admit()
        assert (await call.reply()).encrypted


async def test_an_unusable_server_key_is_a_clear_error(autojump_clock):
    async with open_rig() as rig:
        rig.identity = OnlineIdentity(None)
        call = rig.connect()
        await (await rig.accept()).send(m.EncryptionRequest("", b"junk", b"t"))
        assert "public key is unusable" in (await call.error()).why
        assert rig.identity.hashes == []


async def test_messages_vouch_for_the_last_twenty_seen(autojump_clock):
    async with open_rig() as rig:
        peer = await join_online(rig, chat_keys())
        (session,) = peer.all(m.ChatSession)
        seen = []
        for index, count in enumerate([0, 1, 18, 1, 1, 45, 0]):
            batch = [signed_by_steve(len(seen) + n + 1) for n in range(count)]
            seen += [chat.signature for chat in batch]
            await peer.send(*batch, *batch[-1:], m.PlayerChat(STEVE, "Steve", "unsigned"))
            await settle()
            await rig.ask(Say(f"né {index}"))
            packet = await peer.expect(m.ChatMessage)
            verify(session, index, packet, packet.text, packet.signature, seen[-20:])
            assert packet.last_seen.offset == count
            assert f"{packet.last_seen.acknowledged:020b}" == ("1" * len(seen[-20:])).ljust(20, "0")


async def test_a_silent_bot_acknowledges_after_64_messages(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(*map(signed_by_steve, range(64)))
        assert await peer.drain() == []
        await peer.send(signed_by_steve(64))
        assert await peer.drain() == [m.ChatAck(65)]


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@pytest.mark.parametrize("ask", [RunCommand("/w Steve meet me"), Say("meet me", to="Steve")])
async def test_the_message_in_a_command_is_signed(version, ask, autojump_clock):
    async with open_rig() as rig:
        peer = await join_online(rig, chat_keys(), version)
        await peer.send(TREE, signed_by_steve(1))
        await settle()
        await rig.ask(RunCommand("/kick all"))
        await rig.ask(ask)
        await peer.drain()
        plain, whisper = peer.all(m.ChatCommand)
        assert (plain.signatures, plain.last_seen is None) == ((), version == "1.21.11")
        ((name, signature),) = whisper.signatures
        assert name == "message"
        verify(peer.all(m.ChatSession)[0], 0, whisper, "meet me", signature, [(1).to_bytes(256)])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("msg Steve hi  there", "hi  there"),
        ('msg @a[name="a ] \\" b", tag=x] it\'s me', "it's me"),
        ("kick Steve bye", "bye"),
        ("kick all bye", None),
        ("msg Steve", None),
        ("execute run msg Steve hi", None),
        ("unknown Steve hi", None),
    ],
)
def test_the_message_argument_is_found_from_the_tree(command, message):
    assert message_argument(TREE, command) == (message and ("message", message))


async def test_a_server_switch_starts_a_new_session_and_window(autojump_clock):
    async with open_rig() as rig:
        peer = await join_online(rig, chat_keys())
        await rig.ask(Say("before"))
        await peer.send(signed_by_steve(1), m.StartConfiguration())
        assert (await peer.drain())[-2:] == [m.ChatAck(1), m.ConfigurationAcknowledged()]
        await peer.join()
        await settle()
        await rig.ask(Say("after"))
        packet = await peer.expect(m.ChatMessage)
        old, new = peer.all(m.ChatSession)
        assert old.id != new.id
        verify(new, 0, packet, "after", packet.signature)


async def test_a_key_is_replaced_before_it_expires(autojump_clock):
    async with open_rig() as rig:
        peer = await join_online(rig, chat_keys(seconds=700))
        rig.identity.keys = chat_keys("renewed")
        await peer.keep_alive(200)
        await rig.ask(Say("still here"))
        packet = await peer.expect(m.ChatMessage)
        _, session = peer.all(m.ChatSession)
        assert session.public_key == rig.identity.keys.public_key
        verify(session, 0, packet, "still here", packet.signature)


async def test_no_session_is_started_on_an_offline_server(autojump_clock):
    async with open_rig() as rig:
        rig.identity = OnlineIdentity(chat_keys())
        peer = await rig.joined(secure=True)
        await rig.ask(Say("hi"))
        assert (await peer.expect(m.ChatMessage)).signature is None
        assert (peer.all(m.ChatSession), rig.state.chat_signed) == ([], False)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
@pytest.mark.parametrize("keys", [None, BodyError("the service is down")])
async def test_without_a_key_chat_is_unavailable_where_one_is_demanded(
    version, keys, autojump_clock
):
    async with open_rig() as rig:
        peer = await join_online(rig, keys, version, secure=True)
        await peer.send(m.SecureChatEnforced())
        await settle()
        with pytest.raises(BodyError, match="chat is unavailable: the server demands signed chat"):
            await rig.ask(Say("hi"))
        assert await peer.drain() == []
        await rig.ask(RunCommand("/home"))
        assert (await peer.expect(m.ChatCommand)).command == "home"


async def test_a_key_that_arrives_late_makes_chat_available(autojump_clock):
    async with open_rig() as rig:
        peer = await join_online(rig, BodyError("the service is down"), secure=True)
        assert "the service is down" in rig.state.chat_unavailable
        rig.identity.keys = chat_keys()
        await peer.keep_alive(70)
        assert (rig.state.chat_unavailable, rig.state.chat_signed) == (None, True)


async def test_the_servers_own_refusal_makes_chat_unavailable(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        call = rig.call(Say("hi"))
        await peer.expect(m.ChatMessage)
        await peer.send(m.SystemChat("", key="chat.disabled.missingProfileKey"))
        assert "missing profile public key" in (await call.error()).why
        assert trio.current_time() < 1
