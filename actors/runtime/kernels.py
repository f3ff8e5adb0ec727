"""Getting compiled code into this process without numba, and without making a tick late.

A child process compiles it (`emitting`), we keep it in the user's cache folder, and `linking`
loads it.
"""

import atexit
import hashlib
import logging
import os
import pickle
import re
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path

import platformdirs
import trio

from actors.runtime.errors import BodyError, Busy
from actors.runtime.files import UnwritableFile, locked, make_writable_folder, write_atomic
from actors.runtime.linking import PREFIX, EntryPoint, host, link
from actors.runtime.offloop import off_loop

Kernels = Mapping[str, EntryPoint]

CACHE_VARIABLE = "MCBODY_CACHE_DIR"
_HERE = Path(__file__).resolve().parent
_TOOLCHAIN = ("compiling", "emitting", "kernels", "linking", "signatures")
_COMPILE_SECONDS = 600.0
_RETRY_SECONDS = 120.0
"""A failure stands for this long, so that callers who gave up waiting for it hear of it."""

logger = logging.getLogger(__name__)


class CannotCompile(BodyError):
    reason = "cannot-compile"
    hint = "see the log; free some memory, or reinstall mcbody with numba and llvmlite"


class KernelModule:
    """The entry points of `module`, which is compiled from `sources` and never imported here."""

    def __init__(self, label: str, module: str, sources: Sequence[Path]) -> None:
        self._label = label
        self._name = module
        self._sources = (*(_HERE / f"{name}.py" for name in _TOOLCHAIN), *sources)
        self._turn = threading.Lock()
        self._kernels: Kernels | None = None
        self._failure, self._retry_at = "", -float("inf")

    @property
    def loaded(self) -> bool:
        return self._kernels is not None

    async def load(self) -> Kernels:
        """The first time on a machine takes some seconds, and carries on if we are cancelled.

        Raises `CannotCompile`.
        """
        if self._kernels is not None:
            return self._kernels
        # Fifty waiting bots would otherwise take every thread that Trio allows for other work.
        return await off_loop(self._load, abandon=True, limiter=trio.CapacityLimiter(1))

    def _load(self) -> Kernels:
        with self._turn:
            if self._kernels is None and time.monotonic() >= self._retry_at:
                try:
                    self._kernels = self._link_or_compile()
                except (ImportError, OSError, ValueError, subprocess.SubprocessError) as error:
                    self._failure = f"the {self._label} kernel cannot be compiled: {error}"
                    self._retry_at = time.monotonic() + _RETRY_SECONDS
                    logger.error("%s", self._failure)
            if self._kernels is None:
                raise CannotCompile(self._failure)
            return self._kernels

    def _link_or_compile(self) -> Kernels:
        root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mcbody"))
        path = root / f"{self._label}-{self._key()}.kernel"
        if code := _read(path):
            return link(pickle.loads(code))
        with ExitStack() as turn:
            try:
                make_writable_folder(root)  # Windows would take a refusal for a held lock.
                # Whoever comes second, in any process, waits and then finds it in the cache.
                turn.enter_context(locked(path, _COMPILE_SECONDS))
            except (Busy, OSError, UnwritableFile) as error:
                logger.info("compiling without the cache's lock: %s", error)
            if code := _read(path):
                return link(pickle.loads(code))
            code = _compile_in_child(self._name)
            kernels = link(pickle.loads(code))
            try:
                write_atomic(path, _checksum(path, code) + code)
            except UnwritableFile as error:
                logger.warning("compiled code is not kept (%s); set %s", error, CACHE_VARIABLE)
            return kernels

    def _key(self) -> str:
        """Machines that share a home folder may differ in their processors."""
        versions = [metadata.version(name) for name in ("llvmlite", "numba", "numpy")]
        digest = hashlib.sha256(f"{self._name} {host()} {sys.version} {versions}".encode())
        for source in self._sources:
            digest.update(hashlib.sha256(source.read_bytes()).digest())
        return digest.hexdigest()[:16]


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _read(path: Path) -> bytes | None:
    """A pickled `MachineCode`, if the file is there and whole."""
    try:
        data = path.read_bytes()
    except OSError as error:
        logger.debug("no compiled code: %s", error)
        return None
    if data[:32] != _checksum(path, data[32:]):
        logger.info("%s is damaged, and will be compiled again", path)
        return None
    return data[32:]


def _compile_in_child(module: str) -> bytes:
    """A pickled `MachineCode`. Raises `OSError` and `subprocess.TimeoutExpired`."""
    # numba's settings would change the code but not its key, and SVML is not the C library.
    variables = {name: text for name, text in os.environ.items() if not name.startswith("NUMBA_")}
    paths = os.pathsep.join(filter(None, (str(_HERE.parents[1]), os.environ.get("PYTHONPATH"))))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "actors.runtime.emitting", module],
        env=variables | {"PYTHONPATH": paths, "NUMBA_DISABLE_INTEL_SVML": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as child:
        exiting = threading.Event()

        def stop() -> None:
            exiting.set()
            child.kill()
            child.wait()

        atexit.register(stop)
        try:
            output, complaints = child.communicate(timeout=_COMPILE_SECONDS)
        finally:
            child.kill()
        if exiting.is_set():
            raise SystemExit  # Ends only this thread, whose result nobody awaits.
        atexit.unregister(stop)
    printed = re.search(rf"^{PREFIX}(\w+)".encode(), output, re.MULTILINE)
    if child.returncode or not printed:
        said = complaints.decode(errors="replace").strip()
        logger.error("the compiler said: %s", said)
        last = said.rpartition("\n")[2][:300]
        raise ChildProcessError(f"the compiler ended with status {child.returncode}: {last}")
    return bytes.fromhex(printed[1].decode())
