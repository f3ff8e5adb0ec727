"""The command line, in this process."""

import os
import pkgutil
import subprocess
import sys

import attrs
import mcp
import pytest
import trio
import trio.lowlevel

from actors import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.net import login
from actors.sim.server.terrain import FlatTerrain
from gateway import cli
from gateway.cli import commands, main
from gateway.cli.commands import demo, doctor
from gateway.common import about
from gateway.service.simulated import open_simulated
from gateway.settings.environment import Environment
from gateway.transports.server import mcp_server
from tests.gateway.processes import environment as variables_for
from tests.gateway.table import Table, plain_errors


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    for name in [
        name for name in os.environ if name.startswith(("MC_", "MCP_MC_AGENT_", "MCBODY_HTTP_"))
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MCP_MC_AGENT_HOME", str(tmp_path))


@pytest.mark.parametrize("flag", ["--version", "-v"])
def test_the_version_is_bare_on_stdout(capsys, flag):
    assert main(["--whatever", flag]) == 0
    assert capsys.readouterr() == (f"{about.VERSION}\n", "")


@pytest.mark.parametrize("words", [["--help"], ["-h"], ["doctor", "--help"]])
def test_help_goes_to_stderr(capsys, words):
    assert main(words) == 0
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("usage: mcbody")


def test_a_file_and_a_usage_are_enough_to_add_a_command(capsys, monkeypatch, tmp_path):
    (tmp_path / "count.py").write_text("main = len")
    monkeypatch.setattr(cli, "USAGES", {**cli.USAGES, "count": "mcbody count WORDS"})
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    assert main(["count", "a", "b", "c"]) == 3
    assert main(["--help"]) == 0 and "mcbody count WORDS" in capsys.readouterr().err


def test_every_command_has_a_usage_that_names_it():
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    assert names == [usage.split()[1] for usage in cli.USAGES.values()] == list(cli.USAGES)


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--version"], ("trio", "actors", "gateway.cli.commands.")),
        (["--help"], ("trio", "actors", "mcp")),
        (["demo", "--help"], ("trio", "actors", "gateway.cli.commands.")),
        (
            ["--stdio"],
            ("hypercorn", "prometheus_client", "gateway.features.metrics", "actors.sim"),
        ),
    ],
)
def test_nothing_is_imported_before_it_is_needed(tmp_path, words, unwanted):
    script = "import sys, gateway.cli; gateway.cli.main(); print(*sys.modules, file=sys.stderr)"
    command, variables = [sys.executable, "-c", script, *words], variables_for(tmp_path)
    done = subprocess.run(command, env=variables, input="", capture_output=True, text=True)
    loaded = done.stderr.splitlines()[-1].split()
    assert "gateway.cli" in loaded and not [name for name in loaded if name.startswith(unwanted)]


@pytest.mark.parametrize(
    ("words", "variables", "saying"),
    [
        ("--stdio --http", {}, "cannot be used together"),
        ("--http 0", {}, "--http must be a port from 1 to 65535"),
        ("--http=65536", {}, "--http must be a port"),
        ("--http -1", {}, "--http must be a port"),
        ("--http", {"MCP_MC_AGENT_HTTP_PORT": "x"}, "MCP_MC_AGENT_HTTP_PORT must be a port"),
        ("--http --host 127.0.0.1:80", {}, "--host must be an address"),
        ("--http", {"MCBODY_HTTP_TOKEN": "short"}, "must be 16 to 1024"),
        ("--bots A,B", {}, "--bots needs --http"),
        ("--http --bots Ann,Bo,ann", {}, "names ann twice"),
        ("--http --bots A,../B", {}, "'../B' is not 1 to 16 letters"),
        ("--http --bots SeventeenLetters_", {}, "is not 1 to 16 letters"),
        ("--http --bots ,", {}, "--bots needs names"),
        ("--view 0", {}, "--view must be a port"),
        ("--stdio", {"HEALTH_PORT": "http"}, "HEALTH_PORT must be a port"),
        ("config", {}, "client"),
        ("config emacs", {}, "vscode"),
        ("config claude --tools statsu", {}, "did you mean status"),
        ("config claude --host play.test", {}, "--server"),
        ("config claude --server a:b", {}, "--server"),
        ("config claude --http --seed 0", {}, "--seed is not for a client of --http"),
        ("--stdio", {"MC_PORT": "25565x"}, "MC_PORT must be a port"),
        ("--state-dir", {}, "--state-dir"),
        ("--sim --seed x", {}, "--seed"),
        ("doctor", {}, "HOST"),
        ("--cwd . doctor localhost", {}, "doctor must be the first argument"),
    ],
)
def test_misuse_exits_with_2(capsys, monkeypatch, words, variables, saying):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and saying in err


def test_accounts_are_kept_in_the_state_directory(tmp_path):
    assert main(["accounts", "add", "offline", "Alex"]) == 0
    assert main(["accounts", "--state-dir", str(tmp_path / "a"), "add", "offline", "Bo"]) == 0
    assert "Alex" in (tmp_path / ".mcp-mc-agent" / "accounts.json").read_text()
    assert "Bo" in (tmp_path / "a" / "accounts.json").read_text()


@pytest.mark.slow
def test_the_demo_makes_an_iron_pickaxe_and_leaves_only_its_pictures(capsys, tmp_path):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    out = capsys.readouterr().out
    assert out.count('> mc_goal {"action": "obtain", "item": "iron_pickaxe"}') == 1
    assert "smelt 3 raw_iron" in out and "1 iron_pickaxe" in out.partition("Carrying")[2]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["map.png", "view.png"]


def test_the_demo_fails_when_a_step_does(capsys, monkeypatch):
    monkeypatch.setattr(demo, "GOAL", "iron_pikaxe")
    assert main(["demo"]) == 1
    assert "The demo failed at mc_goal" in capsys.readouterr().out


async def test_calls_wait_for_the_embedded_world_and_reach_no_other(tmp_path, autojump_clock):
    environment = Environment(
        state_dir=tmp_path, workspace=tmp_path, host="home.test", login_command="/login a"
    )
    async with (
        plain_errors(),
        open_simulated(environment, seed=1, view_distance=2) as (gateway, server),
        mcp.Client(mcp_server(gateway)) as client,
        trio.open_nursery() as nursery,
    ):

        async def start_late():
            await trio.sleep(5)
            await gateway.start_up()

        nursery.start_soon(start_late)
        assert (await client.call_tool("mc_status")).structured_content["online"]
        table, player = Table(client, gateway), server.players["mcbody"]
        await table.fails("mc_connect", "simulated", host="127.0.0.1")
        await table.fails("mc_ping", "simulated", address="localhost")
        await table.ok("mc_connect")
        assert server.players == {"mcbody": player} and not server.chat_log
        await table.ok("mc_auto")
    assert not (tmp_path / "accounts.json").exists()


async def examined(tmp_path, capsys, arrange):
    config = ServerConfig(view_distance=2, spawn=(0, 64, 0))
    async with open_server(config, FlatTerrain(game_data(config.version))) as server:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(arrange, server)
            environment = Environment(state_dir=tmp_path, workspace=tmp_path, username="Doc")
            healthy = await doctor.examine(environment, doctor.Checkup("sim"), server.dial)
        await trio.sleep(0.2)
        assert not (server.players or server.block_log or server.chat_log or server.violations)
    assert not await trio.Path(tmp_path / ".mcp-mc-agent").exists(), "it has no jobs or memory"
    findings = [tuple(line.split(None, 2)) for line in capsys.readouterr().out.splitlines()]
    return healthy, findings, server


async def test_the_doctor_names_the_loader(tmp_path, capsys, monkeypatch, autojump_clock):
    monkeypatch.setattr(login, "BRAND", attrs.evolve(login.BRAND, data=b"\6fabric"))

    async def joined(server):
        await server.ticked.until(lambda: server.players)

    _, findings, _ = await examined(tmp_path, capsys, joined)
    assert "with the mod loader fabric" in findings[1][2]


async def test_the_doctor_steps_and_reports_each_undecoded_packet(tmp_path, capsys, autojump_clock):
    async def send_nonsense(server):
        await server.ticked.until(lambda: server.players)
        server.players["Doc"].send_raw(b"\x02")

    healthy, findings, server = await examined(tmp_path, capsys, send_nonsense)
    assert healthy
    assert [(verdict, stage) for verdict, stage, _ in findings] == [
        *(("ok", stage) for stage in ("ping", "join", "world", "move", "stay")),
        ("warn", "decode"),
        ("ok", "leave"),
    ]
    assert findings[5][2].startswith("animation")
    assert server.departed["Doc"].position.distance(server.spawn_point) > 0.5


async def test_the_doctor_fails_if_it_cannot_join(tmp_path, capsys, autojump_clock):
    async def close(server):
        server.accepting = False

    healthy, findings, _ = await examined(tmp_path, capsys, close)
    assert not healthy
    assert findings[-1][:2] == ("FAILED", "join") and "refused" in findings[-1][2]


async def test_the_doctor_fails_if_it_cannot_move(tmp_path, capsys, autojump_clock):
    async def wall_in(server):
        server.fill((-3, 64, -3), (3, 66, 3), "dirt")
        server.fill((0, 64, 0), (0, 65, 0), "air")

    healthy, findings, _ = await examined(tmp_path, capsys, wall_in)
    assert not healthy and ("FAILED", "move") in [finding[:2] for finding in findings]
