"""Getting compiled code into this process without making a tick late.

Compiling holds the GIL for seconds, so a child process does it, into the user's cache folder.
"""

import atexit
import functools
import hashlib
import importlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from types import ModuleType

import platformdirs
import trio

from actors.runtime.files import make_writable_folder
from actors.runtime.offloop import in_virtual_time, off_loop

CACHE_VARIABLE = "MCBODY_CACHE_DIR"
_HERE = Path(__file__).resolve().parent
_CHILD = f"import sys, {__name__} as kernels; kernels._import_into(*sys.argv[1:])"
_ONE_IMPORT_AT_A_TIME = threading.Lock()
"""numba's cache folder is one setting for the whole process."""

logger = logging.getLogger(__name__)


class KernelModule:
    """A module whose import compiles its entry points from `sources`, or loads them."""

    def __init__(self, label: str, module: str, sources: Sequence[Path]) -> None:
        self._label = label
        self._name = module
        self._sources = (_HERE / "compiling.py", *sources)
        self._turn = threading.Lock()
        self._module: ModuleType | None = None

    @property
    def loaded(self) -> bool:
        return self._module is not None

    async def load(self) -> ModuleType:
        """The first time on a machine takes some seconds, and carries on if we are cancelled."""
        if self._module:
            return self._module
        if in_virtual_time():
            return await off_loop(lambda: self._load(in_child=False))
        # Fifty waiting bots would otherwise take every thread that Trio allows for other work.
        return await trio.to_thread.run_sync(
            lambda: self._load(in_child=True),
            abandon_on_cancel=True,
            limiter=trio.CapacityLimiter(1),
        )

    def _load(self, *, in_child: bool) -> ModuleType:
        with self._turn:
            if self._module is None:
                folder = self._cache_folder
                if in_child and not (folder / "ready").exists():
                    _compile_in_child(self._name, folder)
                self._module = _import_into(self._name, str(folder))
            return self._module

    @functools.cached_property
    def _cache_folder(self) -> Path:
        """Named for the sources, because numba notices changes only in the kernel's own file."""
        digest = hashlib.sha256(f"{_HERE} {sys.version} {metadata.version('numba')}".encode())
        for source in self._sources:
            digest.update(source.read_bytes() + str(source.stat().st_mtime).encode())
        root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mcbody"))
        folder = root / f"{self._label}-{digest.hexdigest()[:16]}"
        try:
            make_writable_folder(folder)
        except OSError as error:
            logger.warning(
                "cannot keep compiled code in %s (%s); set %s", root, error, CACHE_VARIABLE
            )
            folder = Path(tempfile.mkdtemp(prefix="mcbody-"))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return folder


def _compile_in_child(module: str, folder: Path) -> None:
    paths = os.pathsep.join(filter(None, (str(_HERE.parents[1]), os.environ.get("PYTHONPATH"))))
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _CHILD, module, str(folder)],
        env=os.environ | {"PYTHONPATH": paths},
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
        _, complaints = child.communicate()
        if exiting.is_set():
            raise SystemExit  # Ends only this thread, whose result nobody awaits.
        atexit.unregister(stop)
    if child.returncode:
        logger.warning("compiling here instead of in a child, which said: %s", complaints[-500:])


def _import_into(name: str, folder: str) -> ModuleType:
    import filelock
    import numba

    # Whoever comes second, in any process, waits and then finds it in the cache.
    with filelock.FileLock(Path(folder, "compiling.lock")), _ONE_IMPORT_AT_A_TIME:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            module = importlib.import_module(name)
        finally:
            numba.config.CACHE_DIR = theirs
    Path(folder, "ready").touch()
    return module
