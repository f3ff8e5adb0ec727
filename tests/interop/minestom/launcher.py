"""Starting the harness, and putting questions to it."""

import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import trio

from tests.interop.minestom.releases import HERE, jars_of
from tests.support.needs import missing

OLDEST_JAVA = 25
_START_SECONDS = 120
_ANSWER_SECONDS = 30
_PATIENCE_SECONDS = 10


class Minestom:
    """`await minestom.ask("block", at=(0, 63, 0))`. Its main class lists the commands."""

    def __init__(self, version, process, reader, log):
        self.version = version
        self._process, self._reader, self._log = process, reader, log
        word, port = self._line(_START_SECONDS).split()
        assert word == "ready"
        self.port = int(port)

    async def ask(self, command, **arguments):
        return await trio.to_thread.run_sync(self._exchange, {"do": command, **arguments})

    async def until(self, condition, command, **arguments):
        """Ask again, a tick apart, until the answer meets `condition`."""
        deadline = trio.current_time() + _PATIENCE_SECONDS
        while not condition(answer := await self.ask(command, **arguments)):
            assert trio.current_time() < deadline, f"{command} still answers {answer}"
        return answer

    async def seen(self, kind, count=1):
        """What the harness has noted under `kind`, once there are `count` such notes."""
        return await self.until(lambda notes: len(notes) >= count, "notes", kind=kind)

    def _exchange(self, request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        reply = json.loads(self._line(_ANSWER_SECONDS))
        assert "error" not in reply, reply["error"]
        return reply.get("answer")

    def _line(self, seconds):
        line = self._reader.submit(self._process.stdout.readline).result(seconds)
        assert line, f"Minestom ended:\n{self._log.read_text(errors='replace')}"
        return line


@contextlib.contextmanager
def running(version, folder, session_server=None, main="Harness.java"):
    """In online mode if given the `hasJoined` address of a session server."""
    java, jars = _java(), jars_of(version)
    if not jars.exists():
        missing(f"needs mvn and `python -m tests.interop.minestom.install {version}`")
    hosts, log = folder / "hosts", folder / "minestom.log"
    hosts.write_text("127.0.0.1 localhost\n")  # Java can look up no other name, so none of Mojang's
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Djdk.net.hosts.file={hosts}"]
    if session_server:
        options.append(f"-Dminestom.auth.url={session_server}")
    command = [java, *options, "-cp", jars / "*", HERE / main]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stderr=errors, **pipes) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            yield Minestom(version, process, reader, log)
            process.stdin.close()
            process.wait(_ANSWER_SECONDS)
        finally:
            process.kill()


def _java():
    java = shutil.which(os.environ.get("MCBODY_JAVA") or "java")
    if java is None or _major(java) < OLDEST_JAVA:
        missing(f"needs JDK {OLDEST_JAVA} or later, as MCBODY_JAVA or on the PATH")
    return java


@functools.cache
def _major(java):
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=True).stderr
    return int(re.search(r'version "(\d+)', banner)[1])
