import json
import logging
import os
import shutil
from pathlib import Path

import pytest

from actors import ConnectionSettings, OnThreat, Reflexes, Settings, Target, TravelRules
from gateway.common.arguments import parameters
from gateway.process.logs import start_logging
from gateway.settings.config import Config, read_config
from gateway.settings.environment import Environment, Misuse, read_environment
from gateway.settings.whitelist import Whitelist
from tests.gateway.table import write_config
from tests.support.needs import ROOT

P = "MCP_MC_AGENT_"


def config_of(state_dir, **keys):
    write_config(state_dir, **keys)
    return read_config(Environment(state_dir=state_dir))


def test_every_key_reaches_the_body(tmp_path):
    config = config_of(
        tmp_path,
        viewDistance=5,
        reconnect=False,
        transferHosts=["lobby.test"],
        acceptResourcePacks="false",
        acceptCodeOfConduct=True,
        walkCanDig=False,
        walkCanPlace=False,
        walkBreakCrafted=True,
        walkAllowParkour=True,
        walkDigCost=2,
        walkPlaceCost="7",
        walkMaxDropDown=5,
        pfThinkTimeoutMs=1500,
        pfSearchRadius=64,
        xray=True,
        onThreat="Flee",
        autoEatAt=9,
    )
    environment = Environment(
        state_dir=tmp_path, username="Me", login_command="/login a", host="a.test:7"
    )
    assert config.problems == ()
    assert config.values.settings(environment) == Settings(
        username="Me",
        connection=ConnectionSettings(
            5, False, ("lobby.test",), False, True, "/login a", login_server=Target("a.test", 7)
        ),
        travel=TravelRules(
            dig=False,
            place=False,
            break_crafted=True,
            parkour=True,
            dig_cost=2,
            place_cost=7,
            max_drop=5,
            search_radius=64,
            think_seconds=1.5,
            longest_dig=9,
        ),
        reflexes=Reflexes(on_threat=OnThreat.FLEE, auto_eat_at=9),
        xray=True,
        memory_dir=environment.workspace / ".mcp-mc-agent",
    )


@pytest.mark.parametrize(
    ("keys", "saying"),
    [
        ({"walkDigCost": "lots"}, '"walkDigCost" must be a number, not "lots"'),
        ({"walkDigCost": float("nan")}, '"walkDigCost" must be a finite number'),
        ({"moveBudgetMs": 60000}, '"moveBudgetMs" must be from 200 to 10000, not 60000'),
        ({"transferHosts": "a.test"}, '"transferHosts" must be a list of strings'),
        ({"walk_can_dig": False}, 'did you mean "walkCanDig"'),
        ({"loginCommand": "/login hunter2"}, "only MC_LOGIN_COMMAND"),
    ],
)
def test_a_bad_key_is_named_and_costs_no_other(tmp_path, keys, saying):
    config = config_of(tmp_path, xray=True, **keys)
    [problem] = config.problems
    assert saying in problem and "hunter2" not in problem
    assert config.values == Config(xray=True)
    assert config.whitelist().allows("tp")


def test_the_keys_of_mcp_mc_agent_are_tolerated(tmp_path):
    theirs = "expressMode pathfinder"
    theirs += " mcPlusPresets mcMode mcModePresets ensureMcPreset"
    unset = {"moveBudgetMs": None, "memoryDir": None}
    assert config_of(tmp_path, **unset, **dict.fromkeys(theirs.split(), 1)).problems == ()


@pytest.mark.parametrize(
    ("variable", "keys", "root"),
    [
        ("", {}, "work/.mcp-mc-agent"),
        ("", {"memoryDir": "notes"}, "work/notes"),
        ("own", {"memoryDir": "notes"}, "own"),
        ("own", {"memoryPerSession": True}, "own/sessions/mcp"),
    ],
)
def test_the_memory_root(tmp_path, variable, keys, root):
    environment = read_environment({f"{P}MEMORY_DIR": variable, f"{P}CWD": "work"})
    assert config_of(tmp_path, **keys).values.memory_root(environment) == Path(root).absolute()


def test_the_users_switches():
    usual = read_environment({})
    flipped = read_environment({"ALLOW_PVP": "True", f"{P}AUTO": "off"})
    assert [(each.allow_pvp, each.auto) for each in (usual, flipped)] == [(0, 1), (1, 0)]
    with pytest.raises(Misuse, match="ALLOW_PVP must be true or false"):
        read_environment({"ALLOW_PVP": "maybe"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_config_saved_on_windows_is_read(tmp_path, encoding):
    text = json.dumps({"commandWhitelist": ["回家"]}, ensure_ascii=False, indent=1)
    (tmp_path / "config.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_config(Environment(state_dir=tmp_path)).whitelist().allows("回家")


def test_the_legacy_config_is_read_only_if_there_is_no_other(tmp_path):
    environment = read_environment({f"{P}HOME": str(tmp_path)})
    write_config(tmp_path / "mcp-mc-agent", viewDistance=3)
    assert read_config(environment).values.view_distance == 3
    write_config(tmp_path / ".mcp-mc-agent", viewDistance=4)
    assert read_config(environment).values.view_distance == 4


def test_every_key_is_documented():
    page = (ROOT / "docs/reference/configuration.md").read_text(encoding="utf-8")
    assert [each.key for each in parameters(Config) if f"`{each.key}`" not in page] == []


@pytest.mark.parametrize(
    ("entry", "allowed", "refused"),
    [
        ("TP", ["tp", "Tp", "minecraft:tp", "MINECRAFT:TP"], ["tpa", "other:tp", "/tp"]),
        ("/time", ["time"], ["timer"]),
        ("//set", ["/set"], ["set"]),
        ("essentials:home", ["essentials:home"], ["home"]),
        ("/^gi.*/", ["give", "GIVE", "minecraft:give"], ["op", "gizmo:op", "other:give"]),
        ("/^(?!op$)/g", ["tp"], ["op", "OP", "minecraft:op", "bukkit:op"]),
        ("*", ["op", "a:b"], []),
        ("", [], ["op"]),
    ],
)
def test_whitelist_entries(entry, allowed, refused):
    assert list(filter(Whitelist([entry]).allows, allowed + refused)) == allowed


@pytest.mark.parametrize(
    ("names", "flag", "state", "legacy"),
    [
        ("HOME", None, "HOME/.mcp-mc-agent", "HOME/mcp-mc-agent"),
        ("HOME DIR", None, "DIR", "HOME/mcp-mc-agent"),
        ("HOME DIR STATE_DIR", None, "STATE_DIR", None),
        ("HOME DIR STATE_DIR", "flag", "flag", None),
    ],
)
def test_the_state_directory(names, flag, state, legacy):
    environment = read_environment({P + name: name for name in names.split()}, flag)
    assert environment.state_dir == Path(state).absolute()
    assert environment.legacy_dir == (legacy and Path(legacy).absolute())


def test_blank_variables_count_as_unset():
    environment = read_environment({f"{P}STATE_DIR": " ", "MC_PORT": "", "MC_HOST": ""})
    assert environment.state_dir == Path.home() / ".mcp-mc-agent"
    assert (environment.host, environment.port) == (None, None)


def test_a_bad_login_command_is_named_but_not_shown(tmp_path):
    environment = Environment(state_dir=tmp_path, login_command="/login hunter2\nx")
    with pytest.raises(Misuse, match="MC_LOGIN_COMMAND") as caught:
        Config().settings(environment)
    assert "hunter2" not in f"{caught.value} {environment}"


@pytest.fixture
def log():
    root = logging.getLogger()
    before = list(root.handlers)
    yield logging.getLogger("gateway.test")
    for handler in [each for each in root.handlers if each not in before]:
        root.removeHandler(handler)
        handler.close()
    logging.captureWarnings(False)
    for package in ("actors", "gateway"):
        logging.getLogger(package).setLevel(logging.NOTSET)


@pytest.mark.parametrize(("level", "lines"), [("quiet", 1), ("", 2), ("DEBUG", 3), ("loud", 2)])
def test_the_log_level(tmp_path, log, capsys, level, lines):
    start_logging({"MC_LOG_LEVEL": level}, tmp_path)
    for write in (log.debug, log.info, log.warning):
        write("entry")
    logging.getLogger("mcp").debug("a whole request")
    assert len((tmp_path / "logs" / "mcp-mc-agent.log").read_text().splitlines()) == lines
    stderr = capsys.readouterr().err
    assert (stderr.count("entry"), "MC_LOG_LEVEL" in stderr) == (1, level == "loud")


def test_the_log_rotates_and_keeps_only_so_many(tmp_path, log):
    variables = {"MC_LOG": str(tmp_path / "a.log"), "MC_LOG_MAX_BYTES": "300", "MC_LOG_KEEP": "2"}
    start_logging(variables, tmp_path)
    for number in range(50):
        log.info("entry %d", number)
    assert sorted(path.name for path in tmp_path.glob("a*")) == ["a.log", "a.log.1", "a.log.2"]
    assert max(path.stat().st_size for path in tmp_path.iterdir()) <= 300


def test_a_log_that_cannot_be_written_stops_nothing(tmp_path, log, capsys):
    start_logging({"MC_LOG": str(tmp_path), f"{P}VERBOSE": "yes"}, tmp_path)
    log.info("entry")
    stderr = capsys.readouterr().err
    assert "cannot write the log" in stderr and "entry" in stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_logs_and_their_lock_are_private(tmp_path, log, monkeypatch):
    for captor in logging.getLogger().handlers:  # xdist cannot report half a surrogate pair.
        monkeypatch.setattr(captor, "level", logging.CRITICAL)
    start_logging({"MC_LOG_MAX_BYTES": "300"}, tmp_path)
    for number in range(5):
        log.info("entry %d \ud800", number)
    modes = {path.name: path.stat().st_mode & 0o777 for path in (tmp_path / "logs").iterdir()}
    assert modes["mcp-mc-agent.log"] == modes["mcp-mc-agent.log.1"] == 0o600
    assert not any(mode & 0o077 for mode in modes.values())
    assert "entry 4" in (tmp_path / "logs" / "mcp-mc-agent.log").read_text()


@pytest.mark.skipif(os.name == "nt", reason="Windows deletes no lock that is open")
def test_the_log_goes_on_after_its_folder_is_deleted(tmp_path, log):
    start_logging({}, tmp_path)
    log.info("first")
    shutil.rmtree(tmp_path / "logs")
    log.info("second")
    assert "second" in (tmp_path / "logs" / "mcp-mc-agent.log").read_text()


def test_a_failure_to_log_is_told_once_without_the_record(tmp_path, log, capsys):
    start_logging({}, tmp_path)
    [handler] = [each for each in logging.getLogger().handlers if hasattr(each, "maxBytes")]
    handler.baseFilename = str(tmp_path)
    for _ in range(2):
        log.info("the password is %s", "hunter2")
    [line] = capsys.readouterr().err.splitlines()
    assert "cannot write the log" in line and "hunter2" not in line
