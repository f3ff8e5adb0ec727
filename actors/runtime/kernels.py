"""Getting compiled code into this process. Compiling here would make ticks late, so a child does.

numba notices a change only in the file of the function that it caches. So each kernel has a
folder in the user's cache that is named after all of its sources, wherever they are installed.
"""

import ast
import atexit
import hashlib
import importlib.util
import logging
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs
import trio

from actors.runtime import compiling
from actors.runtime.errors import BodyError, Busy
from actors.runtime.files import UnwritableFile, locked, make_writable_folder, write_atomic
from actors.runtime.offloop import in_virtual_time
from actors.runtime.reasons import Reason

Kernels = Mapping[str, Callable[..., Any]]

CACHE_VARIABLE = "MCBODY_CACHE_DIR"
_ROOT = Path(__file__).resolve().parents[2]
_WARM = f"import sys, {compiling.__name__} as compiling; compiling.warm(*sys.argv[1:])"
_CHECKSUM = "checksum"
_COMPILE_SECONDS = 600.0
_RETRY_SECONDS = 120.0
"""A failure stands for this long, so that callers who gave up waiting for it hear of it."""

_in_numba = threading.Lock()
# A process that exits while a thread is in LLVM may crash.
atexit.register(_in_numba.acquire, timeout=10)

logger = logging.getLogger(__name__)


class CannotCompile(BodyError):
    reason = Reason.CANNOT_COMPILE
    hint = "see the log; free some memory and disk space, or reinstall mcbody with numba"


class KernelModule:
    """The entry points of `module`, whose sources are under `root`."""

    def __init__(self, label: str, module: str, root: Path = _ROOT) -> None:
        self._label = label
        self._name = module
        self._root = root
        self._turn = threading.Lock()
        self._attempt: Future[Kernels] | None = None
        self._retry_at = float("inf")

    @property
    def loading(self) -> bool:
        return self._attempt is not None and not self._attempt.done()

    @property
    def loaded(self) -> bool:
        return self._attempt is not None and self._attempt.done() and not self._attempt.exception()

    def begin(self) -> None:
        """Start loading, and do not wait. Under a virtual clock that is left to `load`."""
        if not in_virtual_time():
            self._attempted()

    async def load(self) -> Kernels:
        """The first time on a machine takes a while, and carries on if we are cancelled.

        Under a virtual clock it blocks and lets no other task run, so that a seeded game goes
        the same way whether or not it was the first. Raises `CannotCompile`.
        """
        attempt = self._attempted()
        if not attempt.done() and not in_virtual_time():
            done, token = trio.Event(), trio.lowlevel.current_trio_token()

            def wake(_: object) -> None:
                with suppress(trio.RunFinishedError):
                    token.run_sync_soon(done.set)

            attempt.add_done_callback(wake)
            await done.wait()
        if error := attempt.exception():
            raise CannotCompile(f"the {self._label} kernel cannot be compiled: {error}")
        return attempt.result()

    def _attempted(self) -> Future[Kernels]:
        with self._turn:
            if self._attempt is None or time.monotonic() >= self._retry_at:
                self._attempt, self._retry_at = Future(), float("inf")
                threading.Thread(target=self._settle, args=(self._attempt,), daemon=True).start()
            return self._attempt

    def _settle(self, attempt: Future[Kernels]) -> None:
        try:
            attempt.set_result(self._load())
        except Exception as error:
            logger.exception("the %s kernel cannot be compiled", self._label)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            attempt.set_exception(error)

    def _load(self) -> Kernels:
        cache = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mcbody"))
        folder = cache.absolute() / f"{self._label}-{self._key()}"
        with ExitStack() as held:
            try:
                make_writable_folder(folder)
            except OSError as error:
                logger.warning("compiled code is not kept (%s); set %s", error, CACHE_VARIABLE)
                folder = _writable_copy(folder, held)
            if kernels := self._read(folder):
                return kernels
            try:
                # Whoever comes second, in any process, waits and then finds it in the cache.
                held.enter_context(locked(folder, _COMPILE_SECONDS))
            except (Busy, UnwritableFile) as error:
                logger.info("compiling without the cache's lock: %s", error)
            if kernels := self._read(folder):
                return kernels
            if not _is_whole(folder):
                for file in _files_in(folder):
                    file.unlink()
            logger.info("compiling the %s kernel into %s", self._label, folder)
            _compile_in_child(self._name, folder, self._root)
            write_atomic(folder / _CHECKSUM, _checksum(folder))
            with _in_numba:
                return compiling.cached(self._name, folder)

    def _read(self, folder: Path) -> Kernels | None:
        if not _is_whole(folder):
            return None
        try:
            with _in_numba:
                return compiling.cached(self._name, folder)
        except Exception:
            # Machines that share a home folder may differ in their processors.
            logger.info("%s holds no code for this machine", folder, exc_info=True)
            return None

    def _key(self) -> str:
        versions = [metadata.version(name) for name in ("numba", "numpy")]
        digest = hashlib.sha256(f"{platform.machine()} {sys.version} {versions}".encode())
        for name, source in sorted(sources_of(self._name, self._root).items()):
            digest.update(name.encode() + hashlib.sha256(source).digest())
        return digest.hexdigest()[:16]


def sources_of(module: str, root: Path = _ROOT) -> dict[str, bytes]:
    """By name, `module` and each module under `root` that it takes anything from, however deep."""

    def file_of(name: str) -> Path | None:
        stem = root.joinpath(*name.split("."))
        files = stem.with_suffix(".py"), stem / "__init__.py"
        # Some file systems ignore case, and would take the class `Goal` for `goal.py`.
        return next((file for file in files if name.islower() and file.is_file()), None)

    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) in sources or (file := file_of(name)) is None:
            continue
        sources[name] = file.read_bytes()
        package = ".".join(file.relative_to(root).parent.parts)
        for node in ast.parse(sources[name]).body:
            if isinstance(node, ast.Import):
                waiting += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                origin = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                names = (f"{origin}.{alias.name}" for alias in node.names)
                waiting += [each if file_of(each) else origin for each in names]
    return sources


def _writable_copy(folder: Path, held: ExitStack) -> Path:
    """numba will not even read a cache that it cannot write."""
    scratch = tempfile.TemporaryDirectory(prefix="mcbody-", ignore_cleanup_errors=True)
    copy = Path(held.enter_context(scratch)) / folder.name
    (copy / "__pycache__").mkdir(parents=True)
    if _is_whole(folder):
        for file in (*_files_in(folder), folder / _CHECKSUM):
            shutil.copyfile(file, copy / file.relative_to(folder))
    return copy


def _files_in(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.py"), *folder.glob("__pycache__/*.nb[ic]")])


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(map(Path.read_bytes, _files_in(folder)))).hexdigest().encode()


def _is_whole(folder: Path) -> bool:
    """numba would run damaged machine code."""
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError as error:
        logger.debug("no compiled code: %s", error)
        return False


def _compile_in_child(module: str, folder: Path, root: Path) -> None:
    """Raises `OSError` and `subprocess.TimeoutExpired`."""
    # numba's settings would change the code but not its key. It keys on the processor itself.
    variables = {
        name: text
        for name, text in os.environ.items()
        if not name.startswith("NUMBA_") or name.startswith(("NUMBA_CPU_", "NUMBA_ENABLE_AVX"))
    }
    paths = os.pathsep.join(filter(None, (str(root), str(_ROOT), os.environ.get("PYTHONPATH"))))
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _WARM, module, str(folder)],
        env=variables | {"PYTHONPATH": paths},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as child:
        exiting = threading.Event()

        def stop() -> None:
            exiting.set()
            child.kill()
            child.wait()

        atexit.register(stop)
        try:
            _, complaints = child.communicate(timeout=_COMPILE_SECONDS)
        finally:
            child.kill()
        if exiting.is_set():
            raise SystemExit  # Ends only this thread, whose result nobody awaits.
        atexit.unregister(stop)
    if child.returncode:
        said = complaints.decode(errors="replace").strip()
        logger.error("the compiler said: %s", said)
        last = said.rpartition("\n")[2][:300]
        raise ChildProcessError(f"the compiler ended with status {child.returncode}: {last}")
