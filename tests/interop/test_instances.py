"""`mcbody instance` with a real Java server: Minestom, packed as a user's jar."""

import json
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from actors import open_bot
from gateway.instances import Instances
from tests.gateway.processes import COMMAND, environment, free_port
from tests.interop.minestom.joining import FEET, HOST, SETTINGS
from tests.interop.minestom.launcher import _java
from tests.interop.minestom.releases import HERE, jars_of
from tests.support.needs import missing

pytestmark = pytest.mark.interop

VERSION = "1.21.11"


@pytest.fixture
def jar(tmp_path):
    tools, build = Path(_java()).resolve().parent, tmp_path / "build"
    if not jars_of(VERSION).exists():
        missing(f"needs mvn and `python -m tests.interop.minestom.install {VERSION}`")
    libraries = shutil.copytree(jars_of(VERSION), build / "libraries")
    names = " ".join(f"libraries/{path.name}" for path in libraries.iterdir())
    (build / "manifest").write_text(
        "Main-Class: Dedicated\nClass-Path: " + "\n  ".join(names.split()) + "\n"
    )
    paths = ["-cp", libraries / "*", "-sourcepath", HERE, "-d", "classes"]
    for command in (
        [tools / "javac", "-J-XX:TieredStopAtLevel=1", *paths, HERE / "Dedicated.java"],
        [tools / "jar", "cfm", "mine.jar", "manifest", "-C", "classes", "."],
    ):
        subprocess.run(command, cwd=build, check=True)
    return build / "mine.jar"


@pytest.fixture
def launch(tmp_path):
    def launch(*words):
        command = [*COMMAND, "instance", *map(str, words), "--json", "--state-dir", tmp_path]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=environment(tmp_path), **pipes)

    yield launch
    Instances(tmp_path).stop("lab", grace=5)


async def test_a_users_jar_is_started_joined_stopped_and_reset(jar, launch, tmp_path):
    instances, port, hosts = Instances(tmp_path), free_port(), tmp_path / "hosts"
    hosts.write_text("127.0.0.1 localhost\n")
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Djdk.net.hosts.file={hosts}"]
    folder = instances.create(
        "lab",
        jar=jar,
        version=VERSION,
        preset="test",
        seed=7,
        port=port,
        java=_java(),
        jvm_args=options,
    ).folder
    shutil.rmtree(jar.parent)

    # The jar holds nothing of Mojang's, so this stands for a user's consent and binds nobody.
    racers = [launch("start", "lab", "--accept-eula") for _ in range(2)]
    (_, (said, _)), (code, (_, refusal)) = sorted(
        (racer.wait(), racer.communicate()) for racer in racers
    )
    assert code == 1 and "already running" in refusal
    started = json.loads(said)
    server = psutil.Process(started["pid"])
    assert started["ready"] and server.name().startswith("java")
    [listening] = [each for each in server.net_connections() if each.status == "LISTEN"]
    assert (listening.laddr.ip.removeprefix("::ffff:"), listening.laddr.port) == (HOST, port)

    async with open_bot(settings=SETTINGS) as bot:
        await bot.connect(HOST, port)
        assert bot.block_at((0, FEET - 1, 0)) == "stone"

    assert json.loads(launch("stop", "lab").communicate()[0])["ended_by"] == "console"
    assert not server.is_running()
    assert (folder / "saves/world/saved").read_text() == "7"
    assert instances.reset("lab").state == "free" and not (folder / "saves/world").exists()
