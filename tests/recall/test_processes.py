import json
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from actors.recall import places
from actors.recall.database import Database
from gateway.notes import entries
from tests.recall.writer import REALM
from tests.support.needs import ROOT

ROUNDS = 30


@pytest.mark.slow
def test_processes_that_write_at_once_or_are_killed_lose_nothing(tmp_path):
    keys = steady, other, doomed = "walkDigCost", "walkPlaceCost", "viewDistance"
    with ExitStack() as stack:
        writers = {}
        for key in keys:
            command = [sys.executable, "-m", "tests.recall.writer", str(tmp_path), key, str(ROUNDS)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            writers[key] = stack.enter_context(subprocess.Popen(command, cwd=ROOT, **pipes))
        assert [writer.stdout.readline() for writer in writers.values()] == ["ready\n"] * 3
        for writer in writers.values():
            print(file=writer.stdin, flush=True)
        assert [int(writers[doomed].stdout.readline()) for _ in range(5)] == [1, 2, 3, 4, 5]
        writers[doomed].kill()
        last = max(map(int, ["5", *writers[doomed].stdout]))
        assert [writers[key].wait(60) for key in (steady, other)] == [0, 0]
    done = {steady: ROUNDS, other: ROUNDS, doomed: last}
    promised = {f"{key} {number + 1}" for key in keys for number in range(done[key])}

    lines = (tmp_path / "memory" / "log.md").read_text(encoding="utf-8").splitlines()
    noted = {entry.key: entry for entry in map(entries.parse, lines) if entry}
    assert promised <= set(noted) and noted["rounds"].ok - len(promised) in (0, 1)
    with closing(Database(tmp_path / "memory")) as base:
        assert promised <= dict(base.read(lambda db: places.spot_names(db, REALM.server))).keys()
        assert base.problems == []
    config = json.loads((tmp_path / "state" / "config.json").read_text())
    assert all(config[key] - done[key] in (1, 2) for key in keys)
    logs = list((tmp_path / "state" / "logs").glob("mcp-mc-agent.log*"))
    logged = {json.loads(line)["message"] for log in logs for line in log.read_text().splitlines()}
    assert promised <= logged and len(logs) > 3
