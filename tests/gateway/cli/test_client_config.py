"""`mcbody config`."""

import json
import os
import subprocess
import sys
import types

import pytest

from gateway.cli import main
from gateway.common import about
from gateway.process import launching
from tests.gateway.processes import environment
from tests.gateway.serving import TOKEN


@pytest.fixture
def printed(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", environment(tmp_path))

    def run(words):
        assert main(["config", *words.split()]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("client", "key", "kind"),
    [
        ("claude", "mcpServers", None),
        ("Cursor", "mcpServers", None),
        ("vscode", "servers", "stdio"),
    ],
)
def test_each_client_gets_its_own_format(printed, tmp_path, client, key, kind):
    entry = printed(f"{client} --server play.test:25570 --username Robin --tools -dig")[key]
    assert entry["minecraft"].get("type") == kind
    assert entry["minecraft"]["args"][-4:] == ["--cwd", str(tmp_path), "--tools", "-dig"]
    variables = {"MC_HOST": "play.test:25570", "MC_USERNAME": "Robin"}
    assert variables.items() <= entry["minecraft"]["env"].items()


@pytest.mark.parametrize("has_script", [True, False])
def test_the_command_works_with_no_path_beside_another_gateway(
    printed, monkeypatch, tmp_path, has_script
):
    if not has_script:
        monkeypatch.setattr(launching.sysconfig, "get_path", lambda _: str(tmp_path))
    (tmp_path / "gateway.py").write_text("raise SystemExit('not ours')")
    entry = printed("claude --sim")["mcpServers"]["minecraft"]
    variables = {"SYSTEMROOT": os.environ.get("SYSTEMROOT", ""), "PATH": ""} | entry.get("env", {})
    command = [entry["command"], *entry["args"], "--version"]
    said = subprocess.check_output(command, env=variables, cwd=tmp_path, text=True)
    assert said.strip() == about.VERSION and "--sim" in command


def test_under_uvx_it_names_the_source_and_not_the_cache(printed, monkeypatch, tmp_path):
    origin = {"url": "file:///src/mcbody", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}
    installed = types.SimpleNamespace(read_text=lambda _: json.dumps(origin))
    monkeypatch.setattr(launching.metadata, "distribution", lambda _: installed)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0" / "Xy12"))
    os.environ["UV"] = "/opt/uv"
    entry = printed("cursor")["mcpServers"]["minecraft"]
    assert entry["command"] == "/opt/uv"
    assert entry["args"][:5] == ["tool", "run", "--from", "git+file:///src/mcbody@v1", "mcbody"]


def test_over_http_each_bot_has_an_entry_and_the_token_stays_in_its_variable(printed):
    assert printed("claude --http") == {
        "mcpServers": {"minecraft": {"type": "http", "url": "http://127.0.0.1:3921/mcp"}}
    }
    os.environ["MCBODY_HTTP_TOKEN"] = TOKEN
    assert printed("vscode --http 80 --host ::1 --bots Ann,Bo")["servers"]["minecraft-Bo"] == {
        "type": "http",
        "url": "http://[::1]:80/mcp/Bo",
        "headers": {"Authorization": "Bearer ${env:MCBODY_HTTP_TOKEN}"},
    }
