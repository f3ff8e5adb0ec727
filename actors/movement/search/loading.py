"""Getting the compiled search into this process without making a tick late.

Compiling holds the GIL for seconds, so a child process does it, into the user's cache folder.
"""

import functools
import hashlib
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import platformdirs
import trio

from actors.runtime import in_virtual_time, off_loop

Kernel = Callable[..., int]

CACHE_VARIABLE = "MCBODY_CACHE_DIR"
_HERE = Path(__file__).resolve().parent
_COMPILED_FROM = ("layout.py", "compiling.py", "ground.py", "moves.py", "arrival.py", "astar.py")

logger = logging.getLogger(__name__)


async def load_kernel() -> Kernel:
    """Quick once it has been done; the first time on a machine takes some seconds."""
    if not _import_kernel.cache_info().currsize:
        folder = await off_loop(_cache_folder)
        if not in_virtual_time() and not await off_loop((folder / "ready").exists):
            await _compile_in_child(folder)
        await off_loop(_import_kernel, abandon=True)
    return _import_kernel()


async def _compile_in_child(folder: Path) -> None:
    paths = os.pathsep.join(filter(None, (str(_HERE.parents[2]), os.environ.get("PYTHONPATH"))))
    done = await trio.run_process(
        [sys.executable, "-c", f"import {__name__} as loading; loading._import_kernel()"],
        env=os.environ | {CACHE_VARIABLE: str(folder.parent), "PYTHONPATH": paths},
        stdout=subprocess.DEVNULL,
        capture_stderr=True,
        check=False,
    )
    if done.returncode:
        logger.warning("compiling here instead of in a child, which said: %s", done.stderr[-500:])


@functools.cache
def _cache_folder() -> Path:
    """Named for the sources, because numba notices changes only in the kernel's own file."""
    digest = hashlib.sha256(f"{_HERE} {sys.version} {metadata.version('numba')}".encode())
    for name in _COMPILED_FROM:
        digest.update((_HERE / name).read_bytes() + str((_HERE / name).stat().st_mtime).encode())
    root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mcbody"))
    folder = root / f"search-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        logger.warning("cannot keep compiled code in %s (%s); set %s", root, error, CACHE_VARIABLE)
        folder = Path(tempfile.mkdtemp(prefix="mcbody-")) / folder.name
        folder.mkdir()
    return folder


@functools.cache
def _import_kernel() -> Kernel:
    import filelock
    import numba

    # Whoever comes second, in any process, waits and then finds it in the cache.
    with filelock.FileLock(_cache_folder() / "compiling.lock"):
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
        try:
            from actors.movement.search.astar import advance
        finally:
            numba.config.CACHE_DIR = theirs
    (_cache_folder() / "ready").touch()
    kernel: Kernel = advance
    return kernel
