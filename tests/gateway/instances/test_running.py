"""Every process here is one that the test has started."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import attrs
import psutil
import pytest

from actors import BodyError
from gateway.instances import State, loaders
from gateway.instances.identity import Identity, Presence, identify
from gateway.instances.runs import Record, Runtime, wait_until
from gateway.settings.environment import Environment
from gateway.tools.admin.instance import TOOL
from gateway.tools.sets import listed_tools
from tests.gateway.processes import free_port
from tests.gateway.table import seated

pytestmark = pytest.mark.slow

OBEDIENT = "open('launches', 'a').write('x'); print('ready', flush=True); input()"
DEAF = "import time; print('ready', flush=True); time.sleep(60)"
STUBBORN = f"import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); {DEAF}"
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has one signal, and it kills")


@pytest.fixture
def running(instances, monkeypatch):
    """Makes the instance "a", with a few lines of Python as its server."""

    def make(code):
        monkeypatch.setattr(loaders, "prepare", lambda *_: [sys.executable, "-S", "-c", code])
        return instances.create("a", preset="test", port=free_port())

    return make


def runtime_of(instances):
    return Runtime(instances.root / "runtime/a")


def test_of_racing_starts_one_launches(instances, running):
    folder = running(OBEDIENT).folder

    def start(_):
        try:
            return instances.start("a").state
        except BodyError as error:
            return f"refused: {error.reason}"

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(start, range(4))) == ["refused: running"] * 3 + ["running"]
    assert (folder / "launches").read_text() == "x"
    with pytest.raises(BodyError, match="already running"):
        instances.reset("a")


@pytest.mark.parametrize(
    ("code", "grace", "ended_by"),
    [
        (OBEDIENT, 30, "console"),
        (DEAF, 1.5, "terminate"),
        pytest.param(STUBBORN, 0.2, "kill", marks=posix),
    ],
)
def test_stop_is_no_harder_than_it_must_be(instances, running, code, grace, ended_by):
    running(code)
    instances.start("a")
    record = runtime_of(instances).record()
    status = instances.stop("a", grace=grace)
    assert (status.state, status.ended_by) == (State.FREE, ended_by)
    assert record.server.presence() is record.keeper.presence() is Presence.GONE


def test_a_server_that_died_is_stale_and_starts_again(instances, running):
    running(OBEDIENT)
    psutil.Process(instances.start("a").pid).kill()
    assert wait_until(lambda: instances.status("a").state is State.STALE, 30)
    assert "exited with code" in instances.status("a").last_lines[-1]
    assert instances.start("a").ready


def test_a_server_whose_keeper_died_still_counts_and_stops(instances, running):
    running(DEAF)
    instances.start("a")
    keeper = runtime_of(instances).record().keeper
    keeper.signal(kill=True)
    assert wait_until(lambda: keeper.presence() is Presence.GONE, 30)
    assert instances.status("a").state is State.RUNNING
    assert instances.stop("a").ended_by == "terminate"


def test_a_failed_start_quotes_the_log(instances, running):
    running("raise SystemExit('wrong Java')")
    with pytest.raises(BodyError, match=r"ended while starting.*wrong Java.*code 1"):
        instances.start("a")


def test_a_port_in_use_is_refused_before_launching(instances, running):
    status = running(OBEDIENT)
    with (
        socket.create_server(("127.0.0.1", status.manifest.port)),
        pytest.raises(BodyError, match="cannot listen"),
    ):
        instances.start("a")
    assert not status.log.exists()


@contextmanager
def bystander():
    """Its identity. Any signal that we send would end it before it could answer."""
    words = ["-S", "-c", "print('up', flush=True); print(input())"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *words], **pipes) as process:
        process.stdout.readline()
        yield identify(process.pid, words)
        assert (process.communicate("unharmed\n")[0], process.returncode) == ("unharmed\n", 0)


@pytest.mark.parametrize("differs", ["created", "arguments"])
def test_a_reused_pid_is_foreign_and_gets_no_signal(instances, running, differs):
    running(OBEDIENT)
    with bystander() as identity:
        assert identity.presence() is Presence.OURS
        ours = {"created": identity.created - 1, "arguments": ["-jar", "launch.jar"]}
        recorded = attrs.evolve(identity, **{differs: ours[differs]})
        runtime_of(instances)._save(Record("ab", recorded, recorded))
        assert instances.status("a").state is State.FOREIGN
        assert not recorded.signal(kill=True)
        status = instances.stop("a", grace=0)
        assert (status.state, status.ended_by) == (State.FREE, None)


def test_a_pid_reused_during_a_stop_gets_no_signal(instances, running):
    running(OBEDIENT)
    instances.start("a")
    runtime = runtime_of(instances)
    real = runtime.record()
    with bystander() as identity:
        # The keeper is alive and hears no request, so the stop goes through every step.
        reused = Identity(identity.pid, real.server.created, real.server.arguments)
        assert runtime.end(Record("ab", real.keeper, reused), 0) == "kill"


@pytest.mark.parametrize(
    "document",
    [
        [],
        {"format": 2},
        {"format": 1, "token": "ab", "keeper": {"pid": 0, "created": 0, "arguments": ["x"]}},
    ],
)
def test_a_broken_record_stops_a_start(instances, running, document):
    running(OBEDIENT)
    (path := instances.root / "runtime/a/run.json").parent.mkdir(parents=True)
    path.write_text(json.dumps(document))
    with pytest.raises(BodyError, match=r"run\.json"):
        instances.start("a")


async def test_a_model_runs_the_simulator(instances, tmp_path):
    state, port = instances.root.parent, free_port()
    environment = Environment(
        state_dir=state, workspace=tmp_path, username="Tester", instances=True
    )
    async with seated(environment, None) as table:
        await table.ok(
            "mc_instance", action="create", name="lab", version="1.21.11", seed=3, port=port
        )
        status = await table.ok("mc_instance", action="start", name="lab")
        while not status["ready"]:
            status = await table.ok("mc_instance", action="status", name="lab")
        await table.fails("mc_instance", "running", action="start", name="lab")
        await table.fails("mc_instance", "running", action="reset", name="lab")
        assert (await table.ok("mc_ping", address=status["host"], port=port))[
            "version"
        ] == "1.21.11"
        assert (await table.ok("mc_instance", action="stop", name="lab"))["endedBy"] == "console"
        await table.ok("mc_instance", action="reset", name="lab")
        assert (await table.ok("mc_instance"))["instances"][0]["state"] == "free"
    assert instances.status("lab").log.read_text().endswith("exited with code 0\n")


async def test_no_call_reaches_what_is_the_users(autojump_clock, instances, tmp_path):
    (stored := instances.root / "store/paper/1.21.11").mkdir(parents=True)
    (stored / "launch.jar").touch()
    theirs = {"acceptEula": True, "accept_eula": True, "jar": "x", "java": "x", "jvmArgs": ["x"]}
    environment = Environment(state_dir=instances.root.parent, workspace=tmp_path, instances=True)
    async with seated(environment, None) as table:
        await table.ok("mc_instance", action="create", name="a", loader="paper", preset="default")
        for key, value in (theirs | {"host": "::1", "force": True}).items():
            for action, name in (("create", f"n{key}"), ("start", "a"), ("reset", "a")):
                result = await table.call("mc_instance", action=action, name=name, **{key: value})
                assert action == "create" or result["outcome"] == "failed"
        await table.fails("mc_instance", "eula", action="start", name="a")
    manifests = [status.manifest for status in instances.list().instances]
    assert {(each.host, each.java, *each.jvm_args) for each in manifests} == {("127.0.0.1", None)}
    assert not list(instances.root.rglob("eula.txt"))


async def test_the_tool_needs_the_flag(autojump_clock, tmp_path):
    environment = Environment(state_dir=tmp_path, workspace=tmp_path)
    assert TOOL not in listed_tools(environment)
    assert TOOL in listed_tools(attrs.evolve(environment, instances=True))
    async with seated(environment, None, tools=[TOOL]) as table:
        await table.fails("mc_instance", "not-allowed", action="create", name="a")
