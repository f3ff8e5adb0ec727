"""node-minecraft-protocol logs us in with encryption, and verifies what we sign."""

import json
import subprocess

import pytest
import trio

from actors.connection import (
    Connect,
    Connection,
    ConnectionSettings,
    Disconnect,
    RunCommand,
    Say,
    Target,
)
from actors.connection.chat import pacing
from actors.events import EventLog
from actors.protocol.messages import Commands
from tests.connection.keys import OnlineIdentity, chat_keys
from tests.interop.node import node_command

pytestmark = pytest.mark.interop

NODE_VERSIONS = (
    *("1.20.1", "1.20.2", "1.20.4", "1.20.6", "1.21.1", "1.21.3", "1.21.4", "1.21.5", "1.21.6"),
    *("1.21.8", "1.21.10", "1.21.11", "26.1"),
)

LINES = [f"message {number} 你好 😀" for number in range(100)]


async def inhabit(play, *, task_status):
    async for message in play.incoming:
        if isinstance(message, Commands):
            task_status.started()


async def talk(port, identity):
    async def identify():
        return identity

    connection = Connection(EventLog(), inhabit, ConnectionSettings())
    with trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(connection.run)
            await connection.ask(Connect(Target("127.0.0.1", port), identify, "test"))
            for number, line in enumerate([*LINES, "tamper with this"]):
                if number % 40 == 1:
                    assert (await connection.ask(RunCommand(f"/me {line}"))).replies == ("done",)
                else:
                    assert (await connection.ask(Say(line))).confirmed
            state = connection.state
            assert (await connection.ask(Disconnect())).graceful
            nursery.cancel_scope.cancel()
    return state


@pytest.mark.parametrize("version", NODE_VERSIONS)
def test_a_hundred_interleaved_messages_verify(version, monkeypatch):
    has_checksum = NODE_VERSIONS.index(version) >= NODE_VERSIONS.index("1.21.5")
    monkeypatch.setattr(pacing, "INTERVAL", 1e-9)  # this server has no spam limit
    identity = OnlineIdentity(chat_keys())
    command = node_command("chat_signing.js", version, identity.uuid.hex)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as server:
        state = trio.run(talk, json.loads(server.stdout.readline())["port"], identity)
        login, *findings = map(json.loads, server.communicate(timeout=10)[0].splitlines())

    assert version in state.version.releases
    assert (state.encrypted, state.chat_signed) == (True, True)
    assert identity.hashes == [login["serverHash"]]
    *honest, tampered = [finding for finding in findings if "text" in finding]
    assert [(found["text"], found["verified"]) for found in honest] == [(s, True) for s in LINES]
    assert tampered["verified"] is False
    assert {found["checksum"] for found in honest} == {True if has_checksum else None}
    assert (honest[0]["seen"], honest[-1]["seen"]) == (0, 20)
    assert [found["acknowledged"] for found in findings if "acknowledged" in found] == [65, 65]
