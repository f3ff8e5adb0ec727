import logging
import socket
from functools import partial

import pytest
import trio
import trio.testing

from actors import AccountStore, listen_for_lan
from actors.protocol import messages as m
from gateway.settings.environment import Environment
from gateway.tools.connection import lan
from tests.connection.accounts import support
from tests.connection.accounts.fake_sessions import SECRET
from tests.connection.scripted import Peer
from tests.gateway.processes import free_port
from tests.gateway.table import HOST, NAME, seated, settle, write_config

offline_auth = support.offline_auth


async def test_nothing_is_dialled_until_asked(opened, autojump_clock):
    async with opened(join=False, environment={"host": HOST}) as table:
        await table.gateway.start_up()
        await table.fails("mc_inventory", "offline")
        assert table.dialled == []


@pytest.mark.parametrize(
    ("arguments", "port"),
    [({}, 7), ({"port": 8}, 8), ({"host": f"{HOST}:9"}, 9), ({"host": HOST, "version": ""}, 7)],
)
async def test_the_environment_fills_in_the_address(opened, autojump_clock, arguments, port):
    defaults = {"host": HOST, "port": 7, "subserver": "lobby"}
    async with opened(join=False, environment=defaults) as table:
        result = await table.ok("mc_connect", **arguments)
        assert set(table.dialled) == {(HOST, port)}
        assert (result["connected"], result["sub"], result["chunksReady"]) == (True, "lobby", True)
        assert list(table.server.players) == [NAME]


async def test_connecting_again_changes_nothing_unless_forced(opened, autojump_clock):
    async with opened() as table:
        player = table.player
        await table.ok("mc_connect", host=HOST)
        assert table.player is player
        await table.ok("mc_connect", host=HOST, force=True)
        assert table.player is not player


async def test_connecting_may_outlast_the_budget(opened, autojump_clock):
    async with opened(join=False) as table:
        table.server.faults.lag = 2
        started = trio.current_time()
        await table.ok("mc_connect", host=HOST, version="1.21.11")
        assert trio.current_time() - started > 11


async def test_a_dead_port_is_an_error_for_connect_and_an_answer_for_ping(opened, autojump_clock):
    async with opened(join=False) as table:
        assert "Open to LAN" in (await table.fails("mc_connect", "refused", host="dead"))["hint"]
        result = await table.ok("mc_ping", address="dead:5", port=6, timeoutMs=1)
        assert (result["ok"], result["code"]) == (False, "ECONNREFUSED")
        assert (result["port"], result["timeoutMs"]) == (5, 1000)


async def test_ping_describes_the_server(opened, autojump_clock):
    async with opened() as table:
        result = await table.ok("mc_ping", address=HOST)
        assert (result["ok"], result["protocol"], result["players"]["online"]) == (True, 774, 1)


async def test_the_longest_ping_still_gives_its_own_answer(opened, autojump_clock):
    async with opened(join=False) as table:
        table.server.faults.stall = True
        result = await table.ok("mc_ping", address=HOST, timeoutMs=10_000)
        assert result["code"] == "ETIMEDOUT"


@pytest.mark.parametrize("tool", ["mc_disconnect", "mc_stop"])
async def test_leaving_takes_us_off_the_server(opened, autojump_clock, tool):
    async with opened() as table:
        assert (await table.ok(tool, reason="bedtime"))["quit"]["graceful"]
        await settle()
        assert not table.server.players
        assert (await table.ok(tool))["quit"] is None


async def test_the_account_is_the_argument_the_selection_the_variable_or_the_default(
    opened, autojump_clock, tmp_path
):
    store = AccountStore(tmp_path)
    await store.add_offline("Usual", default=True)
    chosen, named = await store.add_offline("Chosen"), await store.add_offline("Named")

    async def joins_as(table, **arguments):
        result = await table.ok("mc_connect", host=HOST, **arguments)
        await settle()
        assert list(table.server.players) == [result["account"]["name"]]
        return result["account"]["name"]

    async with opened(join=False, environment={"username": None}) as table:
        assert await joins_as(table) == "Usual"
    async with opened(join=False) as table:
        assert await joins_as(table) == NAME
        await table.ok("mc_accounts", action="USE", innerID=chosen.inner_id)
        assert await joins_as(table) == "Chosen"
        assert await joins_as(table, account=named.inner_id) == "Named"
        assert (await table.ok("mc_accounts"))["selected"] == chosen.inner_id
    assert (await store.find(None)).name == "Usual"


async def test_accounts_are_searched_and_refreshed_without_showing_a_secret(
    opened, autojump_clock, tmp_path, offline_auth
):
    services = offline_auth.services()
    async with opened(join=False, services=services) as table:
        account = await AccountStore(tmp_path, None, services).add_yggdrasil(
            offline_auth.yggdrasil_url, support.LOGIN, support.PASSWORD
        )
        tokens = (tmp_path / "credentials.json").read_bytes()
        found = await table.ok("mc_accounts", action="search", query="STEVE@")
        refreshed = await table.ok("mc_accounts", action="refresh", innerID=account.inner_id)
        listed = await table.ok("mc_accounts")
    assert [row["innerID"] for row in found["accounts"]] == [account.inner_id]
    assert refreshed["auth"]["hasToken"]
    assert (tmp_path / "credentials.json").read_bytes() != tokens
    assert SECRET.encode() in tokens
    assert SECRET not in found.block + refreshed.block + listed.block


@pytest.mark.parametrize("home", [f"{HOST}:25565", HOST.upper()])
async def test_the_login_command_goes_only_to_one_server(opened, autojump_clock, caplog, home):
    caplog.set_level(logging.DEBUG, "gateway")
    environment = {"host": home, "login_command": "/login hunter2"}
    async with opened(environment=environment) as table:
        await trio.sleep(2)
        assert table.heard() == ["/login hunter2"]
        await table.fails("mc_connect", "not-allowed", host="elsewhere")
        assert "hunter2" not in (await table.ok("mc_events")).block + caplog.text
        assert {host for host, _ in table.dialled} == {HOST}


@pytest.mark.parametrize(
    ("home", "asked", "is_sent"),
    [
        ({"host": f"{HOST}:4000"}, {"port": 4000}, True),
        ({"host": HOST, "port": 4000}, {}, True),
        ({"host": HOST, "subserver": "a.test"}, {}, True),
        ({"host": f"{HOST}:4000"}, {}, False),
        ({"host": HOST, "port": 4000}, {"port": 4001}, False),
        ({"host": HOST}, {"port": 4000}, False),
        ({"host": HOST}, {"subserver": "b.test"}, False),
        ({"host": HOST, "subserver": "a.test"}, {"subserver": "b.test"}, False),
        ({}, {}, False),
    ],
)
async def test_a_shared_host_has_many_servers(opened, autojump_clock, home, asked, is_sent):
    async with opened(join=False, environment=home | {"login_command": "/login a"}) as table:
        result = await table.ok("mc_connect", host=HOST, **asked)
        await trio.sleep(2)
        assert table.heard() == ["/login a"] * is_sent
        said = result.block + (await table.ok("mc_events")).block
        assert ("does not get it" in said or "sets MC_HOST" in said) != is_sent


async def test_a_bad_config_value_is_reported_on_joining(opened, autojump_clock, tmp_path):
    write_config(tmp_path, viewDistance=99)
    async with opened(join=False) as table:
        result = await table.ok("mc_connect", host=HOST)
        assert '"viewDistance" must be from 2 to 32, not 99' in result["notes"][0]


async def test_a_login_dialog_is_shown_and_answered_through_connect(
    tmp_path, autojump_clock, caplog
):
    caplog.set_level(logging.DEBUG, "gateway")
    ours, theirs = trio.testing.memory_stream_pair()
    dialog = {
        "type": "minecraft:notice",
        "title": "Log in",
        "inputs": [{"type": "minecraft:text", "key": "password", "label": "Password"}],
        "action": {"label": "Go", "action": {"type": "dynamic/custom", "id": "auth:login"}},
    }

    async def dial(host, port):
        return theirs

    async def serve():
        peer = Peer(ours, None)
        await peer.greet()
        await peer.log_in()
        await peer.send(m.ShowDialog(dialog))
        answer = await peer.expect(m.DialogAnswer)
        await peer.kick(f"{len(answer.payload['password'])} letters is wrong")

    environment = Environment(state_dir=tmp_path, workspace=tmp_path, username=NAME)
    async with seated(environment, dial) as table, trio.open_nursery() as nursery:
        nursery.start_soon(serve)
        held = await table.ok("mc_connect", host=HOST, version="1.21.11")
        assert (held["connected"], held["reason"]) == (False, "prompt")
        assert held["prompt"]["buttons"] == ["Go"]
        assert held["prompt"]["fields"][0]["key"] == "password"
        assert '"Log in"' in (await table.ok("mc_status")).block
        result = await table.call("mc_connect", button="Go", values={"password": "hunter2"})
        assert "7 letters is wrong" in result["why"]
    assert "hunter2" not in caplog.text


async def test_lan_lists_an_announced_world(tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setattr(
        lan, "listen_for_lan", partial(listen_for_lan, group="127.0.0.1", port=port)
    )

    async def announce():
        with trio.socket.socket(type=socket.SOCK_DGRAM) as game:
            while True:
                await game.sendto(b"[MOTD]My\nworld[/MOTD][AD]4321[/AD]", ("127.0.0.1", port))
                await trio.sleep(0.1)

    environment = Environment(state_dir=tmp_path, workspace=tmp_path)
    async with seated(environment, None) as table, trio.open_nursery() as tasks:
        tasks.start_soon(announce)
        result = await table.ok("mc_lan", seconds=0)
        tasks.cancel_scope.cancel()
    world = {"host": "127.0.0.1", "port": 4321, "motd": "My world", "source": "broadcast"}
    assert (result["found"], result["seconds"]) == ([world], 1)
