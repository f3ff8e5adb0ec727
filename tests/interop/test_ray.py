"""The bench on a Ray cluster of the test's own, on loopback."""

import importlib.util
import ipaddress
import json
import secrets
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import attrs
import psutil
import pytest

from actors.sim.__main__ import main
from actors.sim.scenarios.bench.cluster import play_on_ray
from actors.sim.scenarios.suites import Choice, Trial, travel
from tests.sim.scenarios import games
from tests.support.needs import ROOT, missing

pytestmark = pytest.mark.interop

PAIR, PATIENCE_SECONDS = 2, 300
VARIABLES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray swaps loopback for the machine's own address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "PYTHONPATH": str(ROOT),
}


@pytest.fixture(scope="module")
def address():
    if importlib.util.find_spec("ray") is None:
        missing("Ray is not installed: pip install -e '.[cluster]'")
    # Not under pytest's folder, where a socket's path would be too long.
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        # Without a token, Ray would make one in the user's home.
        own = {"RAY_TMPDIR": folder, "RAY_AUTH_TOKEN": secrets.token_hex()}
        for name, value in (VARIABLES | own).items():
            patch.setenv(name, value)
        patch.delenv("RAY_ADDRESS", raising=False)
        from ray._private import ray_constants
        from ray._private.node import Node
        from ray.cluster_utils import Cluster

        assert not ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported too early"
        # Even with the dashboard and the statistics off, that process asks the clouds' metadata
        # addresses where it is running.
        patch.setattr(Node, "start_api_server", lambda *_, **__: None)
        cluster = Cluster()
        try:
            cluster.add_node(
                num_cpus=1,
                num_gpus=0,
                node_ip_address="127.0.0.1",
                include_dashboard=False,
                no_monitor=True,
                object_store_memory=80_000_000,
            )
            yield cluster.address
        finally:
            cluster.shutdown()


@pytest.fixture(scope="module")
def trip():
    (trial,) = travel.SUITE.rows["seeded"](Choice(PAIR, 1))
    return trial, trial.play()


def test_the_command_gives_the_results_that_it_gives_here(address, trip, tmp_path):
    chosen = ["travel/seeded", "--first", str(PAIR), "--count", "1"]
    assert main(["bench", *chosen, "--ray", address, "--out", str(tmp_path)]) == 0
    (there,), (_, here) = json.loads((tmp_path / "trials.json").read_text("utf-8"))["trials"], trip
    assert (there["ending"], there["seconds"]) == ("arrived", here.seconds)
    assert there["figures"] == here.figures


def test_a_killed_workers_trial_is_played_again_and_a_crash_is_reported(
    address, trip, tmp_path, monkeypatch
):
    monkeypatch.setattr("actors.sim.scenarios.bench.cluster.RETRIES", 1)
    (trial, expected), note = trip, tmp_path / "pid"
    trials = [
        attrs.evolve(trial, game=partial(games.waiting_to_be_killed, note, trial.game)),
        Trial("", games.raising),
        Trial("", games.dying),
    ]
    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(_kill_the_worker, note)
        results = dict(play_on_ray(trials, address, PATIENCE_SECONDS))
        listening = killing.result()
    assert listening and all(ipaddress.ip_address(host).is_loopback for host in listening)
    assert results[0] == expected
    assert results[1].broke and results[1].ending.endswith("on purpose")
    assert results[2].broke and "2 workers died" in results[2].ending


def _kill_the_worker(note):
    """Returns the addresses on which our cluster listens."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not note.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    worker, ours = psutil.Process(int(note.read_text())), psutil.Process().children(recursive=True)
    assert worker in ours
    pids = {process.pid for process in ours}
    sockets = [each for each in psutil.net_connections("tcp") if each.pid in pids]
    worker.kill()
    return {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == "LISTEN"}
