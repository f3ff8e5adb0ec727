"""What keeps the suite quick: cached bytecode, few collections, and temporary files in memory."""

import gc
import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
import trio

YOUNG_OBJECTS = 100_000
"""So many that the collector runs only after most tests, when little is left for it to walk."""
RAM_DISK = Path("/dev/shm")
RAM_DISK_BYTES = 4 << 30


def pytest_configure(config):
    gc.set_threshold(YOUNG_OBJECTS)
    # Many images forbid it, and then every worker and child process compiles all that it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    if _has_ram_disk():  # Where an fsync costs nothing.
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(RAM_DISK))


def _has_ram_disk():
    if sys.platform != "linux" or not os.access(RAM_DISK, os.W_OK):
        return False
    disk = os.statvfs(RAM_DISK)
    return disk.f_bavail * disk.f_frsize > RAM_DISK_BYTES and not disk.f_flag & os.ST_NOEXEC


@pytest.fixture(scope="session", autouse=True)
def _free_the_ram_disk(request, tmp_path_factory):
    """The files of a run that failed stay, to be looked at."""
    yield
    folder = tmp_path_factory.getbasetemp()
    if folder.is_relative_to(RAM_DISK) and not request.session.testsfailed:
        for each in folder.iterdir():  # Not the folder: another run would be given its number.
            shutil.rmtree(each, ignore_errors=True)


def pytest_sessionstart(session):
    """With a cold cache, every worker would otherwise stand idle while one compiles."""
    if session.config.pluginmanager.has_plugin("dsession"):
        from actors.movement import load_kernel
        from actors.render.kernel import KERNEL

        for load in (load_kernel, KERNEL.load):
            threading.Thread(target=trio.run, args=(load,), daemon=True).start()


def pytest_collectreport(report):
    _collect_and_freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    try:
        return (yield)
    finally:
        _collect_and_freeze()


def _collect_and_freeze():
    """What outlives a test is a module or a cache, which no later collection need walk."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)  # A test that opens the service has set the service's own.
