"""The instances of one state directory."""

import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import attrs

from actors import BodyError
from actors.game import NEWEST, UnsupportedVersion, version_named
from actors.runtime.files import BrokenFile, locked
from gateway.common.quoting import quoted
from gateway.instances import folders, loaders
from gateway.instances.manifest import (
    LOADERS,
    LOOPBACK,
    SIMULATOR,
    InstanceError,
    Manifest,
    check_choice,
    checked_name,
    is_name,
    read_manifest,
)
from gateway.instances.runs import Runtime, State, wait_until
from gateway.instances.store import Store, inspect_jar
from gateway.settings.environment import state_dirs

START_SECONDS, GRACE_SECONDS = 120.0, 60.0
_PORTS = range(25570, 26570)
_CREATION_SECONDS = 60.0
_MANIFEST = "instance.json"


@attrs.frozen(kw_only=True)
class Status:
    name: str
    state: State
    manifest: Manifest
    folder: Path
    log: Path
    pid: int | None = None
    ready: bool = False
    """The server has said that players can join."""
    last_lines: tuple[str, ...] = ()
    """Of the log, while it starts or after it has ended unasked."""
    ended_by: str | None = None
    """From `stop`, if it was running: "console", "terminate" or "kill"."""


@attrs.frozen
class Listing:
    instances: list[Status]
    jars: dict[str, list[str]]
    """The stored versions of each loader."""
    problems: list[str]
    """One for each instance that cannot be read."""


class Instances:
    """Every method blocks, is safe beside other threads and processes, and raises `BodyError`."""

    def __init__(self, state_dir: str | os.PathLike[str] | None = None) -> None:
        chosen = None if state_dir is None else os.fspath(state_dir)
        self.root = state_dirs(os.environ, chosen)[0] / "instances"
        self._store, self._servers = Store(self.root / "store"), self.root / "servers"

    def create(
        self,
        name: str,
        *,
        loader: str | None = None,
        version: str | None = None,
        preset: str = "default",
        seed: int | None = None,
        port: int | None = None,
        host: str = LOOPBACK,
        jar: str | os.PathLike[str] | None = None,
        java: str | None = None,
        jvm_args: Sequence[str] = (),
        accept_eula: bool = False,
    ) -> Status:
        """The simulator, unless given a `jar` or the `loader` of one that is stored.

        Pass `accept_eula` only if the user has read and accepted Minecraft's EULA.
        """
        folder = self._servers / checked_name(name)
        with _reporting(), locked(self._servers, _CREATION_SECONDS):
            if os.path.lexists(folder):
                hint = "start it, or choose another name"
                raise InstanceError(f"{folder.name} exists already", reason="exists", hint=hint)
            supplied = None if jar is None else inspect_jar(Path(jar))
            loader = loader or (supplied.loader if supplied else SIMULATOR)
            if supplied and loader == SIMULATOR:
                raise InstanceError("the simulator takes no jar")
            if supplied and not (version := version or supplied.version):
                raise InstanceError(f"{jar} does not say its version", hint="give --version")
            manifest = Manifest(
                loader=loader,
                version=self._version(loader, version),
                port=self._spare_port() if port is None else port,
                host=host,
                preset=preset,
                seed=0 if seed is None and preset == "test" else seed,
                java=java and loaders.find_java(java),
                jvm_args=[jvm_args] if isinstance(jvm_args, str) else [*jvm_args],
            )
            if supplied:
                self._store.add(supplied, loader, manifest.version)
            if loader != SIMULATOR:
                self._store.require(loader, manifest.version)
            with folders.drafted(folder) as draft:
                manifest.save(draft / _MANIFEST)
                loaders.set_up(draft, manifest)
                if accept_eula and loader != SIMULATOR:
                    loaders.record_acceptance(draft)
        return self.status(name)

    def list(self) -> Listing:
        with _reporting():
            listing = Listing([], self._store.versions(), [])
            for name in self._names():
                try:
                    listing.instances.append(self.status(name))
                except BodyError as error:
                    listing.problems.append(error.why)
        return listing

    def status(self, name: str) -> Status:
        with _reporting():
            folder, runtime = self._find(name)
            record = runtime.record()
            state = record.state if record else State.FREE
            ready = state is State.RUNNING and runtime.is_ready()
            return Status(
                name=folder.name,
                state=state,
                manifest=read_manifest(folder / _MANIFEST),
                folder=folder,
                log=runtime.log,
                pid=record.pid if record else None,
                ready=ready,
                last_lines=runtime.last_lines() if record and not ready else (),
            )

    def start(self, name: str, *, wait: float = START_SECONDS, accept_eula: bool = False) -> Status:
        """Returns once it is ready, or after `wait` seconds. The server outlives this process."""
        with _reporting():
            folder, runtime = self._find(name)
            with runtime.turn():
                manifest = self._at_rest(name, "join it, or stop it first").manifest
                if accept_eula and manifest.loader != SIMULATOR:
                    loaders.record_acceptance(folder)
                command = loaders.prepare(folder, manifest, self._store)
                if fault := _why_not_listen(manifest.host, manifest.port):
                    raise InstanceError(
                        f"cannot listen on {manifest.host} port {manifest.port}: {fault}",
                        reason="port",
                        hint=f"stop what uses it, or have the user change {folder / _MANIFEST}",
                    )
                record = runtime.launch(command, folder, loaders.variables_for(manifest))
            wait_until(lambda: record.state is not State.RUNNING or runtime.is_ready(), wait)
            if (status := self.status(name)).state is not State.RUNNING:
                said = quoted(" | ".join(runtime.last_lines())[-800:], 800)
                why = f"{folder.name} ended while starting; its log ends {said}"
                raise InstanceError(why, reason="exited", hint=f"read {runtime.log}")
        return status

    def stop(self, name: str, *, grace: float = GRACE_SECONDS) -> Status:
        """Types `stop` at its console, then terminates it, then kills it, `grace` seconds apart.

        A stale or foreign record is only forgotten.
        """
        with _reporting():
            _, runtime = self._find(name)
            with runtime.turn():  # A start under way finishes its record first.
                record = runtime.record()
            running = record and record.state is State.RUNNING
            ended_by = runtime.end(record, grace) if record and running else None
            with runtime.turn():
                if runtime.record() == record:
                    runtime.forget()
        return attrs.evolve(self.status(name), ended_by=ended_by)

    def reset(self, name: str, *, force: bool = False) -> Status:
        """Deletes its saves. Only the test preset allows that without `force`."""
        with _reporting():
            folder, runtime = self._find(name)
            with runtime.turn():
                manifest = self._at_rest(name, "stop it first").manifest
                if manifest.preset != "test" and not force:
                    raise InstanceError(
                        f"{folder.name} is not a test server, and a reset deletes its worlds",
                        reason="not-allowed",
                        hint=f"the user can run: mcbody instance reset {folder.name} --force",
                    )
                folders.empty(folder / loaders.SAVES)
                runtime.forget()
        return self.status(name)

    def _names(self) -> Sequence[str]:
        found = self._servers.glob("*")
        return sorted(path.name for path in found if is_name(path.name) and path.is_dir())

    def _find(self, name: str) -> tuple[Path, Runtime]:
        folder = self._servers / checked_name(name)
        if not folder.is_dir():
            known = ", ".join(self._names()[:20])
            hint = f"there are: {known}" if known else "create it first"
            raise InstanceError(
                f"no instance is named {folder.name}", reason="not-found", hint=hint
            )
        if folders.is_link(folder):
            raise BrokenFile(folder, "is a link", hint="move the folder itself here")
        return folder, Runtime(self.root / "runtime" / folder.name)

    def _at_rest(self, name: str, hint: str) -> Status:
        if (status := self.status(name)).state is State.RUNNING:
            why = f"{status.name} is already running, as process {status.pid}"
            raise InstanceError(why, reason="running", hint=hint)
        return status

    def _version(self, loader: str, given: str | None) -> str:
        check_choice("loader", loader, LOADERS)
        if loader == SIMULATOR:
            try:
                version_named(given or NEWEST.name)
            except UnsupportedVersion as error:
                raise InstanceError(str(error)) from None
            return (given or NEWEST.name).strip()
        stored = self._store.versions().get(loader, [])
        if given is None and len(stored) != 1:
            raise InstanceError(
                f"the versions of {loader} that have been supplied: {', '.join(stored) or 'none'}",
                reason="no-jar",
                hint="name one, or have the user run: mcbody instance create NAME --jar FILE",
            )
        return stored[0] if given is None else given.strip().lower()

    def _spare_port(self) -> int:
        taken = {status.manifest.port for status in self.list().instances}
        for port in _PORTS:
            if port not in taken and not _why_not_listen(LOOPBACK, port):
                return port
        raise InstanceError("no port is spare", reason="port", hint="give one")


def _why_not_listen(host: str, port: int) -> str | None:
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if os.name != "nt":  # There it would let us share a port that is in use.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        return error.strerror or str(error)
    return None


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        hint = "check the folder's permissions and free space"
        raise InstanceError(why, reason="unwritable-file", hint=hint) from error
