"""`mcbody selftest`, as it is typed."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
import trio

from actors import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import FlatTerrain
from gateway import cli
from tests.gateway.processes import COMMAND, environment


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("localhost", "--at"),
        ("--at 0,64,0", "HOST[:PORT]"),
        ("localhost --at 0,64", "three whole numbers"),
        ("localhost --at -1.5,64,0", "three whole numbers"),
        ("localhost --at", "three whole numbers"),
        ("localhost --at 0,99999,0", "outside every world"),
        ("localhost --at 0,64,0 --json .", "is not a file"),
        ("localhost --at 0,64,0 --json no/such/folder.json", "not a folder"),
        ("localhost --at 0,64,0 --only dig,fish", "'fish' is no check"),
        ("localhost --at 0,64,0 --version 1.8", "unsupported game version"),
        ("localhost:99999 --at 0,64,0", "port"),
    ],
)
def test_a_bad_flag_is_named(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(os, "environ", environment(tmp_path))
    monkeypatch.setattr("gateway.cli.commands.selftest.start_logging", lambda *_: None)
    assert cli.main(["selftest", *words.split()]) == 2
    assert cause in capsys.readouterr().err


async def typed(tmp_path, only, *, op=True, interrupt_at=None):
    config = ServerConfig(op=op, view_distance=2)
    async with (
        open_server(config, FlatTerrain(game_data(config.version))) as server,
        trio.open_nursery() as nursery,
    ):
        serve = partial(trio.serve_tcp, server.serve_stream, 0, host="127.0.0.1")
        port = (await nursery.start(serve))[0].socket.getsockname()[1]
        path = tmp_path / "report.json"
        variables = {
            "MC_USERNAME": "Tester",
            "MC_HOST": "127.0.0.1",
            "MC_LOGIN_COMMAND": "/login hunter22",
        }
        words = [
            "selftest",
            f"127.0.0.1:{port}",
            "--at",
            "-10,64,5",
            "--only",
            only,
            "--json",
            path,
        ]
        process = await trio.lowlevel.open_process(
            [*COMMAND, *words], env=environment(tmp_path, **variables), stdout=subprocess.PIPE
        )
        try:
            if interrupt_at:
                await server.ticked.until(
                    lambda: any(interrupt_at in each.text for each in server.chat_log), 120
                )
                process.send_signal(signal.SIGINT)
            output = b"".join([chunk async for chunk in process.stdout]).decode()
            code = await process.wait()
        finally:
            process.kill()
        assert server.block_name((-10, 63, 5)) == "grass_block"
        assert server.block_name((-5, 65, 5)) == "air"
        nursery.cancel_scope.cancel()
    text = await trio.Path(path).read_text()
    assert "hunter22" not in text + output and "127.0.0.1" not in text
    return code, output, json.loads(text)


@pytest.mark.slow
async def test_a_run_prints_progress_and_a_table_and_writes_its_report(tmp_path):
    code, output, report = await typed(tmp_path, "dig.hand,fight.monster")
    assert code == 0, output
    assert "[1/2] dig.hand: pass" in output
    assert output.endswith(f"1 passed, 0 failed, 1 skipped{os.linesep}")
    assert report["server"]["version"] == "1.21.11"
    assert report["checks"][0] == {
        "name": "dig.hand",
        "result": "pass",
        "detail": "the dirt at -10,64,3 is gone",
    }
    assert report["checks"][1]["result"] == "skip"


@pytest.mark.slow
async def test_a_player_who_is_no_operator_is_told_so(tmp_path):
    code, output, report = await typed(tmp_path, "dig.hand", op=False)
    assert code == 1
    assert "Tester is not an operator" in output
    assert [check["result"] for check in report["checks"]] == ["skip"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
async def test_ctrl_c_tidies_up_and_still_reports(tmp_path):
    code, output, report = await typed(tmp_path, "station.furnace", interrupt_at="/give @s coal")
    assert code == 1
    assert "stopped: interrupted" in output
    assert [check["result"] for check in report["checks"]] == ["skip"]
