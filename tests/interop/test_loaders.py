"""Servers on node-minecraft-protocol play each loader's part, and judge what the bot does."""

import json
import subprocess
from contextlib import contextmanager

import pytest
import trio

from gateway.settings.environment import Environment
from tests.gateway.table import STILL, seated, write_config
from tests.interop.node import node_command

pytestmark = pytest.mark.interop

# The loader and version, vanilla's last item, a first join's logins, and a plain client's fate.
SERVERS = [
    ("fabric", "1.20.1", "snort_pottery_sherd", 1, "let in"),
    ("fabric", "1.21.4", "ominous_bottle", 1, "requires Fabric Loader"),
    ("fabric", "1.21.11", "ominous_bottle", 1, "requires Fabric Loader"),
    ("forge", "1.20.1", "snort_pottery_sherd", 1, "require Forge"),
    ("neoforge", "1.21.1", "breeze_rod", 7, "install NeoForge"),
    ("neoforge", "1.21.11", "ominous_bottle", 7, "install NeoForge"),
]


@contextmanager
def modded_server(loader, version):
    """Its port, and a function that asks it something."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(node_command("loaders/server.js", loader, version), **pipes) as server:

        def ask(question="state"):
            print(question, file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        try:
            yield int(server.stdout.readline()), ask
            print(ask())
        finally:
            server.kill()


async def play(table, ask, beside):
    carried = (await table.ok("mc_inventory"))["items"]
    assert {item["name"]: item["count"] for item in carried} == {
        beside: 3,
        "gems:geode": 1,
        "stick": 2,
    }
    assert "gems:golem" in (await table.ok("mc_query", kind="entities")).block

    await table.ok("mc_act", mode="equip", name=beside)
    assert ask()["world"]["held"] == f"minecraft:{beside}"
    await table.ok("mc_act", mode="equip", name="gems:geode")
    assert ask()["world"]["held"] == "gems:geode"
    assert "gems:ruby" in (await table.ok("mc_act", mode="useitem"))["left"]

    await table.ok("mc_craft", name="gems:wand")
    made = {f"minecraft:{beside}": 3, "minecraft:stick": 1, "gems:ruby": 1, "gems:wand": 1}
    assert ask()["world"]["items"] == made

    assert "Gem Cutter" in (await table.ok("mc_act", mode="useitem", name="gems:wand")).block
    assert ask()["world"]["used"] == ["gems:geode", "gems:wand"]
    assert (await table.ok("mc_diag"))["undecoded"] == {}


@pytest.mark.parametrize(("loader", "version", "beside", "logins", "plainly"), SERVERS)
async def test_the_bot_joins_and_uses_a_mods_items(
    loader, version, beside, logins, plainly, tmp_path
):
    write_config(tmp_path, **STILL)
    environment = Environment(state_dir=tmp_path, workspace=tmp_path, username="Tester")
    with modded_server(loader, version) as (port, ask), trio.fail_after(120):
        address = {"host": "127.0.0.1", "port": port}
        async with seated(environment, None) as table:
            status = await table.ok("mc_ping", address=f"127.0.0.1:{port}")
            assert status.get("loader") == (None if loader == "fabric" else loader)
            joined = await table.call("mc_connect", **address)
            assert ask()["faults"] == []
            assert (joined.get("loader"), joined.get("version")) == (loader, version), joined
            assert ask()["logins"] == logins
            await play(table, ask, beside)
            assert (await table.ok("mc_status"))["loader"] == loader
        if logins > 1:
            async with seated(environment, None) as table:
                await table.ok("mc_connect", **address)
            assert ask()["logins"] == logins + 1
        assert ask()["faults"] == []
        assert plainly in ask("plain")
