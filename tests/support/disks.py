"""A disk on which nothing can be written, for as long as a block lasts."""

import os
import stat
from contextlib import contextmanager

import pytest

_NOBODY = 65534


@contextmanager
def full(_folder=None):
    """No file of this process can grow."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    """Permissions do not bind root, who is therefore nobody meanwhile, and imports nothing."""
    if os.name != "posix":
        pytest.skip("needs POSIX permissions")
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}
    for path in modes:
        path.chmod(0o555 if path.is_dir() else 0o444)
    user = os.geteuid()
    os.seteuid(user or _NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path, mode in modes.items():
            path.chmod(mode)
